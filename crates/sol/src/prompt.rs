//! What the model is told on every step. Nothing here quotes the person, a tool or the config.

use tiller_intent::SolProfile;

use crate::policy::Policy;

/// A logged prompt that holds this line was made with Sol on, in whichever release.
pub const SECTION_HEADING: &str = "# Sol workflow\nSol watches ";

/// The same in every mode and task, so that it never costs the provider's cache.
pub const SECTION: &str = "\
# Sol workflow
Sol watches the files and your checks, and decides from them, not from your words, whether a task is done.
- Read the relevant code first. Change only what the task needs, and leave the user's other work as it is.
- A question, a diagnosis, a review or a plan asks for an answer, not for edits.
- After your last change, run the project's real tests, or its build if it has none. They must reach every file \
you changed.
- Keep a check's result visible: `| tail` is fine, `|| true` and `| head` are not. A run of zero tests proves nothing.
- When a check fails, fix the cause and run it again. Never skip, delete or weaken a test to pass; if a test \
contradicts the task, say so.
- When a call fails or tells you nothing new, change your approach instead of repeating it.
- Publishing, deploying and destructive deletion wait for the user's confirmation. Do not work around a refusal.
- Keep credentials out of files, commands and replies.
- End by saying what changed, which checks ran with what result, and what is still unchecked.";

const PLAN_CHECKS: &str = "If you present a plan, end it with a \"Checks\" heading that lists, each in backticks, the \
    commands that must pass when the work is done. Each must end by itself, with status 0: approval lets Sol run them.";

/// Empty where there is nothing to say. Any change makes the host send its whole runtime context again.
pub(crate) fn context(profile: SolProfile, policy: Policy, planning: bool) -> String {
    let rules = if planning && !profile.is_read_only() { "" } else { profile_rules(profile) };
    let checks = if planning && !policy.denies_changes() { PLAN_CHECKS } else { "" };
    sentences(&[permission(policy, planning), rules, checks])
}

/// The profile is the whole task's, and would only distract a child from its part.
pub(crate) fn child_context(policy: Policy, planning: bool) -> String {
    sentences(&[permission(policy, planning)])
}

fn sentences(parts: &[&str]) -> String {
    let said: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
    if said.is_empty() { String::new() } else { format!("Sol: {}", said.join(" ")) }
}

fn permission(policy: Policy, planning: bool) -> &'static str {
    match policy {
        Policy::ReadOnlyMode(_) => "This mode is read-only: changes are denied.",
        Policy::Forbidden => "The user said to change nothing: changes are denied.",
        Policy::Guessed if !planning => {
            "This looks like a read-only task. You may run checks; if the user does want a change, make it and they will be asked."
        }
        // A stopped step makes no request.
        Policy::Guessed | Policy::Open | Policy::Stopped => "",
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
