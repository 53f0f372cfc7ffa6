//! What is kept of a console call and of a request. Each has a bounded size.

use crate::{call::Scrubber, secrets, text::head};
use serde::{Deserialize, Serialize};

const MAX_TEXT_CHARS: usize = 2000;
/// Text is cut only after scrubbing, or part of a secret could be left. Until then it has room for the longest secret
/// beyond what will be kept, and as much again for escapes.
const MARGIN_BYTES: usize = 2 * secrets::MAX_VALUE_BYTES;
const CHAR_BYTES: usize = char::MAX.len_utf8();
const HELD_BYTES: usize = MAX_TEXT_CHARS * CHAR_BYTES + MARGIN_BYTES;

pub trait Scrub {
    fn scrub(&mut self, scrubber: &Scrubber);
}

/// Text from a page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(String);

impl Text {
    pub fn new(text: &str) -> Self {
        Self(text[..text.ceil_char_boundary(HELD_BYTES.min(text.len()))].into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Scrub for Text {
    fn scrub(&mut self, scrubber: &Scrubber) {
        let was_cut = self.0.len() >= HELD_BYTES;
        let clean = scrubber.text(std::mem::take(&mut self.0));
        // Scrubbing can shorten it, which must not bring its cut end into view.
        let safe_bytes = clean.len().saturating_sub(if was_cut { MARGIN_BYTES } else { 0 });
        let kept = head(&clean[..clean.floor_char_boundary(safe_bytes)], MAX_TEXT_CHARS);
        self.0 = if kept.len() < clean.len() { format!("{kept}…") } else { clean };
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Warn,
    Error,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub level: Level,
    pub text: Text,
    /// `<url>:<line>:<column>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Text>,
    /// An exception or a rejection that nothing handled, and no call of `console`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncaught: bool,
}

impl Scrub for Message {
    fn scrub(&mut self, scrubber: &Scrubber) {
        std::iter::once(&mut self.text).chain(&mut self.source).for_each(|text| text.scrub(scrubber));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub name: Text,
    pub value: Text,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    /// The browser's name for it, which the hops of a redirect share.
    pub request: String,
    pub method: Text,
    pub url: Text,
    /// `document`, `fetch`, `xhr`, `script`, `image` and so on.
    pub kind: String,
    pub headers: Vec<Header>,
    pub body_bytes: u64,
    pub response: Option<Response>,
    /// Why no whole response came.
    pub error: Option<Text>,
    pub phases: Phases,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Response {
    pub status: u16,
    pub status_text: Text,
    pub protocol: String,
    pub mime: Text,
    pub headers: Vec<Header>,
    /// As sent, with the headers.
    pub bytes: u64,
    pub content_bytes: u64,
    pub cached: bool,
}

/// Milliseconds, one after another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Phases {
    pub blocked: u64,
    pub dns: u64,
    pub connect: u64,
    pub wait: u64,
    pub receive: u64,
}

impl Phases {
    pub fn total(self) -> u64 {
        [self.blocked, self.dns, self.connect, self.wait, self.receive]
            .into_iter()
            .fold(0, u64::saturating_add)
    }
}

impl Request {
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.response.as_ref().is_some_and(|response| response.status >= 400)
    }

    /// Where a redirect led.
    pub fn location(&self) -> Option<&str> {
        let response = self.response.as_ref().filter(|response| (300..400).contains(&response.status))?;
        let header = response.headers.iter().find(|header| header.name.0.eq_ignore_ascii_case("location"))?;
        Some(header.value.as_str())
    }
}

impl Scrub for Request {
    fn scrub(&mut self, scrubber: &Scrubber) {
        let mut texts = vec![&mut self.method, &mut self.url];
        let mut headers = Vec::from_iter(&mut self.headers);
        texts.extend(&mut self.error);
        if let Some(response) = &mut self.response {
            texts.extend([&mut response.status_text, &mut response.mime]);
            headers.extend(&mut response.headers);
        }
        texts.extend(headers.into_iter().flat_map(|header| [&mut header.name, &mut header.value]));
        texts.into_iter().for_each(|text| text.scrub(scrubber));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn scrubbed(text: &str, hidden: &str) -> String {
        let (mut text, scrubber) = (Text::new(text), Scrubber::default());
        scrubber.hide_session(&serde_json::from_value(hidden.into()).unwrap());
        text.scrub(&scrubber);
        text.0
    }

    #[test]
    fn the_longest_secret_is_hidden_wherever_it_starts() {
        let hidden = "Z".repeat(secrets::MAX_VALUE_BYTES - 1) + "Y";
        for before in [0, MAX_TEXT_CHARS - 1] {
            assert!(!scrubbed(&("😀".repeat(before) + &hidden.repeat(9)), &hidden).contains('Z'));
        }
    }

    #[test]
    fn a_long_text_keeps_its_head_in_any_script() {
        for letter in ["x", "é", "€", "😀"] {
            assert_eq!(scrubbed(&letter.repeat(100_000), "Z"), letter.repeat(MAX_TEXT_CHARS) + "…");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_cut_leaves_part_of_a_hidden_value(before in 0..HELD_BYTES / 2, times in 1..1000usize) {
            let hidden = "Z".repeat(39) + "Y";
            let text = scrubbed(&("é".repeat(before) + &hidden.repeat(times)), &hidden);
            prop_assert!(!text.contains('Z') && text.chars().count() <= MAX_TEXT_CHARS + 1);
        }
    }
}
