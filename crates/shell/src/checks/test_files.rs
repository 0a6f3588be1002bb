//! Files that are run directly and named like tests.

use super::arguments::{self, NO_OPTIONS};
use super::{Act, Check, CheckKind, Ecosystem, Inconclusive, Via};
use crate::arg::among;
use crate::names::{Meaning, meaning, parts};

/// `./run_tests.sh`, `python test_api.py`, `node a.test.js`.
pub(super) fn test_file(path: &str, words: &[String]) -> Option<Vec<Act>> {
    let (folder, file) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    // The shell's own `test`.
    if extension.is_empty() && (folder.is_empty() || among("/bin /usr/bin", folder)) {
        return None;
    }
    let Meaning::Check(kind @ (CheckKind::Test | CheckKind::Browser)) = meaning(stem) else { return None };
    // `api_test.py` is a test, but `port_tests.py` does something to tests.
    let parts = parts(stem);
    let leads =
        "test tests spec specs unit unittest pytest run all ci verify coverage e2e integration smoke browser";
    if !among(leads, parts.first()?) && !among("test spec e2e cy", parts.last()?) {
        return None;
    }
    let ecosystem = match extension {
        "py" => Ecosystem::Python,
        "js" | "mjs" | "cjs" | "ts" => Ecosystem::Js,
        "rb" => Ecosystem::Ruby,
        _ => Ecosystem::Other,
    };
    let reading = arguments::read(words, &NO_OPTIONS);
    let runner = path.trim_start_matches("./").to_owned();
    let inconclusive = reading.inconclusive.or(reading.asks_for_help.then_some(Inconclusive::RunsNothing));
    let check = Check { runner, kind, ecosystem, via: Via::File, scope: reading.scope, inconclusive };
    Some(vec![if reading.rewrites { Act::Rewrite } else { Act::Check(check) }])
}
