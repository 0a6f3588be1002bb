//! What kind of file a path names.

use tiller_shell::checks::Ecosystem;

use super::paths::{extension, file_name, folder, stem};
use super::{among, test_config};

const LANGUAGES: [(Ecosystem, &str); 11] = [
    (Ecosystem::Js, "js mjs cjs jsx ts mts cts tsx vue svelte astro"),
    (Ecosystem::Python, "py pyi pyx"),
    (Ecosystem::Rust, "rs"),
    (Ecosystem::Go, "go"),
    (Ecosystem::Jvm, "java kt scala groovy clj"),
    (Ecosystem::Dotnet, "cs fs vb"),
    (Ecosystem::Ruby, "rb"),
    (Ecosystem::Php, "php"),
    (Ecosystem::Beam, "ex exs erl gleam"),
    (Ecosystem::Native, "c h cc cpp cxx hpp m swift zig"),
    (Ecosystem::Other, "dart hs ml lua pl pm sol bats t"),
];

/// `None` for what is not code in a language that has test runners: data, configuration, markup.
pub fn language(path: &str) -> Option<Ecosystem> {
    LANGUAGES.iter().find(|(_, extensions)| among(extensions, extension(path))).map(|(language, _)| *language)
}

/// Patterns for every file of code.
pub fn code_globs() -> Vec<String> {
    LANGUAGES.iter().flat_map(|(_, all)| all.split(' ')).map(|end| format!("**/*.{end}")).collect()
}

/// As [`TEST_GLOBS`], for one language.
pub fn test_globs_of(language: Ecosystem) -> Vec<String> {
    let extensions = LANGUAGES.iter().filter(|(own, _)| *own == language).flat_map(|(_, all)| all.split(' '));
    let stems = ["*test*", "*Test*", "*spec", "test/**/*", "tests/**/*"];
    extensions.flat_map(|end| stems.map(|stem| format!("**/{stem}.{end}"))).collect()
}

/// Patterns that every test file fits, and some others.
pub const TEST_GLOBS: [&str; 9] = [
    "**/*test*.*",
    "**/*Test*.*",
    "**/*spec.*",
    "**/*Spec.*",
    "**/*.cy.*",
    "**/test/**",
    "**/tests/**",
    "**/__tests__/**",
    "**/spec/**",
];

fn is_inside(path: &str, folders: &str) -> bool {
    folder(path).split('/').any(|part| among(folders, part))
}

const TEST_FOLDERS: &str = "test tests __tests__ spec";
const FIXTURE_FOLDERS: &str = "fixtures fixture __fixtures__ testdata snapshots __snapshots__ golden";

/// Whether a runner would find tests in it by its name. Rust also has tests inside its sources.
pub fn is_test_file(path: &str) -> bool {
    let stem = stem(path);
    let is_named = stem.starts_with("test_")
        || ["_test", "_spec", ".test", ".spec", ".cy", "-test"].iter().any(|end| stem.ends_with(end));
    let is_placed = is_inside(path, TEST_FOLDERS)
        && !is_inside(path, "helpers support utils common __mocks__")
        && !among("helper helpers setup util utils common mod", stem);
    match language(path) {
        _ if is_inside(path, FIXTURE_FOLDERS) => false,
        None => false,
        Some(Ecosystem::Go) => stem.ends_with("_test"),
        Some(Ecosystem::Python) => is_named || among("test tests", stem),
        Some(Ecosystem::Jvm | Ecosystem::Dotnet | Ecosystem::Php) => {
            ["Test", "Tests", "Spec"].iter().any(|end| stem.ends_with(end))
        }
        Some(_) => is_named || is_placed || among("test tests", stem) || stem.starts_with("test-"),
    }
}

/// Tests, and what only they use: helpers, data and their runner's settings.
pub fn belongs_to_tests(path: &str) -> bool {
    let is_placed = is_inside(path, TEST_FOLDERS) || is_inside(path, "__mocks__");
    is_test_file(path)
        || is_fixture(path)
        || test_config::is_only_for_tests(path)
        || (is_placed && !is_prose(path))
}

/// What tests expect, or are fed.
pub fn is_fixture(path: &str) -> bool {
    is_inside(path, FIXTURE_FOLDERS) || among("snap golden", extension(path))
}

/// Whether tests may load it from an installed package, which can hold a `prompt.md` or an `ab_test.py`.
/// `path` is from the package's top.
pub fn is_code_under_test(path: &str) -> bool {
    let is_at_top = folder(path).is_empty();
    let is_named_as_test = [".test", ".spec"].iter().any(|end| stem(path).ends_with(end));
    let is_test = is_test_file(path) && (is_at_top || is_named_as_test || is_inside(path, TEST_FOLDERS));
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    let is_document = is_prose(path)
        && (is_at_top || is_hidden || is_standard_document(path) || is_inside(path, "doc docs"));
    !is_test && !is_document && !is_cache(path)
}

/// Text for people, and settings for tools that no test or build runs.
pub fn is_prose(path: &str) -> bool {
    let path = &path.to_ascii_lowercase();
    match extension(path) {
        _ if is_fixture(path) => false,
        "md" | "markdown" | "rst" | "adoc" | "asciidoc" | "org" => true,
        // `requirements.txt` and `CMakeLists.txt` are not prose.
        "txt" if is_inside(path, "doc docs") => !among("requirements cmakelists", stem(path)),
        "txt" | "" if is_standard_document(path) => true,
        _ => {
            among(".gitignore .editorconfig .mailmap codeowners", file_name(path))
                || is_inside(path, ".vscode .idea")
        }
    }
}

/// A document that nearly every project has.
pub fn is_standard_document(path: &str) -> bool {
    const NAMES: &str = "readme license licence copying notice authors changelog changes history news contributing \
        notes todo";
    among(NAMES, &stem(path).to_ascii_lowercase())
}

/// What tools leave behind and make again, whoever runs them.
pub fn is_cache(path: &str) -> bool {
    const FOLDERS: &str =
        "__pycache__ .pytest_cache .mypy_cache .ruff_cache .nyc_output .hypothesis .tox .nox";
    path.split('/').any(|part| among(FOLDERS, part) || part.ends_with(".egg-info"))
        || among(".coverage .eslintcache .DS_Store", file_name(path))
        || (among("pyc log tsbuildinfo", extension(path)) && !is_fixture(path))
}

/// The folder of build output or reports that holds the file, with its closing slash.
pub fn output_folder(path: &str) -> Option<&str> {
    const FOLDERS: &str = "dist build _build out target coverage htmlcov .next .nuxt .svelte-kit test-results \
        playwright-report";
    let mut end = 0;
    // `src/build` is source.
    for part in folder(path).split('/').take_while(|part| !among("src lib pkg internal cmd", part)) {
        end += part.len() + 1;
        if among(FOLDERS, part) {
            return Some(&path[..end]);
        }
    }
    None
}

/// Whether it is named as a check's saved output is.
pub fn is_report(path: &str) -> bool {
    const WORDS: &str = "out output result results report log junit coverage cover lint run";
    const BESIDE: &str = "test tests last build pytest unit e2e final";
    let stem = stem(path).to_ascii_lowercase();
    let words = || stem.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    match extension(path) {
        _ if is_fixture(path) => false,
        "out" | "err" | "tap" | "lcov" | "prof" | "profraw" => true,
        "txt" | "xml" | "json" | "html" => {
            words().any(|word| among(WORDS, word))
                && words().all(|word| among(WORDS, word) || among(BESIDE, word))
        }
        _ => false,
    }
}

/// A coverage report has pages and scripts, which nobody edits.
pub fn is_coverage(path: &str) -> bool {
    is_inside(path, "coverage htmlcov test-results playwright-report")
}

pub fn is_lock_file(path: &str) -> bool {
    extension(path) == "lock" || among("package-lock.json pnpm-lock.yaml go.sum", file_name(path))
}

/// Whether such a file is written by hand, and not generated.
pub fn is_source(path: &str) -> bool {
    const EXTENSIONS: &str =
        "json yaml yml toml ini cfg xml html css scss less sh sql proto graphql mod gradle";
    language(path).is_some()
        || is_fixture(path)
        || among("Makefile Dockerfile", file_name(path))
        || (among(EXTENSIONS, extension(path)) && !is_report(path) && !is_lock_file(path))
}

/// Whether whatever depends on the file must name it. Not so in Go, which compiles a whole folder, nor for
/// settings, which tools find by themselves.
pub fn is_used_only_by_name(path: &str) -> bool {
    let (name, stem) = (file_name(path), stem(path));
    let is_found =
        name.starts_with('.') || name.contains("config") || among("__init__ index mod build setup", stem);
    match language(path) {
        _ if is_found || marks_project(name) || is_fixture(path) => false,
        Some(Ecosystem::Js | Ecosystem::Python | Ecosystem::Rust) => true,
        Some(_) => is_test_file(path),
        None => among("sh txt patch diff bak orig tmp out", extension(path)),
    }
}

/// Whether a file of this name marks its folder as a project.
pub fn marks_project(name: &str) -> bool {
    among(".git package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml Makefile", name)
}
