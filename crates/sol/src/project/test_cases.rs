//! The tests in a file, found by how they begin and ended by indentation.

use tiller_shell::checks::Ecosystem;

use super::{among, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestCase {
    pub name: String,
    /// With its attributes or decorators.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestFile {
    pub tests: Vec<TestCase>,
    /// Everything outside the tests: imports, helpers, tables, groups.
    pub rest: String,
}

impl TestFile {
    pub fn read(text: &str, language: Ecosystem) -> Self {
        let lines = code_lines(text, language);
        let mut file = Self::default();
        let mut next = 0;
        let mut at = 0;
        while at < lines.len() {
            let lead = lead_start(&lines[next..at], indent(lines[at])) + next;
            let Some(name) = test_name(&lines[lead..at], &lines[at..], language) else {
                at += 1;
                continue;
            };
            file.rest.extend(lines[next..lead].iter().flat_map(|line| [line, "\n"]));
            next = at + block_length(&lines[at..]);
            file.tests.push(TestCase { name: name.into(), text: lines[lead..next].join("\n") });
            at = next;
        }
        file.rest.extend(lines[next..].iter().flat_map(|line| [line, "\n"]));
        file
    }
}

/// Without lines that are comments, so that a test which is commented out is gone.
fn code_lines(text: &str, language: Ecosystem) -> Vec<&str> {
    let hashes = matches!(language, Ecosystem::Python | Ecosystem::Ruby | Ecosystem::Beam);
    let (open, close) = if hashes { ("\"\"\"", "\"\"\"") } else { ("/*", "*/") };
    let (mut in_comment, mut in_string) = (false, false);
    let is_code = |line: &&str| {
        let line = line.trim();
        if in_comment {
            in_comment = !line.contains(close);
            return false;
        }
        if let Some(rest) = line.strip_prefix(open).filter(|_| !in_string) {
            in_comment = !rest.contains(close);
            return !in_comment && !rest.ends_with(close);
        }
        in_string ^= hashes && line.matches(open).count() % 2 == 1;
        !line.starts_with(if hashes { "#" } else { "//" }) || line.starts_with("//go:build")
    };
    text.lines().filter(is_code).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where the attributes or decorators begin that end `before`.
fn lead_start(before: &[&str], depth: usize) -> usize {
    const LONGEST: usize = 200;
    let mut start = before.len();
    for (at, line) in before.iter().enumerate().rev().take(LONGEST) {
        let code = line.trim_start();
        if indent(line) == depth && (code.starts_with(['@', '[']) || code.starts_with("#[")) {
            start = at;
        } else if code.is_empty() || (indent(line) <= depth && !code.starts_with([')', ']'])) {
            break;
        }
    }
    start
}

fn block_length(lines: &[&str]) -> usize {
    let depth = indent(lines[0]);
    let mut length = 1;
    for (at, line) in lines.iter().enumerate().skip(1) {
        let code = line.trim_start();
        let continues = indent(line) == depth && (code.starts_with([')', '}', '{', ']']) || code == "end");
        // The text of a long string may start at the margin.
        let is_text = indent(line) == 0 && lines[at - 1].trim_end().ends_with(['`', '"', '\\']);
        if indent(line) > depth && !code.is_empty() || continues || is_text && depth > 0 {
            length = at + 1;
        } else if !code.is_empty() {
            break;
        }
    }
    length
}

/// The name of the test that begins at the first of `lines`.
fn test_name<'a>(lead: &[&str], lines: &[&'a str], language: Ecosystem) -> Option<&'a str> {
    let line = lines[0].trim_start();
    let function = |keyword: &str| {
        let mut words =
            words(line.split('(').next()?).skip_while(|word| among("pub async public crate", word));
        words.next().filter(|word| *word == keyword).and(words.next())
    };
    let is_marked = |marks: &str| lead.iter().any(|line| words(line).any(|word| among(marks, word)));
    match language {
        Ecosystem::Python => function("def").filter(|name| name.starts_with("test")),
        Ecosystem::Go => {
            function("func").filter(|name| ["Test", "Example", "Fuzz"].iter().any(|it| name.starts_with(it)))
        }
        Ecosystem::Rust => function("fn").filter(|_| {
            let is_cfg = |line: &&&str| line.trim_start().starts_with("#[cfg");
            lead.iter()
                .filter(|line| !is_cfg(line))
                .any(|line| words(line).any(|word| among("test rstest test_case", word)))
        }),
        Ecosystem::Jvm | Ecosystem::Dotnet => words(line.split_once('(')?.0).last().filter(|_| {
            !line.starts_with(['@', '[']) && is_marked("Test ParameterizedTest Fact Theory TestMethod")
        }),
        _ => (function("def").or_else(|| function("function")))
            .filter(|name| language != Ecosystem::Js && name.starts_with("test"))
            .or_else(|| title(line, lines.get(1).copied().unwrap_or_default())),
    }
}

/// `test('adds', …)`, `it.skip("adds", …)`, `it "adds" do`.
fn title<'a>(line: &'a str, next_line: &'a str) -> Option<&'a str> {
    let line = line.trim_start_matches("await ").trim_start_matches("Deno.").trim_start_matches("t.");
    let (callee, arguments) = line.split_once(['(', ' '])?;
    let mut parts = callee.split('.');
    let is_test = among("test it xit xtest fit specify", parts.next()?)
        && !parts.any(|part| among("describe before after beforeEach afterEach step use", part));
    // The table of `test.each([…])('adds')` comes before its title.
    let arguments =
        arguments.rsplit_once(")(").filter(|_| callee.ends_with("each")).map_or(arguments, |it| it.1);
    let arguments = if arguments.trim().is_empty() { next_line } else { arguments }.trim_start();
    let quote = arguments.chars().next().filter(|c| is_test && matches!(c, '\'' | '"' | '`'))?;
    arguments[1..].split(quote).next()
}

/// How many times a text turns tests off, or lets them fail.
pub fn count_skips(text: &str, language: Ecosystem) -> usize {
    let marks: &[&str] = match language {
        Ecosystem::Python => &[".skip", "@skip", "SkipTest", "xfail", "expectedFailure", "__test__"],
        Ecosystem::Go => &[".Skip(", ".Skipf(", ".SkipNow(", "go:build"],
        Ecosystem::Rust => &["#[ignore", ", ignore", "#[should_panic", "#[cfg(any())]", "#[cfg(not(test))]"],
        Ecosystem::Jvm | Ecosystem::Dotnet => &["@Disabled", "@Ignore", "[Ignore", "Skip ="],
        _ => &[
            ".skip",
            "skip:",
            "skip ",
            ".todo",
            "todo:",
            ".fails",
            ".failing",
            ".fixme",
            "xit(",
            "xit ",
            "xtest(",
            "xdescribe",
            "markTestSkipped",
        ],
    };
    let starts_a_word = |mark: &str, at: usize| {
        !mark.starts_with(char::is_alphabetic) || !text[..at].ends_with(|c: char| c.is_alphanumeric())
    };
    marks.iter().map(|mark| text.match_indices(mark).filter(|(at, _)| starts_a_word(mark, *at)).count()).sum()
}

/// Whether the test returns before it has checked anything.
pub fn returns_at_once(test: &TestCase) -> bool {
    let before_checks = test.text.lines().take_while(|line| !words(line).any(is_assertion_word));
    let body_depth =
        test.text.lines().map(indent).filter(|depth| *depth > 0).collect::<std::collections::BTreeSet<_>>();
    let own_depth = test.text.lines().next().map_or(0, indent);
    let depth = body_depth.into_iter().find(|depth| *depth > own_depth);
    before_checks.into_iter().any(|line| among("return return;", line.trim()) && Some(indent(line)) == depth)
}

/// What a test expects, in order: its literals, operators and assertions. Names, brackets, quotes and
/// layout are left out, so that renaming and formatting change nothing.
pub fn expectations(text: &str, language: Ecosystem) -> Vec<&str> {
    tokens(text, language).into_iter().filter(|token| token.is_expectation).map(|token| token.text).collect()
}

/// As [`expectations`], with the names too.
pub fn contents(text: &str, language: Ecosystem) -> Vec<&str> {
    tokens(text, language).into_iter().map(|token| token.text).collect()
}

struct Token<'a> {
    text: &'a str,
    is_expectation: bool,
}

fn tokens(text: &str, language: Ecosystem) -> Vec<Token<'_>> {
    let comment = if matches!(language, Ecosystem::Python | Ecosystem::Ruby) { "#" } else { "//" };
    let mut tokens = Vec::new();
    for line in text.lines() {
        let mut rest = line.trim();
        while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with(comment)) {
            let closing = matches!(first, '\'' | '"' | '`').then(|| rest[1..].find(first)).flatten();
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let length = closing.map_or(word.max(first.len_utf8()), |end| end + 2);
            let text = if closing.is_some() { &rest[1..length - 1] } else { &rest[..length] };
            if closing.is_some() || first.is_ascii_digit() || "=!<>+-*/%".contains(first) {
                tokens.push(Token { text, is_expectation: true });
            } else if word > 0 {
                tokens.push(Token { text, is_expectation: is_assertion_word(text) });
            }
            rest = &rest[length..];
        }
    }
    tokens
}

fn is_assertion_word(word: &str) -> bool {
    const WORDS: &str = "true false none null nil undefined not is in ok some err raises throws rejects fatal fatalf \
        errorf should";
    let is_matcher = word.strip_prefix("to").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let word = word.to_ascii_lowercase();
    is_matcher
        || among(WORDS, &word)
        || word == "expect"
        || ["assert", "equal", "error"].iter().any(|part| word.contains(part))
}

/// Whether `after` has all of `before`, in order: it only adds.
pub fn only_adds(before: &[&str], after: &[&str]) -> bool {
    let mut after = after.iter();
    before.iter().all(|token| after.any(|other| other == token))
}
