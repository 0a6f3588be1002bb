//! Reading words as people type them: any case, extra spaces, full-width forms.

/// Lower-cases a word and maps full-width ASCII forms to plain ones.
pub fn fold(word: &str) -> String {
    word.trim().chars().map(narrow).flat_map(char::to_lowercase).collect()
}

fn narrow(c: char) -> char {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '\u{3000}' => ' ',
        _ => c,
    }
}

/// Splits a command's input into its folded first word and the trimmed, untouched rest.
/// A colon may end the word, as in `start: caching` or `start : caching`.
pub fn split_verb(input: &str) -> (String, &str) {
    let input = input.trim();
    let is_colon = |c: char| narrow(c) == ':';
    let (verb, rest) =
        input.split_at(input.find(|c: char| c.is_whitespace() || is_colon(c)).unwrap_or(input.len()));
    // Apart from the word, a colon may be what follows: the shell's `: > file`.
    let leads_to_word = |after: &&str| after.trim_start().starts_with(char::is_alphanumeric);
    let after_colon = rest
        .strip_prefix(is_colon)
        .or_else(|| rest.trim_start().strip_prefix(is_colon).filter(leads_to_word));
    (fold(verb), after_colon.unwrap_or(rest).trim())
}

/// Whether a word is `--confirm`, however it is typed. Keyboards and input methods turn two hyphens into a dash.
pub fn is_confirm_flag(word: &str) -> bool {
    fold(word).trim_start_matches(['-', '–', '—']) == "confirm"
}

/// Whether `pattern` covers the whole of `name`, each `*` standing for any run of characters.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.rsplit_once('*') else { return pattern == name };
    let mut parts = head.split('*');
    name.strip_suffix(tail)
        .and_then(|rest| rest.strip_prefix(parts.next()?))
        .and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

/// The known word that `word` most resembles.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let word = fold(&word.chars().take(LONGEST_COMPARED).collect::<String>());
    let likeness = |candidate: &str| strsim::jaro_winkler(&word, &fold(candidate));
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_is_the_same_however_it_is_typed() {
        for input in [
            "start Big Idea",
            "  START \t Big Idea\r\n",
            "ｓｔａｒｔ　Big Idea",
            "Start：Big Idea",
            "start ： Big Idea",
        ] {
            assert_eq!(split_verb(input), ("start".into(), "Big Idea"));
        }
        assert_eq!(split_verb("check : > a.txt"), ("check".into(), ": > a.txt"));
        assert_eq!(split_verb(" "), (String::new(), ""));
    }

    #[test]
    fn a_confirmation_takes_any_dash() {
        for word in ["--confirm", "confirm", "—Confirm", "–confirm", "－－ｃｏｎｆｉｒｍ"] {
            assert!(is_confirm_flag(word), "{word}");
        }
        for word in ["", "--", "--confirmed", "--no-confirm"] {
            assert!(!is_confirm_flag(word), "{word}");
        }
    }

    #[test]
    fn a_star_stands_for_any_run() {
        for pattern in ["mcp__notes__find", "mcp__notes__*", "*find", "mcp__*__f*", "*"] {
            assert!(fits(pattern, "mcp__notes__find"), "{pattern}");
        }
        for pattern in ["", "mcp__notes", "notes*", "*notes", "mcp__*__get*", "mcp__notes__find*d"] {
            assert!(!fits(pattern, "mcp__notes__find"), "{pattern}");
        }
    }

    #[test]
    fn the_nearest_word_survives_a_typo() {
        assert_eq!(nearest("VERFY", ["status", "verify", "review"]), Some("verify"));
        assert_eq!(nearest("x", []), None);
    }
}
