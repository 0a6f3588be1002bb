//! Whether a test file is about a source file: named after it, or importing it.

use std::collections::BTreeSet;

use tiller_shell::checks::Ecosystem;

use super::kinds::language;
use super::paths::{self, file_name, folder, stem, without_extension};
use super::{among, words};

/// A file and its text, which is empty if it cannot be read.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

pub fn is_about(test: File, source: File) -> bool {
    let module = module_of(source.path);
    match language(source.path) {
        _ if test.path == source.path => true,
        _ if file_name(source.path) == "conftest.py" => paths::holds(folder(source.path), test.path),
        None => test.text.contains(file_name(source.path)),
        Some(Ecosystem::Js | Ecosystem::Python) => {
            let statements = import_statements(test.text);
            let imported: Vec<String> = statements.iter().flat_map(|it| modules(it, test.path)).collect();
            let same_name = || imported.iter().filter(|other| file_name(other) == file_name(module));
            match same_name().next() {
                Some(_) => same_name().any(|other| is_same_module(other, module)),
                None => {
                    is_named_after(test.path, source.path) || uses_through_package(test, &statements, source)
                }
            }
        }
        Some(_) => {
            is_named_after(test.path, source.path) || words(test.text).any(|word| word == stem(source.path))
        }
    }
}

/// `a/b.js` and `a/b/index.js` are both `a/b`.
fn module_of(path: &str) -> &str {
    let is_code = language(path).is_some();
    let module = if is_code { without_extension(path) } else { path };
    if among("index __init__ mod", file_name(module)) { folder(module) } else { module }
}

/// Whether the file is what importing its package loads.
pub fn is_entry(path: &str) -> bool {
    language(path).is_some() && among("index __init__", stem(path))
}

pub fn is_named_after(test: &str, source: &str) -> bool {
    let name = stem(test);
    let name = ["test_", "test-"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let endings = [".test", ".spec", "_test", "_tests", "_spec", "-test", "Tests", "Test", "Spec"];
    let name = endings.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    [stem(source), file_name(module_of(source))].iter().any(|own| own.trim_start_matches('_') == name)
}

/// Python's imports and path aliases leave out the folders above, and tests may import the built copy.
fn is_same_module(imported: &str, module: &str) -> bool {
    let inside = |path: &'_ str| -> Vec<String> {
        let parts = path.split('/').filter(|part| !among("src lib dist build out @ ~", part));
        parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
    };
    inside(module).ends_with(&inside(imported))
}

/// Each with the lines that continue it.
fn import_statements(text: &str) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in text.lines().map(str::trim) {
        let begins = line.starts_with("import ") || line.starts_with("from ");
        match statements.last_mut() {
            Some(statement) if is_open => statement.extend([" ", line]),
            _ if begins || line.contains("require(") || line.contains("import(") => {
                statements.push(line.into())
            }
            _ => continue,
        }
        is_open = (is_open && !line.contains([')', '}'])) || (begins && line.ends_with(['(', '{', ',']));
    }
    statements
}

/// The modules that a statement may load, as paths without an extension.
fn modules(statement: &str, importer: &str) -> Vec<String> {
    if let Some(quoted) = statement.split(['\'', '"']).nth(1) {
        let base = if quoted.starts_with('.') { folder(importer) } else { "" };
        return vec![module_of(&paths::resolve("", base, quoted)).to_owned()];
    }
    let Some((package, names)) = statement.split_once("import ") else { return Vec::new() };
    let package = package.trim_start_matches("from").trim().trim_start_matches('.').replace('.', "/");
    let names = names.split(',').filter_map(|name| name.trim_matches([' ', '(', ')']).split(' ').next());
    let members = names.map(|name| paths::resolve("", &package, &name.replace('.', "/")));
    members.chain([package.clone()]).filter(|module| !module.is_empty()).collect()
}

/// The test imports a package, and from it something that the source defines.
fn uses_through_package(test: File, statements: &[String], source: File) -> bool {
    let package_holds_source = |statement: &&String| {
        let is_folder_of_source = |module: &String| {
            paths::holds(module, source.path) || source.path.split('/').any(|part| part == file_name(module))
        };
        modules(statement, test.path).iter().any(is_folder_of_source)
    };
    let from_package: Vec<&String> = statements.iter().filter(package_holds_source).collect();
    let top_level = source.text.lines().filter(|line| !line.starts_with([' ', '\t']));
    !from_package.is_empty()
        && top_level.filter_map(defined_name).any(|name| {
            from_package.iter().flat_map(|statement| words(statement)).any(|word| word == name)
                || test.text.contains(&format!(".{name}("))
        })
}

/// Whether `text` uses a function or type that `source` defines. For languages whose packages need no import.
pub fn uses_names_of(text: &str, source: File) -> bool {
    let common = |name: &&str| among("new main default from fmt next len String Error Result", name);
    let names: BTreeSet<&str> = defined_names(source.text).filter(|name| !common(name)).collect();
    words(text).any(|word| names.contains(word.trim_start_matches("Test")))
}

pub fn defined_names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(defined_name)
}

fn defined_name(line: &str) -> Option<&str> {
    const MODIFIERS: &str = "export default async pub crate super unsafe extern abstract";
    const DEFINES: &str = "def class function const let var fn struct enum trait type func macro_rules";
    // A Go method has its receiver first.
    let method = line.strip_prefix("func (").and_then(|rest| words(rest.split_once(')')?.1).next());
    let mut words = words(line).skip_while(|word| among(MODIFIERS, word));
    let keyword = words.next().filter(|_| line.trim_start().starts_with(char::is_alphabetic))?;
    match keyword {
        "let" | "var" if line.starts_with([' ', '\t']) => None,
        "impl" => line.rsplit_once(" for ").and_then(|(_, rest)| super::words(rest).next()),
        _ if among(DEFINES, keyword) => method.or(words.find(|word| *word != "fn")),
        _ => None,
    }
}
