//! What the name of a script or task gives away.

use crate::arg::listed;
use crate::why::{self, Why};

/// `deploy.sh` and `release:prod` are risks. `test:deploy`, `release-notes` and `deploy:dry-run` are not.
pub fn named(script: &str) -> Option<Why> {
    const HARMLESS: &str =
        "test tests spec check lint dry dryrun notes preview status plan validate verify build";
    let name = script.rsplit('/').next()?.to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    if words.clone().any(|word| listed(HARMLESS, word)) {
        return None;
    }
    words.find_map(|word| match word {
        "deploy" => Some(why::MAY_DEPLOY),
        "publish" | "release" => Some(why::MAY_PUBLISH),
        _ => None,
    })
}
