//! What follows from the host's work on disk for a trial, and which copies it should have.

use serde::Serialize;
use tiller_workspace::TrialCopyState;

use crate::draft::Decided;
use crate::forest::Forest;
use crate::member::Member;
use crate::situation::{BrainstormSituation, TrialCopy, TrialJob, TrialJobResult};
use crate::wire::{Answer, NodeId, NodeVerb};

/// A copy that is to be removed, or brought back.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct CopyWanted {
    pub copy: String,
    pub session: Option<String>,
    pub present: bool,
}

/// The copies that are not as the tree wants them. Asked after each action, so a crash leaves none for good.
pub fn copies_wanted(forest: &Forest, situation: &BrainstormSituation) -> Vec<CopyWanted> {
    let mut wanted = Vec::new();
    for member in Member::all(forest, situation) {
        for (node, trial) in member.tree.nodes.iter().filter_map(|node| Some((node, node.trial.as_ref()?))) {
            let present = member.keeps_copy(node);
            let unwanted = if present { TrialCopyState::Removed } else { TrialCopyState::Present };
            if member
                .copy_state(node)
                .is_some_and(|state| [unwanted, TrialCopyState::HalfRemoved].contains(&state))
            {
                let session = node.session_id().map(str::to_owned);
                wanted.push(CopyWanted { copy: trial.copy.clone(), session, present });
            }
        }
    }
    wanted
}

/// The copy of a trial to which `verb` may be done.
pub fn copy_of(
    forest: &Forest,
    situation: &BrainstormSituation,
    id: NodeId,
    verb: NodeVerb,
) -> Answer<TrialCopy> {
    crate::answer(
        Member::require(forest, situation).and_then(|member| member.copy_for(verb, member.get(id)?)),
    )
}

impl Member<'_> {
    pub fn job_ended(&self, job: TrialJob, result: TrialJobResult) -> Decided {
        use {TrialJob as Job, TrialJobResult as Result};
        match (job, result) {
            (_, Result::Failed { why }) => Err(why.text(self.lang)),
            (Job::Measure { choices, words }, Result::Measured { snapshot }) => {
                self.add_trials(choices, words, &snapshot)
            }
            (Job::Copy { ticket, .. }, Result::Copied { folder }) => self.open_trial(ticket, folder),
            (Job::Diff { node, for_model, .. }, Result::Diff { text, file, hidden }) => match for_model {
                true => self.hand_over(self.node_anywhere(node)?, &text, &file, &hidden),
                false => self.print_diff(self.node_anywhere(node)?, &text, &file, &hidden),
            },
            (Job::Apply { node, .. }, Result::Applied { preview, outcome }) => {
                self.applied(self.node_anywhere(node)?, &preview, outcome.as_ref())
            }
            (Job::Undo { node, .. }, Result::Undone { outcome }) => {
                self.undone(self.node_anywhere(node)?, &outcome)
            }
            _ => Err("The result is not of that job.".into()),
        }
    }
}
