use super::rule::{When::*, *};
use crate::why::*;
pub const FIND_VALUES: &str = "-name";
pub const RULES: &[Rule] = &[
    reads(
        "ls|cat|head|tail|grep|wc|echo|printf|pwd|cd|set|true|false|exit|test|[|[[|:|export, git status|log|diff|show|merge-base, git stash list",
    ),
    reads("sort").values("-o --output").when(&[(Output("-o --output"), WRITES)]),
    reads("uniq").when(&[(Operands(2), WRITES)]),
    rule("rm|touch|mkdir|mv|tee", CHANGES_FILES).targets(Targets::All),
    rule("git add|commit|push", CHANGES_REPOSITORY),
    rule("npm|cargo publish", PUBLISHES),
    rule("cargo|npm test", BUILDS),
];
