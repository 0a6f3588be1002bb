//! Commands that are more than reads, yet leave alone every file that a check looks at. In
//! `cargo fmt && cargo test && git commit`, this is what shows that the tests ran on the files as they ended.

use crate::project::{among, kinds};

/// They act on processes, the network or the shell itself.
const ELSEWHERE: &str = "kill pkill killall sleep wait jobs disown ping nc lsof open xdg-open mktemp mkdir export \
    unset set cd pushd popd trap deactivate nvm stop-process start-sleep";

pub fn leaves_files_alone(argv: &[String]) -> bool {
    let words: Vec<&str> = argv.iter().map(String::as_str).collect();
    let Some((program, rest)) = words.split_first() else { return false };
    let verb = rest.first().copied().unwrap_or_default();
    let is_disposable =
        |path: &&str| kinds::is_cache(path.trim_end_matches('/')) || path.starts_with("/tmp/");
    match &program.to_ascii_lowercase()[..] {
        "git" => keeps_working_tree(git_words(rest)),
        "gh" | "glab" => {
            among("pr mr issue run api", verb)
                && !rest.iter().any(|word| among("checkout merge download", word))
        }
        "rm" => rest.iter().filter(|word| !word.starts_with('-')).all(is_disposable),
        "source" | "." => verb.ends_with("/activate") || verb.ends_with("env"),
        program => among(ELSEWHERE, program),
    }
}

pub fn tidies(argv: &[String]) -> bool {
    let is_made = |path: &String| {
        let path = path.trim_start_matches("./").trim_end_matches('/');
        kinds::is_cache(path) || kinds::output_folder(&format!("{path}/*")).is_some()
    };
    matches!(argv, [program, rest @ ..] if program == "rm" && rest.iter().filter(|it| !it.starts_with('-')).all(is_made))
}

/// Whether it sets the uncommitted changes aside.
pub fn stashes(argv: &[String]) -> bool {
    let words: Vec<&str> = argv.iter().map(String::as_str).collect();
    let ["git", rest @ ..] = &words[..] else { return false };
    matches!(git_words(rest), ["stash", rest @ ..] if !rest.iter().any(|word| among("pop apply", word)))
}

/// From the subcommand on.
fn git_words<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    while let [option, rest @ ..] = words
        && option.starts_with('-')
    {
        words = rest.get(usize::from(among("-C -c", option))..).unwrap_or_default();
    }
    words
}

fn keeps_working_tree(words: &[&str]) -> bool {
    let has = |options: &str| words.iter().any(|word| among(options, word));
    match words {
        // A new branch at the current commit.
        ["checkout", "-b" | "-B", _] | ["switch", "-c" | "-C", _] | ["stash", "drop" | "clear", ..] => true,
        ["reset", ..] => !has("--hard --merge --keep"),
        ["restore", ..] => has("--staged -S") && !has("--worktree -W"),
        ["rm", ..] => has("--cached"),
        [verb, ..] => among("add commit push fetch tag branch remote config notes init", verb),
        [] => false,
    }
}
