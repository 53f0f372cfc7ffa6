//! What the last open asked for and got. Each open writes a new one, which counts only once the state names it, so a
//! holder that lost its lease cannot change it.

use super::{Resolved, state::or_none};
use crate::{capabilities::Sent, schema::Object};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Opening {
    #[serde(flatten)]
    pub resolved: Resolved,
    #[serde(deserialize_with = "well_formed_entries")]
    pub sent: Vec<Sent>,
    #[serde(deserialize_with = "or_none")]
    pub ran: Option<Ran>,
    pub started: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ran {
    #[serde(deserialize_with = "or_none")]
    pub version: Option<String>,
    #[serde(deserialize_with = "or_none")]
    pub node: Option<String>,
    #[serde(deserialize_with = "or_none")]
    pub live_view: Option<bool>,
}

impl Ran {
    pub fn from_reply(capabilities: &Object) -> Self {
        let text = |key: &str| capabilities.get(key)?.as_str().map(String::from);
        let live_view = capabilities.get("se:vncEnabled").and_then(Value::as_bool);
        Self { version: text("browserVersion"), node: text("se:containerName"), live_view }
    }
}

fn well_formed_entries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Sent>, D::Error> {
    let entries: Option<Vec<Value>> = or_none(deserializer)?;
    Ok(entries.into_iter().flatten().filter_map(|entry| Sent::deserialize(entry).ok()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::decode;

    #[test]
    fn missing_or_malformed_parts_still_read() {
        let body = r#"{"format": 1, "settings": {"width": 800}, "ran": {"version": 156, "node": "n", "live_view": "yes"},
                       "sent": [{"key": "a", "value": 1, "sources": ["raw"]}, {"key": 2}, null]}"#;
        let opening: Opening = decode(body).unwrap();
        assert_eq!((opening.resolved.settings.width, opening.sent.len()), (Some(800), 1));
        assert_eq!(opening.ran, Some(Ran { node: Some("n".into()), ..Ran::default() }));
        for body in [r#"{"format": 1}"#, r#"{"format": 1, "sent": "x", "ran": 5}"#] {
            let opening: Opening = decode(body).unwrap();
            assert_eq!((opening.sent.len(), opening.ran), (0, None));
        }
    }
}
