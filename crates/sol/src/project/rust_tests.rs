//! Rust keeps tests inside its sources, so running one version's tests on another's code takes splicing.

use tiller_shell::checks::Ecosystem;

use super::test_cases::TestFile;

/// The code of `code` with the tests of `tests`. Nothing, if some test lies where it cannot be taken out.
pub fn splice(code: &str, tests: &str) -> Option<String> {
    let ((code, _), (rest, tests)) = (split(code), split(tests));
    let has_tests = |text: &str| !TestFile::read(text, Ecosystem::Rust).tests.is_empty();
    (!has_tests(&code) && !has_tests(&rest)).then(|| format!("{code}\n{tests}"))
}

/// The code, and the top-level items that only tests compile.
pub fn split(text: &str) -> (String, String) {
    let (mut code, mut tests) = (String::new(), String::new());
    let mut is_in_test_item = false;
    for line in text.lines() {
        is_in_test_item |=
            ["#[cfg(test)]", "#[cfg(all(test", "#[test]"].iter().any(|mark| line.starts_with(mark));
        (if is_in_test_item { &mut tests } else { &mut code }).extend([line, "\n"]);
        let is_at_margin = !line.starts_with(char::is_whitespace);
        let opens =
            ["#", "mod ", "pub", "use ", "fn ", "const ", "static "].iter().any(|it| line.starts_with(it));
        let is_whole_item = opens && line.trim_end().ends_with([';', '}']);
        is_in_test_item &= !(is_at_margin && (matches!(line.trim_end(), "}" | "};") || is_whole_item));
    }
    (code, tests)
}

#[cfg(test)]
mod tests {
    use super::splice;

    fn source(code: &str, expected: u32) -> String {
        format!(
            "#[cfg(test)]\nmod more;\n{code}\n#[cfg(test)]\nmod tests {{\n    #[test]\n    fn adds() {{\n        \
             assert_eq!(sum(), {expected});\n    }}\n}}\nfn after() {{}}\n"
        )
    }

    #[test]
    fn the_code_is_of_one_version_and_the_tests_of_the_other() {
        let spliced =
            splice(&source("fn sum() -> u32 { 2 }", 2), &source("fn sum() -> u32 { 1 }", 1)).unwrap();
        for (part, times) in
            [("{ 2 }", 1), ("{ 1 }", 0), ("sum(), 1", 1), ("sum(), 2", 0), ("mod more;", 1), ("fn after", 1)]
        {
            assert_eq!(spliced.matches(part).count(), times, "{part} in\n{spliced}");
        }
    }

    #[test]
    fn tests_inside_another_module_cannot_be_spliced() {
        let nested = "mod inner {\n    #[test]\n    fn adds() {}\n}\n";
        assert_eq!((splice(nested, ""), splice("", nested)), (None, None));
    }
}
