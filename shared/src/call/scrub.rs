//! Takes what a caller must not see out of a reply or an error.

use super::Reply;
use crate::{
    error::{Error, ShownError},
    webdriver::SessionId,
};
use serde_json::Value;
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub struct Scrubber(Mutex<Vec<SessionId>>);

impl Scrubber {
    /// A node's paths hold the session id, and a page can be made to show one.
    pub fn hide_session(&self, id: &SessionId) {
        let mut hidden = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !hidden.contains(id) {
            hidden.push(id.clone());
        }
    }

    pub fn text(&self, mut text: String) -> String {
        for id in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            if text.contains(id.expose()) {
                text = text.replace(id.expose(), "[session]");
            }
        }
        text
    }

    pub fn value(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(map) => map.values_mut().for_each(|item| self.value(item)),
            _ => {}
        }
    }

    pub fn reply(&self, mut reply: Reply) -> Reply {
        reply.fields.values_mut().chain(reply.lines.values_mut()).for_each(|value| self.value(value));
        reply
    }

    pub fn error(&self, error: &Error) -> ShownError {
        let shown = error.shown();
        ShownError { error: self.text(shown.error), ..shown }
    }
}
