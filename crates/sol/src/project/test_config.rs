//! Settings that decide which tests run.

use serde_json::Value;

use super::among;
use super::paths::{self, extension, file_name, stem};

/// Words that pick or leave out tests, by the files in which they do.
fn choosing_words(path: &str) -> &'static [&'static str] {
    match file_name(path) {
        "pytest.ini" | "pyproject.toml" | "setup.cfg" | "tox.ini" | "conftest.py" => &[
            "--deselect",
            "--ignore",
            "-k ",
            "-m \"not",
            "-m 'not",
            "collect_ignore",
            "ignore_collect",
            "collection_modifyitems",
            "norecursedirs",
            "testpaths",
            "python_files",
            "python_functions",
            "mark.skip",
            "mark.xfail",
            "exitstatus",
        ],
        "Cargo.toml" => &["test = false", "autotests", "harness = false", "default-members"],
        _ if among("jest.config vitest.config vite.config .mocharc ava.config", stem(path)) => &[
            "IgnorePatterns",
            "testMatch",
            "testRegex",
            "exclude",
            "include",
            "ignore",
            "spec",
            "grep",
            "files",
        ],
        _ => &[],
    }
}

/// A file that a runner loads by itself, and that nothing else reads.
pub fn is_only_for_tests(path: &str) -> bool {
    among("conftest.py pytest.ini", file_name(path))
        || among(
            "jest.config jest.setup vitest.config vitest.setup setupTests .mocharc ava.config",
            stem(path),
        )
        || path.contains("__mocks__/")
}

/// Whether the runner's part of a file that other tools read too is no longer the same.
pub fn changes_test_section(path: &str, before: &str, after: &str) -> bool {
    let section = |text: &'_ str| -> Vec<String> {
        let mut is_inside = false;
        let is_for_tests = |line: &&str| {
            match stem(path) {
                "vite.config" => is_inside |= line.starts_with("test:"),
                _ if line.starts_with('[') && line.ends_with(']') => {
                    is_inside = line.contains("pytest") || line.contains("testenv")
                }
                _ => {}
            }
            is_inside && !line.is_empty()
        };
        text.lines().map(str::trim).filter(is_for_tests).map(Into::into).collect()
    };
    !choosing_words(path).is_empty() && section(before) != section(after)
}

/// Whether a script that checks, or a Makefile's test target, runs the file `path` as its program.
pub fn runs_as_program(manifest_path: &str, text: &str, path: &str) -> bool {
    let manifest = manifest(text);
    let is_check = |name: &str| {
        ["test", "pretest", "posttest", "build", "lint", "check"].iter().any(|it| name.starts_with(it))
    };
    let scripts = manifest["scripts"].as_object().into_iter().flatten().filter(|(name, _)| is_check(name));
    let lines = scripts.filter_map(|(_, script)| script.as_str()).chain(test_recipe(text));
    lines.flat_map(|line| line.split(['&', ';', '|'])).any(|command| {
        let mut words = command.split_whitespace().map(|word| word.trim_start_matches('@'));
        let program = words
            .find(|word| !word.contains('=') && !among("node python python3 sh bash tsx ts-node ruby", word));
        program.is_some_and(|program| paths::resolve("", paths::folder(manifest_path), program) == path)
    })
}

pub fn is_test_config(path: &str) -> bool {
    among("package.json Makefile", file_name(path)) || !choosing_words(path).is_empty()
}

/// Whether an edit may have changed which tests run. `before` is empty for a new file.
pub fn changes_test_choice(path: &str, before: &str, after: &str) -> bool {
    match file_name(path) {
        "package.json" => {
            let is_for_tests = |name: &str| name.starts_with("test") || name == "pretest";
            let (old, new) = (manifest(before), manifest(after));
            let scripts = old["scripts"].as_object().into_iter().flatten();
            let mut changed = scripts.filter(|(name, old)| is_for_tests(name) && is_real_script(old));
            // `jest && tsd` still runs all that `jest` did.
            let keeps = |old: &Value, new: &Value| {
                new.as_str().is_some_and(|new| new.split("&&").any(|part| part.trim() == old))
            };
            changed.any(|(name, old)| *old != new["scripts"][name] && !keeps(old, &new["scripts"][name]))
                || (!old.is_null() && ["jest", "mocha", "ava"].iter().any(|key| old[key] != new[key]))
        }
        "Makefile" => test_recipe(before).any(|line| !test_recipe(after).any(|kept| kept == line)),
        _ => {
            let chooses = |line: &&str| choosing_words(path).iter().any(|word| line.contains(word));
            after.lines().filter(chooses).any(|line| !before.lines().any(|old| old.trim() == line.trim()))
        }
    }
}

/// Whether a package.json's scripts are no longer the same. A new one changes none, unless it is a hook.
pub fn changes_scripts(before: &str, after: &str) -> bool {
    let (old, new) = (manifest(before), manifest(after));
    let names = |manifest: &Value| {
        manifest["scripts"].as_object().into_iter().flat_map(|all| all.keys().cloned()).collect::<Vec<_>>()
    };
    let hooks = names(&new).into_iter().filter(|name| name.starts_with("pre") || name.starts_with("post"));
    hooks.chain(names(&old)).any(|name| old["scripts"][&name] != new["scripts"][&name])
}

/// Whether a project's script or target may be defined there, or be that file.
pub fn may_define_scripts(path: &str) -> bool {
    const NAMES: &str = "makefile gnumakefile justfile .justfile taskfile.yml taskfile.yaml rakefile composer.json \
        deno.json tox.ini noxfile.py turbo.json nx.json project.json";
    among(NAMES, &file_name(path).to_ascii_lowercase())
        || among("sh bash mk rake", extension(path))
        || path.split('/').any(|part| among("scripts script", part))
}

/// Whether a package.json or a Makefile has a way to run tests.
pub fn declares_tests(path: &str, text: &str) -> bool {
    match file_name(path) {
        "package.json" => is_real_script(&manifest(text)["scripts"]["test"]),
        _ => test_recipe(text).next().is_some(),
    }
}

/// The folders of output from which a package with a build script is loaded.
pub fn built_entries(package_json: &str) -> Vec<&'static str> {
    let manifest = manifest(package_json);
    let entries = ["main", "module", "exports"].map(|key| manifest[key].to_string()).concat();
    let is_entry = |folder: &&str| {
        entries.contains(&format!("\"{folder}/")) || entries.contains(&format!("\"./{folder}/"))
    };
    ["dist", "build", "lib", "out"]
        .into_iter()
        .filter(|_| manifest["scripts"]["build"].is_string())
        .filter(is_entry)
        .collect()
}

fn manifest(text: &str) -> Value {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// `npm init` writes one that only complains.
fn is_real_script(script: &Value) -> bool {
    script.as_str().is_some_and(|script| !script.contains("no test specified"))
}

fn test_recipe(makefile: &str) -> impl Iterator<Item = &str> {
    let from_target =
        makefile.lines().skip_while(|line| !line.starts_with("test:") && !line.starts_with("check:"));
    from_target.skip(1).take_while(|line| line.starts_with('\t')).map(str::trim)
}
