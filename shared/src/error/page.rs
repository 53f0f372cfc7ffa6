//! What the page can do wrong, or a caller can ask of it in vain. Each is a 400.

use serde::Deserialize;

#[derive(Debug, thiserror::Error)]
pub enum PageFault {
    #[error("the page could not be loaded: {0}")]
    Unreachable(String),
    #[error("the site did not answer within page_load_timeout ({0} s). Retry, or navigate elsewhere")]
    LoadTimedOut(u32),
    #[error("there is no page to go {0} to")]
    NoHistory(&'static str),
    #[error(
        "the page did not respond: it is busy, or waiting for a site that does not answer. Retry, or navigate"
    )]
    Unresponsive,
    #[error(
        "the page was replaced during the call, which may have done part of its work. Look at it before you repeat the call"
    )]
    Replaced,
    #[error(
        "the frame that was switched to has gone, so selectors and scripts apply to the whole page again"
    )]
    FrameGone,
    #[error("a dialog is open and blocks the page: {0:?}. Answer it with the dialog tool")]
    DialogOpen(String),
    #[error("no dialog is open")]
    NoDialog,
    #[error("the script failed: {0}")]
    Script(String),
    #[error("the script did not finish within script_timeout ({0} s), and may still be running")]
    ScriptTimedOut(u32),
    #[error("{0}")]
    AssertionFailed(String),
    /// The page code words these itself, since only it can name the elements.
    #[error("{}", .0.message)]
    Element(ElementFault),
}

#[derive(Debug, Deserialize)]
pub struct ElementFault {
    pub code: ElementCode,
    pub message: String,
    /// The page is in the middle of something that may yet mend this.
    #[serde(default)]
    pub restless: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ElementCode {
    BadSelector,
    NotFound,
    /// Not this document's ref. Another frame may hold it.
    ForeignRef,
    StaleRef,
    Ambiguous,
    NotVisible,
    Covered,
    Disabled,
    ReadOnly,
    Moving,
    WrongElement,
    BadValue,
    NoEffect,
}

impl PageFault {
    pub fn element(code: ElementCode, message: impl Into<String>) -> Self {
        Self::Element(ElementFault { code, message: message.into(), restless: false })
    }

    pub(super) fn code(&self) -> &'static str {
        match self {
            Self::Unreachable(_) => "site_unreachable",
            Self::LoadTimedOut(_) => "page_load_timeout",
            Self::NoHistory(_) => "no_history",
            Self::Unresponsive => "page_unresponsive",
            Self::Replaced => "page_replaced",
            Self::FrameGone => "frame_gone",
            Self::DialogOpen(_) => "dialog_open",
            Self::NoDialog => "no_dialog",
            Self::Script(_) => "script_error",
            Self::ScriptTimedOut(_) => "script_timeout",
            Self::AssertionFailed(_) => "assertion_failed",
            Self::Element(fault) => match fault.code {
                ElementCode::BadSelector => "bad_selector",
                ElementCode::NotFound => "element_not_found",
                ElementCode::ForeignRef | ElementCode::StaleRef => "stale_ref",
                ElementCode::Ambiguous => "ambiguous",
                ElementCode::NotVisible => "not_visible",
                ElementCode::Covered => "covered",
                ElementCode::Disabled => "disabled",
                ElementCode::ReadOnly => "read_only",
                ElementCode::Moving => "moving",
                ElementCode::WrongElement => "wrong_element",
                ElementCode::BadValue => "bad_value",
                ElementCode::NoEffect => "no_effect",
            },
        }
    }
}
