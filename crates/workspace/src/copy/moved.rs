//! Leads what names the workspace to a copy that lies at another path.

use serde::{Deserialize, Serialize};

use super::CopyFailure;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CopyMove {
    /// The workspace's absolute paths: with links resolved, and as the session has it.
    pub from: Vec<String>,
    pub to: String,
    pub user_home: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum MovedCommand {
    /// `paths` are the absolute ones that it still names. A link could lead one of them to the workspace.
    Moved {
        line: String,
        paths: Vec<String>,
    },
    Refused {
        why: CopyFailure,
    },
}

/// Holds the folder of the module that Python is made to load first.
const GUARD: &str = "TILLER_PYTHON_GUARD";
/// Cargo goes by file times, so a cache that the workspace shares would mix up the two.
const SHARED_CACHES: [&str; 3] = ["CARGO_TARGET_DIR=", "CARGO_BUILD_TARGET_DIR=", "--target-dir"];
/// Each finds its environment by the project's path, unless the project has a `.venv`.
const BY_PATH: [&str; 3] = ["poetry run", "pipenv run", "pdm run"];

impl CopyMove {
    /// Whether an installer may have written the project's path into this file.
    pub fn may_name_workspace(path: &str) -> bool {
        let mut parts = path.rsplit('/');
        let (name, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        match folder {
            "bin" => !path.split('/').any(|part| part == "node_modules"),
            ".bin" => true,
            "site-packages" => {
                name.ends_with(".pth")
                    || name.ends_with(".egg-link")
                    || (name.starts_with('_') && name.ends_with(".py"))
            }
            _ => false,
        }
    }

    /// For a variable's value or a file's content.
    pub fn text(&self, text: &str) -> String {
        let moved = replace_paths(text, &self.from, |before| match before.ends_with("VIRTUAL_ENV=") {
            true => escaped_after("", &self.to),
            false => self.to.clone(),
        });
        let (first, rest) = moved.split_once('\n').unwrap_or((&moved, ""));
        match first.strip_prefix("#!") {
            // A first line can hold neither a space nor a long path. This is pip's own way round that.
            Some(python)
                if python.starts_with(&self.to) && python.rsplit('/').next().is_some_and(is_python) =>
            {
                format!("#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''\n{rest}")
            }
            _ => moved,
        }
    }

    pub fn command(&self, command: &str, has_venv: bool) -> MovedCommand {
        let refused = |through: &str| MovedCommand::Refused {
            why: CopyFailure::LoadsOriginal { through: through.trim_end_matches('=').into() },
        };
        let by_path = if has_venv { &[][..] } else { &BY_PATH };
        if let Some(words) = SHARED_CACHES.iter().chain(by_path).find(|words| command.contains(**words)) {
            return refused(words);
        }
        let spellings = self.spellings();
        let line = replace_paths(command, &spellings, |before| escaped_after(before, &self.to));
        let bare = unquoted(&line);
        if let Some(left) = spellings.iter().find(|path| find_path(&bare, path, 0).is_some()) {
            return refused(left);
        }
        let words = bare.split(|c: char| c.is_whitespace() || ";|&<>()=:,".contains(c));
        let paths = words.filter_map(|word| {
            let in_home = HOMES.iter().find_map(|home| word.strip_prefix(home)?.strip_prefix('/'));
            let in_home = in_home.map(|rest| format!("{}/{rest}", self.user_home));
            in_home.or_else(|| word.starts_with('/').then(|| word.into()))
        });
        MovedCommand::Moved { line: keeping_python_guard(&line), paths: paths.collect() }
    }

    pub fn names_original(&self, command: &str) -> bool {
        let bare = unquoted(command);
        self.spellings().iter().any(|path| find_path(&bare, path, 0).is_some())
    }

    fn spellings(&self) -> Vec<String> {
        let mut all = self.from.clone();
        for path in &self.from {
            let rest = path.strip_prefix(&self.user_home).filter(|rest| rest.starts_with('/'));
            all.extend(rest.iter().flat_map(|rest| HOMES.map(|home| format!("{home}{rest}"))));
        }
        let escaped: Vec<_> =
            all.iter().filter(|path| path.contains(' ')).map(|path| path.replace(' ', "\\ ")).collect();
        all.extend(escaped);
        all
    }
}

/// A line that sets `PYTHONPATH` would drop the module that leads Python to the copy.
pub fn keeping_python_guard(line: &str) -> String {
    line.replace("PYTHONPATH=", &format!("PYTHONPATH=\"${GUARD}\":"))
}

/// Quotes may stand anywhere in a word, as in `"$HOME"/shop`.
fn unquoted(line: &str) -> String {
    line.replace(['"', '\'', '\\'], "")
}

const HOMES: [&str; 3] = ["~", "$HOME", "${HOME}"];

fn is_python(name: &str) -> bool {
    name.starts_with("python") && !name.contains(' ')
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "._-+@".contains(c)
}

/// Where `path` stands as a whole path or the start of one, and not inside a longer one.
fn find_path(text: &str, path: &str, from: usize) -> Option<usize> {
    text[from..].match_indices(path).map(|(at, _)| from + at).find(|&at| {
        let before = &text[..at];
        let word = &before[before.trim_end_matches(|c| is_in_name(c) || c == '/').len()..];
        // An option's letter, as in `-I/src`, or the slashes of `file://`.
        let starts = matches!(word, "" | "//") || (word.len() == 2 && word.starts_with('-'));
        starts && !text[at + path.len()..].starts_with(is_in_name)
    })
}

/// In one pass. `with` is given the text so far.
fn replace_paths(text: &str, paths: &[String], with: impl Fn(&str) -> String) -> String {
    let (mut result, mut done) = (String::new(), 0);
    let next = |from| {
        let found = paths.iter().filter_map(|path| Some((find_path(text, path, from)?, path.len())));
        found.min_by_key(|&(at, length)| (at, usize::MAX - length))
    };
    while let Some((at, length)) = next(done) {
        result += &text[done..at];
        result += &with(&result);
        done = at + length;
    }
    result + &text[done..]
}

/// `path`, written for the quotes that are open at the end of `before`.
fn escaped_after(before: &str, path: &str) -> String {
    let mut open = None;
    let mut characters = before.chars();
    while let Some(c) = characters.next() {
        match (open, c) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (None, '"' | '\'') => open = Some(c),
            (Some(quote), _) if quote == c => open = None,
            _ => {}
        }
    }
    let escape = |is_special: &dyn Fn(char) -> bool| {
        path.chars().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c])).collect()
    };
    match open {
        Some('\'') => path.replace('\'', r"'\''"),
        Some(_) => escape(&|c| "\"\\$`".contains(c)),
        None => escape(&|c| !is_in_name(c) && c != '/'),
    }
}
