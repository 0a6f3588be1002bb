//! Which commands test, build, lint or type-check, how much of a project each run covers, and what its
//! output says about the tests it ran.

mod arguments;
mod check;
mod contained;
mod counts;
mod cover;
mod echo;
mod failures;
mod launchers;
mod missing_names;
mod output;
mod recognize;
mod runners;
mod scope;
mod scripts;
mod selection;
mod settings;
mod summary;
mod tally;
mod test_files;

pub use check::{Act, Check, CheckKind, Ecosystem, Inconclusive, PACKAGE_SCRIPT, Via};
pub use echo::echoed_script;
pub use failures::{FailedTest, Failures, read_failures};
pub(crate) use launchers::LAUNCHERS;
pub use launchers::{Launched, launched};
pub use missing_names::lacks_only_names;
pub use output::{Signs, read_output};
pub use recognize::acts;
pub(crate) use recognize::rewriter;
pub(crate) use runners::starts as runner_starts;
pub use scope::{EVERY_PACKAGE, Scope};
pub use selection::Selection;
pub use settings::apply_settings;
pub use summary::{Shown, passing_summaries};
pub use tally::{TestCounts, count_tests};
