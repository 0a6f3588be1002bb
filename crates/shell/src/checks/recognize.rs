//! Recognises a command as a check: takes its launchers off, then tries the runners and the project's scripts.

use super::{Act, apply_settings, launched, runners, scripts};

/// What a runner, formatter or project script does, in order. Empty for any other command.
pub fn acts(argv: &[String]) -> Vec<Act> {
    let launch = launched(argv);
    let mut acts = runners::acts(&launch).or_else(|| scripts::acts(&launch)).unwrap_or_default();
    for act in &mut acts {
        if let Act::Check(check) = act {
            check.scope.filters.extend(launch.filters.iter().cloned());
            check.scope.extras.extend(launch.extras.iter().cloned());
            if let Some(directory) = &launch.directory {
                check.scope.enter(directory);
            }
        }
    }
    apply_settings(&mut acts, launch.assignments.iter().map(String::as_str));
    acts
}

/// The runner or formatter that this command tells to rewrite files. A script's name is no such proof.
pub(crate) fn rewriter(argv: &[String]) -> Option<String> {
    let launch = launched(argv);
    runners::acts(&launch)?.contains(&Act::Rewrite).then_some(launch.program)
}
