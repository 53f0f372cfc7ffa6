use crate::bidi::{cdp::DevTools, context::ContextId};
use serde::{Deserialize, Serialize};

const MAX_FILLED: usize = 8;

/// All that survives between calls. It lies in the item that each call writes, so it must stay small.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageState {
    pub url: String,
    pub title: String,
    /// The page has taken input since it loaded, which a reopen would lose.
    pub took_input: bool,
    /// When the tab's document began, which tells it from the next one.
    pub(super) document: f64,
    /// The documents that had taken input when their tabs were left.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    filled: Vec<f64>,
    pub(super) tab: ContextId,
    /// The tab's, on Chrome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) devtools: Option<DevTools>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) frame: Option<ContextId>,
    /// See [`super::popups`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) in_new_popup: bool,
    /// chromedriver has yet to attach to a new tab, so no classic command may be sent while a dialog could be up.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_unattached_tab: bool,
    /// The dialog that the last call left open meanwhile, which a new socket has no other way to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) unattached_dialog: Option<String>,
    pub(super) tabs: Vec<Tab>,
    pub(super) last_tab: u32,
    pub(super) last_ref: u64,
    /// A fingerprint of the origin that was last recorded as visited.
    pub(super) noted_origin: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) left: Option<Left>,
    /// For how many more calls to look for a download that was still running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) download_checks: Option<u8>,
}

/// A tab's number, the end of its context id, and its opener's number or 0.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Tab(pub u32, pub String, pub u32);

/// How the last call left the tab, which a new socket has no event to tell it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Left {
    Dialog,
    Loading,
    Navigating,
}

impl PageState {
    /// Only the ref counter carries over, so that no ref is ever given twice.
    pub fn for_new_browser(&self) -> Self {
        Self { last_ref: self.last_ref, ..Self::default() }
    }

    /// A call died before it could store this, so it may have given out refs and input that are not counted here.
    pub fn after_unknown_call(&mut self) {
        self.last_ref += 1000;
        self.took_input = true;
    }

    pub(super) fn leave_for(&mut self, tab: ContextId) {
        if self.took_input {
            self.filled.insert(0, self.document);
            self.filled.truncate(MAX_FILLED);
        }
        (self.tab, self.devtools, self.frame, self.left) = (tab, None, None, None);
    }

    pub(super) fn note_document(&mut self, document: f64) {
        if self.document != document {
            let took_input = self.filled.extract_if(.., |filled| *filled == document).count() > 0;
            (self.document, self.took_input, self.frame) = (document, took_input, None);
        }
    }

    /// The current tab, once a call has seen one.
    pub fn tab(&self) -> Option<&ContextId> {
        (!self.tabs.is_empty()).then_some(&self.tab)
    }

    pub fn in_frame(&self) -> bool {
        self.frame.is_some()
    }
}
