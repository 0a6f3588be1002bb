//! What is known at one point of a walk through a line.

use std::collections::{HashMap, HashSet};

use crate::Mask;
use crate::arg::Shape;
use crate::line::{Lead, Line};

pub struct Walker<'w, 'a> {
    pub line: &'w mut Line<'a>,
    pub shell: Shell,
    /// The widest shape each variable has been given so far, in any branch or subshell.
    pub variables: HashMap<String, Shape>,
    pub used_in_loop: HashSet<String>,
    pub quoted_code: Option<String>,
    pub evaluates: bool,
    /// A trap may replace the exit status.
    pub traps: bool,
    /// Bytes left for text that is read again, by `sh -c`, `eval` or a wrapper.
    pub budget: usize,
}

/// The state that a subshell does not hand back.
#[derive(Clone, Default)]
pub struct Shell {
    pub directory: Option<String>,
    pub pipefail: bool,
    pub errexit: bool,
    /// An `exit 0` or `exec` may have ended the shell already.
    pub may_have_exited: bool,
    pub functions: Vec<String>,
}

/// How sure it is that a command runs, and runs once. Ordered from sure to unsure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Straight,
    AfterSuccess,
    Branch,
    Loop,
    Function,
}

#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub mask: Option<Mask>,
    pub input: Shape,
    pub depth: usize,
    pub lead: &'c Lead,
    pub flow: Flow,
    /// Left of `&&` or `||`, where `set -e` does not apply.
    pub tested: bool,
}

impl Context<'_> {
    pub fn masked(self, mask: Mask) -> Self {
        Self { mask: self.mask.or(Some(mask)), ..self }
    }

    pub fn within(self, flow: Flow) -> Self {
        Self { flow: self.flow.max(flow), ..self }
    }

    pub fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}
