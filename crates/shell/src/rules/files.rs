//! Finding, inspecting, changing and archiving files.

use super::rule::{When::*, *};
use crate::arg::{Arg, Shape, among};
use crate::options::{Args, Opt};
use crate::path;
use crate::why::*;

/// The tests and options of `find` that take a value, which may itself look like an action.
pub const FIND_VALUES: &str = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname \
    -ilname -type -xtype -maxdepth -mindepth -newer -newermt -mtime -mmin -atime -amin -ctime -cmin \
    -size -perm -user -group -links -inum -samefile -printf -regextype -fstype -fprint -fprint0 \
    -fprintf -fls";

const RSYNC_COMPARES: &str = "-n -a -v -r -i -c -h -z --dry-run --delete --exclude --include \
    --itemize-changes --stats";
const CLOC_PRINTS: &str = "--by-file --exclude-dir --include-lang --exclude-lang --exclude-ext \
    --include-ext --vcs --json --csv --quiet --no-cocomo";

pub const RULES: &[Rule] = &[
    reads(
        "stat|du|df|lsattr|getfattr|getfacl|namei|mountpoint|eza|exa|lsd|dust|duf|tokei|pdfinfo|mdls|\
         mdfind",
    )
    .examples(&["du -sh * | sort -h", "stat -c %s a"], &[]),
    reads("nm|readelf|objdump|otool|size|ldd|addr2line|wasm-objdump|javap")
        .when(&[(With("--plugin"), RUNS_PROGRAM)])
        .examples(&["nm -C a.o", "objdump -d a"], &["nm --plugin ./x.so a"]),
    reads("file")
        .when(&[(With("-C --compile"), WRITES)])
        .examples(&["file -b --mime a"], &["file -C -m magic"]),
    reads("tree")
        .when(&[(With("-o -R"), WRITES)])
        .examples(&["tree -L 2 -I 'node_modules|dist' --noreport"], &["tree -o a", "tree -Lo 2 a"]),
    reads("cloc|scc")
        .when(&[(Besides(CLOC_PRINTS), UNKNOWN_OPTION), (ValueBesides("--vcs", "git svn"), RUNS_PROGRAM)])
        .values("--vcs")
        .examples(&["cloc --exclude-dir=target --vcs=git ."], &["cloc --out=a ."]),
    reads("find|gfind")
        .whole_words()
        .ignores_separator()
        .values(FIND_VALUES)
        .when(&[
            (Test(|args| args.has("-delete") && !finds_only_disposable(args)), REMOVES_FOUND),
            (With("-delete"), REMOVES),
            (Output("-fprint -fprint0 -fprintf -fls"), WRITES),
            (With("-exec -execdir -ok -okdir"), RUNS_PROGRAM),
        ])
        .prints(Prints::Depending(|args| match args.has("-printf -ls") {
            true => ANYTHING,
            false if finds_only_disposable(args) => Prints::Always(Shape::Disposable),
            false => NAMES,
        }))
        .examples(
            &["find . -name -delete -o -mtime -1", r"find . -type f -exec grep -l x {} \;"],
            &[
                "find . -name '*.o' -delete",
                "find . -fprint a",
                "find . -exec rm {} +",
                "find -- . -delete",
                "find . $action",
            ],
        ),
    reads("fd|fdfind")
        .values("-e -t -d -E -S -c -j")
        .when(&[(With("-x -X --exec --exec-batch"), RUNS_PROGRAM)])
        .prints(Prints::Depending(|args| if args.has("--format -l") { ANYTHING } else { NAMES }))
        .examples(&["fd -tx -e rs", "fd -e rs -x wc -l"], &["fd -Hx rm", "fd -e o -X rm"]),
    rule("rm", REMOVES)
        .when(&[
            (Test(|args| removes_tree(args, args.may_have("-r -R --recursive"))), REMOVES_TREE),
            (Test(removes_found), REMOVES_FOUND),
        ])
        .examples(&["rm --help"], &["rm a", "rm -rf src"]),
    rule("rimraf", REMOVES)
        .when(&[(Test(|args| removes_tree(args, true)), REMOVES_TREE)])
        .examples(&[], &["rimraf src"]),
    rule("rmdir|unlink|trash|trash-put", REMOVES).examples(&[], &["rmdir a"]),
    rule("shred|wipe|srm", DESTROYS).examples(&[], &["shred -u a"]),
    rule("mktemp", CHANGES_FILES).prints(Prints::Always(Shape::Disposable)).examples(&[], &["mktemp -d"]),
    rule("mkdir|mkfifo", CHANGES_FILES).values("-m --mode").examples(&[], &["mkdir -p a/b"]),
    rule("touch|truncate", CHANGES_FILES)
        .values("-d -r -s -t --date --reference --size")
        .examples(&[], &["touch a", "truncate -s 0 a"]),
    rule("mv", CHANGES_FILES).examples(&[], &["mv a b"]),
    rule("cp|ln|link", CHANGES_FILES).examples(&[], &["cp -r a b", "ln -s a b"]),
    rule("chmod|chown|chgrp", CHANGES_FILES).examples(&[], &["chmod +x a"]),
    rule(
        "install|mknod|split|csplit|fallocate|chattr|setfacl|setfattr|strip|objcopy|ranlib|ctags|\
         ssh-keygen|scp|sftp",
        CHANGES_FILES,
    )
    .examples(&[], &["split -l 9 a", "scp a host:"]),
    rule("patch", EDITS)
        .values("-p -i -d -o -r -B -z -D -F -V -Y")
        .when(&[(With("-o -r --output --reject-file"), WRITES), (With("--dry-run"), DRY_RUN)])
        .examples(&["patch --dry-run -p1 < a.diff"], &["patch -p1 < a.diff"]),
    rule("apply_patch|applypatch", EDITS).examples(&[], &["apply_patch <<'EOF'\n*** Begin Patch\nEOF"]),
    rule("rsync", CHANGES_FILES)
        .values("-e -f -T -B -M --exclude --include --filter")
        .when(&[
            (Test(|args| args.has("-n --dry-run") && args.within(RSYNC_COMPARES)), DRY_RUN),
            (Test(|args| args.options.iter().any(|option| option.name.starts_with("--del"))), REMOVES_TREE),
        ])
        .examples(&["rsync -avn a/ b/"], &["rsync -a a/ b/", "rsync -n -e ./x a host:"]),
    reads("dd")
        .when(&[
            (
                Test(|args| {
                    args.operands
                        .iter()
                        .any(|operand| operand.text.strip_prefix("of=").is_some_and(path::is_disk))
                }),
                ENDANGERS_SYSTEM,
            ),
            (
                Test(|args| {
                    args.operands
                        .iter()
                        .any(|operand| operand.text.starts_with("of=") && !operand.is("of=/dev/null"))
                }),
                WRITES,
            ),
            (
                Test(|args| args.operands.iter().any(|operand| !operand.certain().contains('='))),
                COMPUTED_ARGUMENT,
            ),
        ])
        .examples(&["dd if=a bs=1 count=16"], &["dd if=a of=b", "dd if=a of=/dev/sda"]),
    rule("tar|gtar|bsdtar", CHANGES_FILES)
        .values("-f -C -T -X -I -F -g --file --directory --exclude")
        .when(&[
            (Test(tar_only_prints), READS),
            (Test(|args| tar_letters(args).contains('t') || args.has("--list")), UNKNOWN_OPTION),
        ])
        .examples(
            &["tar -tzvf a.tgz", "tar tf a.tar", "tar -xOf a.tar b"],
            &[
                "tar xf t.tar",
                "cat a | tar -xz t",
                "tar -czf t.tgz t",
                "tar -tf a --checkpoint-action=exec=x",
                "tar tIf ./x a",
            ],
        ),
    rule("unzip", CHANGES_FILES)
        .runs(Runs::Operands)
        .values("-d -P")
        .when(&[(
            Test(|args| args.has("-l -p -t -v -Z -c -z") && args.within("-l -p -t -v -Z -c -z -q -1")),
            READS,
        )])
        .examples(&["unzip -l a.zip", "unzip -p a.zip b"], &["unzip a.zip", "unzip -o a.zip -d l"]),
    rule("gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd|pigz|brotli", CHANGES_FILES)
        .values("-S -o -T -D")
        .when(&[
            (With("-o --output --rm"), WRITES),
            (With("-c -l -t --stdout --to-stdout --list --test"), READS),
            (NoOperands, READS),
        ])
        .examples(&["gzip -dc a.gz", "cat a.gz | gunzip"], &["gzip a", "gunzip -k a.gz", "zstd -c a -o b"]),
    rule("zip|cpio|compress|lz4", CHANGES_FILES).examples(&[], &["zip -r a.zip src"]),
    rule("7z|7za|7zz|unrar|jar|ar", CHANGES_FILES).when(&[(Test(lists_archive), READS)]).examples(
        &["7z l a.7z", "jar tf a.jar", "jar -tvf a.jar", "ar t a.a"],
        &["7z x a.7z", "jar cf a.jar t", "ar rcs a.a t"],
    ),
    reads("xattr").when(&[(With("-w -d -c"), CHANGES_FILES)]).examples(&["xattr -l a"], &["xattr -c a"]),
    reads("ffprobe|identify")
        .whole_words()
        .when(&[(With("-o -report -write"), WRITES)])
        .examples(&["ffprobe -show_format a.mp4"], &["ffprobe -o a b.mp4"]),
    rule("ffmpeg|convert|magick|mogrify|pandoc", RUNS_PROGRAM)
        .examples(&["pandoc --version"], &["ffmpeg -i a b"]),
];

/// Removing named files, even by a pattern, is no risk. Nor is removing what a tool can make again.
fn removes_tree(args: &Args, recursive: bool) -> bool {
    args.operands.iter().any(|target| {
        let name = target.text.rsplit('/').next().unwrap_or_default();
        let tree = recursive && !has_extension(name);
        (tree || name == "*") && target.shape() != Shape::Disposable && !path::is_disposable(&target.text)
    })
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, ending)| {
        let letters = (1..=4).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_alphabetic());
        !stem.is_empty() && letters && !among("git d", ending)
    })
}

fn removes_found(args: &Args) -> bool {
    let is_supplied = |target: &Arg| target.computed.as_ref().is_some_and(|computed| computed.is_supplied);
    args.operands.iter().any(|target| is_supplied(target) && target.shape() != Shape::Disposable)
}

/// It searches only build output, or each alternative asks for a name such as `*.pyc` or for what is empty.
fn finds_only_disposable(args: &Args) -> bool {
    let disposable = |arg: &Arg| arg.shape() == Shape::Disposable || path::is_disposable(&arg.text);
    let roots: Vec<&Arg> = args.operands.iter().copied().filter(|word| !word.is_one_of("( ) !")).collect();
    let negates = args.has("-not") || args.operands.iter().any(|word| word.is("!"));
    let picks = |test: &Opt| {
        test.is("-empty") || (test.is("-name -iname") && test.value.as_ref().is_some_and(disposable))
    };
    (!roots.is_empty() && roots.into_iter().all(disposable))
        || (!negates && args.options.split(|test| test.is("-o -or")).all(|tests| tests.iter().any(picks)))
}

/// The short options, with those of the dashless form `tar tzf a.tgz`.
fn tar_letters(args: &Args) -> String {
    let short = args.options.iter().filter(|option| !option.name.starts_with("--"));
    let short: String = short.map(|option| &option.name[1..]).collect();
    let dashless = args.operands.first().filter(|_| !args.has("-t -x --list --extract"));
    short + dashless.map_or("", |letters| &letters.text)
}

fn tar_only_prints(args: &Args) -> bool {
    const LONG: &str = "--list --extract --to-stdout --file --verbose --gzip --bzip2 --xz --zstd --wildcards \
        --exclude";
    let letters = tar_letters(args);
    letters.chars().all(|letter| "txOfvzjJa".contains(letter))
        && args.options.iter().all(|option| !option.name.starts_with("--") || option.is(LONG))
        && (letters.contains(['t', 'O']) || args.has("--list --to-stdout"))
}

fn lists_archive(args: &Args) -> bool {
    match args.options.is_empty() {
        true => args.operands.first().is_some_and(|mode| mode.is_one_of("l t tf tv tvf")),
        false => args.has("-t --list") && args.within("-t -v -f --list --file") && args.operands.len() == 1,
    }
}
