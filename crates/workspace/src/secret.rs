//! Which files look like secrets, by their path alone.

const NAMES: &[&str] = &[
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".vault-token",
    "_netrc",
    "auth.json",
    "kubeconfig",
    "token.json",
];
const EXTENSIONS: &[&str] = &[
    "env",
    "jks",
    "kdbx",
    "key",
    "keystore",
    "keytab",
    "kubeconfig",
    "ovpn",
    "p12",
    "p8",
    "pem",
    "pfx",
    "ppk",
    "secret",
    "secrets",
    "tfstate",
    "tfvars",
    "token",
];
const FOLDERS: &[&str] = &[".aws", ".gnupg", ".kube", ".secrets", ".ssh"];
const KEY_PREFIXES: &[&str] = &["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];
/// Secret in the name of a data file, as in `client_secret_1.json`, but not of code.
const WORDS: &[&str] = &[
    "adminsdk",
    "api-key",
    "api_key",
    "apikey",
    "credentials",
    "private-key",
    "private_key",
    "secret",
    "service-account",
    "service_account",
    "serviceaccount",
];
const DATA: &[&str] =
    &["cfg", "conf", "csv", "ini", "json", "properties", "toml", "txt", "xml", "yaml", "yml"];
/// Made to be shared, as is `.env.example`.
const SAMPLES: &[&str] = &["dist", "example", "pub", "sample", "template"];
const BACKUPS: &[&str] = &["~", ".backup", ".bak", ".local", ".old", ".orig", ".save", ".swo", ".swp"];
const CODE: &[&str] = &["c", "cjs", "go", "h", "java", "js", "md", "mjs", "py", "rb", "rs", "ts"];

/// Whether git tracks the file plays no part: a stray `git add` must not put a key in the store.
pub fn looks_secret(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let (folders, mut name) = path.rsplit_once('/').unwrap_or(("", &path));
    while let Some(original) = BACKUPS.iter().find_map(|suffix| name.strip_suffix(suffix)) {
        name = original;
    }
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    let is_one_of = |extensions: &[&str]| extension.is_some_and(|found| extensions.contains(&found));
    if is_one_of(SAMPLES) {
        return false;
    }
    let is_data = is_one_of(DATA) || !name.trim_start_matches('.').contains('.');
    NAMES.contains(&name)
        || is_one_of(EXTENSIONS)
        || [".env.", ".env-", ".env_"].iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with(".tfvars.json")
        || path.ends_with(".docker/config.json")
        || folders.split('/').any(|folder| FOLDERS.contains(&folder))
        || (!is_one_of(CODE) && KEY_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
        || (is_data && WORDS.iter().any(|word| name.contains(word)))
        || (is_data && folders.rsplit('/').next() == Some("secrets"))
}
