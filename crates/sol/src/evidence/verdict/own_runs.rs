//! Which check Sol runs itself, in place of sending the model back for it.

use tiller_shell::checks::{CheckKind, Ecosystem, Via};

use super::runs::Weighed;
use super::suite::Selected;
use super::{Judge, reach};
use crate::evidence::planned::Planned;
use crate::evidence::recipe::Recipe;
use crate::evidence::{CheckResult, EvidenceNext, PlannedState, redact};
use crate::project::{kinds, paths, test_config};

pub struct OwnRun {
    /// The same for the same line in the same folder.
    pub key: u32,
    pub line: String,
    pub directory: String,
    /// Short, and without credentials.
    pub shown: String,
}

impl OwnRun {
    fn new(line: String, directory: &str, shown: String) -> Self {
        Self { key: redact::digest([&line[..], directory]), line, directory: directory.into(), shown }
    }
}

impl<'a> Judge<'a> {
    /// `done` are the keys of what has run since the model stopped.
    pub(super) fn next_own_run(&self, done: &[u32]) -> Option<OwnRun> {
        use EvidenceNext::*;
        let lacks_a_run = matches!(
            self.decide().1,
            Finish { .. }
                | Rerun { .. }
                | Unmask { .. }
                | Reach { .. }
                | RunRest { .. }
                | RunPlanned { .. }
                | RunTests
                | RunCheck { .. }
                | CheckInBrowser
        );
        if !lacks_a_run || !self.work.is_open() {
            return None;
        }
        let is_new = |run: &OwnRun| !done.contains(&run.key);
        // Tests that read what a build made would pass on the old code.
        if let Some(build) = self.stale_builds().next() {
            return self.rerun_of(build).filter(is_new);
        }
        let owed = self
            .planned
            .iter()
            .filter(|(planned, state)| *state == PlannedState::Owed && self.may_run(planned));
        let planned =
            owed.map(|(planned, _)| OwnRun::new(planned.line.clone(), "", redact::path(&planned.line)));
        let mut stale: Vec<&Weighed> =
            self.latest_runs().filter(|run| self.is_worth_rerunning(run)).collect();
        stale.sort_by_key(|run| std::cmp::Reverse((self.is_whole_suite(run), run.holds_back, run.past.at)));
        planned.chain(stale.into_iter().filter_map(|run| self.rerun_of(run))).find(is_new)
    }

    /// The latest run of each command, oldest first.
    fn latest_runs(&self) -> impl Iterator<Item = &Weighed<'a>> {
        let is_repeated = |run: &Weighed| {
            let is_later = |other: &Weighed| other.past.at > run.past.at;
            self.runs
                .last(|other| is_later(other) && other.past.run.command.is_same(&run.past.run.command))
                .is_some()
        };
        self.runs.all().filter(move |run| !is_repeated(run))
    }

    /// The builds whose output a test may read. Other ecosystems' runners build what they test.
    pub(super) fn builds(&self) -> impl Iterator<Item = &Weighed<'a>> {
        self.latest_runs().filter(|run| {
            let ecosystem = run.past.run.command.check.as_ref().map(|check| check.ecosystem);
            run.kind == CheckKind::Build
                && matches!(ecosystem, Some(Ecosystem::Js | Ecosystem::Native | Ecosystem::Any))
                && (run.result == CheckResult::Passed || run.is_hidden() || run.holds_back)
        })
    }

    fn stale_builds(&self) -> impl Iterator<Item = &Weighed<'a>> {
        self.builds().filter(|run| !run.fresh)
    }

    fn is_worth_rerunning(&self, run: &Weighed) -> bool {
        let command = &run.past.run.command;
        let has_fresh_result =
            |other: &Weighed| other.fresh && !other.is_hidden() && other.past.run.command.is_same(command);
        let has_worked = run.result == CheckResult::Passed || run.is_hidden() || run.failure.is_some();
        let would_help =
            || self.files.suite().is_some_and(|suite| reach::reaches_any(suite, &self.work, run));
        self.runs.last(has_fresh_result).is_none()
            // Nobody has allowed a run that confinement stopped to reach the network or a service.
            && !matches!(run.result, CheckResult::Running | CheckResult::Confined)
            && (run.holds_back || (has_worked && run.kind.shows_it_works() && would_help()))
    }

    pub(super) fn is_whole_suite(&self, run: &Weighed) -> bool {
        let selected = self.files.suite().and_then(|suite| Selected::by(suite, &run.past.run.command));
        run.is_named || (run.kind.runs_tests() && selected.is_some_and(|selected| selected.is_whole_suite()))
    }

    pub(super) fn recipe_of(&self, run: &Weighed) -> Option<&'a Recipe> {
        self.files.evidence.recipes.iter().rfind(|recipe| recipe.runs(&run.past.run.command))
    }

    fn rerun_of(&self, run: &Weighed) -> Option<OwnRun> {
        let recipe = self.recipe_of(run).filter(|recipe| !recipe.was_approved)?;
        let line = recipe.alone.line();
        let is_the_same = !self.may_be_redefined(&line, &recipe.directory, run.past.run.ran_on.snapshot());
        is_the_same.then(|| OwnRun::new(line, &recipe.directory, run.command()))
    }

    /// Only while the line means what it did when the plan was approved, or when the model last ran it.
    fn may_run(&self, planned: &Planned) -> bool {
        let is_its_check =
            |run: &Weighed| planned.checks.iter().any(|check| check.is_same(&run.past.run.command));
        let last_run = planned.last_run.as_ref().map(|run| &run.snapshot[..]);
        let then = self.runs.last(is_its_check).and_then(|run| run.past.run.ran_on.snapshot()).or(last_run);
        !planned.may_not_end()
            && !self.may_be_redefined(&planned.line, "", then.or(planned.approved_on.as_deref()))
    }

    /// Whether the line may stand for something else than it did on the snapshot `then`.
    fn may_be_redefined(&self, line: &str, directory: &str, then: Option<&str>) -> bool {
        let evidence = self.files.evidence;
        let Some((then, suite)) = then.or(self.files.listed_from()).zip(self.files.suite()) else {
            return true;
        };
        let Some(changes) = suite.disk.changes(then, suite.now).filter(|changes| !changes.more) else {
            return true;
        };
        let steps = evidence.steps_in(line, directory);
        let checks = || steps.iter().filter_map(|step| Some((step.command.check.as_ref()?, &step.command)));
        let runs_file =
            steps.iter().any(|step| step.is_script) || checks().any(|(check, _)| check.via == Via::File);
        let is_defined_by_project = steps.iter().any(|step| step.is_script)
            || checks().any(|(check, _)| check.via != Via::Runner || matches!(&*check.runner, "tox" | "nox"));
        let manifests: Vec<&str> = (checks().filter(|(check, _)| check.via == Via::Script))
            .flat_map(|(_, command)| {
                ["package.json", "Makefile"].map(|name| suite.nearest(name, &command.folder(suite.workspace)))
            })
            .flatten()
            .collect();
        let words: Vec<&str> = line.split([' ', ';']).collect();
        changes.files.iter().map(|file| &file.path[..]).any(|path| {
            let name = paths::file_name(path);
            let is_named = |word: &&str| paths::file_name(word) == name;
            let is_sourced =
                words.windows(2).any(|pair| matches!(pair[0], "source" | ".") && is_named(&pair[1]));
            let is_program =
                |manifest: &&str| test_config::runs_as_program(manifest, suite.file(manifest).text, path);
            match name {
                _ if is_sourced || (runs_file && words.iter().any(is_named)) => true,
                _ if !is_defined_by_project => false,
                "package.json" => (suite.disk.read(then, path).zip(suite.disk.read(suite.now, path)))
                    .is_none_or(|(before, after)| test_config::changes_scripts(before, after)),
                _ => {
                    test_config::may_define_scripts(path)
                        || (!kinds::is_test_file(path) && manifests.iter().any(is_program))
                }
            }
        })
    }
}
