//! Keeps a trial's changes inside its copy of the project.

use tiller_workspace::CopyMove;

use crate::tools::{ToolKind, kind_of};
use crate::{CallEffect, Finding, GateRequest, GateRestriction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CopyExit {
    /// A file tool would write outside the copy.
    Writes,
    /// A command names the person's folder, so it would try to change that, or would test its code.
    NamesOriginal,
    /// Nothing here keeps the call inside, and the person has not allowed that.
    Unconfined,
}

impl GateRequest {
    pub(crate) fn own_copy(&self) -> Option<(&CopyMove, bool)> {
        self.restrictions.iter().find_map(|restriction| match restriction {
            GateRestriction::OwnCopy { paths, may_run_unconfined } => Some((paths, *may_run_unconfined)),
            _ => None,
        })
    }

    pub(crate) fn copy_exit(&self, finding: &Finding) -> Option<CopyExit> {
        let ((paths, may_run_unconfined), call) = (self.own_copy()?, &self.call);
        let only_views =
            kind_of(&call.tool) == Some(ToolKind::Editor) && call.input.as_deref() == Some("view");
        let stops_own_process = matches!(&call.tool[..], "job_kill" | "terminal_signal" | "terminal_close");
        match call.stays_in_copy {
            _ if only_views || stops_own_process => None,
            Some(false) if !call.writes_scratch => Some(CopyExit::Writes),
            _ if finding.effect == CallEffect::Reads => None,
            _ if call.script().is_some_and(|line| paths.names_original(line)) => {
                Some(CopyExit::NamesOriginal)
            }
            None if !may_run_unconfined => Some(CopyExit::Unconfined),
            _ => None,
        }
    }

    /// For the model.
    pub(crate) fn copy_refusal(&self, finding: &Finding) -> Option<String> {
        let why = match self.copy_exit(finding)? {
            CopyExit::Writes => "its file is outside that copy",
            CopyExit::NamesOriginal => "it names the user's own folder",
            CopyExit::Unconfined => return None,
        };
        let (tool, copy) = (&self.call.tool, &self.own_copy()?.0.to);
        Some(format!(
            "This trial works in a copy of the project, so this {tool} call was denied: {why}. Use the same path in \
             {copy}. The user can apply the trial's changes afterwards."
        ))
    }
}
