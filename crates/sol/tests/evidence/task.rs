//! A task's calls, with results worded as DSH words them.

use serde_json::{Value, json};
use tiller_sol::evidence::{
    CallMeaning, Evidence, EvidenceContext, EvidenceReport, EvidenceVerdict, FinishedCall,
};

pub const WORKSPACE: &str = "/tmp/project";
pub const REJECTED: &str = "Error: the user rejected tool \"bash\"";

#[derive(Clone, Default)]
pub struct Task {
    pub evidence: Evidence,
    pub check_commands: Vec<String>,
    pub meaning: Option<CallMeaning>,
}

pub fn edited() -> Task {
    Task::default().edit("src/a.ts")
}

impl Task {
    /// The state passes through JSON at every call, as it does in a projection.
    pub fn call(mut self, tool: &str, arguments: Value, result: &str) -> Self {
        let is_error = result.starts_with("Error: ") && !result.contains("[exit code");
        let call = FinishedCall { tool, arguments: &arguments, result, is_error, workspace: WORKSPACE };
        self.meaning = Some(self.evidence.record(&call, &self.check_commands));
        self.evidence = serde_json::from_str(&self.json()).unwrap();
        self
    }

    pub fn json(&self) -> String {
        serde_json::to_string(&self.evidence).unwrap()
    }

    pub fn edit(self, path: &str) -> Self {
        self.call("edit", json!({"file_path": path}), "The file has been updated.")
    }

    pub fn bash(self, command: &str, result: &str) -> Self {
        self.call("bash", json!({"command": command, "description": "Run"}), result)
    }

    pub fn ok(self, command: &str) -> Self {
        self.bash(command, "(no output)")
    }

    pub fn fails(self, command: &str) -> Self {
        self.bash(command, "(no output)\n[exit code: 1]")
    }

    pub fn start(self, command: &str, job: &str) -> Self {
        let arguments = json!({"command": command, "description": "Run", "run_in_background": true});
        self.call("bash", arguments, &format!("started background job {job}"))
    }

    pub fn job(self, job: &str, result: &str) -> Self {
        self.call("job_output", json!({"job_id": job}), result)
    }

    pub fn naming(self, prefixes: &[&str]) -> Self {
        Self { check_commands: prefixes.iter().map(|prefix| prefix.to_string()).collect(), ..self }
    }

    pub fn report_in(&self, context: EvidenceContext) -> EvidenceReport {
        self.evidence.report(&EvidenceContext { check_commands: &self.check_commands, ..context })
    }

    pub fn report(&self) -> EvidenceReport {
        self.report_in(EvidenceContext::default())
    }

    #[track_caller]
    pub fn is(self, verdict: EvidenceVerdict) -> Self {
        let report = self.report();
        assert_eq!(report.verdict, verdict, "{}", report.text(Default::default()));
        self
    }
}
