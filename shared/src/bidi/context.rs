//! The `browsingContext` module: tabs and frames.

use super::commands;
use serde::{Deserialize, Serialize, de::IgnoredAny};

commands! {
    GetTree => "browsingContext.getTree" -> Tree;
    GetFrames<'_> => "browsingContext.getTree" -> Tree;
    Create => "browsingContext.create" -> Created;
    CreateBehind => "browsingContext.create" -> Created;
    Activate<'_> => "browsingContext.activate" -> IgnoredAny;
    Close<'_> => "browsingContext.close" -> IgnoredAny;
    Navigate<'_> => "browsingContext.navigate" -> IgnoredAny;
    Reload<'_> => "browsingContext.reload" -> IgnoredAny;
    TraverseHistory<'_> => "browsingContext.traverseHistory" -> IgnoredAny;
    HandleUserPrompt<'_> => "browsingContext.handleUserPrompt" -> IgnoredAny;
    SetViewport<'_> => "browsingContext.setViewport" -> IgnoredAny;
    CaptureScreenshot<'_> => "browsingContext.captureScreenshot" -> Base64;
    Print<'_> => "browsingContext.print" -> Base64;
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContextId(pub String);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GetTree {
    pub max_depth: u32,
}

/// One tab with all its frames.
#[derive(Serialize)]
pub struct GetFrames<'a> {
    pub root: &'a ContextId,
}

#[derive(Deserialize)]
pub struct Tree {
    pub contexts: Vec<ContextInfo>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ContextInfo {
    pub context: ContextId,
    pub url: String,
    pub original_opener: Option<ContextId>,
    pub children: Option<Vec<ContextInfo>>,
}

#[derive(Serialize)]
pub struct Create {
    pub r#type: &'static str,
}

/// A tab that does not take the current one's place on the screen.
#[derive(Serialize)]
pub struct CreateBehind {
    r#type: &'static str,
    background: bool,
}

impl CreateBehind {
    pub const TAB: Self = Self { r#type: "tab", background: true };
}

#[derive(Deserialize)]
pub struct Created {
    pub context: ContextId,
}

#[derive(Serialize)]
pub struct Activate<'a> {
    pub context: &'a ContextId,
}

#[derive(Serialize)]
pub struct Close<'a> {
    pub context: &'a ContextId,
}

#[derive(Serialize)]
pub struct Navigate<'a> {
    pub context: &'a ContextId,
    pub url: &'a str,
    pub wait: &'static str,
}

#[derive(Serialize)]
pub struct Reload<'a> {
    pub context: &'a ContextId,
    pub wait: &'static str,
}

#[derive(Serialize)]
pub struct TraverseHistory<'a> {
    pub context: &'a ContextId,
    pub delta: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HandleUserPrompt<'a> {
    pub context: &'a ContextId,
    pub accept: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_text: Option<&'a str>,
}

#[derive(Serialize)]
pub struct SetViewport<'a> {
    pub context: &'a ContextId,
    /// None gives the view back to the window.
    pub viewport: Option<Size>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Serialize)]
pub struct CaptureScreenshot<'a> {
    pub context: &'a ContextId,
    /// `viewport` or `document`.
    pub origin: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<Clip>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Clip {
    Box(Area),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Serialize)]
pub struct Print<'a> {
    pub context: &'a ContextId,
    pub background: bool,
    /// `portrait` or `landscape`.
    pub orientation: &'static str,
}

#[derive(Deserialize)]
pub struct Base64 {
    pub data: String,
}
