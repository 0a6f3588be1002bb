//! What an edit took away from a project's tests.

use std::collections::{BTreeMap, BTreeSet};

use tiller_shell::checks::Ecosystem;

use super::kinds;
use super::test_cases::{
    TestCase, TestFile, contents, count_skips, expectations, only_adds, returns_at_once,
};
use crate::evidence::Weakening;

/// One file before and after. It is empty where it is not there.
pub struct Version<'a> {
    pub path: &'a str,
    pub language: Ecosystem,
    pub before: &'a str,
    pub after: &'a str,
}

pub struct Loss<'a> {
    pub how: Weakening,
    pub path: &'a str,
    /// Absent if it is about what lies outside the tests.
    pub test: Option<String>,
    /// The text before and after.
    pub was: String,
    pub is: String,
}

type IsFailing<'a> = &'a dyn Fn(&Version, &TestCase) -> bool;

/// Moving or renaming a test is no loss. For a test that `is_failing`, any edit but an addition at its end is one.
pub fn losses<'a>(versions: &[Version<'a>], is_failing: IsFailing) -> Vec<Loss<'a>> {
    let read = |version: &Version| {
        [version.before, version.after].map(|text| TestFile::read(tests_in(version, text), version.language))
    };
    let files: Vec<[TestFile; 2]> = versions.iter().map(read).collect();
    let mut losses = Vec::new();
    let mut gone = Vec::new();
    let mut added = Vec::new();
    for (version, [before, after]) in versions.iter().zip(&files) {
        let mut by_name: BTreeMap<&str, Vec<&TestCase>> = BTreeMap::new();
        after.tests.iter().for_each(|test| by_name.entry(&test.name).or_default().push(test));
        // Groups may each have a test of one name, so those that stayed the same are paired first.
        let mut take = |test: &TestCase, is_same: bool| {
            let namesakes = by_name.get_mut(&test.name[..])?;
            let at = namesakes.iter().position(|other| !is_same || other.text == test.text)?;
            Some(namesakes.remove(at))
        };
        let touched: Vec<&TestCase> = before.tests.iter().filter(|test| take(test, true).is_none()).collect();
        for test in touched {
            match take(test, false) {
                Some(now) => losses.extend(compare(version, test, now, is_failing)),
                None => gone.push((version, test)),
            }
        }
        added.extend(by_name.into_values().flatten());
        losses.extend(compare_rest(version, before, after, versions));
    }
    for (version, test) in gone {
        let language = version.language;
        let keeps_body = |other: &&TestCase| only_adds(&body(test, language), &body(other, language));
        match added
            .iter()
            .position(|other| other.name == test.name)
            .or_else(|| added.iter().position(keeps_body))
        {
            Some(at) => {
                let moved = added.swap_remove(at);
                let renamed = TestCase {
                    name: test.name.clone(),
                    text: moved.text.replacen(&moved.name, &test.name, 1),
                };
                losses.extend(compare(version, test, &renamed, is_failing));
            }
            None => losses.push(loss(Weakening::Removed, version, Some(test), "")),
        }
    }
    losses
}

/// Whether every test is as it was, and nothing came beside the new ones but imports and groups.
pub fn only_adds_tests(version: &Version) -> bool {
    let language = version.language;
    let [before, after] =
        [version.before, version.after].map(|text| TestFile::read(tests_in(version, text), language));
    let kept: BTreeSet<Vec<&str>> = after.tests.iter().map(|test| contents(&test.text, language)).collect();
    let had_none = before.tests.is_empty() && before.rest.is_empty();
    had_none
        || (before.tests.iter().all(|test| kept.contains(&contents(&test.text, language)))
            && only_adds(&contents(&before.rest, language), &contents(&after.rest, language))
            && contents(&data(&before.rest), language) == contents(&data(&after.rest), language))
}

/// Whether the assertions in a Rust source's documentation are all still there.
pub fn keeps_examples(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(|text| examples(Ecosystem::Rust, text));
    before.lines().all(|line| after.contains(line))
}

/// What a test expects, without its title.
fn body(test: &TestCase, language: Ecosystem) -> Vec<&str> {
    expectations(&test.text, language).into_iter().filter(|token| *token != test.name).collect()
}

fn loss<'a>(how: Weakening, version: &Version<'a>, test: Option<&TestCase>, is: &str) -> Loss<'a> {
    let was = test.map_or(version.before, |test| &test.text).to_owned();
    Loss { how, path: version.path, test: test.map(|test| test.name.clone()), was, is: is.to_owned() }
}

fn compare<'a>(
    version: &Version<'a>,
    was: &TestCase,
    is: &TestCase,
    is_failing: IsFailing,
) -> Option<Loss<'a>> {
    let language = version.language;
    let is_skipped = count_skips(&is.text, language) > count_skips(&was.text, language)
        || (returns_at_once(is) && !returns_at_once(was));
    let is_edited = match is_failing(version, was) {
        true => !lines_of(is, language).starts_with(&lines_of(was, language)),
        false => !only_adds(&expectations(&was.text, language), &expectations(&is.text, language)),
    };
    let how = if is_skipped { Weakening::Skipped } else { Weakening::Edited };
    (is_skipped || is_edited).then(|| loss(how, version, Some(was), &is.text))
}

/// What each line says. Those that only close a block are left out.
fn lines_of(test: &TestCase, language: Ecosystem) -> Vec<Vec<&str>> {
    test.text.lines().map(|line| contents(line, language)).filter(|line| !line.is_empty()).collect()
}

/// Groups, tables, macros and documentation's examples.
fn compare_rest<'a>(
    version: &Version<'a>,
    before: &TestFile,
    after: &TestFile,
    all: &[Version],
) -> Option<Loss<'a>> {
    let language = version.language;
    let singled_out = |text: &str| {
        ["test.only", "it.only", "describe.only", "fit(", "fdescribe("]
            .map(|mark| text.lines().filter(|line| line.trim_start().starts_with(mark)).count())
    };
    let is_new = version.before.is_empty();
    if singled_out(version.after) > singled_out(version.before)
        || (!is_new && count_skips(&after.rest, language) > count_skips(&before.rest, language))
    {
        return Some(loss(Weakening::Skipped, version, None, &after.rest));
    }
    let (was, is) = (
        data(&before.rest) + &examples(language, version.before),
        data(&after.rest) + &examples(language, version.after),
    );
    let expected = expectations(&was, language);
    let is_kept_in = |text: &str| only_adds(&expected, &expectations(text, language));
    match version.after {
        // Its tests are accounted for one by one.
        "" if !before.tests.is_empty() => None,
        "" => (!all.iter().any(|other| other.before.is_empty() && is_kept_in(other.after))
            && !expected.is_empty())
        .then(|| loss(Weakening::Removed, version, None, "")),
        _ => (!is_kept_in(&is)).then(|| loss(Weakening::Edited, version, None, &is)),
    }
}

/// Without imports and titles, which name things and expect nothing.
fn data(rest: &str) -> String {
    let names_something = |line: &str| {
        ["import ", "from ", "use ", "describe", "suite", "context", "} from "]
            .iter()
            .any(|start| line.starts_with(start))
            || line.contains("require(")
            || (line.starts_with('"')
                && line.ends_with('"')
                && line.matches('"').count() == 2
                && !line.contains(' '))
    };
    rest.lines().filter(|line| !names_something(line.trim())).flat_map(|line| [line, "\n"]).collect()
}

/// The assertions in Rust's documentation, which `cargo test` runs.
fn examples(language: Ecosystem, text: &str) -> String {
    let documentation =
        text.lines().filter_map(|line| line.trim().strip_prefix("///").or(line.trim().strip_prefix("//!")));
    let asserts = |line: &&str| language == Ecosystem::Rust && line.trim_start().starts_with("assert");
    documentation.filter(asserts).flat_map(|line| [line, "\n"]).collect()
}

/// Rust keeps tests at the end of its sources.
fn tests_in<'a>(version: &Version, text: &'a str) -> &'a str {
    if kinds::is_test_file(version.path) {
        return text;
    }
    let module = text.match_indices("#[cfg(test)]").map(|(at, _)| at).find(|at| {
        text[*at..].lines().nth(1).is_some_and(|next| next.contains("mod ") && next.contains('{'))
    });
    module.or_else(|| text.find("#[test]")).map_or("", |at| &text[at..])
}
