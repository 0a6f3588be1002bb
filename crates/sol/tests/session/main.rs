//! Whole sessions, played through the fold in the order that the host logs them.

mod bans;
mod budgets;
mod children;
mod commands;
mod properties;
mod stopping;
mod workflow;

use serde_json::{Value, json};
use tiller_config::{ConfigLayers, FeatureId, Lang};
use tiller_gate::GateRuling;
use tiller_sol::view::SolView;
use tiller_sol::{
    SolAnswer, SolCall, SolCapabilities, SolCommand, SolConfig, SolEvent, SolFailure, SolNotice, SolRecord,
    SolRoute, SolSession, SolStep, SolUsage,
};

const SOL: &str = "gpt-5.6-sol";
const CHANGE: &str = "Fix the off-by-one bug in src/a.js";
const QUESTION: &str = "What does the parse function return?";
const SMALL: SolUsage = SolUsage { input: 100, cached: 0, output: 10 };

fn config(patch: Value) -> SolConfig {
    let layers =
        ConfigLayers { feature: FeatureId::Sol, patch, settings: json!({}), previous: Default::default() };
    let resolved = tiller_config::resolve(&layers, |_| Ok(()));
    assert_eq!(resolved.problems, []);
    serde_json::from_value(Value::Object(resolved.values)).unwrap()
}

fn call(tool: &str, arguments: Value, output: &str) -> SolCall {
    let arguments = arguments.to_string();
    SolCall {
        tool: tool.into(),
        arguments,
        output: output.into(),
        is_error: false,
        code: None,
        nested: false,
    }
}

fn bash(command: &str, output: &str) -> SolCall {
    call("bash", json!({ "command": command, "description": "Run it" }), output)
}

fn edit(path: &str) -> SolCall {
    call("edit", json!({ "file_path": path }), "The file has been updated.")
}

fn read(path: &str) -> SolCall {
    call("read", json!({ "file_path": path }), "1: text")
}

fn passing() -> SolCall {
    bash("npm test", "Tests 3 passed (3)")
}

fn failing() -> SolCall {
    bash("npm test", "Tests 1 failed | 2 passed (3)\n[exit code: 1]")
}

fn failure(code: &str, message: &str) -> SolFailure {
    SolFailure { code: code.into(), message: message.into() }
}

fn ruling(ruling: GateRuling) -> SolEvent {
    SolEvent::Record { json: SolRecord::Ruling { ruling }.json() }
}

/// The host's loop around one session.
struct Host {
    sol: SolSession,
    config: SolConfig,
    model: SolCapabilities,
    route: SolRoute,
    now: f64,
    log: Vec<(f64, SolEvent)>,
    arriving: Vec<String>,
    /// Every notice that the model has been shown.
    told: Vec<String>,
}

impl Host {
    fn new() -> Self {
        Self::with(json!({}))
    }

    fn with(patch: Value) -> Self {
        let config = config(patch);
        Self {
            sol: SolSession::new(config.clone(), "/project".into(), None),
            config,
            model: SolCapabilities::default(),
            route: SolRoute { provider: "mock".into(), model: SOL.into(), preset: None },
            now: 0.0,
            log: Vec::new(),
            arriving: Vec::new(),
            told: Vec::new(),
        }
    }

    fn configure(&mut self, patch: Value) {
        self.config = config(patch);
        self.sol.configure(self.config.clone());
    }

    fn log(&mut self, event: SolEvent) -> &mut Self {
        self.sol.apply(self.now, &event);
        self.log.push((self.now, event));
        self
    }

    /// Keeps nothing but the log.
    fn restart(&mut self) -> &mut Self {
        self.sol = SolSession::new(self.config.clone(), "/project".into(), None);
        self.log.iter().for_each(|(at, event)| self.sol.apply(*at, event));
        self
    }

    fn asks(&mut self, text: &str) -> &mut Self {
        self.arriving.push(text.into());
        self.log(SolEvent::TurnStarted)
    }

    fn tell(&mut self, notice: SolNotice) {
        self.told.push(notice.text.clone());
        self.log(SolEvent::Notice { text: notice.text });
    }

    fn times_told(&self, words: &str) -> usize {
        self.told.iter().filter(|text| text.contains(words)).count()
    }

    /// Everything before the reply. A stop ends the turn.
    fn begin_step(&mut self) -> SolStep {
        let step = self.sol.step(&self.arriving, Lang::En);
        for text in std::mem::take(&mut self.arriving) {
            self.log(SolEvent::Message { text });
        }
        step.notices.iter().for_each(|notice| self.tell(notice.clone()));
        match &step.stop {
            Some(reason) => self.fails(failure("UNKNOWN", reason)),
            None => {
                let SolRoute { provider, model, .. } = self.route.clone();
                self.log(SolEvent::Route { provider, model, tools: vec!["bash".into()], guided: true })
            }
        };
        step
    }

    fn spends(&mut self, usage: SolUsage, call: SolCall) -> SolStep {
        let step = self.begin_step();
        if step.stop.is_none() {
            self.log(SolEvent::Reply { usage, calls_tools: true });
            self.log(SolEvent::Called(call)).log(SolEvent::StepEnded);
        }
        step
    }

    fn does(&mut self, call: SolCall) -> &mut Self {
        assert_eq!(self.spends(SMALL, call).stop, None);
        self
    }

    /// The model answers in words. Gives whether it was sent back instead of ending the turn.
    fn tries_to_finish(&mut self) -> bool {
        assert_eq!(self.begin_step().stop, None);
        self.log(SolEvent::Reply { usage: SMALL, calls_tools: false }).log(SolEvent::StepEnded);
        let Some(notice) = self.sol.send_back(Lang::En) else {
            self.log(SolEvent::TurnEnded { completed: true, failure: None });
            return false;
        };
        self.tell(notice);
        true
    }

    fn finishes(&mut self) -> &mut Self {
        while self.tries_to_finish() {}
        self
    }

    fn fails(&mut self, failure: SolFailure) -> &mut Self {
        self.log(SolEvent::TurnEnded { completed: false, failure: Some(failure) })
    }

    fn command(&mut self, input: &str) -> SolAnswer {
        let (route, model) = (self.route.clone(), self.model.clone());
        let answer = self.sol.command(&SolCommand { input: input.into(), route, model, lang: Lang::En });
        if let Some(json) = answer.record.clone() {
            self.log(SolEvent::Record { json });
        }
        answer
    }

    /// The value of one `Label: value` line.
    fn line(&mut self, verb: &str, label: &str) -> String {
        let text = self.command(verb).text;
        let value = text.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {label} in:\n{text}")).into()
    }

    fn verdict(&mut self) -> String {
        self.command("verify").text.split_whitespace().next().unwrap().into()
    }

    fn view(&self) -> SolView {
        self.sol.view(&self.route, &self.model, Lang::En)
    }

    fn phase(&self) -> &'static str {
        self.view().phase.name()
    }

    /// The kinds of restriction that the gate is given.
    fn held(&self) -> Vec<String> {
        let kind = |restriction| json!(restriction)["kind"].as_str().unwrap().into();
        self.sol.restrictions().into_iter().map(kind).collect()
    }
}
