//! SQL given on a command line. Words are searched inside strings too, so quoting can hide nothing.

use crate::arg::{Arg, among};

const CHANGES: &str = "insert update delete replace merge create alter drop truncate grant revoke vacuum \
    reindex";
/// Keywords that a parenthesis may follow, and functions without side effects.
const CALLS: &str = "select from where in on and or not as join exists over using values any filter by \
    count sum avg min max length lower upper substr round abs coalesce cast date datetime strftime now \
    version distinct group_concat json_extract table_info index_list foreign_key_list";

pub fn changes(sql: &Arg) -> bool {
    starts_with_any(sql, CHANGES)
}

pub fn destroys(sql: &Arg) -> bool {
    let text = sql.text.to_ascii_lowercase();
    starts_with_any(sql, "drop truncate")
        || (starts_with_any(sql, "delete") && !words(&text).any(|word| word == "where"))
}

pub fn reads(sql: &Arg) -> bool {
    let Some(text) = sql.known().map(|text| text.trim().to_ascii_lowercase()) else { return false };
    if let Some(command) = text.strip_prefix(['.', '\\']) {
        let name = command.split(' ').next().unwrap_or_default().trim_end_matches('+');
        return among("tables schema indexes databases d dt di dn du dv df l", name)
            && command.chars().all(|c| c.is_alphanumeric() || " _.*+".contains(c));
    }
    let queries = |statement: &str| match words(statement).next() {
        Some("pragma") => words(statement)
            .nth(1)
            .is_some_and(|name| among("table_info index_list foreign_key_list integrity_check", name)),
        first => first.is_none_or(|first| among("select with show explain describe desc", first)),
    };
    let mut callers = text.rsplit('(').skip(1).map(|before| {
        before.trim_end().rsplit(|c| !is_word(c) && c != '"' && c != '`').next().unwrap_or_default()
    });
    !text.contains(['\\', '#'])
        && !text.contains("/*")
        && !text.contains("--")
        && text.split(';').all(queries)
        && !words(&text).any(|word| among(CHANGES, word) || word == "into")
        && callers.all(|name| name.is_empty() || among(CALLS, name))
}

fn starts_with_any(sql: &Arg, verbs: &str) -> bool {
    sql.text
        .to_ascii_lowercase()
        .split(';')
        .any(|statement| words(statement).next().is_some_and(|verb| among(verbs, verb)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
