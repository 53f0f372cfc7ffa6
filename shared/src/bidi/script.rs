//! The `script` module.

use super::{commands, context::ContextId};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;

commands! {
    CallFunction<'_> => "script.callFunction" -> Evaluated;
    AddPreloadScript<'_> => "script.addPreloadScript" -> IgnoredAny;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CallFunction<'a> {
    pub function_declaration: &'a str,
    pub arguments: Vec<LocalValue>,
    pub target: Target<'a>,
    pub await_promise: bool,
}

#[derive(Serialize)]
pub struct Target<'a> {
    pub context: &'a ContextId,
    /// None is the page's own world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AddPreloadScript<'a> {
    pub function_declaration: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<&'a str>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", content = "value", rename_all = "lowercase")]
pub enum LocalValue {
    Null,
    Boolean(bool),
    Number(serde_json::Number),
    String(String),
    Array(Vec<LocalValue>),
    Object(Vec<(String, LocalValue)>),
}

impl From<Value> for LocalValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Boolean(flag),
            Value::Number(number) => Self::Number(number),
            Value::String(text) => Self::String(text),
            Value::Array(items) => Self::Array(items.into_iter().map(Self::from).collect()),
            Value::Object(map) => {
                Self::Object(map.into_iter().map(|(key, item)| (key, item.into())).collect())
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Evaluated {
    Success { result: RemoteValue },
    Exception { exception_details: Exception },
}

#[derive(Deserialize)]
pub struct Exception {
    pub text: String,
}

/// Only the kinds that our own page code returns.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum RemoteValue {
    String {
        value: String,
    },
    Array {
        value: Vec<RemoteValue>,
    },
    Window {
        value: WindowProxy,
    },
    Node(SharedReference),
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
pub struct WindowProxy {
    pub context: ContextId,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedReference {
    pub shared_id: String,
}
