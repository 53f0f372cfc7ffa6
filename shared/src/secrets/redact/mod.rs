//! Finds values in text, however they are encoded, and puts placeholders in their place.
//!
//! Only whole values match. If a beginning were enough, a caller could have the page echo guesses and learn a value one
//! character at a time.

mod escapes;
mod forms;
#[cfg(test)]
mod tests;

use escapes::{LEADS, may_escape, readings};
use forms::Form;
use std::{borrow::Cow, collections::BTreeMap, ops::Range};

/// The page code puts these round text that it cut off, but sends along in case the cut went through a value.
const CUT_OFF: [char; 2] = ['\u{fdd2}', '\u{fdd3}'];
/// How many characters one byte can become under three layers of escapes, and the most that is worth sending along:
/// twice the longest secret.
const MOST_ESCAPED: usize = 32;
const MAX_MARGIN: usize = 16 << 10;
/// The widest line break, with its indent, that is followed inside a value.
const MAX_GAP: usize = 256;

pub struct Redactor {
    /// Forms by their first character, each with the index of its placeholder.
    forms: BTreeMap<char, Vec<(Form, usize)>>,
    values: Vec<String>,
    placeholders: Vec<String>,
    /// A bit for each pair of bytes with which a match can start, so that most text costs one look-up a byte.
    starts: Vec<u64>,
}

struct Found {
    span: Range<usize>,
    placeholder: usize,
}

impl Redactor {
    pub fn new<'a>(values: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let mut redactor = Self {
            forms: BTreeMap::new(),
            values: Vec::new(),
            placeholders: Vec::new(),
            starts: vec![0; 1024],
        };
        for (index, (value, placeholder)) in values.into_iter().enumerate() {
            // A placeholder stands for itself, so that text can be scrubbed twice even if a value is "secret".
            for form in forms::of(value).into_iter().chain([Form::plain(placeholder.clone())]) {
                let Some(first) = form.text.chars().next() else { continue };
                match *form.text.as_bytes() {
                    [first, b' ', ..] => redactor.allow_starts(first, LEADS.into_iter().chain(*b" \t\r\n")),
                    [first, second, ..] => redactor.allow_starts(first, LEADS.into_iter().chain([second])),
                    _ => redactor.allow_starts(first as u8, 0..=255),
                }
                redactor.forms.entry(first).or_default().push((form, index));
            }
            redactor.values.push(value.into());
            redactor.placeholders.push(placeholder);
        }
        for lead in LEADS {
            redactor.allow_starts(lead, (0..=255).filter(|next| may_escape(lead, *next)));
        }
        redactor
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.find(text).as_slice() {
            [] => text.into(),
            found => self.rewrite(text, found, 0..text.len()).into(),
        }
    }

    /// For a name that a browser has made fit for a file. None if it holds no value.
    pub fn redact_file_name(&self, name: &str) -> Option<String> {
        let blurred: Vec<(String, &String)> = (self.values.iter().zip(&self.placeholders))
            .flat_map(|(value, placeholder)| forms::in_file_name(value).map(|form| (form, placeholder)))
            .collect();
        let redactor =
            Self::new(blurred.iter().map(|(form, placeholder)| (form.as_str(), (*placeholder).clone())));
        let name = forms::blur(name);
        Some(redactor.redact(&name).into_owned()).filter(|redacted| *redacted != name)
    }

    /// How much text from each side of a cut is needed to recognise a value that the cut goes through.
    pub fn margin(&self) -> usize {
        let longest = self.forms.values().flatten().map(|(form, _)| form.text.len()).max();
        (longest.unwrap_or_default() * MOST_ESCAPED).min(MAX_MARGIN)
    }

    pub fn has_cuts(text: &str) -> bool {
        text.contains(CUT_OFF[0])
    }

    /// The page code escapes the marks in its JSON.
    pub fn json_has_cuts(json: &str) -> bool {
        json.contains(r"\ufdd2")
    }

    /// Drops what the page code cut off. A value that a cut went through shows where it starts, and nowhere else.
    pub fn finish_cuts(redactor: Option<&Self>, text: &str) -> String {
        let (mut whole, mut shown, mut is_shown) = (String::new(), Vec::new(), true);
        for piece in text.split_inclusive(CUT_OFF) {
            let start = whole.len();
            whole.push_str(piece.trim_end_matches(CUT_OFF));
            shown.extend(is_shown.then_some(start..whole.len()));
            is_shown = !piece.ends_with(CUT_OFF[0]);
        }
        let Some(redactor) = redactor else { return shown.into_iter().map(|span| &whole[span]).collect() };
        let found = redactor.find(&whole);
        shown.into_iter().map(|span| redactor.rewrite(&whole, &found, span)).collect()
    }

    fn rewrite(&self, text: &str, found: &[Found], shown: Range<usize>) -> String {
        let (mut written, mut done) = (String::with_capacity(shown.len()), shown.start);
        let first = found.partition_point(|found| found.span.end <= shown.start);
        for Found { span, placeholder } in
            found[first..].iter().take_while(|found| found.span.start < shown.end)
        {
            if span.start >= shown.start {
                written.push_str(&text[done.min(span.start)..span.start]);
                written.push_str(&self.placeholders[*placeholder]);
            }
            done = span.end;
        }
        written + &text[done.min(shown.end)..shown.end]
    }

    /// In order. Matches may overlap, but none lies inside another.
    fn find(&self, text: &str) -> Vec<Found> {
        let (bytes, mut found) = (text.as_bytes(), Vec::<Found>::new());
        for at in 0..bytes.len() {
            let (word, bit) = start_bit(bytes[at], if at + 1 < bytes.len() { bytes[at + 1] } else { 0 });
            if self.starts[word] & bit != 0
                && let Some(new) = self.longest_at(text, at)
                && found.last().is_none_or(|last| last.span.end < new.span.end)
            {
                found.pop_if(|last| last.span.start >= new.span.start);
                found.push(new);
            }
        }
        found
    }

    fn longest_at(&self, text: &str, at: usize) -> Option<Found> {
        let candidates = readings(text, at).into_iter().flat_map(|(first, after)| {
            self.forms.get(&first).into_iter().flatten().filter_map(move |(form, placeholder)| {
                let end = match_end(text, after, &form.text[first.len_utf8()..])?;
                let is_escaped_placeholder =
                    form.text == self.placeholders[*placeholder] && text[at..end] != form.text;
                let span = with_shared_characters(text, at..end, form);
                (!is_escaped_placeholder).then_some(Found { span, placeholder: *placeholder })
            })
        });
        candidates.max_by_key(|found| found.span.end)
    }

    fn allow_starts(&mut self, first: u8, seconds: impl Iterator<Item = u8>) {
        for (word, bit) in seconds.map(|second| start_bit(first, second)) {
            self.starts[word] |= bit;
        }
    }
}

fn start_bit(first: u8, second: u8) -> (usize, u64) {
    (usize::from(first) << 2 | usize::from(second >> 6), 1 << (second & 63))
}

/// Where the longest reading of `wanted` that starts at `at` ends.
fn match_end(text: &str, mut at: usize, wanted: &str) -> Option<usize> {
    let mut wanted = wanted.chars();
    // Up to the first escape or space there is only one way to read the text.
    while !LEADS.contains(text.as_bytes().get(at).unwrap_or(&0)) && !wanted.as_str().starts_with(' ') {
        let Some(next) = wanted.next() else { return Some(at) };
        at = text[at..].starts_with(next).then(|| at + next.len_utf8())?;
    }
    let mut ends = vec![at];
    while let Some(next) = wanted.next() {
        let starts = std::mem::take(&mut ends);
        let read = starts.iter().flat_map(|at| readings(text, *at));
        ends.extend(read.filter_map(|(read, end)| (read == next).then_some(end)));
        if next == ' ' && wanted.as_str().starts_with(|after: char| !after.is_whitespace()) {
            ends.extend(starts.iter().flat_map(|at| gap_ends(text, *at)));
        }
        ends.sort_unstable();
        ends.dedup();
        ends.first()?;
    }
    ends.pop()
}

/// Where white space that starts at `at` may end. Markdown indents each line of a list, and marks each of a quote.
fn gap_ends(text: &str, at: usize) -> impl Iterator<Item = usize> {
    let mut has_broken = false;
    let gap = text[at..].bytes().take(MAX_GAP).take_while(move |byte| {
        has_broken |= *byte == b'\n';
        byte.is_ascii_whitespace() || has_broken && *byte == b'>'
    });
    at + 1..=at + gap.count()
}

fn with_shared_characters(text: &str, mut span: Range<usize>, form: &Form) -> Range<usize> {
    let is_base64 = |at: char| at.is_ascii_alphanumeric() || "+/-_".contains(at);
    let past = |at: usize, is_wanted: &dyn Fn(char) -> bool| {
        readings(text, at)
            .into_iter()
            .filter(|(read, _)| is_wanted(*read))
            .map(|(_, end)| end)
            .max()
            .unwrap_or(at)
    };
    if form.shares_before && text[..span.start].ends_with(is_base64) {
        span.start -= 1;
    }
    if form.shares_after {
        let is_padding = |at: char| at == '=';
        span.end = past(past(past(span.end, &is_base64), &is_padding), &is_padding);
    }
    span
}
