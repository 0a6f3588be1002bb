//! A tool call, narrowed to the arguments that decide what it does.

use serde::Deserialize;
use tiller_shell::Scratch;

use crate::Checkout;
use crate::tools::{ToolKind, kind_of};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GateCall {
    pub tool: String,
    /// What the tool is told to do: a command line, a program, a terminal's input or an
    /// editor's verb. Absent when the tool has none, or when reading it failed.
    #[serde(default)]
    pub input: Option<String>,
    /// Where a command runs, when the call names a folder.
    #[serde(default)]
    pub workdir: Option<String>,
    /// The input is typed into a terminal without Enter.
    #[serde(default)]
    pub unsubmitted: bool,
    /// The call asks for a wider sandbox.
    #[serde(default)]
    pub escalates: bool,
    /// The input was left out because reading it failed.
    #[serde(default)]
    pub trapped: bool,
    /// Where it may write, if it is a command that would run confined. For a file tool, where one may.
    #[serde(default)]
    pub scratch: Option<Scratch>,
    /// It is a file tool, and its file lies in the scratch folder.
    #[serde(default)]
    pub writes_scratch: bool,
    /// In a trial: whether it can write only in the copy or a temporary folder. Absent if nothing sees to that.
    #[serde(default)]
    pub stays_in_copy: Option<bool>,
    /// Looked up only for a line that may push, after the person asked for a push.
    #[serde(default)]
    pub checkout: Option<Checkout>,
}

impl GateCall {
    /// The command line or program that the call would run.
    pub(crate) fn script(&self) -> Option<&str> {
        use ToolKind::*;
        let runs = matches!(kind_of(&self.tool), Some(Bash | PowerShell | Terminal | Program));
        self.input.as_deref().filter(|_| runs)
    }
}
