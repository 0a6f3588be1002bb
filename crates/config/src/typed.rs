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
/// A colon may end the word, as in `start: caching`.
pub fn split_verb(input: &str) -> (String, &str) {
    let input = input.trim();
    let (verb, rest) =
        input.split_once(|c: char| c.is_whitespace() || narrow(c) == ':').unwrap_or((input, ""));
    (fold(verb), rest.trim())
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
        for input in ["start Big Idea", "  START \t Big Idea\r\n", "ｓｔａｒｔ　Big Idea", "Start：Big Idea"]
        {
            assert_eq!(split_verb(input), ("start".into(), "Big Idea"));
        }
        assert_eq!(split_verb(" "), (String::new(), ""));
    }

    #[test]
    fn the_nearest_word_survives_a_typo() {
        assert_eq!(nearest("VERFY", ["status", "verify", "review"]), Some("verify"));
        assert_eq!(nearest("x", []), None);
    }
}
