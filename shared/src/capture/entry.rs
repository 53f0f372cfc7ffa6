//! What is kept of a console call and of a request. Each has a bounded size.

use crate::{call::Scrubber, text::head};
use serde::{Deserialize, Serialize};

const MAX_TEXT_CHARS: usize = 2000;
/// Text is cut only after scrubbing, or part of a secret could be left. Until then this much more is held.
const SCRUB_MARGIN_CHARS: usize = 4000;

pub trait Scrub {
    fn scrub(&mut self, scrubber: &Scrubber);
}

/// Text from a page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(String);

impl Text {
    pub fn new(text: &str) -> Self {
        Self(head(text, MAX_TEXT_CHARS + SCRUB_MARGIN_CHARS).into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Scrub for Text {
    fn scrub(&mut self, scrubber: &Scrubber) {
        let was_cut = self.0.chars().count() == MAX_TEXT_CHARS + SCRUB_MARGIN_CHARS;
        let clean = scrubber.text(std::mem::take(&mut self.0));
        // Scrubbing can shorten it, which must not bring its cut end into view.
        let safe = clean.chars().count().saturating_sub(if was_cut { SCRUB_MARGIN_CHARS } else { 0 });
        let kept = head(&clean, safe.min(MAX_TEXT_CHARS));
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

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_cut_leaves_part_of_a_hidden_value(before in 0..6100usize, times in 1..400usize) {
            let (hidden, scrubber) = ("Z".repeat(39) + "Y", Scrubber::default());
            scrubber.hide_session(&serde_json::from_value(hidden.as_str().into()).unwrap());
            let mut text = Text::new(&("é".repeat(before) + &hidden.repeat(times)));
            text.scrub(&scrubber);
            prop_assert!(!text.0.contains('Z') && text.0.chars().count() <= MAX_TEXT_CHARS + 1);
        }
    }
}
