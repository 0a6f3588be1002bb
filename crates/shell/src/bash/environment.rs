//! Which variables change what a command runs, loads or writes.

use crate::arg::{Shape, among};

/// Read by the shell itself, or exported in most environments, so a plain assignment is enough.
const NAMES: &str = "PATH HOME SHELL ENV IFS CDPATH PS0 PS1 PS2 PS4 PROMPT_COMMAND SHELLOPTS GLOBIGNORE \
    EXECIGNORE POSIXLY_CORRECT HISTFILE ZDOTDIR PAGER MANPAGER EDITOR VISUAL BROWSER CC CXX AR LD MAKE \
    TAPE GZIP BZIP BZIP2 ZIPOPT UNZIP UNZIPOPT KUBECONFIG MANOPT SSLKEYLOGFILE QLOGDIR WGETRC CLASSPATH \
    VIRTUAL_ENV MAKEFILES GOFLAGS GOENV GOROOT GOTOOLCHAIN GOPROXY GOCACHEPROG RUSTC RUSTDOC RUSTFMT \
    CARGO";
const PREFIXES: &str = "LD_ DYLD_ BASH GIT_ GH_ SSH_ SUDO_ XDG_ LESS PYTHON PIP_ UV_ NODE_ NPM_ npm_ \
    YARN_ PNPM_ COREPACK_ PERL RUBY GEM_ BUNDLE_ CARGO_ RUSTC_ RUSTUP_ JAVA_ _JAVA_ JDK_ DOCKER_ \
    COMPOSE_ KUBECTL_ HELM_ TF_ RIPGREP_ BAT_ TAR_ XZ_ CURL_ GCONV_ OPENSSL_ SYSTEMD_ HG";
/// Names like these are also popular for a script's own variables, so they count only when exported.
const ENDINGS: &str = "PATH HOME OPT OPTS OPTIONS FLAGS ARGS CONFIG CONF RC PAGER EDITOR COMMAND CMD \
    PROGRAM SHELL WRAPPER ASKPASS PRELOAD PLUGINS _FILE _LOG _OUTPUT";
/// Exceptions that only choose a format, a target or whether to prompt.
const HARMLESS: &str = "GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_CONFIG_NOSYSTEM GIT_LITERAL_PATHSPECS \
    GH_REPO GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED GH_FORCE_TTY NODE_ENV NODE_NO_WARNINGS \
    PYTHONUNBUFFERED PYTHONUTF8 PYTHONIOENCODING PYTHONDONTWRITEBYTECODE PIP_DISABLE_PIP_VERSION_CHECK \
    CARGO_TERM_COLOR CARGO_NET_OFFLINE RUST_LOG SYSTEMD_COLORS BAT_THEME BAT_STYLE HGPLAIN";

/// `value` is `None` when it is only known at run time.
pub fn alters_commands(name: &str, value: Option<&str>, exported: bool) -> bool {
    let harmless = match value {
        Some("" | "cat") if name.ends_with("PAGER") => true,
        Some(separators) if name == "IFS" => separators.trim().is_empty(),
        _ => among(HARMLESS, name),
    };
    !harmless
        && (among(NAMES, name)
            || PREFIXES.split_ascii_whitespace().any(|prefix| name.starts_with(prefix))
            || (exported && ENDINGS.split_ascii_whitespace().any(|ending| name.ends_with(ending))))
}

/// What a variable holds when the line has not set it.
pub fn inherited(name: &str) -> Shape {
    const NUMBERS: &str = "# ? $ RANDOM LINENO SECONDS UID EUID PPID";
    const NEVER_OPTIONS: &str = "HOME PWD OLDPWD USER LOGNAME HOSTNAME SHELL PATH TMPDIR GOPATH GOROOT CARGO_HOME \
        RUSTUP_HOME JAVA_HOME VIRTUAL_ENV CONDA_PREFIX XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME";
    match name {
        _ if among(NUMBERS, name) => Shape::Number,
        _ if among(NEVER_OPTIONS, name) => Shape::Name,
        _ => Shape::Anything,
    }
}
