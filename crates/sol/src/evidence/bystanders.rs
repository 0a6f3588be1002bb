//! Commands that are more than reads, yet leave alone every file that a check looks at.

use tiller_shell::{Effect, SimpleCommand};

use super::step::Deed;

/// They act on processes, the network or the shell itself.
const ELSEWHERE: &str = "kill pkill killall sleep wait jobs disown ping nc lsof open xdg-open mktemp export unset \
    set cd pushd popd trap deactivate nvm stop-process start-sleep";

pub fn deed(command: &SimpleCommand) -> Option<Deed> {
    if command.program_effect == Effect::Read {
        return None;
    }
    let words: Vec<&str> = command.argv.iter().map(String::as_str).collect();
    // `export PATH=…` steers what follows, and that is judged by itself.
    let Some((program, rest)) = words.split_first() else {
        return (!command.lead.is_empty()).then_some(Deed::Nothing);
    };
    let verb = rest.first().copied().unwrap_or_default();
    // Fetching is how a review gets something to read.
    let aside = if command.program_effect == Effect::Change && !rest.contains(&"fetch") {
        Deed::Aside
    } else {
        Deed::Nothing
    };
    match &program.to_ascii_lowercase()[..] {
        "git" => keeps_working_tree(rest).then_some(aside),
        "mkdir" => Some(Deed::Aside),
        "gh" | "glab" => (among("pr mr issue run api", verb)
            && !rest.iter().any(|word| among("checkout merge download", word)))
        .then_some(aside),
        "docker" | "podman" => {
            let verb = if verb == "compose" { rest.get(1)? } else { verb };
            among("up start restart stop kill down pull push tag", verb).then_some(aside)
        }
        "curl" => {
            let saves = |pair: &[&str]| match pair[0].strip_prefix("--") {
                _ if pair.get(1) == Some(&"/dev/null") => false,
                Some(long) => {
                    long.starts_with("output") || long.starts_with("remote-name") || long == "config"
                }
                None => {
                    pair[0].starts_with('-')
                        && !pair[0].starts_with("-X")
                        && pair[0].contains(['o', 'O', 'K'])
                }
            };
            (!(0..rest.len()).any(|at| saves(&rest[at..]))).then_some(Deed::Nothing)
        }
        "source" | "." => (verb.ends_with("/activate") || verb.ends_with("env")).then_some(Deed::Nothing),
        program => among(ELSEWHERE, program).then_some(Deed::Nothing),
    }
}

fn keeps_working_tree(mut words: &[&str]) -> bool {
    while let [option, rest @ ..] = words
        && option.starts_with('-')
    {
        words = rest.get(usize::from(among("-C -c", option))..).unwrap_or_default();
    }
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

fn among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|candidate| candidate == word)
}
