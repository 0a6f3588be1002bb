//! Programs whose job is to start another: `npx`, `uv run`, `python -m`, `bundle exec`.

use super::scope::EVERY_PACKAGE;
use crate::arg::among;

/// The words that start a launcher, and its options that take a value. `rules::index` reads this list too.
pub(crate) const LAUNCHERS: &[(&str, &str)] = &[
    ("npx", "-p -c --package --call"),
    ("pnpx", ""),
    ("bunx", "-p --package"),
    ("bun x", "-p --package"),
    ("npm exec", "-p -c --package --call"),
    ("npm x", "-p -c --package --call"),
    ("pnpm exec", ""),
    ("pnpm dlx", "--package"),
    ("yarn exec", ""),
    ("yarn dlx", "-p --package"),
    ("corepack", ""),
    ("cross-env", ""),
    ("dotenv", "-e -c -v"),
    ("c8", "-r --reporter --include --exclude --lines"),
    ("nyc", "-r --reporter --include --exclude --lines"),
    ("uv run", "--with --python -p --group --extra --env-file --package --project --directory"),
    ("uv tool run", "--with --from --python -p"),
    ("uvx", "--with --from --python -p"),
    ("poetry run", ""),
    ("pipenv run", ""),
    ("pipx run", "--spec"),
    ("pdm run", ""),
    ("rye run", ""),
    ("hatch run", ""),
    ("pixi run", "-e --environment"),
    ("conda run", "-n --name -p --prefix"),
    ("mamba run", "-n --name -p --prefix"),
    ("micromamba run", "-n --name -p --prefix"),
    ("coverage run", "--source --rcfile --include --omit --data-file"),
    ("bundle exec", ""),
    ("composer exec", ""),
    ("mise exec", ""),
    ("direnv exec .", ""),
    ("opam exec", ""),
    ("fvm", ""),
    ("xcrun", "--sdk"),
    ("xvfb-run", "-s -n --server-args"),
    ("env", "-u --unset"),
];

/// Launchers that also run a project's scripts by name.
const RUN_SCRIPTS: &str = "pdm rye hatch pixi pipenv";

/// Options before a package manager's verb.
const PICKS_PACKAGE: &str = "--filter -F --workspace -w";
const PICKS_DIRECTORY: &str = "--prefix --dir -C --cwd --directory --project";
const PICKS_ALL: &str = "-r --recursive --workspaces -ws workspaces";

/// A command with its launchers taken off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launched {
    /// In lower case, without its folder or `.exe`.
    pub program: String,
    /// The program as it was written.
    pub path: String,
    pub arguments: Vec<String>,
    pub(super) assignments: Vec<String>,
    pub(super) directory: Option<String>,
    pub(super) filters: Vec<String>,
    pub(super) extras: Vec<String>,
    /// The launcher would look `program` up among the project's scripts.
    pub(super) maybe_script: bool,
}

pub fn launched(argv: &[String]) -> Launched {
    let mut launch = Launched::default();
    let mut rest = argv;
    while let Some((first, after)) = rest.split_first() {
        if first.contains('=') && !first.starts_with('-') {
            launch.assignments.push(first.clone());
            rest = after;
            continue;
        }
        launch.program = program_name(first);
        launch.path.clone_from(first);
        let after = launch.skip_selectors(after);
        match launch.inner(after) {
            Some(inner) if !inner.is_empty() => rest = inner,
            _ => {
                launch.arguments = after.to_vec();
                break;
            }
        }
    }
    launch
}

impl Launched {
    /// The arguments that follow `start`, such as `cargo test`, if the command begins with those words.
    pub(super) fn arguments_after(&self, start: &str) -> Option<&[String]> {
        after_start(start, &self.program, &self.arguments)
    }

    fn skip_selectors<'a>(&mut self, mut words: &'a [String]) -> &'a [String] {
        if self.program == "cargo" {
            let skipped =
                words.iter().take_while(|word| word.starts_with('+') || among("-q --locked --offline", word));
            return &words[skipped.count()..];
        }
        if !among("npm pnpm yarn bun", &self.program) {
            return words;
        }
        while let Some((word, after)) = words.split_first() {
            let (name, attached) = word.split_once('=').map_or((&word[..], None), |(n, v)| (n, Some(v)));
            let package = match &self.program[..] {
                "yarn" => name == "workspace",
                "pnpm" => among("--filter -F", name),
                _ => among(PICKS_PACKAGE, name),
            };
            if package || among(PICKS_DIRECTORY, name) {
                let value = attached.or(after.first().map(String::as_str)).unwrap_or_default();
                if package {
                    self.pick_package(value);
                } else {
                    self.directory = Some(value.to_owned());
                }
                words = after.get(usize::from(attached.is_none())..).unwrap_or_default();
            } else if among(PICKS_ALL, name) {
                self.extras.push(EVERY_PACKAGE.to_owned());
                words = after;
            } else if (word.starts_with('-') && !among("-v --version -h --help", word)) || word == "foreach" {
                words = after;
            } else {
                break;
            }
        }
        words
    }

    /// Several packages make one filter, so that a run of one package does not cover a run of them all.
    fn pick_package(&mut self, package: &str) {
        match self.filters.iter_mut().find(|filter| filter.starts_with("--filter=")) {
            Some(filter) => filter.extend([",", package]),
            None => self.filters.push(format!("--filter={package}")),
        }
    }

    /// The command that this program starts, if it is a launcher.
    fn inner<'a>(&mut self, words: &'a [String]) -> Option<&'a [String]> {
        match &self.program[..] {
            "python" => {
                let rest = self.skip_options(words, "-W -X", "-c");
                // A module, or a script such as `manage.py`.
                rest.first().is_some_and(|word| word != "-c" && word != "-").then_some(rest)
            }
            "timeout" => self.skip_options(words, "-k -s --signal --kill-after", "").get(1..),
            "rustup" if words.first()? == "run" => words.get(2..),
            "php" | "ruby" | "bash" | "sh" | "zsh" => {
                let rest = self.skip_options(words, "-d -I", "-c -e -r -l -n -lc");
                rest.first().is_some_and(|word| !word.starts_with('-')).then_some(rest)
            }
            "docker" | "docker-compose" | "podman" => {
                let valued =
                    "-f --file -e --env -v --volume -w --workdir -u --user -p --name --network --env-file";
                let rest = words.strip_prefix(&["compose".to_owned()][..]).unwrap_or(words);
                let (verb, rest) = self.skip_options(rest, valued, "").split_first()?;
                among("run exec", verb).then(|| self.skip_options(rest, valued, "").get(1..))?
            }
            program => {
                let (rest, valued) = LAUNCHERS
                    .iter()
                    .find_map(|(start, valued)| Some((after_start(start, program, words)?, valued)))?;
                self.maybe_script = among(RUN_SCRIPTS, program);
                Some(self.skip_options(rest, valued, ""))
            }
        }
    }

    fn skip_options<'a>(&mut self, mut words: &'a [String], valued: &str, stops: &str) -> &'a [String] {
        while let Some((word, after)) = words.split_first() {
            if !word.starts_with('-') || word == "-" || among(stops, word) {
                break;
            }
            if word == "--directory" {
                self.directory = after.first().cloned();
            }
            words = after.get(usize::from(among(valued, word))..).unwrap_or_default();
        }
        words
    }
}

fn after_start<'a>(start: &str, program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    let mut words = start.split(' ');
    (words.next()? == program).then_some(())?;
    words.try_fold(arguments, |rest, word| (rest.first()? == word).then(|| &rest[1..]))
}

fn program_name(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase();
    // `vitest@latest`
    let name = name.split('@').next().unwrap_or_default();
    let name =
        [".exe", ".cmd", ".bat", ".phar"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" | "py" => "python",
        "gradlew" => "gradle",
        "mvnw" => "mvn",
        "gmake" => "make",
        "bazelisk" => "bazel",
        "py.test" => "pytest",
        _ => name,
    }
    .to_owned()
}
