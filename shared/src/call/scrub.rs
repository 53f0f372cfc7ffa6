//! Takes what a caller must not see out of text: the secrets typed in the workspace, and the Grid's session id.
//!
//! A secret is recorded before it is typed, so a scrubber that was loaded after some text was read covers that text.
//! Scrub before cutting: half a value is not recognised.

use super::Reply;
use crate::{
    error::{Error, Result, ShownError},
    secrets::{
        Redactor,
        typed::{self, Typed},
    },
    webdriver::SessionId,
    workspace::Workspace,
};
use bytes::Bytes;
use parking_lot::{Mutex, MutexGuard};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{borrow::Cow, sync::Arc};

/// Its clones learn what it learns.
#[derive(Clone, Default)]
pub struct Scrubber(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    sessions: Vec<SessionId>,
    typed: Option<Typed>,
    is_loaded: bool,
}

impl Scrubber {
    /// For the secrets typed in a workspace up to now. If this fails, the text must be withheld.
    pub async fn of(workspace: &Workspace) -> Result<Self> {
        let scrubber = Self::default();
        scrubber.load(workspace).await.map(|()| scrubber)
    }

    /// Reads the workspace's typed secrets, unless it has them already.
    pub async fn load(&self, workspace: &Workspace) -> Result<()> {
        if !self.is_loaded() {
            self.set_typed(typed::read(workspace).await?);
        }
        Ok(())
    }

    pub fn is_loaded(&self) -> bool {
        self.known().is_loaded
    }

    pub fn typed(&self) -> Option<Typed> {
        self.known().typed.clone()
    }

    pub fn set_typed(&self, typed: Option<Typed>) {
        let mut known = self.known();
        (known.typed, known.is_loaded) = (typed, true);
    }

    /// A node's paths hold the session id, and a page can be made to show one.
    pub fn hide_session(&self, id: &SessionId) {
        let mut known = self.known();
        if !known.sessions.contains(id) {
            known.sessions.push(id.clone());
        }
    }

    pub fn text(&self, text: String) -> String {
        self.known().changed(&text).unwrap_or(text)
    }

    pub fn file_name(&self, name: &str) -> String {
        // A placeholder holds a slash, which would start the name anew.
        let flat = |scrubbed: String| scrubbed.replace(['/', ':'], "-");
        let name = self.known().changed(name).map_or_else(|| name.into(), flat);
        let typed = self.typed().filter(|_| name.contains(['_', ' ']));
        typed.and_then(|typed| typed.redactor.redact_file_name(&name)).map_or(name, flat)
    }

    /// For a text file, which may not all be UTF-8.
    pub fn bytes(&self, bytes: Bytes) -> Bytes {
        let Some(typed) = self.typed() else { return bytes };
        let mut scrubbed = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            scrubbed.extend_from_slice(typed.redactor.redact(chunk.valid()).as_bytes());
            scrubbed.extend_from_slice(chunk.invalid());
        }
        scrubbed.into()
    }

    pub fn value(&self, value: &mut Value) {
        self.known().value(value);
    }

    /// Reads the page code's JSON, in whose strings it may have marked what it cut off.
    pub fn parse_with_cuts<T: DeserializeOwned>(&self, json: &str) -> serde_json::Result<T> {
        if !Redactor::json_has_cuts(json) {
            return serde_json::from_str(json);
        }
        let (mut parsed, typed) = (serde_json::from_str(json)?, self.typed());
        finish_cuts(typed.as_ref().map(|typed| &*typed.redactor), &mut parsed);
        serde_json::from_value(parsed)
    }

    pub fn reply(&self, mut reply: Reply) -> Reply {
        reply.fields.values_mut().chain(reply.lines.values_mut()).for_each(|value| self.value(value));
        reply
    }

    pub fn error(&self, error: &Error) -> ShownError {
        let shown = error.shown();
        ShownError { error: self.text(shown.error), ..shown }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock()
    }
}

fn finish_cuts(redactor: Option<&Redactor>, value: &mut Value) {
    match value {
        Value::String(text) if Redactor::has_cuts(text) => *text = Redactor::finish_cuts(redactor, text),
        Value::Array(items) => items.iter_mut().for_each(|item| finish_cuts(redactor, item)),
        Value::Object(map) => map.values_mut().for_each(|item| finish_cuts(redactor, item)),
        _ => {}
    }
}

impl Known {
    /// None if there was nothing to take out.
    fn changed(&self, text: &str) -> Option<String> {
        let mut text = Cow::Borrowed(text);
        for id in &self.sessions {
            if text.contains(id.expose()) {
                text = text.replace(id.expose(), "[session]").into();
            }
        }
        match (self.typed.as_ref().map(|typed| typed.redactor.redact(&text)), &text) {
            (Some(Cow::Owned(redacted)), _) => Some(redacted),
            (_, Cow::Owned(changed)) => Some(changed.clone()),
            _ => None,
        }
    }

    fn value(&self, value: &mut Value) {
        let changed = match value {
            Value::String(text) => self.changed(text),
            // A script can return a PIN as a number. Part of a longer number, such as a time, is chance.
            Value::Number(number) if self.typed.is_some() => {
                self.changed(&number.to_string()).filter(|text| text.starts_with('[') && text.ends_with(']'))
            }
            Value::Array(items) => return items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(map) => {
                if map.keys().any(|key| self.changed(key).is_some()) {
                    let entries = std::mem::take(map).into_iter();
                    map.extend(entries.map(|(key, item)| (self.changed(&key).unwrap_or(key), item)));
                }
                return map.values_mut().for_each(|item| self.value(item));
            }
            _ => None,
        };
        if let Some(text) = changed {
            *value = text.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn scrubs_strings_keys_and_numbers_at_any_depth() {
        let (scrubber, redactor) = (Scrubber::default(), Redactor::new([("4711", "[pin]".to_owned())]));
        scrubber.clone().set_typed(Some(Typed { version: String::new(), redactor: redactor.into() }));
        let mut value = json!({"a": [{"x4711": 4711}], "b": "?p=4711", "at": 1_794_711_000});
        scrubber.value(&mut value);
        assert_eq!(value, json!({"a": [{"x[pin]": "[pin]"}], "b": "?p=[pin]", "at": 1_794_711_000}));
    }
}
