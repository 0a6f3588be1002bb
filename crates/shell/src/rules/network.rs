//! HTTP clients, code hosts and network diagnostics. A GET request counts as a read.

use super::rule::{When::*, *};
use crate::options::Args;
use crate::why::*;

const CURL_VALUES: &str = "-o -X -H -d -F -T -u -A -e -b -c -D -m -w -x -r -K -E -Q -C -z -Y -y -U -P -t \
    --output --request --header --data --data-raw --data-binary --data-urlencode --json --form --user \
    --user-agent --referer --cookie --max-time --connect-timeout --retry --retry-delay --max-redirs \
    --write-out --proxy --noproxy --range --resolve --cacert --cert --key --dump-header --url --proto \
    --oauth2-bearer";
const CURL_READS: &str = "-s -S -L -f -I -i -v -k -g -G -N -q -4 -6 -0 -# -V -o -X -H -d -u -A -e -b -D \
    -m -w -x -r -E --silent --show-error --location --fail --fail-with-body --head --include --verbose \
    --insecure --globoff --get --no-buffer --compressed --http1.1 --http2 --http3 --ipv4 --ipv6 \
    --no-progress-meter --output --request --header --data --data-urlencode --user --user-agent \
    --referer --cookie --max-time --connect-timeout --retry --retry-delay --retry-connrefused \
    --retry-all-errors --max-redirs --write-out --proxy --noproxy --range --resolve --cacert --cert \
    --key --dump-header --url --proto --tlsv1.2 --tlsv1.3 --oauth2-bearer --path-as-is";
const API_FIELDS: &str = "-f -F --field --raw-field --input";

pub const RULES: &[Rule] = &[
    reads("curl")
        .values(CURL_VALUES)
        .when(&[
            (
                OutputOrDash(
                    "-o -D -c --output --dump-header --cookie-jar --trace-ascii --stderr --libcurl --etag-save",
                ),
                WRITES,
            ),
            (With("-O --remote-name --remote-name-all"), WRITES),
            (ValueBesides("-X --request", "GET HEAD OPTIONS"), CHANGES_REMOTE),
            (With("-F -T --form --form-string --upload-file --json"), CHANGES_REMOTE),
            (
                Test(|args| {
                    args.may_have("-d --data --data-raw --data-binary --data-urlencode --data-ascii")
                        && !args.has("-G --get")
                }),
                CHANGES_REMOTE,
            ),
            (Besides(CURL_READS), UNKNOWN_OPTION),
            (
                Test(|args| {
                    args.values("-w --write-out").any(|format| {
                        format.known().is_none_or(|text| text.contains("%output") || text.starts_with('@'))
                    })
                }),
                UNKNOWN_OPTION,
            ),
            (Test(leaves_http), CONNECTS),
        ])
        .examples(
            &[
                "curl -fsSL -H 'A: b' https://example.com",
                "curl -so /dev/null -w '%{http_code}' localhost",
                "curl -G -d q=1 a",
                "curl --cookie a=b c",
            ],
            &[
                "curl -sLo a b",
                "curl -sO a",
                "curl -XPOST a",
                "curl -d x a",
                "curl --data x a",
                "curl -K config",
                "curl gopher://a/_FLUSHALL",
            ],
        ),
    rule("wget", WRITES)
        .values("-O -T -t -U --output-document --header --timeout --tries")
        .when(&[
            (With("--post-data --post-file --method --body-data"), CHANGES_REMOTE),
            (OutputOrDash("-O --output-document"), WRITES),
            (Without("-O --output-document --spider"), WRITES),
            (
                Besides(
                    "-O -q -S -T -t -U --output-document --spider --quiet --server-response --header --timeout \
                     --tries --no-check-certificate",
                ),
                UNKNOWN_OPTION,
            ),
            (With("-O --output-document --spider"), READS),
        ])
        .examples(&["wget -qO- a", "wget --spider a"], &["wget a", "wget -O a b", "wget -O- -o log a"]),
    reads("ping|ping6|dig|nslookup|host|whois|traceroute|tracepath|netstat")
        .examples(&["ping -c1 localhost", "dig +short a"], &[]),
    reads("ss")
        .when(&[(With("-K --kill"), CHANGES_SYSTEM), (With("-D --diag"), WRITES)])
        .examples(&["ss -tlnp"], &["ss -K dst a"]),
    rule("ip", CHANGES_SYSTEM)
        .whole_words()
        .when(&[
            (Besides("-4 -6 -o -s -d -j -p -c -br -brief -json -color"), UNKNOWN_OPTION),
            (Test(ip_shows), READS),
        ])
        .examples(
            &["ip -br a", "ip route get 1.1.1.1", "ip link show"],
            &["ip link set a down", "ip l s a down", "ip -batch a"],
        ),
    reads("ifconfig").when(&[(Operands(2), CHANGES_SYSTEM)]).examples(&["ifconfig -a"], &["ifconfig a down"]),
    rule("nc|ncat|netcat", CONNECTS)
        .values("-w")
        .when(&[(Besides("-z -v -n -w -4 -6"), CONNECTS), (With("-z"), READS)])
        .examples(&["nc -zv localhost 80"], &["nc localhost 80"]),
    rule("ssh", CONNECTS)
        .values("-i -p -o -l -F -J -L -R")
        .runs(Runs::Command(1))
        .when(&[(Test(|args| args.has("-V") && args.options.len() == 1 && args.operands.is_empty()), READS)])
        .examples(&["ssh -V"], &["ssh host ls"]),
    rule("telnet|socat|ftp|http|https|grpcurl|nmap", CONNECTS).examples(&[], &["http POST a"]),
    reads("openssl version|x509|dgst|sha256|sha1|md5|verify|base64|rand|asn1parse|ciphers")
        .whole_words()
        .when(&[
            (With("-out -keyout -writerand -CAcreateserial -CAserial -CA"), WRITES),
            (With("-engine -provider -provider-path"), RUNS_PROGRAM),
        ])
        .examples(&["openssl x509 -in a.pem -noout -text"], &["openssl rand -out a 9"]),
    rule("openssl genrsa|genpkey|req|enc", RUNS_PROGRAM)
        .whole_words()
        .when(&[(With("-out -keyout"), WRITES)])
        .examples(&[], &["openssl genrsa -out a"]),
    family("gh|glab")
        .values("-R --repo")
        .examples(&["gh --version", "gh -R a/b pr list"], &["gh my-extension"]),
    reads(
        "gh pr|issue|repo|run|workflow|release|gist|project|ruleset view, \
         gh pr|issue|repo|run|workflow|release|gist|project|ruleset|label|secret|variable|cache|\
         extension|alias|config|ssh-key|org|codespace list|ls, gh pr diff|checks|status, \
         gh issue|auth status, gh run watch, gh config|variable get, gh search|status|version|help, \
         glab mr|issue|repo|ci|release view|list|diff|status",
    )
    .values("-R -q -t -s -S -L -l -a -A -B -H -b -j --jq --json --search --repo")
    .when(&[(With("--web"), RUNS_PROGRAM)])
    .examples(
        &["gh pr view 1 --json title -q .title", "gh run list -L 5", "gh search code x"],
        &["gh pr view --web"],
    ),
    reads("gh|glab api")
        .values("-X -f -F -H -q -t --method --field --raw-field --header --jq --input")
        .when(&[
            (
                Test(|args| {
                    args.values("-X --method").any(|method| method.text.eq_ignore_ascii_case("DELETE"))
                }),
                DESTROYS,
            ),
            (Test(is_graphql_query), READS),
            (ValueBesides("-X --method", "GET get HEAD"), CHANGES_REMOTE),
            (Test(|args| args.may_have(API_FIELDS) && !args.has("-X --method")), CHANGES_REMOTE),
        ])
        .examples(
            &[
                "gh api repos/a/b/pulls --paginate",
                "gh api -X GET search/code -f q=x",
                "gh api graphql -f query='{viewer{login}}'",
            ],
            &[
                "gh api repos/a/b/issues -f title=x",
                "gh api -XPATCH a",
                "gh api graphql -f query='mutation{x}'",
                "gh api graphql -F query=@q",
            ],
        ),
    rule("gh pr merge|create, glab mr merge|create, gh repo create, \
  gh|glab release create|upload|edit, gh gist create", PUBLISHES)
        .examples(&[], &["gh pr merge 1"]),
    rule("gh repo|release|issue|gist|secret|run delete, gh repo archive", DESTROYS)
        .examples(&[], &["gh repo delete a"]),
    rule(
        "gh pr checkout, glab mr checkout, gh repo clone|sync|set-default, gh run|release download",
        CHANGES_REPOSITORY,
    )
    .examples(&[], &["gh pr checkout 1"]),
    rule(
        "gh|glab issue create, gh pr|issue close|reopen|edit|comment|review|ready|lock|transfer|develop|\
         update-branch, gh repo fork|edit|rename, gh run rerun|cancel, \
         gh workflow run|enable|disable, gh label create|edit|delete, gh secret|variable set, \
         glab mr|issue close|update|note|approve",
        CHANGES_REMOTE,
    )
    .examples(&[], &["gh issue comment 1 -b x"]),
    rule(
        "gh auth login|logout|refresh|switch|setup-git, gh config|alias set, \
         gh extension install|remove|upgrade",
        CHANGES_SETTINGS,
    )
    .examples(&[], &["gh auth login"]),
];

/// Through gopher, dict or telnet, a URL can carry any command to a server.
fn leaves_http(args: &Args) -> bool {
    args.operands.iter().copied().chain(args.values("--url")).any(|url| {
        let scheme = url.text.split_once(":/").map(|(scheme, _)| scheme.to_ascii_lowercase());
        scheme
            .is_some_and(|scheme| !scheme.contains('/') && !matches!(&scheme[..], "http" | "https" | "file"))
    })
}

fn ip_shows(args: &Args) -> bool {
    args.operands.iter().take(2).all(|word| word.known().is_some())
        && args.operands.get(1).is_none_or(|verb| verb.is_one_of("show list ls get"))
}

fn is_graphql_query(args: &Args) -> bool {
    let plain = |text: &str| !text.contains("mutation") && !text.contains("=@");
    matches!(args.operands[..], [endpoint] if endpoint.is("graphql"))
        && !args.may_have("--input")
        && args.values(API_FIELDS).all(|field| field.known().is_some_and(plain))
}
