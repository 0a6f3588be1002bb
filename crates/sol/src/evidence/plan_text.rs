//! Finds the commands that a plan lists under its "Checks" heading.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use tiller_config::typed::fold;
use tiller_shell::checks::{self, Act, Check};
use tiller_shell::{ShellDialect, analyze};

use crate::project::among;

/// A bold line that serves as a heading is below every real one.
const LOWEST_LEVEL: usize = 7;

/// A paragraph, a list item, a heading or a table's row.
#[derive(Default)]
struct Passage {
    text: String,
    /// Each span of code, and where it begins in `text`.
    spans: Vec<(usize, String)>,
}

pub fn listed_commands(plan: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    let mut passage = Passage::default();
    // Of the "Checks" heading, while under it.
    let mut level: Option<usize> = None;
    for event in Parser::new_ext(plan, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Text(text) => passage.text += &text,
            Event::Code(code) => {
                passage.spans.push((passage.text.len(), code.to_string()));
                passage.text += &code;
            }
            Event::End(TagEnd::Heading(own)) => {
                let is_heading = is_checks_heading(&std::mem::take(&mut passage).text);
                level = level.filter(|open| *open < own as usize).or(is_heading.then_some(own as usize));
            }
            Event::End(TagEnd::CodeBlock) => {
                let block = std::mem::take(&mut passage).text;
                commands.extend(level.iter().flat_map(|_| lines_of_block(&block)));
            }
            Event::End(TagEnd::TableCell) => passage.text += ": ",
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::List(_) | Tag::CodeBlock(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => {
                let passage = std::mem::take(&mut passage);
                let label = passage.spans.first().map_or(&passage.text[..], |(at, _)| &passage.text[..*at]);
                level = level.or(is_checks_heading(label).then_some(LOWEST_LEVEL));
                commands.extend(level.iter().flat_map(|_| passage.commands()));
            }
            _ => {}
        }
    }
    commands
}

/// "Checks", "4. Checks:", "Checks (must pass)" or 检查.
fn is_checks_heading(text: &str) -> bool {
    let title = fold(text);
    let title = title.split('(').next().unwrap_or_default().trim_matches(|c: char| !c.is_alphabetic());
    among("checks check 检查 检查项 检查命令", title.trim_end_matches(" to run").trim_start_matches("final "))
}

impl Passage {
    fn commands(&self) -> Vec<String> {
        let words = fold(&self.text);
        if ["not run", "n't run", "never run", "不要", "无需"].iter().any(|denial| words.contains(denial))
        {
            return Vec::new();
        }
        if self.spans.is_empty() {
            // Without backticks, "npm test passes" must not be taken for a command with an argument.
            let line = self.text.trim();
            let last = line.rsplit(' ').next().unwrap_or_default();
            let ends_in_argument = last.starts_with('-') || last.trim_end_matches('.').contains(['/', '.']);
            let is_command =
                known_check(line).is_some_and(|check| check.scope.is_whole() || ends_in_argument);
            return Vec::from_iter(is_command.then(|| line.into()));
        }
        let is_listed = |at: usize| {
            let before = fold(&self.text[..at]);
            before.is_empty() || before.ends_with(':') || among("run 运行 执行", &before)
        };
        let is_command = |(at, code): &&(usize, String)| {
            let is_first = *at == self.spans[0].0;
            (code.contains(' ') && known_check(code).is_some())
                || (is_first && is_listed(*at) && looks_runnable(code))
        };
        self.spans
            .iter()
            .filter(is_command)
            .map(|(_, code)| code.trim().trim_start_matches("$ ").into())
            .collect()
    }
}

fn known_check(line: &str) -> Option<Check> {
    let commands = analyze(line, ShellDialect::Bash, &[]).commands;
    commands.iter().flat_map(|command| checks::acts(&command.argv)).find_map(|act| match act {
        Act::Check(check) => Some(check),
        _ => None,
    })
}

/// Unlike a file's name or an expression, such as `sum(2, 3) == 5`.
fn looks_runnable(code: &str) -> bool {
    let commands = analyze(code.trim_start_matches("$ "), ShellDialect::Bash, &[]).commands;
    let is_program = |name: &str| {
        name.starts_with(char::is_lowercase)
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
    };
    commands.iter().find(|command| !command.argv.is_empty()).is_some_and(|first| match &first.argv[..] {
        [only] => only.starts_with("./") || (!only.contains('.') && known_check(only).is_some()),
        [_, operator, ..] if among("= == === != -> =>", operator) => false,
        [program, ..] => program.starts_with(['.', '/', '[']) || is_program(program),
        [] => false,
    })
}

/// Each line is a command, and runs where the lines above it left the shell.
fn lines_of_block(block: &str) -> Vec<String> {
    let joined = block.replace("\r\n", "\n").replace("\\\n", " ");
    let has_prompts = joined.lines().any(|line| line.starts_with("$ "));
    let typed =
        joined.lines().filter_map(|line| if has_prompts { line.strip_prefix("$ ") } else { Some(line) });
    let mut setup = String::new();
    let mut commands = Vec::new();
    for line in typed.map(without_comment).filter(|line| !line.is_empty()) {
        let program = line.split(' ').next().unwrap_or_default();
        if among("cd export source .", program) && !line.contains(['&', ';']) {
            setup += &format!("{line} && ");
        } else if looks_runnable(line) {
            commands.push(format!("{setup}{line}"));
        }
    }
    commands
}

fn without_comment(line: &str) -> &str {
    let is_unquoted =
        |at: &usize| ['"', '\''].iter().all(|quote| line[..*at].matches(*quote).count() % 2 == 0);
    let mut starts =
        line.match_indices('#').map(|(at, _)| at).filter(|at| *at == 0 || line[..*at].ends_with(' '));
    line[..starts.find(is_unquoted).unwrap_or(line.len())].trim()
}

#[cfg(test)]
mod tests {
    use super::listed_commands;

    #[test]
    fn commands_are_found_however_the_section_is_written() {
        for (plan, expected) in [
            (
                "# Plan\nRun `npm run dev`.\n## Checks\n- `npm test`\n- `./smoke.sh` prints ok",
                &["npm test", "./smoke.sh"][..],
            ),
            (
                "## 4. CHECKS：\r\n1. Lint: `ruff check .`\r\n2. `pytest`\r\n## Risks\r\n- `make test`",
                &["ruff check .", "pytest"],
            ),
            (
                "**Checks**\n- [ ] npm test\n- pytest tests/a.py\n- npm test passes",
                &["npm test", "pytest tests/a.py"],
            ),
            ("Checks: `cargo test` and `cargo clippy`", &["cargo test", "cargo clippy"]),
            ("## 检查\n- 运行 `go test ./...`\n- 不要运行 `make test`", &["go test ./..."]),
            (
                "## Checks\n```sh\n# Both\ncd api\nnpm test  # all\nnpm run \\\nlint\n```",
                &["cd api && npm test", "cd api && npm run  lint"],
            ),
            ("## Checks\n```\n$ npm test\nall good\n```", &["npm test"]),
            (
                "## Checks\n### Unit\n| What | Command |\n|---|---|\n| Gone | `! grep -q old a.js` |",
                &["! grep -q old a.js"],
            ),
            (
                "## Checks\n- `sum(2, 3) == 5`\n- `sum.test.mjs` has a case\n- `total` is exported\n- `x = 1`",
                &[],
            ),
            ("## Checks on the parser's input\n- `npm test`", &[]),
        ] {
            assert_eq!(listed_commands(plan), expected, "{plan}");
        }
    }
}
