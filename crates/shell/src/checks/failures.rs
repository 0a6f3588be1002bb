//! Which tests a run's output names as failing.

use super::counts::Counts;
use super::output::plain_lines;

/// More than this many are not told apart.
const MAX_TESTS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedTest {
    pub name: String,
    /// As the runner prints it. Empty if it does not.
    pub file: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failures {
    pub tests: Vec<FailedTest>,
    /// How many tests the summaries count as failed, if there is any summary.
    pub counted: Option<u64>,
    /// The runner gave up before it had run every test.
    pub stopped_early: bool,
    /// There were more than are listed.
    pub more: bool,
}

pub fn read_failures(output: &str) -> Failures {
    let lines: Vec<String> = plain_lines(output).collect();
    let mut failures = Failures::default();
    // Node also marks a suite as failed in its tree, but lists only tests at the end.
    let listed_from = lines.iter().rposition(|line| line == "✖ failing tests:").unwrap_or(0);
    let mocha_from = lines.iter().position(|line| is_count_of(line, " failing"));
    let mut file = String::new();
    let mut in_cargo_list = false;
    for (at, line) in lines.iter().enumerate().skip(listed_from) {
        let following = &lines[at + 1..];
        if let Some(location) = line.strip_prefix("test at ") {
            file = without_position(location).into();
        } else if let Some(path) = line.strip_prefix("FAIL ").filter(|path| !path.contains(" > ")) {
            file = path.split_whitespace().next().unwrap_or_default().into();
        }
        let named = |name: &str| FailedTest { name: name.trim().into(), file: file.clone() };
        in_cargo_list &= !line.is_empty();
        let found = match line {
            _ if in_cargo_list => Some(named(line)),
            _ if mocha_from.is_some_and(|from| at > from) => mocha(line, following),
            _ => python(line).or_else(|| vitest(line)).or_else(|| tap(line, following)),
        };
        in_cargo_list |= line == "failures:";
        if let Some(test) = found.or_else(|| name_alone(line).map(named))
            && !failures.tests.contains(&test)
        {
            failures.more |= failures.tests.len() == MAX_TESTS;
            failures.tests.extend((!failures.more).then_some(test));
        }
    }
    for line in lines.iter().map(|line| line.to_ascii_lowercase()) {
        if let Some(counts) = Counts::of(&line).filter(|counts| !counts.of_files) {
            *failures.counted.get_or_insert(0) += counts.failed + counts.errors;
        }
        failures.stopped_early |= STOPPED_EARLY.iter().any(|sign| line.contains(sign));
    }
    // With `--no-fail-fast` Cargo goes on, and sums up at the end.
    let went_on = |line: &String| line.ends_with(" target failed:") || line.ends_with(" targets failed:");
    failures.stopped_early |= lines.iter().any(|line| line.starts_with("error: test failed, to rerun"))
        && !lines.iter().any(went_on);
    failures
}

const STOPPED_EARLY: [&str; 4] = ["! stopping after ", "! interrupted: ", "bail out!", "[recovered"];

fn is_count_of(line: &str, label: &str) -> bool {
    line.strip_suffix(label).is_some_and(|count| count.parse::<u32>().is_ok())
}

/// `a.js:3:1` is `a.js`.
fn without_position(location: &str) -> &str {
    location.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit())
}

/// Go, Cargo, Node, Jest and AVA, which name the file elsewhere or not at all.
fn name_alone(line: &str) -> Option<&str> {
    let before_timing = |rest| str::rsplit_once(rest, " (").map(|(name, _)| name);
    let unbuilt = line.starts_with("FAIL\t") && line.ends_with(" failed]");
    let is_jest_aside = |name: &&str| *name == "Console" || name.ends_with(':');
    (line.strip_prefix("--- FAIL: ").and_then(before_timing))
        .or_else(|| unbuilt.then(|| &line["FAIL\t".len()..]))
        .or_else(|| line.strip_prefix("test ")?.strip_suffix(" ... FAILED"))
        .or_else(|| line.strip_prefix("✖ ").filter(|rest| rest.ends_with("ms)")).and_then(before_timing))
        .or_else(|| line.strip_prefix("● ").filter(|name| !is_jest_aside(name)))
        .or_else(|| line.strip_prefix("✘ [fail]: "))
}

fn python(line: &str) -> Option<FailedTest> {
    if let Some(rest) = line.strip_prefix("FAIL: ").or_else(|| line.strip_prefix("ERROR: ")) {
        let (name, location) = rest.split_once(" (")?;
        let file = location.split_once(')')?.0;
        return (!name.contains(' ')).then(|| FailedTest { name: name.into(), file: file.into() });
    }
    let rest = line.strip_prefix("FAILED ").or_else(|| line.strip_prefix("ERROR "))?;
    let id = rest.split(" - ").next()?;
    let (file, name) = id.split_once("::").unwrap_or((id, id));
    (file.ends_with(".py") && !file.contains(' '))
        .then(|| FailedTest { name: name.into(), file: file.into() })
}

fn vitest(line: &str) -> Option<FailedTest> {
    let rest = line.strip_prefix("FAIL ")?.trim_start();
    let (file, name) =
        rest.split_once(" > ").or_else(|| rest.split_once(" [ ").map(|(file, _)| (file, file)))?;
    Some(FailedTest { name: name.into(), file: file.into() })
}

fn tap(line: &str, following: &[String]) -> Option<FailedTest> {
    let (_, name) = line.strip_prefix("not ok ")?.split_once(' ')?;
    let details = || following.iter().take(8).take_while(|line| *line != "...");
    let location = details().find_map(|line| line.strip_prefix("location: '")?.strip_suffix('\''));
    let is_parent = details().any(|line| line == "failureType: 'subtestsFailed'");
    (!is_parent && !name.contains("# TODO")).then(|| FailedTest {
        name: name.trim_start_matches("- ").into(),
        file: location.map_or("", without_position).into(),
    })
}

/// `1) suite`, then a line for each inner suite, then `name:`.
fn mocha(line: &str, following: &[String]) -> Option<FailedTest> {
    let (number, first) = line.split_once(") ")?;
    number.parse::<u32>().ok()?;
    let parts: Vec<&str> = [first].into_iter().chain(following.iter().take(8).map(String::as_str)).collect();
    let last = parts.iter().position(|part| part.ends_with(':'))?;
    Some(FailedTest { name: parts[..=last].join(" ").trim_end_matches(':').into(), file: String::new() })
}
