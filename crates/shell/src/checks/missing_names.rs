//! Tells a test that could not find what it calls from one that found a wrong result.

use super::output::plain_lines;

/// In lower case. A new parameter counts as a new name.
const MISSING: &[&str] = &[
    "importerror",
    "modulenotfounderror",
    "nameerror",
    "has no attribute",
    "unexpected keyword argument",
    "does not provide an export named",
    "cannot find module",
    "err_module_not_found",
    "failed to resolve import",
    "has no exported member",
    "is not a function",
    "is not a constructor",
    "is not defined",
    "cannot find function",
    "cannot find type",
    "cannot find value",
    "cannot find symbol",
    "unresolved import",
    "use of undeclared",
    "no method named",
    "no function or associated item named",
    "no variant",
    "error[e0061]",
    ": undefined: ",
    "has no field or method",
    "too many arguments in call",
    "undefined method",
    "uninitialized constant",
];
const WRONG_RESULT: &[&str] =
    &["assertionerror", "e       assert ", "- assert ", "panicked at", "--- fail:", "expected:"];

/// Whether a failed run's output shows a missing name, and no failed assertion.
pub fn lacks_only_names(output: &str) -> bool {
    let lines: Vec<String> = plain_lines(output).map(|line| line.to_ascii_lowercase()).collect();
    let shows = |signs: &[&str]| lines.iter().any(|line| signs.iter().any(|sign| line.contains(sign)));
    shows(MISSING) && !shows(WRONG_RESULT)
}
