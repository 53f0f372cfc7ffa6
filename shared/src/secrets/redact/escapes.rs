//! Reads one character of a text in every way that an encoder could have meant it.
//!
//! Encoders disagree on what to escape and how (`%2f`, `%2F`, `\/`, `&#47;`), and are applied on top of each other, so
//! no list of encoded forms is complete. Matching character by character covers them all.

use std::ops::RangeInclusive;

/// The characters with which an escape starts.
pub const LEADS: [u8; 4] = [b'%', b'\\', b'&', b'+'];
/// How many encodings may lie on top of each other.
const LAYERS: u8 = 3;
const LONGEST_ENTITY: usize = 32;

/// A character, and the offset at which the text goes on after it.
pub type Reading = (char, usize);

/// False for most of the leads in prose, such as those of "20% paid" and "tea & cake".
pub fn may_escape(lead: u8, next: u8) -> bool {
    match lead {
        b'%' => next.is_ascii_hexdigit() || next == b'u',
        b'&' => next.is_ascii_alphanumeric() || next == b'#' || LEADS.contains(&next),
        _ => true,
    }
}

pub fn readings(text: &str, at: usize) -> Vec<Reading> {
    under_layers(text, at, LAYERS)
}

fn under_layers(text: &str, at: usize, layers: u8) -> Vec<Reading> {
    let Some(literal) = text[at..].chars().next() else { return Vec::new() };
    let mut found = vec![(literal, at + literal.len_utf8())];
    let mut unread = 0;
    for below in 0..layers {
        for index in std::mem::replace(&mut unread, found.len())..found.len() {
            let (escape, (lead, after)) = (Escape { text, below }, found[index]);
            match lead {
                '%' => found.extend(escape.percent(after)),
                '\\' => found.extend(escape.backslash(after)),
                '&' => found.extend(escape.entity(after)),
                '+' => found.push((' ', after)),
                _ => {}
            }
        }
    }
    found
}

/// One escape, whose own punctuation may be escaped by the layers that were applied after it.
struct Escape<'a> {
    text: &'a str,
    below: u8,
}

impl Escape<'_> {
    fn percent(&self, at: usize) -> Vec<Reading> {
        let Some(first) = self.hex(at, 2) else { return self.utf16(at, '%').into_iter().collect() };
        // A form in a page that declares no charset is sent as Latin-1.
        let mut found = vec![(char::from(first as u8), at + 2)];
        let (mut bytes, mut end) = (vec![first as u8], at + 2);
        for _ in 1..(first as u8).leading_ones().min(4) {
            let mut next = self.after('%', end).filter_map(|at| Some((self.hex(at, 2)?, at + 2)));
            let Some((byte, after)) = next.find(|(byte, _)| *byte >= 0x80) else { break };
            bytes.push(byte as u8);
            end = after;
        }
        found.extend(
            str::from_utf8(&bytes).ok().filter(|_| bytes.len() > 1).and_then(only_char).map(|it| (it, end)),
        );
        found
    }

    fn backslash(&self, at: usize) -> Vec<Reading> {
        let escaped = |(next, end): Reading| match next {
            'n' => Some(('\n', end)),
            'r' => Some(('\r', end)),
            't' => Some(('\t', end)),
            'b' => Some(('\u{8}', end)),
            'f' => Some(('\u{c}', end)),
            'u' => self.utf16(at, '\\'),
            'x' => Some((char::from_u32(self.hex(end, 2)?)?, end + 2)),
            _ => (!next.is_alphanumeric()).then_some((next, end)),
        };
        under_layers(self.text, at, self.below).into_iter().filter_map(escaped).collect()
    }

    fn entity(&self, at: usize) -> Vec<Reading> {
        let mut found = Vec::new();
        for (mark, start) in self.after('#', at).map(|start| ("#", start)).chain([("", at)]) {
            let length =
                self.text[start..].bytes().take(LONGEST_ENTITY).take_while(u8::is_ascii_alphanumeric).count();
            for end in self.after(';', start + length) {
                let entity = format!("&{mark}{};", &self.text[start..start + length]);
                found.extend(only_char(&html_escape::decode_html_entities(&entity)).map(|it| (it, end)));
            }
        }
        found
    }

    /// `uXXXX`, and for a surrogate the other half after its own `lead`.
    fn utf16(&self, at: usize, lead: char) -> Option<Reading> {
        const HIGH: RangeInclusive<u32> = 0xd800..=0xdbff;
        let unit = |at: usize| self.text[at..].starts_with('u').then(|| self.hex(at + 1, 4))?;
        let first = unit(at)?;
        if !HIGH.contains(&first) {
            return Some((char::from_u32(first)?, at + 5));
        }
        let pair = |second: u32| char::decode_utf16([first as u16, second as u16]).next()?.ok();
        self.after(lead, at + 5).find_map(|at| Some((pair(unit(at)?)?, at + 5)))
    }

    /// Where the text goes on if `wanted` comes next.
    fn after(&self, wanted: char, at: usize) -> impl Iterator<Item = usize> + use<> {
        let found = under_layers(self.text, at, self.below).into_iter();
        found.filter_map(move |(read, end)| (read == wanted).then_some(end))
    }

    fn hex(&self, at: usize, digits: usize) -> Option<u32> {
        self.text
            .get(at..at + digits)?
            .chars()
            .try_fold(0, |number, digit| Some(number << 4 | digit.to_digit(16)?))
    }
}

fn only_char(text: &str) -> Option<char> {
    text.parse().ok()
}
