//! How a caller names an element, and how long it may take to appear.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;
use std::{borrow::Cow, time::Duration};

const DEFAULT_WAIT: Duration = Duration::from_secs(10);
const MAX_BYTES: usize = 8 << 10;
/// Chrome's CSS parser recurses, and `:is(` nested thousands deep takes the page down.
const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Selector {
    selector: String,
    /// The object forms take the first of several matches.
    first: bool,
}

impl Selector {
    pub fn reference(&self) -> Option<&str> {
        let digits = self.selector.strip_prefix('e')?;
        (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some(&self.selector)
    }

    fn is_within_limits(&self) -> bool {
        let mut depths = self.selector.bytes().scan(0usize, |depth, byte| {
            match byte {
                b'(' | b'[' => *depth += 1,
                b')' | b']' => *depth = depth.saturating_sub(1),
                _ => {}
            }
            Some(*depth)
        });
        self.selector.len() <= MAX_BYTES && depths.all(|depth| depth <= MAX_DEPTH)
    }

    fn from_json(value: Value) -> Option<Self> {
        match value {
            // No selector starts with a brace, so this is an object sent as a string.
            Value::String(text) if text.trim_start().starts_with('{') => {
                Self::from_json(serde_json::from_str(&text).ok()?)
            }
            Value::String(text) => {
                let text = text.trim();
                let bare = text.strip_prefix("ref=").or(text.strip_prefix('@')).unwrap_or(text);
                Some(Self { selector: bare.into(), first: false })
            }
            Value::Object(fields) => {
                let mut given = fields.iter().filter(|(_, value)| !value.is_null() && *value != "");
                let (engine, query) = given.next().filter(|_| given.next().is_none())?;
                let selector = format!("{engine}={}", query.as_str()?);
                matches!(engine.as_str(), "css" | "xpath").then_some(Self { selector, first: true })
            }
            _ => None,
        }
    }
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Self::from_json(Value::deserialize(deserializer)?) {
            Some(selector) if selector.is_within_limits() => Ok(selector),
            Some(_) => Err(D::Error::custom("a selector is at most 8 KiB, with brackets at most 32 deep")),
            None => Err(D::Error::custom("a selector is a string, or an object with either css or xpath")),
        }
    }
}

impl JsonSchema for Selector {
    fn schema_name() -> Cow<'static, str> {
        "Selector".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Wait {
    #[schemars(range(max = 240))]
    wait_timeout: Option<f64>,
}

impl Wait {
    pub fn limit(self) -> Duration {
        self.wait_timeout
            .map_or(DEFAULT_WAIT, |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }

    pub(super) fn was_passed(self) -> bool {
        self.wait_timeout.is_some()
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Sought {
    pub selector: Option<Selector>,
    #[serde(flatten)]
    pub wait: Wait,
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn read(value: Value) -> Option<(String, bool)> {
        Selector::from_json(value).map(|read| (read.selector, read.first))
    }

    #[test]
    fn takes_strings_and_the_two_objects() {
        assert_eq!(read(json!(" @e12 ")), Some(("e12".into(), false)));
        assert_eq!(read(json!({"css": "a", "xpath": null})), Some(("css=a".into(), true)));
        assert_eq!(read(json!(r#"{"xpath": "//a"}"#)), Some(("xpath=//a".into(), true)));
        for bad in [
            json!({}),
            json!({"id": "a"}),
            json!({"css": "a", "xpath": "//a"}),
            json!({"css": 1}),
            json!("{"),
        ] {
            assert_eq!(read(bad), None);
        }
    }

    #[test]
    fn refuses_what_is_too_long_or_too_deep_for_a_browser() {
        let is_taken = |text: String| Selector::deserialize(json!(text)).is_ok();
        let tried = [":is(".repeat(32), ":is(a)".repeat(1000), ":is(".repeat(33), "a".repeat(MAX_BYTES + 1)];
        assert_eq!(tried.map(is_taken), [true, true, false, false]);
    }

    #[test]
    fn an_element_name_is_not_a_ref() {
        let is_ref = |text: &str| Selector::from_json(json!(text)).unwrap().reference().is_some();
        assert_eq!(["e7", "e", "em", "e7 a"].map(is_ref), [true, false, false, false]);
    }
}
