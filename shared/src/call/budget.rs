//! No reply passes 40,000 characters. Tools size their own text; this catches what they cannot, such as a script's result.

use super::{Call, Reply};
use crate::{
    error::{Error, Result, ShownError},
    files::Folder,
    text::head,
};
use serde_json::{Value, json};

const MAX_REPLY_CHARS: usize = 40_000;
const HEAD_CHARS: usize = 1_000;
/// A head with every character escaped as `\u0000`: cutting a field that is no longer than this might gain nothing.
const LONGEST_HEAD: usize = 6 * HEAD_CHARS + 100;
const MAX_ERROR_CHARS: usize = 6_000;

/// The longest field goes to a file, and its head stays.
pub async fn fit(call: &Call, tool: &str, mut reply: Reply) -> Result<Reply> {
    loop {
        let lengths: Vec<(&String, usize)> = reply
            .fields
            .iter()
            .map(|(name, value)| (name, name.len() + 4 + value.to_string().chars().count()))
            .collect();
        let total: usize = lengths.iter().map(|(_, length)| length).sum();
        let longest = lengths.into_iter().max_by_key(|(_, length)| *length);
        let Some((name, _)) =
            longest.filter(|(_, length)| total >= MAX_REPLY_CHARS && *length > LONGEST_HEAD)
        else {
            return Ok(reply);
        };
        let name = name.clone();
        let (whole, extension) = match reply.fields[&name].take() {
            Value::String(text) => (text, "txt"),
            other => (other.to_string(), "json"),
        };
        reply.fields[&name] = head(&whole, HEAD_CHARS).into();
        reply.lines.shift_remove(&name);
        let saved =
            call.files()?.save(Folder::Downloads, &format!("{tool}-{name}.{extension}"), whole.into()).await;
        let file = saved.map_err(|error| {
            error.noted(format!("{tool} itself ran: only its long {name} was not stored"))
        })?;
        reply.fields.insert("truncated".into(), true.into());
        let key = if reply.fields.contains_key("file") { format!("{name}_file") } else { "file".into() };
        reply.fields.insert(key, json!(file));
    }
}

pub fn fit_error(mut shown: ShownError) -> Error {
    let kept = head(&shown.error, MAX_ERROR_CHARS);
    if kept.len() < shown.error.len() {
        shown.error = format!("{kept}…");
    }
    Error::Shown(shown)
}
