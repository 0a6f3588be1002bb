//! Picks the profile, in two steps.
//!
//! The first sets the policy: does the message want only words? A wrong yes interrupts the person, so doubt means
//! no. The second only names the work, which picks a line of the prompt.

use crate::SolProfile;
use crate::follow_up::only_carries_on;
use crate::message::Message;
use crate::role::*;

/// Up to this many terms, a message is too short to call for depth by its subject alone.
const SHORT_TERMS: usize = 9;

/// Whether the message asks for words, and for nothing that could be a change.
pub fn wants_only_words(message: &Message) -> bool {
    if message.forbids_changes() {
        return true;
    }
    if message.orders() || message.approves() || message.is_foreign() {
        return false;
    }
    // "I'll fix it myself" makes whatever is wanted the person's own job.
    if message.roles().is(Myself) {
        return message.asks().is_some() || !message.wants();
    }
    let Some(asks) = message.asks() else { return false };
    // "Read the port from a variable" describes a program, so such a verb needs something to find out.
    let is_clear_ask = asks.is(Explain | Diagnose | Review | Study | Question | HowTo | Aux);
    let has_something_to_find =
        message.roles().is(Question | If | Why | Flaw | Reviewable | Symptom | Depth | Design | Report);
    (is_clear_ask || has_something_to_find || message.limits()) && !message.has_open_want()
}

/// `continued` is the profile of the task that the message belongs to, if it starts no new one.
pub fn profile(message: &Message, wants_only_words: bool, continued: Option<SolProfile>) -> SolProfile {
    let read_only_task = continued.filter(|task| task.is_read_only());
    let writing_task = continued.filter(|task| !task.is_read_only());
    if !wants_only_words {
        let kept = read_only_task.filter(|task| only_carries_on(message, *task));
        return kept.unwrap_or_else(|| writing_profile(message, writing_task));
    }
    match (writing_task, read_only_profile(message)) {
        // A question in the middle of the work does not end the work. A ban does.
        (Some(task), _) if !message.forbids_changes() => task,
        (_, SolProfile::Answer) => read_only_task.unwrap_or(SolProfile::Answer),
        (_, profile) => profile,
    }
}

/// The first rule that fits decides. `asks` is about the term that asks for words, and `has` about any term.
fn read_only_profile(message: &Message) -> SolProfile {
    use SolProfile as Profile;
    let (ask_roles, all_roles) = (message.asks().unwrap_or_default(), message.roles());
    let asks = |roles| ask_roles.is(roles);
    let has = |roles| all_roles.is(roles);
    let rules = [
        // "Review my diff", but not "thoughts on the cause?".
        (Profile::Review, asks(Review) && (has(Reviewable) || !has(Why))),
        // "Investigate the crash thoroughly".
        (Profile::Diagnose, asks(Diagnose) && has(Symptom)),
        // "Explain the scheduler in depth", but not "check my diff thoroughly".
        (Profile::DeepAnalysis, has(Depth) && (has(Design) || !has(Symptom | Reviewable))),
        // "What are the pros and cons of each approach to sharding the orders table?"
        (Profile::DeepAnalysis, message.count(Design) >= 2 && message.terms.len() > SHORT_TERMS),
        // "Evaluate moving to Postgres". "Analyse" is also a `Look`, and waits for the last rule.
        (Profile::DeepAnalysis, asks(Study) && !asks(Look)),
        // "Debug the importer".
        (Profile::Diagnose, asks(Diagnose)),
        // "Why do I get a segfault?"
        (Profile::Diagnose, has(Why) && has(Symptom)),
        // "Why is the total 3?", but not "why do we use Redis?" or "explain why it is fast".
        (Profile::Diagnose, has(Why) && !has(Concept) && (asks(Why) || !asks(Explain | HowTo))),
        // "Explain this", over a pasted trace.
        (Profile::Diagnose, message.pasted.is(Symptom) && !has(Concept)),
        // "Check this for bugs".
        (Profile::Review, has(Flaw) && (has(Reviewable) || asks(Look | Aux))),
        // "Find the commit that broke it".
        (Profile::Diagnose, asks(Look) && has(Symptom)),
        // "Look at my branch".
        (Profile::Review, asks(Look) && has(Reviewable)),
        // "Where does it hang?", but not "how do I catch a panic?".
        (Profile::Diagnose, has(Symptom) && !has(Concept) && !asks(Explain | HowTo | Aux)),
        // "Analyse the billing module".
        (Profile::DeepAnalysis, asks(Study)),
    ];
    rules.into_iter().find(|(_, fits)| *fits).map_or(Profile::Answer, |(profile, _)| profile)
}

/// Weighs the words about interfaces against those about anything else. A task keeps its profile on weak evidence.
fn writing_profile(message: &Message, task: Option<SolProfile>) -> SolProfile {
    let interface = 3 * message.count(Ui) + 2 * message.count(MaybeUi);
    let backend = 2 * message.count(Backend);
    let is_frontend = match task {
        None => interface > backend,
        Some(SolProfile::Frontend) => interface >= backend,
        Some(_) => interface > backend && message.count(Ui) > 0,
    };
    if is_frontend { SolProfile::Frontend } else { SolProfile::Modify }
}
