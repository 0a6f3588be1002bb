//! What a package manager prints before it runs a script.

/// The command that npm, pnpm, Yarn or Bun says a script stands for, if it ran exactly one script.
pub fn echoed_script(output: &str) -> Option<&str> {
    // npm and pnpm name the package first: `> app@1.0.0 test`.
    let names_package =
        |line: &str| line.starts_with("> ") && line.split(' ').nth(1).is_some_and(|word| word.contains('@'));
    let mut lines = output.lines();
    if lines.any(names_package) {
        let command = lines.next()?.strip_prefix("> ")?;
        return (!lines.any(names_package)).then_some(command.trim());
    }
    // Further down, a line with a prompt is some test's output.
    let mut prompts =
        output.lines().enumerate().filter_map(|(at, line)| Some((at, line.strip_prefix("$ ")?)));
    let (at, command) = prompts.next()?;
    (at < 3 && prompts.next().is_none()).then_some(command.trim())
}
