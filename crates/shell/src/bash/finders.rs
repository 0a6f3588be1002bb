//! `find -exec` and `fd -x`: the search is judged apart from the command it runs on each file.

use super::state::{Context, Walker};
use crate::arg::{Arg, Shape};
use crate::{Mask, rules, why};

impl Walker<'_, '_> {
    pub fn find(&mut self, argv: &[Arg], context: Context) -> Option<Shape> {
        let (mut own, mut actions, mut rest) = (Vec::new(), Vec::new(), argv);
        while let [arg, after @ ..] = rest {
            if arg.is_one_of("-exec -execdir -ok -okdir") {
                let end = (0..after.len())
                    .find(|&at| after[at].is(";") || (after[at].is("+") && at > 0 && after[at - 1].is("{}")))
                    .unwrap_or(after.len());
                actions.push((
                    &after[..end],
                    after.get(end).is_some_and(|end| end.is("+")),
                    arg.text.ends_with("dir"),
                ));
                rest = after.get(end + 1..).unwrap_or_default();
            } else {
                let takes = if arg.is_one_of(rules::FIND_VALUES) { rest.len().min(2) } else { 1 };
                own.extend_from_slice(&rest[..takes]);
                rest = &rest[takes..];
            }
        }
        if actions.is_empty() {
            return None;
        }
        let found = self.record(&own, context, rules::judge).prints.given(Shape::Name).min(Shape::Name);
        for (command, several, elsewhere) in actions {
            let filled: Vec<Arg> = command.iter().map(|arg| arg.filled("{}", found, several)).collect();
            self.for_each_found(&filled, elsewhere, context);
        }
        Some(Shape::Anything)
    }

    pub fn fd(&mut self, argv: &[Arg], context: Context) -> Option<Shape> {
        let at = argv.iter().position(|arg| arg.is_one_of("-x -X --exec --exec-batch"))?;
        let command = &argv[at + 1..];
        if command.iter().any(|arg| arg.is(";")) {
            return None;
        }
        self.record(&argv[..at], context, rules::judge);
        let several = argv[at].is_one_of("-X --exec-batch");
        let fill = |arg: &Arg| {
            ["{}", "{/}", "{//}", "{.}", "{/.}"]
                .iter()
                .fold(arg.clone(), |arg, mark| arg.filled(mark, Shape::Name, several))
        };
        let mut filled: Vec<Arg> = command.iter().map(fill).collect();
        if filled == command {
            filled.push(Arg::from_input(Shape::Name));
        }
        self.for_each_found(&filled, false, context);
        Some(Shape::Anything)
    }

    fn for_each_found(&mut self, command: &[Arg], elsewhere: bool, context: Context) {
        // An expansion could end the command with `;` and go on with `-delete`.
        if let Some(arg) = command.iter().find(|arg| arg.may_add_option()) {
            self.line.note(why::COMPUTED_ARGUMENT, &arg.text);
        }
        self.subshell(|walker| {
            if elsewhere {
                walker.shell.directory = None;
            }
            walker.inner(command, context.masked(Mask::Wrapper));
        });
    }
}
