//! Commands that run another command. Each is taken off, and what it runs is judged in its place.

use super::state::{Context, Shell, Walker};
use crate::arg::{Arg, Shape, among};
use crate::options::{Args, Syntax};
use crate::rules::Judgement;
use crate::why::{self, Why};
use crate::{MAX_DEPTH, Mask, path};

struct Wrapper {
    names: &'static str,
    /// With any option outside `flags` and `values`, it is not clear where the command starts.
    flags: &'static str,
    values: &'static str,
    /// Operands before the command, such as the duration of `timeout`.
    skips: usize,
    doubt: Option<Why>,
    mask: Option<Mask>,
}

const fn wrapper(names: &'static str, flags: &'static str, values: &'static str) -> Wrapper {
    Wrapper { names, flags, values, skips: 0, doubt: None, mask: None }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("command builtin", "-p", ""),
    wrapper("exec", "-c -l", ""),
    wrapper("busybox", "", ""),
    // It shortens a command's output, and some set-ups put it in front of every one.
    wrapper("rtk", "-v -u --verbose --ultra-compact --skip-env", ""),
    wrapper("env", "-i -0 -v --ignore-environment", "-u --unset -C --chdir"),
    wrapper("time", "-p -v -l -h -q --portability --verbose", "-f --format"),
    wrapper("nice", "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", "-n --adjustment"),
    wrapper("ionice", "-t", "-c -n --class --classdata"),
    wrapper("stdbuf", "", "-i -o -e --input --output --error"),
    Wrapper {
        skips: 1,
        ..wrapper(
            "timeout gtimeout",
            "-v --verbose --foreground --preserve-status",
            "-k -s --kill-after --signal",
        )
    },
    // At a terminal it writes nohup.out.
    Wrapper { doubt: Some(why::RUNS_PROGRAM), ..wrapper("nohup", "", "") },
    Wrapper { mask: Some(Mask::Background), ..wrapper("setsid", "-f -w --fork --wait", "") },
    Wrapper {
        doubt: Some(why::ELEVATES),
        ..wrapper("sudo doas", "-n -E -H -S -k --non-interactive --preserve-env", "-u -g --user --group")
    },
    Wrapper {
        mask: Some(Mask::Wrapper),
        ..wrapper("watch", "-d -t -b -e -g -c --differences --no-title --color", "-n --interval")
    },
    Wrapper {
        mask: Some(Mask::Wrapper),
        ..wrapper(
            "xargs",
            "-0 -r -t -x --null --no-run-if-empty --verbose --exit --replace",
            "-a -d -E -I -L -n -P -s -i? -l? --arg-file --delimiter --max-args --max-procs --max-chars",
        )
    },
];

impl Walker<'_, '_> {
    /// `None` if this is no wrapper, or is used in a way that its rule must judge.
    pub fn unwrap(&mut self, argv: &[Arg], context: Context) -> Option<Shape> {
        let (name, true) = path::program(argv.first()?.known()?) else { return None };
        match name {
            "sh" | "bash" | "dash" | "zsh" | "ksh" | "ash" => self.shell_command(argv, context),
            "eval" => self.joined(&argv[1..], context.deeper()),
            "find" | "gfind" => self.find(argv, context),
            "fd" | "fdfind" => self.fd(argv, context),
            _ => {
                self.wrapper(WRAPPERS.iter().find(|wrapper| among(wrapper.names, name))?, name, argv, context)
            }
        }
    }

    fn wrapper(&mut self, wrapper: &Wrapper, name: &str, argv: &[Arg], context: Context) -> Option<Shape> {
        let (options, rest) = Args::leading(&argv[1..], Syntax::new(wrapper.values));
        let understood = |name: &str| {
            among(wrapper.flags, name)
                || among(wrapper.values, name)
                || among(wrapper.values, &format!("{name}?"))
        };
        let rtk_verb = rest.first().filter(|verb| name == "rtk" && verb.is_one_of("proxy test err summary"));
        let mut command = rest.get(wrapper.skips + usize::from(rtk_verb.is_some())..)?;
        let own = &argv[..argv.len() - command.len()];
        if options.uncertain
            || !options.options.iter().all(|option| understood(&option.name))
            || own.iter().any(|arg| arg.more() > Some(Shape::Number))
        {
            return None;
        }
        let mut lead = context.lead.clone();
        lead.doubt = wrapper.doubt.map(|why| (why, name.to_owned())).or(lead.doubt);
        while let (true, [assignment, rest @ ..]) = (among("env sudo", name), command)
            && let Some((variable, _)) = assignment.certain().split_once('=')
        {
            if self.assign(assignment, true, context) || assignment.more().is_some() {
                lead.doubt = Some((why::ALTERS_COMMANDS, variable.into()));
            }
            command = rest;
        }
        if command.is_empty() {
            return None;
        }
        lead.words.extend_from_slice(&argv[..argv.len() - command.len()]);
        let context = Context { lead: &lead, mask: context.mask.or(wrapper.mask), ..context };
        Some(match name {
            "command" | "builtin" => self.inner(command, context),
            "exec" => {
                let output = self.inner(command, context);
                self.shell.may_have_exited = true;
                output
            }
            "watch" => self.subshell(|walker| walker.joined(command, context.deeper()))?,
            // These verbs hand their words to a shell, and report on what it printed.
            "rtk" if rtk_verb.is_some_and(|verb| !verb.is("proxy")) => {
                self.subshell(|walker| walker.joined(command, context.deeper().masked(Mask::Wrapper)))?
            }
            // What it prints is no longer what the command printed.
            "rtk" => self.subshell(|walker| walker.inner(command, context)).max(Shape::Anything),
            "xargs" => self.xargs(&options, command, context),
            _ => self.subshell(|walker| {
                options.values("-C --chdir").for_each(|directory| walker.change_directory(Some(directory)));
                walker.inner(command, context)
            }),
        })
    }

    pub fn inner(&mut self, command: &[Arg], context: Context) -> Shape {
        let size = context.lead.words.iter().chain(command).map(|arg| arg.text.len() + 1).sum();
        if context.depth >= MAX_DEPTH || self.spend(size).is_err() {
            self.line.note(why::TOO_DEEP, command.first().map_or("", |name| &name.text));
            return Shape::Anything;
        }
        self.run(command, context.deeper())
    }

    fn xargs(&mut self, options: &Args, command: &[Arg], context: Context) -> Shape {
        let recut = options.has("-a --arg-file")
            || options
                .values("-d --delimiter")
                .any(|delimiter| !delimiter.is_one_of(r"\n \0") && !delimiter.is("\n"));
        let shape = if recut { Shape::Anything } else { context.input };
        let replace = options.options.iter().rfind(|option| option.is("-I -i --replace"));
        let mut filled = command.to_vec();
        if let Some(option) = replace {
            match option.value.as_ref().map_or(Some("{}"), Arg::known) {
                Some(placeholder) => {
                    filled = command.iter().map(|arg| arg.filled(placeholder, shape, false)).collect()
                }
                None => self.line.note(why::COMPUTED_NAME, "xargs -I"),
            }
        }
        // A later -n or -L cancels -I.
        if replace.is_none() || options.has("-n -L -l --max-args") {
            filled.push(Arg::from_input(shape));
        }
        self.subshell(|walker| walker.inner(&filled, Context { input: Shape::Anything, ..context }))
    }

    /// `eval` and `watch` join their arguments into a script.
    fn joined(&mut self, words: &[Arg], context: Context) -> Option<Shape> {
        let source = words.iter().map(Arg::known).collect::<Option<Vec<_>>>()?.join(" ");
        Some(self.nested_source(&source, context))
    }

    fn nested_source(&mut self, source: &str, context: Context) -> Shape {
        // Every command of the script copies the lead, so its size is charged for each possible one.
        let lead: usize = context.lead.words.iter().map(|arg| arg.text.len() + 1).sum();
        match self.spend(lead.saturating_mul(source.matches([';', '&', '|', '\n', '(', '`']).count())) {
            Ok(()) => self.source(source, context),
            Err(why) => {
                self.line.note(why, source);
                Shape::Anything
            }
        }
    }

    fn shell_command(&mut self, argv: &[Arg], context: Context) -> Option<Shape> {
        let (options, rest) = Args::leading(&argv[1..], Syntax::new("-o"));
        let [script, parameters @ ..] = rest else { return None };
        let plain = options.within("-c -e -u -x -v -l -f -o --login --norc --noprofile")
            && options.values("-o").all(|name| name.is_one_of("pipefail errexit nounset xtrace"));
        if !options.has("-c") || !plain || options.uncertain || script.text.starts_with('+') {
            return None;
        }
        if script.known().is_none() || reads_differently(path::program(&argv[0].text).0, &script.text) {
            self.record(argv, context, |_| Judgement {
                prefix: None,
                ..Judgement::plain(why::COMPUTED_NAME)
            });
        }
        Some(self.subshell(|walker| {
            let Shell { directory, may_have_exited, .. } = std::mem::take(&mut walker.shell);
            walker.shell = Shell { directory, may_have_exited, ..Shell::default() };
            walker.shell_options(&argv[1..], context);
            let outer = walker.variables.remove("@");
            walker
                .variables
                .insert("@".into(), parameters.iter().map(Arg::shape).max().unwrap_or(Shape::Name));
            let output = walker.nested_source(&script.text, Context { tested: false, ..context.deeper() });
            walker.variables.insert("@".into(), outer.unwrap_or(Shape::Anything));
            output
        }))
    }
}

/// To dash, `[[ a > b ]]` is a redirect. zsh runs code from parameter flags that mean nothing to Bash.
fn reads_differently(shell: &str, script: &str) -> bool {
    match shell {
        "bash" => false,
        "zsh" => script.contains(['$', '=']),
        _ => ["[[", "((", "$'", "&>"].iter().any(|syntax| script.replace("$((", "").contains(syntax)),
    }
}
