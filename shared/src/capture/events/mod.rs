//! Turns one socket's events into entries.

mod chrome_console;
mod console;
pub mod network;

use super::{entry::Message, journal::Journal, log::Log};
use crate::{
    bidi::{Bidi, Event, session::Subscribe},
    token,
    webdriver::DriverError,
};
use console::Heard;
use indexmap::IndexMap;
use regex_lite::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use std::sync::LazyLock;

const LOG: &str = "log.entryAdded";
const SENT: &str = "network.beforeRequestSent";
const COMPLETED: &str = "network.responseCompleted";
const FAILED: &str = "network.fetchError";
const CHROME_CONSOLE: &str = "goog:cdp.Runtime.consoleAPICalled";
const REMEMBERED_MESSAGES: usize = 2000;

#[derive(Default)]
pub struct Decoder {
    has_chrome_console: bool,
    /// A console entry has no id, and a loop can log many in a millisecond. Every socket hears
    /// them in the same order, so the count tells them apart.
    times_heard: IndexMap<String, u32>,
}

impl Decoder {
    /// It never unsubscribes: on Firefox a subscription is the session's, and a successor shares it.
    pub async fn subscribe(bidi: &Bidi) -> Result<Self, DriverError> {
        let standard = bidi.send(Subscribe::to(&[LOG, SENT, COMPLETED, FAILED]));
        let chrome = bidi.send(Subscribe::to(&[CHROME_CONSOLE]));
        standard.await?;
        Ok(Self { has_chrome_console: chrome.await.is_ok(), ..Self::default() })
    }

    pub fn hear(&mut self, event: &Event, journal: &mut Journal) {
        if matches!(event.method.as_str(), SENT | COMPLETED | FAILED) {
            match params(event).and_then(|params| network::read(params, &journal.network)) {
                Some((key, at_ms, request)) if event.method == SENT => {
                    journal.network.add(key, at_ms, request)
                }
                Some((key, at_ms, request)) => journal.network.complete(key, at_ms, request),
                None => {}
            }
        } else if let Some(heard) = self.read_message(event) {
            self.add_message(heard, &mut journal.console);
        }
    }

    fn read_message(&self, event: &Event) -> Option<Heard> {
        match event.method.as_str() {
            CHROME_CONSOLE => chrome_console::read(params(event)?),
            LOG => Some(console::read(params(event)?))
                .filter(|heard| heard.message.uncaught || !self.has_chrome_console),
            _ => None,
        }
    }

    fn add_message(&mut self, heard: Heard, log: &mut Log<Message>) {
        // Not from the text: the key is stored unscrubbed, and would confirm a guess at a secret.
        let likeness =
            token::fingerprint(&format!("{} {} {}", heard.at_ms, heard.realm, heard.message.uncaught));
        if self.times_heard.len() >= REMEMBERED_MESSAGES {
            self.times_heard.drain(..REMEMBERED_MESSAGES / 2);
        }
        let times = self.times_heard.entry(likeness.clone()).or_default();
        *times += 1;
        log.add(format!("{likeness}{times}"), heard.at_ms, heard.message);
    }
}

fn params<T: DeserializeOwned>(event: &Event) -> Option<T> {
    event.params().or_else(|| serde_json::from_str(&mend(event.params::<Box<RawValue>>()?.get())?).ok())
}

/// A page can log half a surrogate pair, which JSON can carry and a Rust string cannot.
fn mend(json: &str) -> Option<String> {
    static ESCAPE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").ok());
    let whole = |found: &Captures| found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned();
    Some(ESCAPE.as_ref()?.replace_all(json, whole).into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mended = super::mend(r#""\ud83d \ud83d\ude00 \\ud83d \uDE00""#).unwrap();
        assert_eq!(serde_json::from_str::<String>(&mended).unwrap(), "\u{fffd} 😀 \\ud83d \u{fffd}");
    }
}
