//! Checks a tool's arguments before anything is touched.

use super::Call;
use crate::{
    error::{Error, Result},
    loose,
    schema::Object,
    text::head,
    tools::Declaration,
};
use serde_json::Value;

const MAX_DEPTH: usize = 64;
const MAX_TARGET_CHARS: usize = 120;

pub fn parse(call: &Call, tool: &Declaration, arguments: Object) -> Result<Object> {
    // Measured after loosening, which can turn a JSON string into a deep object.
    let mut arguments = loose::tighten(arguments, tool.input_schema(), "").map_err(Error::InvalidArgument)?;
    if size(arguments.iter().map(|(name, value)| (name.len(), value)), 1)? > tool.max_bytes {
        return Err(Error::TooLarge(format!("the arguments are over {} MiB", tool.max_bytes >> 20)));
    }
    if let Some(url) = arguments.get_mut("url") {
        let typed = url.as_str().ok_or_else(|| Error::invalid("url must be a string"))?;
        *url = call.destination(typed)?.as_str().into();
    }
    Ok(arguments)
}

/// About the length as JSON, without writing it out.
fn size<'a>(entries: impl Iterator<Item = (usize, &'a Value)>, depth: usize) -> Result<usize> {
    if depth > MAX_DEPTH {
        return Err(Error::TooLarge(format!("the arguments are nested over {MAX_DEPTH} deep")));
    }
    let mut total = 0;
    for (name_length, value) in entries {
        let children: Vec<(usize, &Value)> = match value {
            Value::Array(items) => items.iter().map(|item| (0, item)).collect(),
            Value::Object(map) => map.iter().map(|(name, item)| (name.len(), item)).collect(),
            leaf => {
                total += name_length + 2 + leaf.as_str().map_or(0, str::len);
                continue;
            }
        };
        total += name_length + 2 + size(children.into_iter(), depth + 1)?;
    }
    Ok(total)
}

/// What a call was aimed at, for the history: its selector, else its URL without credentials, query or fragment.
pub fn target(arguments: &Object) -> Option<String> {
    let target = match (arguments.get("selector"), arguments.get("url")) {
        (Some(selector), _) => selector.as_str().map_or_else(|| selector.to_string(), String::from),
        (None, url) => place(url?.as_str()?)?,
    };
    Some(head(&target, MAX_TARGET_CHARS).to_owned())
}

pub fn place(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(url::Url::has_host)?;
    Some(head(&format!("{}{}", url.origin().ascii_serialization(), url.path()), MAX_TARGET_CHARS).to_owned())
}
