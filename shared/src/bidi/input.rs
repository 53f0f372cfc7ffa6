//! The `input` module: real pointer and key events.

use super::{commands, context::ContextId, script::SharedReference};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};

commands! {
    PerformActions<'_> => "input.performActions" -> IgnoredAny;
    ReleaseActions<'_> => "input.releaseActions" -> IgnoredAny;
    SetFiles<'_> => "input.setFiles" -> IgnoredAny;
}

/// Does not return while a dialog that it opened is up.
#[derive(Serialize)]
pub struct PerformActions<'a> {
    pub context: &'a ContextId,
    pub actions: [Source; 1],
}

#[derive(Serialize)]
pub struct ReleaseActions<'a> {
    pub context: &'a ContextId,
}

#[derive(Serialize)]
pub struct SetFiles<'a> {
    pub context: &'a ContextId,
    pub element: &'a SharedReference,
    pub files: &'a [String],
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Source {
    Pointer { id: String, actions: Vec<PointerAction> },
    Key { id: &'static str, actions: Vec<KeyAction> },
    Wheel { id: &'static str, actions: [WheelAction; 1] },
}

impl Source {
    pub fn mouse(actions: Vec<PointerAction>) -> Self {
        Self::Pointer { id: "mouse".into(), actions }
    }

    pub fn keyboard(actions: Vec<KeyAction>) -> Self {
        Self::Key { id: "keyboard", actions }
    }
}

/// In CSS pixels from the corner of a frame's view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "type")]
pub enum PointerAction {
    #[serde(rename = "pointerMove")]
    Move(Point),
    #[serde(rename = "pointerDown")]
    Down { button: u8 },
    #[serde(rename = "pointerUp")]
    Up { button: u8 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "type", content = "value")]
pub enum KeyAction {
    #[serde(rename = "keyDown")]
    Down(char),
    #[serde(rename = "keyUp")]
    Up(char),
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum WheelAction {
    Scroll { x: i32, y: i32, delta_x: i32, delta_y: i32 },
}
