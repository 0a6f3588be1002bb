//! Git and other version control.

use super::rule::{When::*, *};
use crate::arg::{Arg, among};
use crate::options::Args;
use crate::why::*;

const LOG_VALUES: &str = "-n -S -G -L -O -U? -M? -C? --grep --author --committer --since --until --after \
    --before --output";
const DIFF_CASES: &[(When, Why)] = &[(Output("--output"), WRITES), (With("--ext-diff"), RUNS_PROGRAM)];
const LISTS_REFS: &str = "-l --list --contains --no-contains --merged --no-merged --points-at";

pub const RULES: &[Rule] = &[
    family("git")
        .values("-C -c --git-dir --work-tree --namespace --config-env --attr-source")
        .when(&[
            (Test(sets_doubtful_config), ALTERS_COMMANDS),
            (With("--config-env --exec-path"), ALTERS_COMMANDS),
            (NoOperands, READS),
        ])
        .examples(
            &["git -C a --no-pager log", "git -c color.ui=never -c core.pager=cat diff"],
            &[
                "git -c core.fsmonitor=./x status",
                "git --exec-path=. status",
                "git -C log push",
                "git my-alias",
                "git $sub",
            ],
        ),
    reads(
        "git status|cat-file|check-ignore|check-attr|check-mailmap|check-ref-format|cherry|\
         count-objects|ls-tree|name-rev|show-ref|show-branch|show-index|var|version|verify-commit|\
         verify-tag|verify-pack|patch-id|stripspace, git worktree|notes|sparse-checkout list, \
         git notes show, git submodule status|summary, git remote show|get-url, git bisect log, \
         git bundle verify|list-heads, git rerere status|diff|remaining, \
         git lfs ls-files|status|env|version, git reflog exists|list, git config get|list",
    )
    .examples(&["git status -sb", "git stash list", "git worktree list", "git remote show origin"], &[]),
    reads("git rev-parse|merge-base|describe|ls-files")
        .prints(Prints::Depending(|args| {
            if args.operands.iter().any(|operand| operand.may_be_option()) { ANYTHING } else { NAMES }
        }))
        .examples(&["git diff $(git merge-base HEAD main)..HEAD", "git ls-files | xargs sed -n 1p"], &[]),
    reads(
        "git log|show|diff|blame|annotate|whatchanged|shortlog|range-diff|diff-tree|\
         diff-index|diff-files|reflog, git stash|reflog show, git stash list",
    )
    .values(LOG_VALUES)
    .when(DIFF_CASES)
    .prints(Prints::Depending(history))
    .examples(
        &["git log -p -S--output --oneline", "git diff --no-ext-diff --stat -- \"$f\"", "git reflog -5"],
        &[
            "git diff --output=a",
            "git log --outp a",
            "git show --ext-diff",
            "git log $range",
            "git log --format -- --output=a",
        ],
    ),
    reads("git rev-list")
        .values(LOG_VALUES)
        .when(DIFF_CASES)
        .prints(Prints::Depending(|args| {
            if args.may_have("--format --pretty --oneline --header --left-right") { ANYTHING } else { NAMES }
        }))
        .examples(&["git grep x $(git rev-list -3 HEAD)"], &["git rev-list --output=a HEAD"]),
    reads("git for-each-ref")
        .values("--format --sort")
        .prints(Prints::Depending(ref_names))
        .examples(&["git log $(git for-each-ref --format '%(refname)')"], &[]),
    reads("git grep")
        .values("-e -f -A -B -C -m")
        .when(&[(With("-O --open-files-in-pager"), RUNS_PROGRAM)])
        .prints(Prints::Depending(|args| if args.has("-l --name-only") { NAMES } else { ANYTHING }))
        .examples(&["git grep -n -e -O"], &["git grep -nOvim x"]),
    reads("git ls-remote")
        .when(&[(With("-u --upload-pack --exec"), RUNS_PROGRAM)])
        .examples(&["git ls-remote --heads origin"], &["git ls-remote --upload-pack=./x ."]),
    rule("git merge-tree", RUNS_PROGRAM)
        .when(&[(Test(|args| args.options.is_empty() && args.operands.len() >= 3), READS)])
        .examples(&["git merge-tree base a b"], &["git merge-tree --write-tree a b"]),
    reads("git help")
        .when(&[(With("-w --web"), RUNS_PROGRAM)])
        .examples(&["git help log"], &["git help -w log"]),
    reads("git branch")
        .values("--sort --format --points-at")
        .when(&[
            (With("-D"), DISCARDS),
            (
                With(
                    "-d -m -M -c -C -f -u -t --delete --move --copy --force --track --set-upstream-to \
                     --unset-upstream --edit-description",
                ),
                CHANGES_REPOSITORY,
            ),
            (With(LISTS_REFS), READS),
            (Operands(1), CHANGES_REPOSITORY),
        ])
        .prints(Prints::Depending(ref_names))
        .examples(
            &[
                "git branch -avv --sort -committerdate",
                "git branch --no-merged main",
                "git branch --list 'fix/*'",
            ],
            &[
                "git branch new",
                "git branch -v new",
                "git branch -rD a",
                "git branch --del a",
                "git branch --list --no-list a",
            ],
        ),
    reads("git tag")
        .values("-m -F -u -n? --sort --format --points-at")
        .when(&[
            (With("-d -a -s -f -m -F -u --delete --annotate --sign --force --message"), CHANGES_REPOSITORY),
            (With(LISTS_REFS), READS),
            (With("-n -v --verify"), READS),
            (Operands(1), CHANGES_REPOSITORY),
        ])
        .prints(Prints::Depending(|args| if args.has("-n -v --format") { ANYTHING } else { NAMES }))
        .examples(
            &["git tag", "git tag -l 'v*' -n3"],
            &["git tag v1", "git tag -d v1", "git tag --sort=refname v1"],
        ),
    reads("git config")
        .runs(Runs::Operands)
        .values("-f -t --file --blob --type --default")
        .when(&[
            (
                With("-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section"),
                CHANGES_SETTINGS,
            ),
            (With("-l --list --get --get-all --get-regexp --get-urlmatch"), READS),
            (Operands(2), CHANGES_SETTINGS),
            (Operand("edit"), CHANGES_SETTINGS),
        ])
        .examples(
            &["git config user.name", "git config --global --get-regexp alias x", "git config get a.b"],
            &["git config a.b c", "git config a.b --get", "git config --unset a.b", "git config set a.b c"],
        ),
    rule("git remote|submodule|notes", CHANGES_REPOSITORY).when(&[(NoOperands, READS)]).examples(
        &["git remote -v", "git submodule"],
        &["git remote -v add a b", "git submodule update --init"],
    ),
    rule("git submodule foreach, git bisect run, git difftool|mergetool|hook|credential", RUNS_CODE)
        .examples(&[], &["git submodule foreach 'rm a'"]),
    reads("git symbolic-ref")
        .when(&[(With("-d --delete"), CHANGES_REPOSITORY), (Operands(2), CHANGES_REPOSITORY)])
        .prints(NAMES)
        .examples(&["git symbolic-ref --short HEAD"], &["git symbolic-ref HEAD refs/heads/a"]),
    reads("git hash-object")
        .when(&[(With("-w"), CHANGES_REPOSITORY)])
        .examples(&["git hash-object a"], &["git hash-object -w a"]),
    reads("git fsck")
        .when(&[(With("--lost-found"), WRITES)])
        .examples(&["git fsck --full"], &["git fsck --lost-found"]),
    reads("git archive")
        .values("-o --output")
        .when(&[(Output("-o --output"), WRITES), (With("--exec --remote"), RUNS_PROGRAM)])
        .examples(&["git archive HEAD | tar t"], &["git archive -o a.tar HEAD"]),
    rule("git format-patch", WRITES)
        .when(&[(With("-o --output --output-directory"), WRITES), (With("--stdout"), READS)])
        .examples(&["git format-patch -1 --stdout"], &["git format-patch -1"]),
    rule("git apply", EDITS)
        .when(&[
            (With("--apply --build-fake-ancestor"), EDITS),
            (With("--check --stat --numstat --summary"), DRY_RUN),
        ])
        .examples(&["git apply --check a.diff"], &["git apply a.diff", "git apply --stat --apply a.diff"]),
    rule("git add|rm|mv|prune, git worktree|remote prune", CHANGES_REPOSITORY)
        .when(&[(With("-e --edit"), CHANGES_REPOSITORY), (With("-n --dry-run"), DRY_RUN)])
        .examples(&["git add -n ."], &["git add -A", "git rm -- -n"]),
    rule("git commit", CHANGES_REPOSITORY)
        .values("-m -F -C -c -t --message --file --author --date --trailer")
        .when(&[(With("--dry-run"), DRY_RUN)])
        .examples(&["git commit --dry-run"], &["git commit -nm x", "git commit -am --dry-run"]),
    rule("git clean", DISCARDS)
        .values("-e --exclude")
        .when(&[(With("-n --dry-run"), DRY_RUN), (Test(cleans_only_output), REMOVES)])
        .examples(&["git clean -ndx"], &["git clean -fd", "git clean -fe -n", "git clean -fn --no-dry-run"]),
    rule("git push", PUBLISHES)
        .values("-o --push-option --repo")
        .when(&[
            (Test(|args| args.has("-n --dry-run") && !args.may_have("--no-dry-run")), RUNS_PROGRAM),
            (With("-f -d --force --force-with-lease --delete --mirror --prune"), FORCE_PUSHES),
            (
                Test(|args| args.operands.iter().any(|refspec| refspec.text.starts_with(['+', ':']))),
                FORCE_PUSHES,
            ),
            (Test(pushes_one_branch), PUSHES),
        ])
        .examples(&["git push --help"], &["git push", "git push --dry-run", "git push origin +main"]),
    rule("git subtree|lfs push, git send-email, hg push, svn commit|ci", PUBLISHES)
        .examples(&[], &["hg push"]),
    rule("git reset", CHANGES_REPOSITORY)
        .when(&[(With("--hard"), DISCARDS)])
        .examples(&[], &["git reset", "git reset --hard"]),
    rule("git checkout|switch|restore", CHANGES_REPOSITORY)
        .when(&[(With("-f --force --discard-changes"), DISCARDS), (Test(restores_everything), DISCARDS)])
        .examples(&[], &["git checkout -b a", "git restore .", "git checkout -- a"]),
    rule("git stash drop|clear, git reflog expire|delete|drop, git filter-branch|filter-repo", DISCARDS)
        .examples(&[], &["git stash clear", "git reflog expire --all"]),
    rule(
        "git reflog write, \
         git stash|init|clone|fetch|pull|merge|rebase|cherry-pick|revert|am|bisect|worktree|gc|\
         repack|maintenance|replace|sparse-checkout|update-ref|update-index|read-tree|write-tree|\
         commit-tree|checkout-index|merge-file|mktag|mktree|pack-refs|bundle|subtree|stage|\
         fast-import, git lfs install|pull|fetch|track|untrack|prune|migrate|checkout",
        CHANGES_REPOSITORY,
    )
    .values("-m --message")
    .examples(
        &[],
        &["git stash", "git stash -m list", "git stash -- list", "git fetch", "git worktree add a"],
    ),
    reads(
        "svn status|st|log|diff|info|ls|list|cat|blame, \
         hg status|st|log|diff|summary|annotate|heads|branches|id|root|files",
    )
    .when(&[(With("--config --config-option --diff-cmd"), RUNS_PROGRAM)])
    .examples(&["svn log -l 3", "hg status"], &["hg log --config hooks.pre-log=./x"]),
    family("svn|hg")
        .when(&[(Besides(""), UNKNOWN_OPTION)])
        .examples(&["hg --version"], &["hg --config a=b status"]),
    rule(
        "svn|hg add|update|up|revert|rm|remove|delete|mv|merge|checkout|co|clone|pull, hg commit|ci",
        CHANGES_REPOSITORY,
    )
    .examples(&[], &["svn up", "hg commit -m x"]),
];

/// Many settings name a program to run, so only those that shape output pass.
fn sets_doubtful_config(args: &Args) -> bool {
    const SECTIONS: [&str; 7] = ["color.", "advice.", "column.", "status.", "grep.", "i18n.", "user."];
    const KEYS: &str = "core.quotepath core.abbrev core.autocrlf core.filemode core.whitespace \
        safe.directory log.date log.decorate log.follow diff.renames diff.renamelimit diff.noprefix \
        diff.algorithm diff.context diff.mnemonicprefix";
    let harmless = |setting: &Arg| {
        let (key, value) = setting.certain().split_once('=').unwrap_or((setting.certain(), "?"));
        let key = key.to_ascii_lowercase();
        let switchable =
            key.starts_with("pager.") || among("core.pager core.fsmonitor log.showsignature", &key);
        SECTIONS.iter().any(|section| key.starts_with(section))
            || among(KEYS, &key)
            || (switchable && setting.known().is_some() && matches!(value, "" | "cat" | "false"))
    };
    !args.values("-c").all(harmless)
}

fn ref_names(args: &Args) -> Prints {
    let formatted = args.values("--format").any(|format| format.is_one_of("%(refname) %(refname:short)"));
    if formatted || args.has("--show-current") { NAMES } else { ANYTHING }
}

fn history(args: &Args) -> Prints {
    let hashes = args.values("--format --pretty").any(|format| format.is_one_of("%H %h format:%H format:%h"));
    let patches = args.has("-p -u --patch --stat --graph");
    if !patches && (hashes || args.has("--name-only")) { NAMES } else { ANYTHING }
}

fn cleans_only_output(args: &Args) -> bool {
    !args.operands.is_empty() && args.operands.iter().all(|path| crate::path::is_disposable(&path.text))
}

/// No tag, other remote, other branch's name or skipped hook.
fn pushes_one_branch(args: &Args) -> bool {
    const CURRENT: [&str; 2] = ["$(git branch --show-current)", "$(git rev-parse --abbrev-ref HEAD)"];
    let is_branch = |name: &str| {
        let is_version =
            name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && name.contains('.');
        !is_version && !name.contains([':', '*', '@']) && !name.contains("tags/")
    };
    args.within("-u --set-upstream -q --quiet -v --verbose --progress --porcelain")
        && match args.operands[..] {
            [] => true,
            [remote] => remote.is("origin"),
            [remote, branch] => {
                remote.is("origin") && branch.known().map_or(CURRENT.contains(&&*branch.text), is_branch)
            }
            _ => false,
        }
}

fn restores_everything(args: &Args) -> bool {
    let unstages = args.has("-S --staged") && !args.has("-W --worktree");
    !unstages && args.operands.iter().any(|path| among(". ./ :/ *", &path.text))
}
