//! Moves the caches without which a runner fails. Those that it only reads stay where they are.

use tiller_text::path::is_within;

use super::{ConfineMeans, Confinement, Machine, WorkspaceWrites, quoted};

/// Each variable, and its place among the caches.
const IN_HOME: [(&str, &str); 8] = [
    ("GOCACHE", "go"),
    ("GOLANGCI_LINT_CACHE", "golangci-lint"),
    ("STATICCHECK_CACHE", "staticcheck"),
    ("npm_config_cache", "npm"),
    ("PIP_CACHE_DIR", "pip"),
    ("UV_CACHE_DIR", "uv"),
    ("CCACHE_DIR", "ccache"),
    ("ZIG_GLOBAL_CACHE_DIR", "zig"),
];
const IN_WORKSPACE: [(&str, &str); 5] = [
    ("CARGO_TARGET_DIR", "cargo/target"),
    // Cargo fills in the braces, from 1.91 on. So a copy of the project shares nothing with it.
    ("CARGO_BUILD_BUILD_DIR", "cargo/{workspace-path-hash}"),
    ("MYPY_CACHE_DIR", "mypy"),
    ("RUFF_CACHE_DIR", "ruff"),
    ("COVERAGE_FILE", "coverage"),
];

/// Those that tell by a source's time, and not by its content, whether it has changed.
pub const CACHES_BY_FILE_TIME: [&str; 1] = ["cargo"];

pub fn variables(confinement: &Confinement, command: &str, machine: &Machine) -> Vec<(String, String)> {
    let Confinement { means, writes, folders, .. } = confinement;
    let is_copy = *writes == WorkspaceWrites::Kept || confinement.cover.is_some();
    let in_workspace = if is_copy { &[][..] } else { &IN_WORKSPACE };
    let moved = IN_HOME.iter().chain(in_workspace);
    let mut variables: Vec<(String, String)> =
        moved.map(|(name, place)| (name.to_string(), format!("{}/{place}", folders.caches))).collect();
    if !is_copy && may_build_a_copy(confinement, command, machine) {
        variables.retain(|(name, _)| name != "CARGO_TARGET_DIR");
    }
    // Or `git status` would rewrite the index.
    variables.push(("GIT_OPTIONAL_LOCKS".into(), "0".into()));
    variables.push(("TMPDIR".into(), folders.temp.clone()));
    // Its check for a newer version would wait for a network that is not there.
    variables.push(("npm_config_update_notifier".into(), "false".into()));
    if *means != ConfineMeans::Namespaces && *writes != WorkspaceWrites::Kept {
        let own = machine.variable("PYTEST_ADDOPTS").unwrap_or_default();
        let option = quoted(&format!("cache_dir={}/pytest", folders.caches));
        variables.push(("PYTEST_ADDOPTS".into(), format!("{own} -o {option}")));
    }
    variables
}

/// An older Cargo would take what it built there for the workspace's own.
fn may_build_a_copy(confinement: &Confinement, command: &str, machine: &Machine) -> bool {
    let Confinement { workspace, folders, .. } = confinement;
    let command = command.replace(&format!("cd {workspace}"), "");
    let has = |words: &[&str]| words.iter().any(|word| command.contains(word));
    !is_within(workspace, &machine.directory)
        || (has(&["TMPDIR", "mktemp", "/tmp", &folders.temp])
            && has(&["cd ", "pushd ", "-C ", "--manifest-path"]))
}
