//! What builtins do to the shell that runs the rest of the line.

use super::environment;
use super::exits::is_failure;
use super::state::{Context, Flow, Walker};
use super::syntax::assigned_name;
use crate::arg::{Arg, Shape};
use crate::options::{Args, Syntax};
use crate::path;

impl Walker<'_, '_> {
    pub fn builtin(&mut self, argv: &[Arg], context: Context) {
        let [name, args @ ..] = argv else { return };
        let leading = |values| Args::leading(args, Syntax::new(values));
        match name.known().unwrap_or_default() {
            "cd" | "pushd" => match leading("").1.first() {
                None if name.is("cd") => self.shell.directory = Some("~".into()),
                target => self.change_directory(target),
            },
            "popd" => self.shell.directory = None,
            "set" => self.set(args, context),
            "trap" => self.traps = true,
            "exit" | "return" => {
                // A bare `exit` that is masked stands after `||`, where it passes a failure on.
                let fails = match args.first().filter(|status| status.text != "$?") {
                    Some(status) => is_failure(&status.text),
                    None => context.mask == Some(crate::Mask::Fallback),
                };
                self.shell.may_have_exited |= !fails;
            }
            "test" | "[" | "[[" => {
                self.evaluates |= args.iter().any(|arg| arg.is_one_of("-v -eq -ne -lt -le -gt -ge"))
            }
            "read" | "mapfile" | "readarray" => {
                let (options, names) =
                    leading(if name.is("read") { "-a -d -i -n -N -p -t -u" } else { "-d -n -O -s -u -C -c" });
                // Later fields of a line need not look like its start.
                let whole_lines = names.len() == 1
                    && options.options.iter().all(|option| {
                        option.is("-r -t")
                            || option.value.as_ref().is_some_and(|value| option.is("-d") && value.is(""))
                    });
                for name in names.iter().chain(options.values("-a")) {
                    self.assign_unseen(
                        name,
                        if whole_lines { context.input } else { Shape::Anything },
                        context,
                    );
                }
            }
            "printf" => leading("-v")
                .0
                .values("-v")
                .for_each(|name| self.assign_unseen(name, Shape::Anything, context)),
            "unset" => {
                self.shell.functions.clear();
                leading("").1.iter().for_each(|name| self.assign_unseen(name, Shape::Number, context));
            }
            "export" | "declare" | "typeset" | "local" | "readonly" => {
                let (options, names) = leading("");
                self.evaluates |= !options.options.is_empty();
                let exported = name.is("export") || options.has("-x");
                for arg in names.iter().filter(|_| !options.has("-p") || name.is("export")) {
                    let alters_commands = match assigned_name(arg.certain()) {
                        Some(_) => self.assign(arg, exported, context),
                        None => arg.known().is_none_or(|name| {
                            name.contains('[') || environment::alters_commands(name, None, exported)
                        }),
                    };
                    if alters_commands {
                        self.line.note_assignment(arg);
                    }
                }
            }
            _ => {}
        }
    }

    pub fn change_directory(&mut self, target: Option<&Arg>) {
        let target = target.and_then(Arg::known).filter(|target| !target.starts_with(['-', '+']));
        self.shell.directory =
            target.and_then(|target| path::resolve(self.shell.directory.as_deref(), target));
    }

    /// Applies the options of `set` or of a new shell. Returns the arguments after them.
    pub fn shell_options<'s>(&mut self, mut args: &'s [Arg], context: Context) -> &'s [Arg] {
        while let [flags, rest @ ..] = args
            && flags.certain().starts_with(['-', '+'])
        {
            args = rest;
            if flags.is("--") {
                break;
            }
            // An option set inside a branch may not have been set, so it counts as off.
            let on = flags.text.starts_with('-') && context.flow < Flow::Branch;
            let letters = if flags.text.starts_with("--") { "" } else { &flags.text[1..] };
            let mut named = "";
            if let (true, [name, rest @ ..]) = (letters.contains('o'), args) {
                (named, args) = (&name.text, rest);
            }
            if named == "pipefail" {
                self.shell.pipefail = on;
            }
            if named == "errexit" || letters.contains('e') {
                self.shell.errexit = on;
            }
            self.shell.may_have_exited |= named == "noexec" || letters.contains('n');
        }
        args
    }

    fn set(&mut self, args: &[Arg], context: Context) {
        if !self.shell_options(args, context).is_empty() {
            self.widen("@", Shape::Anything, context);
        }
    }
}
