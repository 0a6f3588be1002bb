//! Visits lists, pipelines and compound commands, and works out whose exit status the line reports.
//!
//! Every branch is visited, taken or not. Each visit returns the shape of what that part prints.

use std::collections::{HashMap, HashSet};

use brush_parser::ast::{self, AndOr, Command, CompoundCommand, SeparatorOperator};

use super::exits::{exits_failing, exits_with_first_stage, exits_with_last_status};
use super::lexer;
use super::state::{Context, Flow, Shell, Walker};
use super::syntax::Script;
use crate::arg::Shape;
use crate::line::{Lead, Line};
use crate::{MAX_BYTES, Mask, rules, why};

pub fn walk(source: &str, line: &mut Line) {
    let mut walker = Walker {
        line,
        shell: Shell { directory: Some(".".into()), ..Shell::default() },
        variables: HashMap::new(),
        used_in_loop: HashSet::new(),
        quoted_code: None,
        evaluates: false,
        traps: false,
        budget: 4 * MAX_BYTES,
    };
    let lead = Lead::default();
    let context = Context {
        mask: None,
        input: Shape::Anything,
        depth: 0,
        lead: &lead,
        flow: Flow::Straight,
        tested: false,
    };
    walker.source(source, context);
    // Arithmetic runs the substitution in a subscript such as 'a[$(cmd)]', however it was quoted.
    if let (true, Some(code)) = (walker.evaluates, &walker.quoted_code) {
        walker.line.note(why::RUNS_CODE, code);
    }
    if walker.traps {
        line.commands
            .iter_mut()
            .for_each(|command| command.masked_by = command.masked_by.or(Some(Mask::Sequence)));
    }
}

/// Functions remembered per line. A call to any other is an unknown program.
const MAX_FUNCTIONS: usize = 16;

impl Walker<'_, '_> {
    pub fn source(&mut self, source: &str, context: Context) -> Shape {
        match self.spend(source.len()).and_then(|()| lexer::parse(source, context.depth)) {
            Ok(script) => self.script(&script, context),
            Err(why) => {
                self.line.note(why, source);
                Shape::Anything
            }
        }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), why::Why> {
        self.budget = self.budget.checked_sub(bytes).ok_or(why::TOO_DEEP)?;
        Ok(())
    }

    pub fn script(&mut self, script: &Script, context: Context) -> Shape {
        let items: Vec<_> = script.program.complete_commands.iter().flat_map(|list| &list.0).collect();
        self.items(script, &items, context)
    }

    pub fn subshell<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.shell.clone();
        let result = visit(self);
        self.shell = outer;
        result
    }

    fn list(&mut self, script: &Script, list: &ast::CompoundList, context: Context) -> Shape {
        self.items(script, &list.0.iter().collect::<Vec<_>>(), context)
    }

    fn items(&mut self, script: &Script, items: &[&ast::CompoundListItem], context: Context) -> Shape {
        let mut output = Shape::Number;
        for (index, ast::CompoundListItem(chain, separator)) in items.iter().enumerate() {
            output = output.max(if matches!(separator, SeparatorOperator::Async) {
                self.subshell(|walker| walker.chain(script, chain, context.masked(Mask::Background), false))
            } else {
                let next = items.get(index + 1).map(|next| &next.0);
                let first_stage = next.is_some_and(|next| exits_with_first_stage(script, chain, next));
                let reported = first_stage
                    || next.is_none_or(|next| exits_with_last_status(script, next))
                    || self.stops_on_failure(script, chain, context);
                self.chain(
                    script,
                    chain,
                    if reported { context } else { context.masked(Mask::Sequence) },
                    first_stage,
                )
            });
        }
        output
    }

    fn stops_on_failure(&self, script: &Script, chain: &ast::AndOrList, context: Context) -> bool {
        match chain.additional.last() {
            Some(AndOr::Or(fallback)) => exits_failing(script, fallback),
            Some(AndOr::And(_)) => false,
            None => {
                let plain = |command: &Command| {
                    matches!(command, Command::Simple(_) | Command::Compound(CompoundCommand::Subshell(_), _))
                };
                self.shell.errexit && !context.tested && chain.first.seq.iter().all(plain)
            }
        }
    }

    /// `first_stage`: `exit ${PIPESTATUS[0]}` follows, which reports the first stage of the last pipeline run.
    fn chain(
        &mut self,
        script: &Script,
        chain: &ast::AndOrList,
        context: Context,
        first_stage: bool,
    ) -> Shape {
        let rescues = |link: &AndOr| matches!(link, AndOr::Or(fallback) if !exits_failing(script, fallback));
        let last_rescue = chain.additional.iter().rposition(rescues);
        let mut output = Shape::Number;
        for index in 0..=chain.additional.len() {
            let mut context = Context { tested: context.tested || index < chain.additional.len(), ..context };
            if last_rescue.is_some_and(|rescue| index <= rescue + 1) {
                context = context.masked(Mask::Fallback);
            }
            output = output.max(match index.checked_sub(1).map(|link| &chain.additional[link]) {
                None => self.pipeline(script, &chain.first, context, first_stage),
                Some(AndOr::And(next)) => {
                    self.pipeline(script, next, context.within(Flow::AfterSuccess), first_stage)
                }
                Some(AndOr::Or(next)) => {
                    self.branch(Flow::Branch, context.masked(Mask::Fallback), |walker, context| {
                        walker.pipeline(script, next, context, first_stage)
                    })
                }
            });
        }
        output
    }

    fn pipeline(
        &mut self,
        script: &Script,
        pipeline: &ast::Pipeline,
        context: Context,
        first_stage: bool,
    ) -> Shape {
        let context = if pipeline.bang { context.masked(Mask::Negation) } else { context };
        if let [only] = pipeline.seq.as_slice() {
            return self.command(script, only, context);
        }
        let mut input = context.input;
        let mut starts = Vec::new();
        for (index, command) in pipeline.seq.iter().enumerate() {
            starts.push(self.line.commands.len());
            let reported =
                if first_stage { index == 0 } else { self.shell.pipefail || index + 1 == pipeline.seq.len() };
            let context = Context { input, ..if reported { context } else { context.masked(Mask::Pipe) } };
            input = self.subshell(|walker| walker.command(script, command, context));
        }
        let end = self.line.commands.len();
        for stage in starts.windows(2) {
            for command in &mut self.line.commands[stage[0]..stage[1]] {
                let start = if command.piped_into.is_empty() { stage[1] } else { command.piped_into.start };
                command.piped_into = start..end;
            }
        }
        input
    }

    fn command(&mut self, script: &Script, command: &Command, context: Context) -> Shape {
        match command {
            Command::Simple(simple) => self.simple(script, simple, context),
            Command::Compound(compound, redirects) => {
                self.redirected(script, compound, redirects.as_ref(), context)
            }
            Command::Function(definition) => {
                let name = self.argument(script, &definition.fname.value, context).text;
                let ast::FunctionBody(body, redirects) = &definition.body;
                self.branch(
                    Flow::Function,
                    Context { input: Shape::Anything, ..context },
                    |walker, context| walker.redirected(script, body, redirects.as_ref(), context),
                );
                if rules::knows(&name) {
                    self.line.note(why::ALTERS_COMMANDS, &format!("{name}()"));
                } else if context.flow == Flow::Straight
                    && self.shell.functions.len() < MAX_FUNCTIONS
                    && name.len() <= 64
                {
                    self.shell.functions.push(name);
                }
                Shape::Number
            }
            Command::ExtendedTest(..) => self.unsupported(),
        }
    }

    fn redirected(
        &mut self,
        script: &Script,
        compound: &CompoundCommand,
        redirects: Option<&ast::RedirectList>,
        context: Context,
    ) -> Shape {
        let redirects = self.redirects(script, redirects.iter().flat_map(|list| &list.0), context);
        let directory = self.shell.directory.clone();
        let output = self.compound(script, compound, Context { input: redirects.input, ..context.deeper() });
        self.record_redirects(&redirects, None, directory.as_deref());
        output
    }

    fn compound(&mut self, script: &Script, compound: &CompoundCommand, context: Context) -> Shape {
        let mut lists: Vec<&ast::CompoundList> = Vec::new();
        let flow = match compound {
            CompoundCommand::BraceGroup(group) => return self.list(script, &group.list, context),
            CompoundCommand::Subshell(group) => {
                return self.subshell(|walker| walker.list(script, &group.list, context));
            }
            CompoundCommand::IfClause(clause) => {
                lists.extend([&clause.condition, &clause.then]);
                lists.extend(
                    clause
                        .elses
                        .iter()
                        .flatten()
                        .flat_map(|other| other.condition.iter().chain([&other.body])),
                );
                Flow::Branch
            }
            CompoundCommand::CaseClause(clause) => {
                for word in clause.cases.iter().flat_map(|case| &case.patterns).chain([&clause.value]) {
                    self.argument(script, &word.value, context);
                }
                lists.extend(clause.cases.iter().filter_map(|case| case.cmd.as_ref()));
                Flow::Branch
            }
            CompoundCommand::ForClause(clause) => {
                let values = clause
                    .values
                    .iter()
                    .flatten()
                    .map(|word| self.argument(script, &word.value, context).shape());
                let shape = values.max().unwrap_or(Shape::Anything);
                let name = self.argument(script, &clause.variable_name, context);
                self.assign_unseen(&name, shape, context);
                lists.push(&clause.body.list);
                Flow::Loop
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                lists.extend([&clause.0, &clause.1.list]);
                Flow::Loop
            }
            CompoundCommand::Arithmetic(_)
            | CompoundCommand::ArithmeticForClause(_)
            | CompoundCommand::Coprocess(_) => {
                return self.unsupported();
            }
        };
        self.branch(flow, context, |walker, context| {
            lists.iter().map(|list| walker.list(script, list, context)).max().unwrap_or(Shape::Number)
        })
    }

    /// Visits something that may run never or often.
    fn branch(
        &mut self,
        flow: Flow,
        context: Context,
        visit: impl FnOnce(&mut Self, Context) -> Shape,
    ) -> Shape {
        let directory = self.shell.directory.clone();
        let output = visit(self, context.within(flow).masked(Mask::Conditional));
        if self.shell.directory != directory {
            self.shell.directory = None;
        }
        if context.flow < Flow::Loop {
            self.used_in_loop.clear();
        }
        output
    }

    /// The lexer rewrites or withholds the tokens of these constructs.
    pub fn unsupported(&mut self) -> Shape {
        self.line.note(why::UNPARSED, "");
        Shape::Anything
    }
}
