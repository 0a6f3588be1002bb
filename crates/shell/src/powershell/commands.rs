//! Cmdlets and their aliases. Native programs such as `git` follow the same rules as under Bash.

use crate::arg::{Arg, among};
use crate::rules::{self, Judgement};
use crate::why::{self, Why};
use crate::{Effect, path};

const READS: &str = "get-childitem gci ls dir get-content gc cat type get-item gi get-itemproperty gp \
    get-itempropertyvalue get-location gl pwd test-path resolve-path rvpa split-path join-path \
    convert-path get-filehash get-acl get-psdrive select-string sls select-object select sort-object \
    sort group-object group measure-object measure where-object where ? compare-object compare diff \
    get-unique gu get-member gm format-table ft format-list fl format-wide fw format-hex out-string \
    out-host out-null write-output echo write write-host convertto-json convertfrom-json convertto-csv \
    convertfrom-csv import-csv get-date get-process gps ps get-service gsv get-command gcm get-alias \
    gal get-module get-variable gv get-host get-culture get-computerinfo get-nettcpconnection \
    get-executionpolicy start-sleep sleep pop-location popd findstr tasklist systeminfo";
const LOCATIONS: &str = "set-location sl cd chdir push-location pushd";
const REMOVES: &str = "remove-item ri rm del erase rd rmdir";
const CHANGES: [(&str, Why); 5] = [
    (
        "set-content add-content ac clear-content clc out-file tee-object tee export-csv epcsv \
         export-clixml start-transcript",
        why::WRITES,
    ),
    (
        "new-item ni mkdir md copy-item cpi cp copy move-item mi mv move rename-item rni ren \
         set-item si clear-item set-acl expand-archive compress-archive new-temporaryfile \
         unblock-file robocopy xcopy",
        why::CHANGES_FILES,
    ),
    (
        "stop-process spps kill taskkill start-service stop-service restart-service set-service \
         set-executionpolicy setx set-itemproperty sp new-itemproperty remove-itemproperty rp \
         set-date",
        why::CHANGES_SYSTEM,
    ),
    ("install-module uninstall-module update-module install-package", why::INSTALLS),
    ("stop-computer restart-computer format-volume clear-disk", why::ENDANGERS_SYSTEM),
];
/// Programs that are the same on Windows. `find`, `sort` and `curl`, for instance, are not.
const NATIVE_READERS: &str = "git gh rg cargo rustc rustup go node npm pnpm yarn python python3 py pip \
    uv dotnet java docker kubectl helm jq whoami hostname";

pub fn judge(argv: &[Arg]) -> Judgement {
    let Some((first, args)) = argv.split_first() else { return Judgement::plain(why::READS) };
    let name = first.text.to_ascii_lowercase();
    let name = name.strip_suffix(".exe").unwrap_or(&name);
    let whole = |why| Judgement { prefix: Some(argv.len()), ..Judgement::plain(why) };
    if first.known().is_none() {
        let shows = args.is_empty()
            && name
                .strip_prefix('$')
                .is_some_and(|variable| variable.chars().all(|c| c.is_alphanumeric() || "_:.".contains(c)));
        return Judgement {
            prefix: None,
            ..Judgement::plain(if shows { why::READS } else { why::COMPUTED_NAME })
        };
    }
    // With `.exe`, an alias such as `sort` means a program with options of its own.
    // Outside Windows, so does plain `sort`.
    let native_sort =
        name == "sort" && args.iter().any(|arg| arg.is_one_of("-o -uo") || arg.text.starts_with("--"));
    let is_cmdlet = (name.len() == first.text.len() || name == "where") && !native_sort;
    if is_cmdlet && (among(READS, name) || among(LOCATIONS, name)) {
        return whole(why::READS);
    }
    // Given a bare name, ForEach-Object calls that method. The lexer lets only harmless blocks through.
    if among("foreach-object %", name) && matches!(args, [block] if block.text.starts_with('{')) {
        return whole(why::READS);
    }
    if among(REMOVES, name) {
        let recursive = args
            .iter()
            .any(|arg| arg.text.len() > 1 && "-recurse".starts_with(&arg.text.to_ascii_lowercase()));
        let precious = args
            .iter()
            .any(|arg| !arg.text.starts_with('-') && !path::is_disposable(&with_slashes(arg).text));
        return whole(if recursive && precious { why::REMOVES_TREE } else { why::REMOVES });
    }
    if let Some((_, why)) = CHANGES.iter().find(|(names, _)| among(names, name)) {
        return whole(*why);
    }
    let native: Vec<Arg> =
        [Arg::exact(name.replace('\\', "/"))].into_iter().chain(args.iter().cloned()).collect();
    let judged = rules::judge(&native);
    // Quotes and commas are regrouped on the way to a native program, and a `.cmd` shim parses them again.
    let shim = among("npm pnpm yarn", name);
    let regrouped = args.iter().any(|arg| {
        arg.text.contains('"')
            || arg.text.contains(",-")
            || arg.text == "--" && shim
            || (shim && arg.text.contains(['&', '|', '>', '%']))
    });
    match judged.why.effect {
        Effect::Read if !among(NATIVE_READERS, name) => whole(why::UNKNOWN_PROGRAM),
        Effect::Read if regrouped => whole(why::UNKNOWN_OPTION),
        _ => judged,
    }
}

/// `Some` if the command changes directory, holding the target if that is known.
pub fn new_location(argv: &[Arg]) -> Option<Option<String>> {
    let name = argv.first()?.text.to_ascii_lowercase();
    (among(LOCATIONS, &name) || among("pop-location popd", &name)).then(|| {
        argv[1..]
            .iter()
            .find(|arg| !arg.text.starts_with('-'))
            .and_then(|target| with_slashes(target).known().map(String::from))
    })
}

pub fn with_slashes(path: &Arg) -> Arg {
    Arg { text: path.text.replace('\\', "/"), ..path.clone() }
}
