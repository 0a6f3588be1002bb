//! Finds the commands that a plan lists under its "Checks" heading.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use tiller_shell::checks::{self, Act, Check};
use tiller_shell::{ShellDialect, analyze};
use tiller_text::typed::fold;

use crate::project::among;

/// Words with which a plan sets a command aside, in an item or in the label above it.
const NOT_FOR_SOL: [&str; 16] = [
    "not run",
    "n't run",
    "never run",
    "skip",
    "manual",
    "optional",
    "by you",
    "rollback",
    "roll back",
    "afterward",
    "不要",
    "无需",
    "跳过",
    "手动",
    "可选",
    "回滚",
];
/// Such a search fails when all is well.
const EXPECTS_NOTHING: [&str; 6] = ["nothing", "no match", "no result", "no output", "empty", "没有"];

/// A paragraph, a list item, a heading or a table's row.
#[derive(Default)]
struct Passage {
    text: String,
    /// Each span of code, and where it begins in `text`.
    spans: Vec<(usize, String)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Other,
    /// Under the heading, of that level.
    Heading(usize),
    /// After a line that says "Checks", until the end of the list or block that follows it.
    Label,
}

#[derive(Default)]
struct Reader {
    commands: Vec<String>,
    passage: Passage,
    section: Section,
    /// The last subheading or label says that what follows is not for Sol.
    is_set_aside: bool,
    list_depth: usize,
    is_shell_block: bool,
}

pub fn listed_commands(plan: &str) -> Vec<String> {
    let mut reader = Reader::default();
    Parser::new_ext(plan, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS)
        .for_each(|event| reader.read(event));
    reader.commands
}

impl Reader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Text(text) => self.passage.text += &text,
            Event::Code(code) => {
                self.passage.spans.push((self.passage.text.len(), code.to_string()));
                self.passage.text += &code;
            }
            Event::End(TagEnd::TableCell) => self.passage.text += ": ",
            Event::End(TagEnd::Heading(level)) => {
                let (title, level) = (std::mem::take(&mut self.passage).text, level as usize);
                self.is_set_aside = sets_aside(&title);
                if !matches!(self.section, Section::Heading(open) if open < level) {
                    self.section =
                        if is_checks_heading(&title) { Section::Heading(level) } else { Section::Other };
                }
            }
            Event::Start(Tag::List(_)) => {
                self.end_passage();
                self.list_depth += 1;
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_passage();
                self.is_shell_block = match kind {
                    CodeBlockKind::Fenced(name) => {
                        name.is_empty() || among("sh bash zsh shell console text", &fold(&name))
                    }
                    CodeBlockKind::Indented => true,
                };
            }
            Event::End(TagEnd::CodeBlock) => {
                let block = std::mem::take(&mut self.passage).text;
                self.take(if self.is_shell_block { lines_of_block(&block) } else { Vec::new() });
                self.end_block();
            }
            Event::End(TagEnd::List(_)) => {
                self.list_depth -= 1;
                self.end_block();
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => {
                self.end_passage()
            }
            _ => {}
        }
    }

    fn end_passage(&mut self) {
        let passage = std::mem::take(&mut self.passage);
        let label = fold(passage.spans.first().map_or(&passage.text[..], |(at, _)| &passage.text[..*at]));
        let is_line = self.list_depth == 0 && !passage.text.is_empty();
        if is_line && passage.spans.is_empty() {
            self.is_set_aside = sets_aside(&label);
        }
        let opens =
            is_line && is_checks_heading(&label) && (passage.spans.is_empty() || label.ends_with(':'));
        if opens && self.section == Section::Other {
            (self.section, self.is_set_aside) = (Section::Label, false);
        }
        self.take(passage.commands());
        if is_line && !(opens && passage.spans.is_empty()) {
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        if self.list_depth == 0 && self.section == Section::Label {
            self.section = Section::Other;
        }
    }

    fn take(&mut self, commands: Vec<String>) {
        if self.section != Section::Other && !self.is_set_aside {
            self.commands.extend(commands);
        }
    }
}

fn sets_aside(words: &str) -> bool {
    let words = fold(words);
    NOT_FOR_SOL.iter().any(|sign| words.contains(sign))
}

/// "Checks", "4. Checks:", "Checks (must pass)" or 检查.
fn is_checks_heading(text: &str) -> bool {
    let title = fold(text);
    let title = title.split('(').next().unwrap_or_default().trim_matches(|c: char| !c.is_alphabetic());
    among("checks check 检查 检查项 检查命令", title.trim_end_matches(" to run").trim_start_matches("final "))
}

impl Passage {
    fn commands(&self) -> Vec<String> {
        let words =
            fold(&self.spans.iter().fold(self.text.clone(), |text, (_, code)| text.replacen(code, "", 1)));
        if sets_aside(&words) {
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
        let expects_nothing = EXPECTS_NOTHING.iter().any(|sign| words.contains(sign));
        let is_command = |(at, code): &&(usize, String)| {
            let is_first = *at == self.spans[0].0;
            (code.contains(' ') && known_check(code).is_some())
                || (is_first
                    && is_listed(*at)
                    && looks_runnable(code)
                    && (!expects_nothing || code.starts_with('!')))
        };
        let is_folder = |(at, code): &&(usize, String)| {
            let before = fold(&self.text[..*at]);
            code.ends_with('/')
                && !code.contains(' ')
                && among("in from 在", before.rsplit(' ').next().unwrap_or_default())
        };
        let enter = self
            .spans
            .iter()
            .find(is_folder)
            .map(|(_, folder)| format!("cd {folder} && "))
            .unwrap_or_default();
        let commands = self.spans.iter().filter(is_command);
        commands.map(|(_, code)| format!("{enter}{}", code.trim().trim_start_matches("$ "))).collect()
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
            ("## Steps\n- Check `a.js` for callers\n- `npm install left-pad`", &[]),
            ("**Checks**\n- `npm test`\n\n**Then**\n- `git stash`", &["npm test"]),
            ("Checks: `npm test`\n\nNext:\n- `npm run migrate`", &["npm test"]),
            ("## Checks\n- Skip `npm run test:e2e`\n- `pytest --skip-slow`", &["pytest --skip-slow"]),
            (
                "## Checks\n### Manual\n- `npm run db:seed`\n### Unit\n- `pytest`\n\nRollback:\n- `git stash`",
                &["pytest"],
            ),
            ("## Checks\n```python\nimport shop\n```\n- `grep -rn old src` prints nothing", &[]),
            ("## Checks\n- In `api/`: `npm test`", &["cd api/ && npm test"]),
            ("## Checks on the parser's input\n- `npm test`", &[]),
        ] {
            assert_eq!(listed_commands(plan), expected, "{plan}");
        }
    }
}
