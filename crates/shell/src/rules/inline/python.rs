//! Python reaches the outside through imports, attributes and a few builtins.

use super::Token::{self, Mark, Name, Number, Text};
use super::tokens;
use crate::arg::{Arg, among};
use crate::options::Args;

const MODULES: &str = "sys os json csv re math platform sysconfig site collections itertools statistics \
    datetime time glob pathlib pprint ast tomllib hashlib base64 importlib";
/// Whichever module or value they belong to, none of these writes. `replace` and `copy` would, on a path.
const MEMBERS: &str = "__version__ __file__ __name__ version version_info executable prefix path argv stdin \
    platform machine python_version get_paths getsitepackages environ getenv getcwd listdir walk \
    cpu_count exists isdir isfile is_dir is_file getsize basename dirname abspath glob rglob iterdir Path \
    name suffix read readline readlines read_text read_bytes load loads dumps reader DictReader fieldnames \
    parse pprint metadata get keys values items append add count index split splitlines strip rstrip join \
    lower upper startswith endswith format encode decode findall search match group Counter defaultdict \
    most_common mean median sqrt pi floor ceil datetime date now today time isoformat fromtimestamp sha256 \
    md5 hexdigest b64decode b64encode";
/// The builtins that run code, or give access to names that are not listed.
const DOORS: &str = "exec eval compile getattr setattr delattr globals locals vars breakpoint help license \
    type super class match execfile file input";

pub fn only_prints(args: &Args) -> bool {
    let code = args.values("-c").next().and_then(Arg::known);
    args.options.len() == 1 && code.and_then(tokens).is_some_and(|tokens| is_harmless(&tokens))
}

fn is_harmless(tokens: &[Token]) -> bool {
    tokens.split(|token| matches!(token, Mark('\n' | ';'))).all(|statement| match statement {
        [Name("import"), modules @ ..] => imports(modules, MODULES),
        [Name("from"), Name(module), Name("import"), members @ ..] => {
            among(MODULES, module) && imports(members, MEMBERS)
        }
        // Inside brackets a line break ends nothing, and would separate a dot from its attribute.
        [.., Mark('.')] => false,
        _ => (0..statement.len()).all(|at| is_harmless_at(&statement[..at], &statement[at..])),
    })
}

fn imports(list: &[Token], known: &str) -> bool {
    list.split(|token| *token == Mark(',')).all(|entry| match entry {
        [Name(name)] | [Name(name), Name("as"), Name(_)] => among(known, name),
        [Name(name), Mark('.'), Name(member)] => among(known, name) && among(MEMBERS, member),
        _ => false,
    })
}

fn is_harmless_at(before: &[Token], from: &[Token]) -> bool {
    match (before, from) {
        ([.., Mark('.')], [Name(member), ..]) => among(MEMBERS, member),
        (_, [Name("open"), call @ ..]) => opens_to_read(call),
        // A field of a formatted string is code, unless it is a bare name with a format.
        (_, [Name(prefix), Text(text), ..]) if prefix.len() <= 2 && prefix.contains(['f', 'F', 't', 'T']) => {
            text.split('{')
                .skip(1)
                .all(|field| field.split_once('}').is_some_and(|(field, _)| is_bare(field)))
        }
        (_, [Name(name), ..]) => !name.starts_with("__") && *name != "import" && !among(DOORS, name),
        _ => true,
    }
}

fn is_bare(field: &str) -> bool {
    let (name, format) = field.split_once(':').unwrap_or((field, ""));
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && format.chars().all(|c| c.is_ascii_alphanumeric() || "<>.,%".contains(c))
}

fn opens_to_read(call: &[Token]) -> bool {
    let rest = match call {
        [Mark('('), Name("sys"), Mark('.'), Name("argv"), Mark('['), Number, Mark(']'), rest @ ..]
        | [Mark('('), Text(_) | Name(_), rest @ ..] => rest,
        _ => return false,
    };
    let rest = match rest {
        [Mark(','), Text("r" | "rb" | "rt"), rest @ ..] => rest,
        _ => rest,
    };
    matches!(rest, [Mark(')'), ..] | [Mark(','), Name("encoding"), Mark('='), Text(_), Mark(')'), ..])
}
