//! Separates the person's own words from what they pasted.

use tiller_text::typed::fold;

/// Bytes read at each end of a long message. People write before or after what they paste.
const END_BYTES: usize = 16 * 1024;
/// Stands in for a quotation or for text left unread, so that its neighbours do not join up.
const PLACEHOLDER: &str = " _ ";

#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    Own(String),
    /// Program output. The person may have typed on at its end.
    Output(String),
    Trace,
    Diff,
    Code,
}

/// The lines that the person wrote.
pub fn own(lines: &[Line]) -> impl DoubleEndedIterator<Item = &str> {
    lines.iter().filter_map(|line| if let Line::Own(own) = line { Some(own.as_str()) } else { None })
}

pub fn lines(text: &str) -> Vec<Line> {
    let mut reader = Reader::default();
    let text = unwrap_quotes(text.trim());
    if text.len() <= 2 * END_BYTES {
        reader.read(text);
    } else {
        let boundary = |from| (from..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
        let (head, tail) = (boundary(END_BYTES), boundary(text.len() - END_BYTES));
        let tail = text[tail..].find('\n').map_or(tail, |line_end| tail + line_end);
        reader.read(&format!("{}{PLACEHOLDER}", &text[..head]));
        for line in text[head..tail.max(head)].lines() {
            reader.crosses_fence(line.trim());
        }
        reader.read(&format!("{PLACEHOLDER}{}", &text[tail..]));
    }
    reader.lines
}

/// A message that is one quotation from end to end is the person's own.
fn unwrap_quotes(text: &str) -> &str {
    let is_quote = |c| matches!(c, '"' | '“' | '”' | '「' | '」');
    let inner = text.strip_prefix(is_quote).and_then(|rest| rest.strip_suffix(is_quote));
    inner.filter(|inner| !inner.contains(is_quote)).unwrap_or(text)
}

#[derive(Default)]
struct Reader {
    lines: Vec<Line>,
    fence: Option<&'static str>,
    in_diff: bool,
}

impl Reader {
    fn read(&mut self, text: &str) {
        for raw in text.lines().flat_map(|line| line.split('\r')) {
            let line = fold(raw).split_whitespace().collect::<Vec<_>>().join(" ").replace(['‘', '’'], "'");
            let outside = self.fence;
            if let Some(mark) = self.crosses_fence(&line) {
                let own = if outside.is_some() { line.rsplit(mark).next() } else { line.split(mark).next() };
                self.lines.push(Line::Own(without_quotations(own.unwrap_or_default())));
            } else if outside.is_some() {
                self.lines.push(if is_trace(&line) || is_output(&line) { Line::Trace } else { Line::Code });
            } else if !line.is_empty() {
                let line = self.classify(raw, &line);
                self.lines.push(line);
            }
        }
    }

    fn crosses_fence(&mut self, line: &str) -> Option<&'static str> {
        let mark = ["```", "~~~", "\"\"\""].into_iter().find(|mark| {
            let at_edge = line.starts_with(mark) || *mark == "```";
            // Compilers underline with tildes.
            at_edge && self.fence.is_none_or(|open| open == *mark) && !line.contains("~~~~") && {
                let runs = line.split(mark).skip(1).filter(|after| !after.starts_with(mark)).count();
                runs % 2 == 1
            }
        })?;
        self.fence = if self.fence.is_some() { None } else { Some(mark) };
        Some(mark)
    }

    fn classify(&mut self, raw: &str, line: &str) -> Line {
        self.in_diff = starts_with_any(line, &["diff --git", "@@ ", "--- a/", "+++ "])
            || self.in_diff && (raw.starts_with(['+', '-', ' ']) || line.starts_with("index "));
        let after_paste = self.lines.last().is_some_and(|last| !matches!(last, Line::Own(_)));
        let own = without_quotations(line);
        if self.in_diff {
            Line::Diff
        } else if is_trace(line) {
            Line::Trace
        } else if is_output(line) {
            Line::Output(own)
        } else if is_code(&own) || after_paste && (raw.starts_with("  ") || raw.starts_with('\t')) {
            Line::Code
        } else {
            Line::Own(own)
        }
    }
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

fn listed(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter_map(|line| line.strip_prefix('|')?.strip_suffix('|'))
}

fn is_trace(line: &str) -> bool {
    line.starts_with("at ")
        && line.contains([':', '('])
        && line.ends_with(|c: char| c == ')' || c.is_ascii_digit())
        || starts_with_any(line, &["traceback (", "file \"", "goroutine ", "--> ", "stack backtrace"])
}

fn is_output(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let digits = first.chars().filter(char::is_ascii_digit).count();
    let is_stamp =
        first.is_ascii() && digits >= 6 && line.bytes().take(24).filter(|b| *b == b':').count() >= 2;
    let is_location = first.is_ascii() && digits > 0 && first.ends_with(':') && first.contains('.');
    let is_exception =
        first.is_ascii() && ["error:", "exception:", "warning:"].iter().any(|end| first.ends_with(end));
    is_stamp
        || is_location
        || is_exception
        || listed(include_str!("vocabulary/output.txt")).any(|start| line.starts_with(start))
}

fn is_code(line: &str) -> bool {
    let line = line.trim();
    if line.starts_with('>') || starts_with_any(line, &["//", "/*", "#!", "#include", "$ ", "<!--"]) {
        return true;
    }
    let has_syntax = line.contains(['(', '=', '{']);
    let opens_like_code = listed(include_str!("vocabulary/code.txt")).any(|start| line.starts_with(start));
    let words_before_syntax =
        line.split(['(', '=', '{', '}']).next().unwrap_or_default().split_whitespace().count();
    line.is_ascii()
        && (line.starts_with('<') && line.ends_with('>')
            || opens_like_code
                && (has_syntax && words_before_syntax <= 3 && !line.ends_with('?') || line.ends_with(';'))
            || line.ends_with([';', '{', '}']) && words_before_syntax <= 2 && (has_syntax || line.len() < 4))
}

/// Replaces quotations and inline code. A quote mark that is never closed is left as it is.
fn without_quotations(line: &str) -> String {
    let chars: Vec<char> = line.replace("```", "`").chars().collect();
    let in_word =
        |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(char::is_ascii_alphanumeric);
    let mut unclosed = Vec::new();
    let mut own = String::new();
    let mut at = 0;
    while let Some(&c) = chars.get(at) {
        let closer = match c {
            '`' | '"' => Some(c),
            '\'' if !in_word(at.checked_sub(1)) => Some(c),
            '“' => Some('”'),
            '「' => Some('」'),
            '『' => Some('』'),
            _ => None,
        };
        let end = closer.filter(|closer| !unclosed.contains(closer)).and_then(|closer| {
            let is_apostrophe = |end: usize| closer == '\'' && in_word(Some(end + 1));
            let end = (at + 1..chars.len()).find(|end| chars[*end] == closer && !is_apostrophe(*end));
            unclosed.extend(end.is_none().then_some(closer));
            end
        });
        match end {
            // One word in backticks is a name, and its file extension may say what the task is about.
            Some(end)
                if c == '`'
                    && chars[at + 1..end]
                        .iter()
                        .all(|c| c.is_ascii_alphanumeric() || "./_-".contains(*c)) =>
            {
                own.push_str(" _");
                own.extend(&chars[at + 1..end]);
                own.push(' ');
            }
            Some(_) => own.push_str(PLACEHOLDER),
            None => own.push(c),
        }
        at = end.unwrap_or(at) + 1;
    }
    own
}
