//! Turns a word into an argument, visiting the commands inside it and following what variables may hold.

use super::environment;
use super::state::{Context, Flow, Walker};
use super::syntax::{Expansion, Script, Word, assigned_name, is_name};
use crate::arg::{Arg, Computed, Shape};
use crate::{Mask, why};

impl Walker<'_, '_> {
    pub fn argument(&mut self, script: &Script, key: &str, context: Context) -> Arg {
        match script.word(key) {
            Some(word) => self.expand(word, context),
            None => Arg::from_input(self.unsupported()),
        }
    }

    pub fn expand(&mut self, word: &Word, context: Context) -> Arg {
        let text = word.text();
        let mut computed = Computed {
            certain: text.len(),
            may_be_option: false,
            widest: Shape::Number,
            more: None,
            sample: Some(String::new()),
            is_supplied: false,
        };
        let mut literal = String::new();
        let mut at = 0;
        let last_list = text.rfind('}').and_then(|end| text[..end].rfind(',').max(text[..end].rfind("..")));
        for part in &word.parts {
            if let Some(expansion) = &part.expansion {
                let shape = self.expansion(expansion, context);
                computed.certain = computed.certain.min(at);
                computed.may_be_option |= literal.is_empty() && shape == Shape::Anything;
                computed.widest = computed.widest.max(shape);
                let splits = if part.quoted {
                    part.text.contains('@') && matches!(expansion, Expansion::Parameter { .. })
                } else {
                    true
                };
                computed.more = computed.more.max(splits.then_some(shape));
                computed.sample =
                    computed.sample.filter(|_| shape == Shape::Number).map(|sample| sample + "1");
            } else {
                // An expansion before the dash may be empty.
                computed.may_be_option |= literal.is_empty() && at > 0 && part.text.starts_with('-');
                if computed.certain < at && part.text.split_whitespace().any(|word| word.starts_with('-')) {
                    computed.widest = Shape::Anything;
                }
                literal.push_str(&part.text);
                computed.sample = computed.sample.map(|sample| sample + &part.text);
                if !part.quoted {
                    patterns(&text, at..at + part.text.len(), last_list, &mut computed);
                }
            }
            at += part.text.len();
        }
        if literal
            .split_once('[')
            .is_some_and(|(_, subscript)| subscript.contains("$(") || subscript.contains('`'))
        {
            self.quoted_code.get_or_insert(literal);
        }
        Arg { computed: (computed.certain < text.len()).then_some(computed), text }
    }

    fn expansion(&mut self, expansion: &Expansion, context: Context) -> Shape {
        let context = context.deeper();
        match expansion {
            Expansion::Command(script) => self.substitute(script, context),
            Expansion::Process(script) => {
                self.substitute(script, Context { input: Shape::Anything, ..context });
                Shape::Name
            }
            Expansion::Arithmetic(expression) => {
                self.evaluates = true;
                let text = self.expand(expression, context).text;
                if text.contains('=')
                    && text
                        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                        .any(|name| environment::alters_commands(name, None, false))
                {
                    self.line.note(why::ALTERS_COMMANDS, &text);
                }
                // The counter of `for ((i = 0; …))`.
                if let Some(name) = text
                    .split_once('=')
                    .map(|(name, _)| name.trim())
                    .filter(|name| is_name(name) && text.contains(';'))
                {
                    self.widen(name, Shape::Number, context);
                }
                Shape::Number
            }
            Expansion::Array(elements) => {
                elements.iter().map(|word| self.expand(word, context).shape()).max().unwrap_or(Shape::Number)
            }
            Expansion::Parameter { name, rest } => {
                let rest = self.expand(rest, context);
                self.parameter(name, &rest, context)
            }
        }
    }

    pub fn substitute(&mut self, script: &Script, context: Context) -> Shape {
        self.subshell(|walker| walker.script(script, context.masked(Mask::Substitution)))
    }

    fn parameter(&mut self, name: &str, rest: &Arg, context: Context) -> Shape {
        let operator =
            ["[@]", "[*]"].iter().find_map(|all| rest.text.strip_prefix(all)).unwrap_or(&rest.text);
        self.evaluates |= operator.contains(['[', ':']);
        let indirect = name == "!" && !operator.is_empty() && !operator.ends_with("[@]");
        if indirect || operator.ends_with("@P") {
            self.line.note(why::RUNS_CODE, &format!("${{{name}{operator}}}"));
        }
        let after_subscript = if operator.starts_with('[') {
            operator.rsplit(']').next().unwrap_or(operator)
        } else {
            operator
        };
        if after_subscript.starts_with('=') || after_subscript.starts_with(":=") {
            self.assign_unseen(&Arg::exact(name), Shape::Anything, context);
        }
        let held = self.variable(name, context);
        match operator.strip_prefix(":-") {
            _ if name == "#" || operator.is_empty() => held,
            Some(_) if rest.known().is_some() => {
                held.max(rest.tail(rest.text.len() - operator.len() + 2).shape())
            }
            // Cutting off an ending or a directory leaves a name.
            _ if operator.starts_with('%') || (operator.starts_with('#') && operator.ends_with('/')) => held,
            _ => Shape::Anything,
        }
    }

    fn variable(&mut self, name: &str, context: Context) -> Shape {
        let name = if name.starts_with(|c: char| c.is_ascii_digit() || c == '*') { "@" } else { name };
        if context.flow == Flow::Loop {
            self.used_in_loop.insert(name.into());
        }
        match self.variables.get(name) {
            // A function runs later, when the variable may hold something else. Bash itself keeps setting `_`.
            Some(_) if context.flow == Flow::Function || name == "_" => Shape::Anything,
            Some(shape) => *shape,
            None => environment::inherited(name),
        }
    }

    /// Follows `NAME=value`, and returns whether it changes what commands run.
    pub fn assign(&mut self, assignment: &Arg, exported: bool, context: Context) -> bool {
        let (Some(name), Some(equals)) =
            (assigned_name(assignment.certain()), assignment.certain().find('='))
        else {
            return true;
        };
        let value = assignment.tail(equals + 1);
        self.widen(name, value.shape(), context);
        environment::alters_commands(name, value.known(), exported)
    }

    /// Follows an assignment whose value is not in the text, as by `read` or `for`.
    pub fn assign_unseen(&mut self, name: &Arg, shape: Shape, context: Context) {
        match name.known().filter(|name| is_name(name) && !environment::alters_commands(name, None, false)) {
            Some(name) => self.widen(name, shape, context),
            None => self.line.note(why::ALTERS_COMMANDS, &name.text),
        }
    }

    pub fn widen(&mut self, name: &str, shape: Shape, context: Context) {
        let before = self.variables.get(name).copied();
        // The next round of the loop would use the wider value where the narrower one was judged.
        if context.flow >= Flow::Loop
            && before.unwrap_or(environment::inherited(name)) < shape
            && self.used_in_loop.contains(name)
        {
            self.line.note(why::COMPUTED_ARGUMENT, &format!("${name}"));
        }
        self.variables.insert(name.into(), before.map_or(shape, |before| before.max(shape)));
    }
}

/// Accounts for globs and braces in the unquoted range of a word's text. `last_list` is where the last `,` or
/// `..` before a closing brace stands.
fn patterns(text: &str, unquoted: std::ops::Range<usize>, last_list: Option<usize>, computed: &mut Computed) {
    let start = unquoted.start;
    let part = &text[unquoted];
    let glob = part.find(['*', '?', '[']).filter(|_| text != "[");
    let brace = part.find('{').filter(|at| Some(start + at) < last_list);
    let Some(first) = glob.into_iter().chain(brace).min() else { return };
    computed.certain = computed.certain.min(start + first);
    let counts = text
        .strip_prefix('{')
        .and_then(|range| range.strip_suffix('}'))
        .is_some_and(|range| range.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
    computed.sample = counts.then(|| "1".into());
    computed.more = computed.more.max(Some(Shape::Name));

    if start == 0 && brace == Some(0) {
        computed.may_be_option |= ["{-", ",-", "}-", "$", "`"].iter().any(|start| text.contains(start));
    }
}
