//! The host's loop around one session, and what server-plugin/src/sol does in it.

use tiller_gate::GateCall;
use tiller_sol::evidence::{CallFacts, ShellLine, SolCopyCheck, WrittenFile};
use tiller_sol::view::SolView;
use tiller_sol::{
    SolAnswer, SolNotice, SolOwnRunDone, SolOwnRunEnd, SolSession, SolStep, SolStop, SolStopStep, SolSummary,
};
use tiller_workspace::{FileChanges, Snapshot};

use super::disk::Disk;
use super::*;

const PROJECT: &[(&str, &str)] = &[
    ("a.js", "export const a = 1\n"),
    ("b.js", "export const b = 2\n"),
    ("a.test.js", "import { a } from './a.js'\ntest('is one', () => {\n  expect(a).toBe(1)\n})\n"),
    ("b.test.js", "import { b } from './b.js'\ntest('is two', () => {\n  expect(b).toBe(2)\n})\n"),
];

#[derive(Clone)]
pub struct Host {
    pub sol: SolSession,
    pub disk: Disk,
    config: SolConfig,
    pub tools: Vec<String>,
    pub model: SolCapabilities,
    pub route: SolRoute,
    pub now: f64,
    pub log: Vec<(f64, SolEvent)>,
    pub arriving: Vec<String>,
    /// Every notice that the model has been shown.
    pub told: Vec<String>,
}

impl Host {
    pub fn new() -> Self {
        Self::with(json!({}))
    }

    pub fn with(patch: Value) -> Self {
        let config = config(patch);
        let mut host = Self {
            sol: SolSession::new(config.clone(), "/project".into(), None),
            disk: Disk::default(),
            config,
            tools: vec!["bash".into()],
            model: SolCapabilities::default(),
            route: SolRoute { provider: "mock".into(), model: SOL.into(), ..SolRoute::default() },
            now: 0.0,
            log: Vec::new(),
            arriving: Vec::new(),
            told: Vec::new(),
        };
        host.has_files(PROJECT);
        host
    }

    /// In place of the default project.
    pub fn has_files(&mut self, files: &[(&str, &str)]) -> &mut Self {
        self.disk.files = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        self
    }

    /// By itself, an edit that the person makes.
    pub fn change(&mut self, path: &str, write: &Write) -> &mut Self {
        let files = &mut self.disk.files;
        match write {
            Write::Touch => {
                let text = files.entry(path.into()).or_default();
                *text += &format!("// {}\n", text.len());
            }
            Write::Text(text) => _ = files.insert(path.into(), text.clone()),
            Write::Remove => _ = files.remove(path),
        }
        self
    }

    pub fn configure(&mut self, patch: Value) -> &mut Self {
        self.config = config(patch);
        self.sol.configure(self.config.clone());
        self
    }

    pub fn log(&mut self, event: SolEvent) -> &mut Self {
        self.sol.apply(self.now, &event);
        self.log.push((self.now, event));
        self
    }

    pub fn record(&mut self, record: Option<SolRecord>) {
        if let Some(record) = record {
            self.log(SolEvent::Record { json: record.json() });
        }
    }

    pub fn records(&self) -> Vec<&str> {
        let events = self.log.iter().map(|(_, event)| event);
        events
            .filter_map(|event| if let SolEvent::Record { json } = event { Some(&**json) } else { None })
            .collect()
    }

    fn governs(&self) -> bool {
        self.config.governs(&self.route)
    }

    /// Asks until the answer rests on nothing that is still to be looked up.
    fn consult<T>(&mut self, ask: impl Fn(&SolSession) -> T) -> T {
        for _ in 0..24 {
            let (answer, open) = (ask(&self.sol), self.sol.take_questions());
            if open.is_empty() {
                return answer;
            }
            for question in open {
                let answer = self.disk.answer(&question);
                self.sol.learn(question, answer);
            }
        }
        panic!("the verdict keeps asking");
    }

    pub fn summary(&mut self) -> SolSummary {
        self.consult(|sol| sol.summary(Lang::En))
    }

    fn look(&mut self) -> Snapshot {
        let snapshot = self.disk.snapshot();
        self.sol.look(&snapshot);
        snapshot
    }

    fn look_if_at_work(&mut self) {
        if self.governs() && self.sol.has_task() {
            self.look();
        }
    }

    fn changes(&self, from: Option<&str>, to: &Snapshot) -> Option<FileChanges> {
        self.disk.changes(from?, id_of(to)?, false)
    }

    fn record_look(&mut self) -> Snapshot {
        let snapshot = self.look();
        self.record(self.sol.first_look_record());
        let changes = self.changes(self.sol.recorded_snapshot(), &snapshot);
        self.record(self.sol.look_record(snapshot.clone(), changes.as_ref(), false));
        snapshot
    }

    fn record_if_passed(&mut self) {
        let passed = self.consult(SolSession::passed_record);
        self.record(passed);
    }

    /// Runs a call between two snapshots, if it needs them. A subagent's call has no `id`.
    pub fn execute(&mut self, call: &Call, id: Option<String>) {
        let (input, workdir) = (call.argument("command"), call.argument("workdir"));
        let narrowed = GateCall { tool: call.tool.clone(), input: input.clone(), ..GateCall::default() };
        let is_watched = self.governs()
            && call.status != CallStatus::NotRun
            && self.sol.watches(&narrowed, call.persistent);
        let before = is_watched.then(|| self.record_look());
        call.writes.iter().for_each(|(path, write)| _ = self.change(path, write));
        let Some(before) = before else { return };
        let after = self.disk.snapshot();
        let written =
            |path| WrittenFile { path, covered: true, ignored_folder: None, temporary_beside: None };
        let facts = CallFacts {
            edited: Vec::new(),
            id,
            agent: "agent".into(),
            tool: call.tool.clone(),
            shell: input.map(|line| ShellLine { line, directory: workdir, persistent: call.persistent }),
            job: call.job.clone(),
            status: call.status,
            refused: call.refused,
            output: call.output.clone(),
            cut: call.cut,
            changes: self.changes(id_of(&before), &after),
            before: Some(before),
            after: Some(after),
            written: call.argument("file_path").map(|path| vec![written(path)]),
            began: self.now - 5.0,
            overlapped: false,
            own: call.own,
            asked: call.asked,
            confinement: call.confinement,
        };
        let record = self.sol.call_record(facts.clone());
        self.record(Some(record));
        if facts.written.is_none() {
            self.record_if_passed();
        }
    }

    /// The call alone, with no step around it.
    pub fn runs(&mut self, call: Call) -> &mut Self {
        let id = format!("call-{}", self.log.len());
        self.execute(&call, Some(id.clone()));
        self.log(SolEvent::Called(call.logged(&id)))
    }

    /// Keeps nothing but the log and the disk.
    pub fn restart(&mut self) -> &mut Self {
        self.sol = SolSession::new(self.config.clone(), "/project".into(), None);
        self.log.iter().for_each(|(at, event)| self.sol.apply(*at, event));
        self
    }

    pub fn asks(&mut self, text: &str) -> &mut Self {
        self.arriving.push(text.into());
        self.log(SolEvent::TurnStarted)
    }

    pub fn tell(&mut self, notice: SolNotice) {
        self.told.push(notice.text.clone());
        self.log(SolEvent::Notice { text: notice.text });
    }

    pub fn times_told(&self, words: &str) -> usize {
        self.told.iter().filter(|text| text.contains(words)).count()
    }

    /// Everything before the reply. A stop ends the turn.
    pub fn begin_step(&mut self) -> SolStep {
        if self.governs() && !self.sol.has_looked() {
            self.look();
        }
        let step = self.sol.step(&self.arriving, false, Lang::En);
        for text in std::mem::take(&mut self.arriving) {
            self.log(SolEvent::Message { text });
        }
        step.notices.iter().for_each(|notice| self.tell(notice.clone()));
        match &step.stop {
            Some(reason) => self.fails(failure("UNKNOWN", reason)),
            None => {
                let SolRoute { provider, model, .. } = self.route.clone();
                self.log(SolEvent::Route {
                    provider,
                    model,
                    tools: self.tools.clone(),
                    guided: self.governs(),
                })
            }
        };
        step
    }

    pub fn spends(&mut self, usage: SolUsage, call: Call) -> SolStep {
        let step = self.begin_step();
        if step.stop.is_none() {
            self.log(SolEvent::Reply { usage, calls_tools: true });
            self.runs(call).log(SolEvent::StepEnded);
        }
        step
    }

    pub fn does(&mut self, call: Call) -> &mut Self {
        assert_eq!(self.spends(SMALL, call).stop, None);
        self
    }

    fn answers_in_words(&mut self) {
        assert_eq!(self.begin_step().stop, None);
        self.log(SolEvent::Reply { usage: SMALL, calls_tools: false }).log(SolEvent::StepEnded);
        self.look_if_at_work();
    }

    /// Gives whether the model is sent back.
    fn ends_stop(&mut self, notice: Option<SolNotice>) -> bool {
        let is_sent_back = notice.is_some();
        match notice {
            Some(notice) => self.tell(notice),
            None => _ = self.log(SolEvent::TurnEnded { completed: true, failure: None }),
        }
        is_sent_back
    }

    /// The model stops, where Sol has no shell of its own. Gives whether it was sent back.
    pub fn tries_to_finish(&mut self) -> bool {
        self.answers_in_words();
        let notice = self.consult(|sol| sol.send_back(None, Lang::En));
        self.ends_stop(notice)
    }

    /// The model stops, and `end` says how each run of Sol's own goes. Gives their lines.
    pub fn stops_with(&mut self, end: impl Fn(Call) -> Call) -> Vec<String> {
        self.answers_in_words();
        let (mut stop, mut lines) = (SolStop::default(), Vec::new());
        loop {
            let run = match self.consult(|sol| sol.stop_step(&stop, Lang::En)) {
                SolStopStep::Run { run } => run,
                last => {
                    self.ends_stop(if let SolStopStep::SendBack { notice } = last {
                        Some(notice)
                    } else {
                        None
                    });
                    return lines;
                }
            };
            let own = call("bash", json!({ "command": run.line, "workdir": run.directory }), "");
            let ended = end(Call { own: true, ..own });
            self.execute(&ended, None);
            let end = SolOwnRunEnd::of(Some(ended.status), false);
            stop.done.push(SolOwnRunDone { key: run.key, end, output: ended.output });
            lines.push(run.line);
        }
    }

    /// The model stops.
    pub fn owed_copy_check(&mut self) -> Option<SolCopyCheck> {
        self.answers_in_words();
        let step = self.consult(|sol| sol.stop_step(&SolStop::default(), Lang::En));
        if let SolStopStep::CopyCheck { copy_check } = step { Some(*copy_check) } else { None }
    }

    pub fn finishes(&mut self) -> &mut Self {
        while self.tries_to_finish() {}
        self
    }

    pub fn fails(&mut self, failure: SolFailure) -> &mut Self {
        self.log(SolEvent::TurnEnded { completed: false, failure: Some(failure) })
    }

    pub fn command(&mut self, input: &str) -> SolAnswer {
        self.command_in(Lang::En, input)
    }

    pub fn command_in(&mut self, lang: Lang, input: &str) -> SolAnswer {
        self.look_if_at_work();
        let (route, model) = (self.route.clone(), self.model.clone());
        let command = SolCommand { input: input.into(), route, model, lang };
        let answer = self.consult(|sol| sol.command(&command));
        if let Some(json) = answer.record.clone() {
            self.route.switched = SolRecord::read(&json).unwrap().switch().or(self.route.switched);
            self.log(SolEvent::Record { json });
        }
        if answer.shows_verdict {
            self.record_look();
            self.record_if_passed();
        }
        answer
    }

    /// The value of one `Label: value` line.
    pub fn line(&mut self, verb: &str, label: &str) -> String {
        let text = self.command(verb).text;
        let value = text.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {label} in:\n{text}")).into()
    }

    pub fn verdict(&mut self) -> String {
        self.command("verify").text.split_whitespace().next().unwrap().into()
    }

    #[track_caller]
    pub fn is(&mut self, verdict: &str) -> &mut Self {
        let report = self.command("verify").text;
        assert_eq!(report.lines().next(), Some(verdict), "{report}");
        self
    }

    #[track_caller]
    pub fn says(&mut self, words: &str) -> &mut Self {
        let report = self.command("verify").text;
        assert!(report.contains(words), "no {words:?} in:\n{report}");
        self
    }

    pub fn view(&mut self) -> SolView {
        self.look_if_at_work();
        let (route, model) = (self.route.clone(), self.model.clone());
        self.consult(|sol| sol.view(&route, &model, Lang::En))
    }

    pub fn changed(&mut self) -> Vec<String> {
        self.view().changed.into_iter().map(|file| file.path).collect()
    }

    pub fn phase(&mut self) -> &'static str {
        self.view().phase.name()
    }

    /// The kinds of restriction that the gate is given.
    pub fn held(&self) -> Vec<String> {
        let kind = |restriction| json!(restriction)["kind"].as_str().unwrap().into();
        self.sol.restrictions().into_iter().map(kind).collect()
    }
}

fn id_of(snapshot: &Snapshot) -> Option<&str> {
    if let Snapshot::Taken { id } = snapshot { Some(id) } else { None }
}
