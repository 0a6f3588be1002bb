//! Splits arguments into options and operands, the way `getopt_long` and its relatives do.

use crate::arg::{Arg, among};

/// How one program reads its arguments.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// Options that take a value. A trailing `?` marks a value that can only be attached, as in `sed -i.bak`.
    pub values: &'static str,
    /// `-name` is one option, not four, and `--name` is the same one.
    pub whole_words: bool,
    /// Options still count after `--`.
    pub ignores_separator: bool,
}

impl Syntax {
    pub const fn new(values: &'static str) -> Self {
        Self { values, whole_words: false, ignores_separator: false }
    }
}

pub struct Opt {
    pub name: String,
    pub value: Option<Arg>,
    /// The rule lists this exact name, so it is not an abbreviation of another option.
    spelled_out: bool,
}

impl Opt {
    pub fn is(&self, list: &str) -> bool {
        among(list, &self.name)
    }

    /// Also true for an abbreviation, which most programs accept.
    pub fn may_be(&self, list: &str) -> bool {
        let long = !self.spelled_out && self.name.starts_with("--") && self.name.len() > 2;
        list.split_ascii_whitespace()
            .any(|entry| entry == self.name || (long && entry.starts_with(&self.name)))
    }
}

#[derive(Default)]
pub struct Args<'a> {
    pub options: Vec<Opt>,
    pub operands: Vec<&'a Arg>,
    /// An expansion may supply options that are not in `options`.
    pub uncertain: bool,
    /// Whether `--` was given.
    pub separated: bool,
}

impl<'a> Args<'a> {
    /// Options may come anywhere.
    pub fn parse(args: &'a [Arg], syntax: Syntax) -> Self {
        let mut parsed = Self::default();
        let mut rest = args;
        loop {
            rest = parsed.take_options(rest, syntax);
            if parsed.separated {
                parsed.operands.extend(rest);
                return parsed;
            }
            let Some((operand, after)) = rest.split_first() else { return parsed };
            parsed.uncertain |= operand.may_be_option() || operand.may_add_option();
            parsed.operands.push(operand);
            rest = after;
        }
    }

    /// The options before the first operand, and everything from that operand on.
    pub fn leading(args: &'a [Arg], syntax: Syntax) -> (Self, &'a [Arg]) {
        let mut parsed = Self::default();
        let rest = parsed.take_options(args, syntax);
        (parsed, rest)
    }

    pub fn has(&self, list: &str) -> bool {
        self.options.iter().any(|option| option.is(list))
    }

    /// Whether one of these options is the whole argument list.
    pub fn is_only(&self, list: &str) -> bool {
        self.operands.is_empty() && matches!(&self.options[..], [only] if only.is(list))
    }

    /// Whether every option given is in the list.
    pub fn within(&self, list: &str) -> bool {
        self.options.iter().all(|option| option.is(list))
    }

    pub fn may_have(&self, list: &str) -> bool {
        self.options.iter().any(|option| option.may_be(list))
    }

    pub fn values(&self, list: &'static str) -> impl Iterator<Item = &Arg> {
        self.options
            .iter()
            .filter(move |option| option.may_be(list))
            .filter_map(|option| option.value.as_ref())
    }

    fn take_options(&mut self, mut rest: &'a [Arg], syntax: Syntax) -> &'a [Arg] {
        let mut after_flag = false;
        while let Some((arg, after)) = rest.split_first() {
            if !arg.certain().starts_with('-') || arg.is("-") {
                break;
            }
            rest = after;
            if arg.is("--") && syntax.ignores_separator {
                continue;
            }
            if arg.is("--") {
                self.separated = true;
                // The option before it may take a value that the rule does not know of. `--` would then be that value.
                self.uncertain |=
                    after_flag && rest.iter().any(|arg| arg.text.len() > 1 && arg.text.starts_with('-'));
                break;
            }
            self.uncertain |= arg.may_add_option();
            let wants_value = if syntax.whole_words || arg.certain().starts_with("--") {
                self.take_word(arg, syntax)
            } else {
                self.take_cluster(arg, syntax)
            };
            if let (true, Some((value, after)), Some(option)) =
                (wants_value, rest.split_first(), self.options.last_mut())
            {
                self.uncertain |= value.may_add_option();
                option.value = Some(value.clone());
                rest = after;
            }
            after_flag = self.options.last().is_some_and(|option| option.value.is_none());
        }
        rest
    }

    /// Returns whether the next argument is the value.
    fn take_word(&mut self, arg: &Arg, syntax: Syntax) -> bool {
        let (name, value) = match arg.certain().split_once('=') {
            Some((name, _)) => (name, Some(arg.tail(name.len() + 1))),
            None => (arg.certain(), None),
        };
        self.uncertain |= value.is_none() && arg.known().is_none();
        let name = if syntax.whole_words && name.starts_with("--") { &name[1..] } else { name };
        let spelled_out = among(syntax.values, name);
        let wants_value = value.is_none() && spelled_out;
        self.options.push(Opt { name: name.into(), value, spelled_out });
        wants_value
    }

    /// Returns whether the next argument is the value of the last letter.
    fn take_cluster(&mut self, arg: &Arg, syntax: Syntax) -> bool {
        for (at, letter) in arg.certain().char_indices().skip(1) {
            let name = format!("-{letter}");
            let marks = syntax
                .values
                .split_ascii_whitespace()
                .find_map(|entry| entry.strip_prefix(&name).filter(|mark| matches!(*mark, "" | "?")));
            let end = at + letter.len_utf8();
            let value = (marks.is_some() && end < arg.text.len()).then(|| arg.tail(end));
            let wants_value = marks == Some("") && value.is_none();
            self.options.push(Opt { name, value, spelled_out: true });
            if marks.is_some() {
                return wants_value;
            }
        }
        self.uncertain |= arg.sample().is_none();
        false
    }
}
