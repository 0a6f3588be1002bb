//! When a pass of one check clears the failure of another.

use super::{Check, CheckKind, Ecosystem, Scope, Via};
use crate::arg::among;

impl Check {
    /// For a run whose tests failed: a later pass without coverage then clears it.
    pub fn disregard_coverage(&mut self) {
        self.scope
            .extras
            .retain(|extra| !among("--coverage --cov", extra.split('=').next().unwrap_or_default()));
    }

    /// Whether a pass of this check shows that whatever failed in `earlier` now works.
    pub fn covers(&self, earlier: &Check) -> bool {
        let related = self.ecosystem == earlier.ecosystem || self.ecosystem == Ecosystem::Any;
        let compiles = |check: &Check| matches!(check.kind, CheckKind::Build | CheckKind::Types);
        // `tsc` finds the same errors whether or not it emits.
        if self.runner == earlier.runner && (self.kind == earlier.kind || self.runner == "tsc") {
            return self.scope.covers(&earlier.scope, self.via == Via::Runner);
        }
        // These toolchains compile what they test, and check the types of what they compile.
        let one_toolchain = self.ecosystem == earlier.ecosystem
            && matches!(self.ecosystem, Ecosystem::Rust | Ecosystem::Go | Ecosystem::Jvm | Ecosystem::Dotnet);
        if one_toolchain && compiles(earlier) && matches!(self.kind, CheckKind::Test | CheckKind::Build) {
            return self.scope.covers(&earlier.scope, true);
        }
        if self.via == Via::Runner && earlier.via == Via::File {
            let file = Scope { targets: vec![earlier.runner.clone()], ..earlier.scope.clone() };
            return related && self.kind == earlier.kind && self.scope.covers(&file, true);
        }
        // A `lint` script need not check formatting.
        let formatter =
            ["fmt", "format", "prettier", "black", "isort"].iter().any(|name| earlier.runner.contains(name));
        // The project's own `test` is taken to include what its runner was asked for directly.
        related
            && !formatter
            && self.via == Via::Script
            && earlier.via != Via::Script
            && self.kind == earlier.kind
            && self.scope.is_whole()
            && self.scope.covers(&earlier.scope, false)
    }
}
