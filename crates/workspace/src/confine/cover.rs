//! Lays a copy over the workspace, inside a Linux seal. Every path to the workspace then leads to the copy.

use std::fmt::Write;

use serde::Deserialize;

use super::{Confinement, quoted};

/// For writes that are discarded, when the run's folder holds the copy as `upper`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct CopyCover {
    /// Build caches outside the workspace. Writes to them are discarded too.
    pub caches: Vec<String>,
}

impl CopyCover {
    /// Follows the workspace's overlay, without which the workspace is still read-only. It leaves `covered` in
    /// the run's folder, or ends the script.
    pub(super) fn script(&self, confinement: &Confinement) -> String {
        let (run, workspace) = (quoted(&confinement.folders.run), quoted(&confinement.workspace));
        let mut script = format!("[ -w {workspace} ] || fail 'the copy was not mounted'\n");
        for (place, cache) in self.caches.iter().enumerate() {
            let (upper, work, cache) = (format!("upper{place}"), format!("work{place}"), quoted(cache));
            let options =
                format!("lowerdir=/proc/self/fd/3,upperdir={upper},workdir={work},userxattr,volatile");
            _ = writeln!(
                script,
                "(cd {run} && mkdir {upper} {work} && mount -n -t overlay -o {options} tiller {cache} 3<{cache}) \
                 || fail 'a cache was not mounted'"
            );
        }
        script + &format!(": >{run}/covered || fail 'its folder is full'\n")
    }
}
