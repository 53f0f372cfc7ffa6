//! No reply passes 40,000 characters. Tools size their own text; this catches what they cannot, such as a script's result.

use super::{Call, Reply};
use crate::{
    error::{Error, Result, ShownError},
    files::Folder,
    schema::Object,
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
    // A run's report stays readable: its steps' long results go first.
    while reply.fields.contains_key("steps") && length(&reply.fields) >= MAX_REPLY_CHARS {
        let steps = reply.fields.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten();
        let sized = steps.filter_map(Value::as_object_mut).map(|step| (length(step), step));
        let long = sized.filter(|(length, step)| *length > 2 * HEAD_CHARS && !step.contains_key("truncated"));
        match long.filter(|(_, step)| step.contains_key("result")).max_by_key(|(length, _)| *length) {
            Some((_, step)) => move_to_file(call, tool, step, "result").await?,
            None => break,
        }
    }
    loop {
        let lengths: Vec<(&String, usize)> =
            reply.fields.iter().map(|(name, value)| (name, field_length(name, value))).collect();
        let total: usize = lengths.iter().map(|(_, length)| length).sum();
        let longest = lengths.into_iter().max_by_key(|(_, length)| *length);
        let Some((name, _)) =
            longest.filter(|(_, length)| total >= MAX_REPLY_CHARS && *length > LONGEST_HEAD)
        else {
            return Ok(reply);
        };
        let name = name.clone();
        reply.lines.shift_remove(&name);
        move_to_file(call, tool, &mut reply.fields, &name).await?;
    }
}

fn length(fields: &Object) -> usize {
    fields.iter().map(|(name, value)| field_length(name, value)).sum()
}

fn field_length(name: &str, value: &Value) -> usize {
    name.len() + 4 + value.to_string().chars().count()
}

async fn move_to_file(call: &Call, tool: &str, fields: &mut Object, name: &str) -> Result<()> {
    let (whole, extension) = match fields[name].take() {
        Value::String(text) => (text, "txt"),
        other => (other.to_string(), "json"),
    };
    fields[name] = head(&whole, HEAD_CHARS).into();
    let saved =
        call.files()?.save(Folder::Downloads, &format!("{tool}-{name}.{extension}"), whole.into()).await;
    let file = saved
        .map_err(|error| error.noted(format!("{tool} itself ran: only its long {name} was not stored")))?;
    fields.insert("truncated".into(), true.into());
    let key = if fields.contains_key("file") { format!("{name}_file") } else { "file".into() };
    fields.insert(key, json!(file));
    Ok(())
}

pub fn fit_error(mut shown: ShownError) -> Error {
    let kept = head(&shown.error, MAX_ERROR_CHARS);
    if kept.len() < shown.error.len() {
        shown.error = format!("{kept}…");
    }
    Error::Shown(shown)
}
