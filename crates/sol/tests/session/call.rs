//! A tool call: what the model asks for, what it does to the files, and how it ends.

use serde_json::{Value, json};
use tiller_sol::SolCall;
use tiller_sol::evidence::{CallConfinement, CallStatus, OutputCut};

#[derive(Clone, Debug)]
pub enum Write {
    /// Adds a line.
    Touch,
    Text(String),
    Remove,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
    pub output: String,
    pub cut: OutputCut,
    pub status: CallStatus,
    pub writes: Vec<(String, Write)>,
    pub job: Option<String>,
    /// By the person if it did not run, and otherwise by the sandbox.
    pub refused: bool,
    pub confinement: CallConfinement,
    pub own: bool,
    pub asked: bool,
    pub approved: bool,
    pub nested: bool,
    pub persistent: bool,
}

pub fn call(tool: &str, arguments: Value, output: &str) -> Call {
    Call {
        tool: tool.into(),
        arguments,
        output: output.into(),
        cut: OutputCut::default(),
        status: CallStatus::Exited { code: 0 },
        writes: Vec::new(),
        job: None,
        refused: false,
        confinement: CallConfinement::Unconfined,
        own: false,
        asked: false,
        approved: false,
        nested: false,
        persistent: false,
    }
}

pub fn bash(command: &str, output: &str) -> Call {
    call("bash", json!({ "command": command, "description": "Run it" }), output)
}

pub fn edit(path: &str) -> Call {
    call("edit", json!({ "file_path": path }), "The file has been updated.").touching(path)
}

pub fn write(path: &str, text: &str) -> Call {
    call("write", json!({ "file_path": path }), "Written.").writing(path, Write::Text(text.into()))
}

pub fn read(path: &str) -> Call {
    call("read", json!({ "file_path": path }), "1: text")
}

pub fn passing() -> Call {
    bash("npm test", "Tests 3 passed (3)")
}

pub fn failing() -> Call {
    bash("npm test", "Tests 1 failed | 2 passed (3)").exits(1)
}

pub fn start_job(command: &str, job: &str) -> Call {
    Call { job: Some(job.into()), ..bash(command, "").ends(CallStatus::Running) }
}

pub fn read_job(job: &str, output: &str) -> Call {
    Call { job: Some(job.into()), ..call("job_output", json!({ "job_id": job }), output) }
}

impl Call {
    pub fn ends(self, status: CallStatus) -> Self {
        Self { status, ..self }
    }

    pub fn exits(self, code: i64) -> Self {
        self.ends(CallStatus::Exited { code })
    }

    pub fn without_start(self) -> Self {
        Self { cut: OutputCut { start: true, ..self.cut }, ..self }
    }

    pub fn without_end(self) -> Self {
        Self { cut: OutputCut { end: true, ..self.cut }, ..self }
    }

    pub fn writing(mut self, path: &str, write: Write) -> Self {
        self.writes.push((path.into(), write));
        self
    }

    pub fn touching(self, path: &str) -> Self {
        self.writing(path, Write::Touch)
    }

    /// The host answers with an error, and runs nothing.
    pub fn not_run(self, error: &str) -> Self {
        Self { output: format!("Error: {error}"), writes: Vec::new(), ..self.ends(CallStatus::NotRun) }
    }

    pub fn rejected(self) -> Self {
        Self { refused: true, ..self.not_run("the user rejected the tool") }
    }

    pub fn denied_by_sandbox(self) -> Self {
        Self { refused: true, ..self.exits(1) }
    }

    pub fn argument(&self, key: &str) -> Option<String> {
        self.arguments[key].as_str().map(Into::into)
    }

    /// As the host logs it.
    pub fn logged(&self, id: &str) -> SolCall {
        let is_error = self.status == CallStatus::NotRun;
        let marker = match self.status {
            CallStatus::Exited { code: code @ 1.. } => format!("\n[exit code: {code}]"),
            _ => String::new(),
        };
        SolCall {
            id: id.into(),
            tool: self.tool.clone(),
            arguments: self.arguments.to_string(),
            output: self.output.clone() + &marker,
            is_error,
            code: None,
            refused: self.refused && is_error,
            approved: self.approved,
            nested: self.nested,
        }
    }
}
