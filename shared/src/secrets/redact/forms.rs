//! What a value may have become, other than by escaping.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::BTreeSet;

/// What JavaScript's `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');
/// Any fewer would be found in ordinary words.
const SHORTEST_BASE64: usize = 4;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub text: String,
    /// In base64, the character before or after holds some of the value's bits and some of its neighbour's.
    pub shares_before: bool,
    pub shares_after: bool,
}

impl Form {
    pub fn plain(text: String) -> Self {
        Self { text, shares_before: false, shares_after: false }
    }
}

pub fn of(value: &str) -> BTreeSet<Form> {
    // Titles and outlines squash white space, and fields and forms change line endings.
    let squashed = value.split_whitespace().collect::<Vec<_>>().join(" ");
    let unix = value.replace("\r\n", "\n");
    let plain = [value.to_owned(), squashed, unix.replace('\n', "\r\n"), unix.replace('\n', ""), unix];
    let mut forms: BTreeSet<Form> = plain.into_iter().map(Form::plain).collect();

    // A page may read UTF-8 as Latin-1. Firefox's console events widen a Latin-1 character as a signed byte: é is U+FFE9.
    forms.insert(Form::plain(value.bytes().map(char::from).collect()));
    let widened =
        |at: char| u8::try_from(at).ok().and_then(|byte| char::from_u32(u32::from(byte as i8 as u16)));
    forms.extend(value.chars().map(widened).collect::<Option<String>>().map(Form::plain));

    let json = serde_json::Value::from(value).to_string();
    let percent = utf8_percent_encode(value, URI_COMPONENT).to_string();
    // `btoa` takes each character as a byte.
    let latin1: Vec<u8> = value.chars().map(u8::try_from).collect::<Result<_, _>>().unwrap_or_default();
    for bytes in [value.as_bytes(), &json.as_bytes()[1..json.len() - 1], percent.as_bytes(), &latin1] {
        forms.extend((0..3).flat_map(|offset| base64(bytes, offset)));
    }
    forms.retain(|form| !form.text.is_empty());
    forms
}

/// Browsers put `_` or a space for what a file's name cannot hold, each in its own way, so all these are made alike.
pub fn blur(name: &str) -> String {
    name.replace(|each: char| each.is_control() || "_\"%*/:<>?\\|~".contains(each), " ")
}

pub fn in_file_name(value: &str) -> [String; 2] {
    [blur(value), blur(&utf8_percent_encode(value, URI_COMPONENT).to_string())]
}

/// The characters that depend on `bytes` alone when they start at `offset` in a group of three, in both alphabets.
fn base64(bytes: &[u8], offset: usize) -> Vec<Form> {
    let (first_bit, end_bit) = (offset * 8, (offset + bytes.len()) * 8);
    let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..offset], bytes].concat());
    let Some(own) =
        encoded.get(first_bit.div_ceil(6)..end_bit / 6).filter(|own| own.len() >= SHORTEST_BASE64)
    else {
        return Vec::new();
    };
    let form = |text| Form { text, shares_before: offset != 0, shares_after: end_bit % 6 != 0 };
    vec![form(own.to_owned()), form(own.replace('+', "-").replace('/', "_"))]
}
