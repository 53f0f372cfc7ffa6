//! The `browsingContext` module: tabs and frames.

use super::Command;
use serde::{Deserialize, Serialize, de::IgnoredAny};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContextId(pub String);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GetTree {
    pub max_depth: u32,
}

#[derive(Deserialize)]
pub struct Tree {
    pub contexts: Vec<ContextInfo>,
}

#[derive(Deserialize)]
pub struct ContextInfo {
    pub context: ContextId,
    pub url: String,
}

impl Command for GetTree {
    const METHOD: &'static str = "browsingContext.getTree";
    type Reply = Tree;
}

#[derive(Serialize)]
pub struct Navigate<'a> {
    pub context: &'a ContextId,
    pub url: &'a str,
    pub wait: &'static str,
}

impl Command for Navigate<'_> {
    const METHOD: &'static str = "browsingContext.navigate";
    type Reply = IgnoredAny;
}
