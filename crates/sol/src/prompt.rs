//! What the model is told on every step. Nothing here quotes the person, a tool or the config.

use crate::policy::Policy;
use crate::task::SolProfile;
use crate::{SolMode, SolPhase};

/// The same in every mode, task and phase, so that it never costs the provider's cache.
pub const SECTION: &str = "\
# Sol workflow
Sol watches your tool calls and decides from them, not from your words, whether a task is done. The runtime \
context gives the task's profile and phase.
- Read the relevant code before you change it, and change only what the task needs.
- Leave the user's unrelated work as it is.
- A question, a diagnosis or a review asks for an answer, not for edits.
- After your last change, run the project's real tests or build. Any later change makes that run stale.
- Keep a check's exit status: no pipe without `set -o pipefail`, no `|| true`. A run of zero tests proves nothing.
- When a check fails, fix the cause and run that check again, or a wider one. Never weaken a test to pass it.
- When a call fails or tells you nothing new, change your approach instead of repeating it.
- Publishing, deploying and destructive deletion wait for the user's confirmation. Do not work around a refusal.
- Keep credentials out of files, commands and replies.
- End by saying what changed, which checks ran with what result, and what is still unchecked.";

pub(crate) fn context(mode: SolMode, profile: SolProfile, phase: SolPhase, policy: Policy) -> String {
    let heading = format!("Sol mode: {}. Profile: {}. Phase: {}.", mode.name(), profile.name(), phase.name());
    sentences(&[&heading, permission(policy), profile_rules(profile), phase_hint(phase)])
}

/// The phase is the whole task's, and would only distract a child from its part.
pub(crate) fn child_context(profile: SolProfile, policy: Policy) -> String {
    let heading = format!("Sol: you do one part of a task. Profile: {}.", profile.name());
    sentences(&[&heading, permission(policy)])
}

fn sentences(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn permission(policy: Policy) -> &'static str {
    match policy {
        Policy::Stopped => "No tool runs until the user acts.",
        Policy::ReadOnlyMode(_) => "This mode is read-only: changes are denied.",
        Policy::Forbidden => "The user said to change nothing: changes are denied.",
        Policy::Guessed => {
            "This looks like a read-only task. You may run checks; if the user does want a change, make it and they will be asked."
        }
        // Not "you may": Plan mode or the sandbox may still say no.
        Policy::Open => "Sol does not restrict changes.",
    }
}

fn profile_rules(profile: SolProfile) -> &'static str {
    match profile {
        SolProfile::Answer => "Answer directly and briefly.",
        SolProfile::Diagnose => "Find the cause and show the evidence for it.",
        SolProfile::Review => "Cite file and line for each finding, worst first, and say how certain it is.",
        SolProfile::DeepAnalysis => {
            "Keep facts apart from inference, weigh other explanations, and say what is unknown."
        }
        SolProfile::Modify => "",
        SolProfile::Frontend => {
            "Keep the interface accessible and usable by keyboard, and check it in a browser if you can."
        }
    }
}

fn phase_hint(phase: SolPhase) -> &'static str {
    match phase {
        SolPhase::Review => "The checks pass: look over your changes, then finish.",
        SolPhase::Fix => "A check failed: fix the cause, then run it again.",
        _ => "",
    }
}
