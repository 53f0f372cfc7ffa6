//! `log.entryAdded`. <https://www.w3.org/TR/webdriver-bidi/#event-log-entryAdded>

use crate::capture::entry::{Level, Message, Text};
use serde::Deserialize;
use serde_json::Value;

const MAX_DEPTH: usize = 4;
const MAX_MEMBERS: usize = 20;

pub struct Heard {
    pub at_ms: u64,
    pub realm: String,
    pub message: Message,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntryAdded {
    r#type: String,
    level: Level,
    text: Option<String>,
    timestamp: u64,
    source: Source,
    stack_trace: Option<StackTrace>,
    #[serde(default)]
    args: Vec<Value>,
}

#[derive(Deserialize)]
struct Source {
    realm: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    call_frames: Vec<Frame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    url: String,
    line_number: i64,
    column_number: i64,
}

impl StackTrace {
    /// The innermost place in a script that has a URL, counted from 1 as an editor does.
    pub fn place(self) -> Option<Text> {
        let Frame { url, line_number, column_number } =
            self.call_frames.into_iter().find(|frame| frame.url.contains("://"))?;
        let url = super::network::without_password(&url);
        Some(Text::new(&format!(
            "{url}:{}:{}",
            line_number.saturating_add(1),
            column_number.saturating_add(1)
        )))
    }
}

pub fn read(event: EntryAdded) -> Heard {
    // The browser's own text gives an object as `Object(2)`.
    let mut text = event.text.unwrap_or_default();
    for arg in &event.args {
        let name = match arg["type"].as_str() {
            Some("object") => "Object",
            Some("array") => "Array",
            _ => continue,
        };
        if let Some(members) = arg["value"].as_array() {
            text = text.replacen(&format!("{name}({})", members.len()), &show(arg, 0), 1);
        }
    }
    let message = Message {
        level: event.level,
        text: Text::new(&text),
        source: event.stack_trace.and_then(StackTrace::place),
        uncaught: event.r#type != "console",
    };
    Heard { at_ms: event.timestamp, realm: event.source.realm.unwrap_or_default(), message }
}

/// A BiDi remote value, much as a console prints it.
fn show(remote: &Value, depth: usize) -> String {
    let kind = remote["type"].as_str().unwrap_or_default();
    match (kind, &remote["value"]) {
        ("array" | "object", Value::Array(members)) if depth < MAX_DEPTH => {
            let member = |member: &Value| match member[0].as_str() {
                Some(name) => format!("{name}: {}", show(&member[1], depth + 1)),
                None => show(member, depth + 1),
            };
            enclose(
                kind == "array",
                members.iter().take(MAX_MEMBERS).map(member),
                members.len() > MAX_MEMBERS,
            )
        }
        ("string", value) | (_, value @ (Value::Number(_) | Value::Bool(_))) => value.to_string(),
        (_, Value::String(text)) => text.clone(),
        _ => kind.into(),
    }
}

pub fn enclose(is_array: bool, members: impl Iterator<Item = String>, has_more: bool) -> String {
    let members = members.chain(has_more.then(|| "…".into())).collect::<Vec<_>>().join(", ");
    if is_array { format!("[{members}]") } else { format!("{{{members}}}") }
}
