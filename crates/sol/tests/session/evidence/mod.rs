//! The verdict.

mod calls;
mod changed_tests;
mod properties;
mod reports;
mod tables;

use super::*;

/// The model has changed a file, in a project with no tests. There any build or test run answers for it.
fn edited() -> Host {
    let mut host = Host::new();
    // A run in a folder that holds no file of the snapshot would count neither way.
    let files = ["a.js", "api/main", "app/main", "svc/main", "web/main"].map(|path| (path, ""));
    host.has_files(&files).asks(CHANGE).does(edit("a.js"));
    host
}

/// As `edited`, in a project with tests for `a.js` and `b.js`.
fn edited_beside_tests() -> Host {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js"));
    host
}

fn passed() -> Host {
    let mut host = edited();
    host.ok("npm test").is("PASS");
    host
}

impl Host {
    fn ok(&mut self, command: &str) -> &mut Self {
        self.runs(bash(command, ""))
    }

    fn prints(&mut self, command: &str, output: &str) -> &mut Self {
        self.runs(bash(command, output))
    }

    fn exits(&mut self, command: &str, code: i64, output: &str) -> &mut Self {
        self.runs(bash(command, output).exits(code))
    }

    fn bad(&mut self, command: &str) -> &mut Self {
        self.exits(command, 1, "")
    }

    fn edit(&mut self, path: &str) -> &mut Self {
        self.runs(edit(path))
    }

    fn naming(&mut self, checks: &[&str]) -> &mut Self {
        self.configure(json!({ "checkCommands": checks }))
    }
}
