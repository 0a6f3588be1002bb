//! Tools that print, search and compare text.

use super::rule::{When::*, *};
use super::{awk, sed};
use crate::options::Args;
use crate::why::*;

pub const RULES: &[Rule] = &[
    reads("pwd|which|whereis|basename|dirname|realpath|readlink|locate")
        .prints(NAMES)
        .examples(&["rg x $(dirname a/b)"], &["rg x $(basename $a)"]),
    reads("ls|dir")
        .prints(Prints::Depending(|args| if args.has("-l -g -n -o") { ANYTHING } else { NAMES }))
        .examples(&["ls -la $dir", "ls -t | xargs sort"], &["./ls", "ls -l | xargs sort"]),
    reads("seq")
        .prints(Prints::Depending(|args| if args.options.is_empty() { NUMBERS } else { ANYTHING }))
        .examples(&["for i in $(seq 3); do sed -n \"${i}p\" a; done"], &[]),
    reads("wc")
        .prints(Prints::Depending(|args| if args.operands.is_empty() { NUMBERS } else { NAMES }))
        .examples(&["wc -l *.rs"], &[]),
    reads("cat|head|tail|tac|ghead|gtail")
        .values("-n -c")
        .prints(Prints::Depending(|args| {
            if args.operands.is_empty() && !args.has("-c") { Prints::Input } else { ANYTHING }
        }))
        .examples(&["tail -n +5 -f a", "ls | head -3 | xargs rg x"], &["cat a | xargs rg x"]),
    reads(
        "nl|cut|paste|join|comm|tr|rev|fold|fmt|pr|column|expand|unexpand|numfmt|tsort|look|col|\
         colrm|od|hexdump|hd|strings|cmp|diff|diff3|colordiff|jq|gojq|envsubst|more|base32|basenc|\
         cksum|sum|md5|md5sum|shasum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|b3sum|\
         zcat|gzcat|bzcat|xzcat|zstdcat|lz4cat|zgrep|zegrep|bzgrep|xzgrep|zdiff|zipinfo|zipgrep|\
         c++filt|tput|clear|hexyl|difft|csvlook|csvcut|csvgrep|csvstat|csvjson|json_pp",
    )
    .examples(&["diff -ru a b", "jq -r '.a | .b > 1' x.json"], &["jq . a > a"]),
    reads("grep|egrep|fgrep|ggrep")
        .values("-e -f -m -A -B -C --include --exclude --exclude-dir")
        .prints(Prints::Depending(matches))
        .examples(
            &["grep -rn 'rm >' . 2>/dev/null", "grep -rl x . | xargs sed -n 1p"],
            &["grep -o x a | xargs sed -n 1p"],
        ),
    reads("rg")
        .values(
            "-e -f -g -t -T -m -A -B -C -r -M -j -E -d --regexp --glob --iglob --type --type-not \
            --replace --max-count",
        )
        .when(&[(With("--pre --hostname-bin"), RUNS_PROGRAM)])
        .prints(Prints::Depending(matches))
        .examples(
            &["rg -n --pretty -g '*.rs' x", "rg -e \"$x\" src", "rg -- --pre"],
            &["rg --pre=./x a", "rg $flags x"],
        ),
    reads("ag|ack")
        .when(&[(With("--pager --output --ackrc"), RUNS_PROGRAM)])
        .examples(&["ag -l x"], &["ack --pager=./x a"]),
    family("ast-grep")
        .values("-p -l -r --pattern --lang")
        .when(&[(With("-U -i --update-all --interactive"), EDITS), (With("-p --pattern"), READS)])
        .examples(&["ast-grep -p 'f($A)' src"], &["ast-grep -p a -r b -U", "ast-grep new"]),
    reads("ast-grep|sg run, ast-grep scan")
        .when(&[(With("-U -i --update-all --interactive"), EDITS)])
        .values("-p -l -r")
        .examples(&["ast-grep run -p 'f($A)'"], &["sg run -p a -r b -U"]),
    reads("less|zless")
        .when(&[
            (With("-o -O --log-file --LOG-FILE"), WRITES),
            (With("-k --lesskey-file --lesskey-src --lesskey-content"), RUNS_PROGRAM),
            (Test(has_startup_command), RUNS_PROGRAM),
        ])
        .examples(&["less -N a", "less +G a"], &["less -o log a", "less '+!rm a' b"]),
    reads("bat|batcat")
        .when(&[
            (With("--pager"), RUNS_PROGRAM),
            (With("--generate-config-file"), WRITES),
            (Test(|args| args.operands.first().is_some_and(|first| first.is("cache"))), WRITES),
        ])
        .examples(&["bat -n --paging=never a"], &["bat --pager ./x a", "bat cache --build"]),
    reads("sort|gsort")
        .values("-o -k -t -S -T --output --key --field-separator")
        .when(&[(Output("-o --output"), WRITES), (With("--compress-program"), RUNS_PROGRAM)])
        .prints(Prints::Depending(|args| if args.operands.is_empty() { Prints::Input } else { ANYTHING }))
        .examples(
            &["sort -t o -k2 a", "sort -to a", "sort -- -o"],
            &["sort -uo a a", "sort '-on.txt' a", "sort a --out=b", "sort $x a"],
        ),
    reads("shuf")
        .values("-o -n -i --output")
        .when(&[(Output("-o --output"), WRITES)])
        .examples(&["shuf -n 3 a"], &["shuf -o a a"]),
    reads("uniq")
        .values("-f -s -w --skip-fields --skip-chars --check-chars")
        .when(&[(Operands(2), WRITES)])
        .prints(Prints::Depending(|args| if args.operands.is_empty() { Prints::Input } else { ANYTHING }))
        .examples(&["uniq -c -f 1 a"], &["uniq a b", "uniq - b", "uniq *.txt"]),
    reads("xxd")
        .runs(Runs::Operands)
        .whole_words()
        .values("-l -s -c -g -o -n -len -cols -seek")
        .when(&[(Operands(2), WRITES)])
        .examples(&["xxd -l 64 a"], &["xxd -r a b"]),
    reads("base64|iconv|sdiff")
        .values("-o -f -t -w --output")
        .when(&[(Output("-o --output"), WRITES), (With("--diff-program"), RUNS_PROGRAM)])
        .examples(&["base64 -d a", "iconv -f gbk -t utf-8 a"], &["base64 -o b a", "iconv -ob a"]),
    reads("tee")
        .when(&[(Test(|args| !args.operands.iter().all(|file| crate::path::is_sink(file))), WRITES)])
        .examples(&["ls | tee /dev/stderr"], &["ls | tee -a log", "tee \"$f\""]),
    reads("sed|gsed")
        .values("-e -f -l -i? -I? --expression --file --line-length")
        .when(&[
            (With("-i -I --in-place"), EDITS),
            (With("-f --file"), RUNS_SCRIPT),
            (Test(sed::writes), WRITES),
            (Test(sed::is_doubtful), RUNS_CODE),
        ])
        .prints(Prints::Depending(sed::prints))
        .examples(
            &[
                "sed -n '10,20p;/w x/,+3p' a",
                "sed -E 's|a/w|b|g; 1d' a",
                "sed -n '/^fn /{n;p}' a",
                "sed 's/[/]w/x/' a",
            ],
            &[
                "sed -ni.bak p a",
                "sed s/a/b/ a --in",
                "sed -n 'w out' a",
                "sed 's/a/b/gw out'",
                "sed '1e rm a'",
                "sed -e p -e 's/a/b/e'",
            ],
        ),
    reads("awk|gawk|mawk|nawk")
        .values("-F -v -f -e -i -l -E -W --field-separator --assign --file --source --include")
        .when(&[
            (
                Test(|args| args.values("-i --include").any(|library| library.text.starts_with("inplace"))),
                EDITS,
            ),
            (Test(awk::writes), WRITES),
            (
                Besides("-F -v -e -b --field-separator --assign --source --posix --csv --re-interval"),
                UNKNOWN_OPTION,
            ),
            (Test(awk::is_doubtful), RUNS_CODE),
        ])
        .examples(
            &[
                "awk -F'|' 'NR>1 && $3>5 {print $1 \">\" ($2>1)}' a",
                "awk '/a|b/ || !s[$0]++' a",
                "awk '/[[:space:]/|]x/ {print $1 / 2}' a",
            ],
            &[
                "awk '{print > \"b\"}' a",
                "awk 'BEGIN{system(\"rm a\")}'",
                "awk '{print | \"sh\"}'",
                "gawk -i inplace 1 a",
                r#"awk '/[a[]/ {print > "b"} /]/' a"#,
                r#"awk '{if (1) /"/; print 1 > "b"} #"' a"#,
                "awk -f x.awk",
            ],
        ),
    reads("yq|tomlq|xq")
        .when(&[
            (With("-i --inplace --in-place"), EDITS),
            (With("-s --split-exp --split-exp-file"), UNKNOWN_OPTION),
        ])
        .values("-o -p -I")
        .examples(&["yq -ojson .a b.yml"], &["yq -Pi '.a = 1' b.yml"]),
    reads("xmllint")
        .whole_words()
        .when(&[(With("-o -output"), WRITES), (With("-shell"), RUNS_INPUT)])
        .examples(&["xmllint --format a.xml"], &["xmllint --output b a"]),
    reads("json.tool")
        .values("--indent")
        .when(&[(Operands(2), WRITES)])
        .examples(&["python3 -m json.tool --indent 2 a.json"], &["python3 -m json.tool a b"]),
    reads("man|apropos|whatis")
        .when(&[(With("-P -H -C -X --pager --html --config-file"), RUNS_PROGRAM)])
        .examples(&["man 3 printf"], &["man -P ./x ls"]),
    reads("pdftotext")
        .whole_words()
        .values("-f -l -enc")
        .when(&[(Test(saves_text), WRITES)])
        .examples(&["pdftotext -layout a.pdf -"], &["pdftotext a.pdf"]),
    rule("sd|sponge|dos2unix|unix2dos|rename|ed|ex", EDITS).examples(&[], &["sd a b c", "ed a"]),
    rule("vi|vim|nvim|nano|emacs|code|open|xdg-open", RUNS_PROGRAM)
        .examples(&["vim --version"], &["vim -c wq a"]),
];

/// `pdftotext` writes beside its input unless the output is `-`.
fn saves_text(args: &Args) -> bool {
    !matches!(args.operands[..], [input, output] if input.more().is_none() && output.is("-"))
}

fn has_startup_command(args: &Args) -> bool {
    let moves = |command: &str| command.chars().all(|c| c.is_ascii_digit() || "gGF".contains(c));
    args.operands.iter().any(|operand| operand.text.strip_prefix('+').is_some_and(|command| !moves(command)))
}

/// What `grep` and `rg` print: counts, file names, or whole lines of their input.
fn matches(args: &Args) -> Prints {
    let filters = args.operands.len() <= 1 && args.within("-v -i -E -F -w -x -P -m -z");
    match () {
        () if args.uncertain => ANYTHING,
        () if args.has("-l --files --files-with-matches --files-without-match -c --count") => NAMES,
        () if filters => Prints::Input,
        () => ANYTHING,
    }
}
