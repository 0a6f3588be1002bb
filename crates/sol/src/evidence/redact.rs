//! Command lines as the state may hold them: short, on one line, and without credentials.

pub const HIDDEN: &str = "…";
const UNREAD: &str = "(shell code)";
const MAX_WORDS: usize = 12;
const MAX_WORD_BYTES: usize = 80;
const MAX_LINE_BYTES: usize = 160;
const MAX_PATH_BYTES: usize = 200;

const SECRET_NAMES: &[&str] = &[
    "token",
    "secret",
    "pass",
    "pwd",
    "key",
    "auth",
    "credential",
    "cookie",
    "session",
    "bearer",
    "dsn",
    "sign",
];
const SECRET_STARTS: &[&str] = &[
    "sk-",
    "sk_",
    "pk_",
    "rk_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xox",
    "AKIA",
    "AIza",
    "eyJ",
    "npm_",
    "hf_",
];

/// The words of a command that are safe to keep. For a `known` tool, short options are understood not
/// to carry a password; for any other, whatever follows one is hidden (`-p hunter2`, `-phunter2`).
pub fn command(argv: &[String], known: bool) -> String {
    if argv.is_empty() {
        return UNREAD.to_owned();
    }
    let mut kept = Vec::new();
    let mut bytes = 0;
    let mut hide_next = false;
    for (at, word) in argv.iter().enumerate() {
        if kept.len() == MAX_WORDS || bytes > MAX_LINE_BYTES {
            kept.push(HIDDEN.to_owned());
            break;
        }
        let option = word.starts_with('-');
        let short = option && !word.starts_with("--") && !known;
        let safe = match word.split_once('=') {
            // What is printed may be piped to a login.
            _ if at > 0 && ["echo", "printf"].contains(&&argv[0][..]) => HIDDEN.to_owned(),
            _ if hide_next && !option => HIDDEN.to_owned(),
            _ if short && word.len() > 4 => format!("{}{HIDDEN}", word.chars().take(2).collect::<String>()),
            _ if is_safe(word) => word.clone(),
            Some((name, _)) if is_safe(name) => format!("{name}={HIDDEN}"),
            _ => HIDDEN.to_owned(),
        };
        // `python -m module` names the program.
        let module = at == 1 && word == "-m" && argv[0].contains("python");
        let announces = names_secret(word) && !word.contains('=') && (option || (!known && at > 0));
        hide_next = announces || word == "--user" || (short && word.len() == 2 && !module);
        bytes += safe.len();
        kept.push(safe);
    }
    kept.join(" ")
}

/// The word itself if it is safe to keep, or else a stand-in that only the same word gives.
pub fn comparable(word: &str) -> String {
    if is_safe(word) { word.to_owned() } else { stand_in(word) }
}

pub fn stand_in(word: &str) -> String {
    format!("#{:08x}", digest([word]))
}

/// The words that follow an option such as `--password`.
pub fn announced_secrets(argv: &[String]) -> Vec<&str> {
    let announces = |word: &str| word.starts_with('-') && !word.contains('=') && names_secret(word);
    argv.windows(2).filter(|pair| announces(&pair[0])).map(|pair| pair[1].as_str()).collect()
}

pub fn path(path: &str) -> String {
    let start =
        (path.len().saturating_sub(MAX_PATH_BYTES)..).find(|at| path.is_char_boundary(*at)).unwrap_or(0);
    let tail = path[start..].replace(char::is_control, " ");
    if start > 0 { format!("{HIDDEN}{tail}") } else { tail }
}

/// FNV-1a: enough to tell the few remembered commands apart.
pub fn digest<'a>(words: impl IntoIterator<Item = &'a str>) -> u32 {
    let bytes = words.into_iter().flat_map(|word| word.bytes().chain([0]));
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn names_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name != "--passwithnotests" && SECRET_NAMES.iter().any(|secret| name.contains(secret))
}

fn is_safe(word: &str) -> bool {
    // Quoted text may be a script, a header or a request body.
    let text = word.contains(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '{' | '"' | '\'' | '`' | '?' | '&')
    });
    let address = word.contains("://") || (word.contains('@') && word.contains(':'));
    let assigns_secret = word.rsplit_once('=').is_some_and(|(name, _)| names_secret(name));
    word.len() <= MAX_WORD_BYTES
        && !text
        && !address
        && !assigns_secret
        && !word.split(['=', ':', '/', ',']).any(looks_random)
}

fn looks_random(piece: &str) -> bool {
    let mixed = |run: &str| {
        run.len() >= 16
            && run.bytes().filter(u8::is_ascii_digit).count() >= 2
            && run.contains(|c: char| c.is_ascii_alphabetic())
    };
    (piece.len() >= 12 && SECRET_STARTS.iter().any(|start| piece.starts_with(start)))
        || piece.split(|c: char| !c.is_ascii_alphanumeric()).any(mixed)
}
