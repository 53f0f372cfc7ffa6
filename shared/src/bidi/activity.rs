//! What a socket's `browsingContext` events add up to. A kept socket goes on learning between calls.

use super::{Event, context::ContextId};
use crate::site_data::origin_of;
use indexmap::IndexSet;
use serde::Deserialize;
use std::collections::HashMap;

/// A page that reloads its adverts for hours between two calls must not fill the memory.
const MAX_ARRIVALS: usize = 2_000;

#[derive(Debug, Default)]
pub struct Activity {
    /// Whether a call has subscribed this socket and caught it up with the browser.
    pub is_attached: bool,
    /// Counts events, so that a call can ask what has happened since some moment.
    pub clock: u64,
    /// A tab has opened or closed since the list was last read.
    pub tabs_changed: bool,
    /// The message of each open dialog.
    pub dialogs: HashMap<ContextId, String>,
    /// When a dialog last closed.
    pub dialog_closed: u64,
    /// Downloads that have begun and not been collected, and how many of those are still running.
    pub downloads: u32,
    pub downloading: u32,
    /// The origins that contexts have loaded a document of, until they are recorded as visited.
    pub arrivals: IndexSet<(ContextId, String)>,
    navigations: HashMap<ContextId, Navigation>,
}

#[derive(Debug)]
struct Navigation {
    id: Option<String>,
    url: Option<String>,
    started: u64,
    progress: Progress,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Pending,
    /// Chrome says this first of a download, of an answer with no content, and of its own error page.
    Failed,
    Done,
}

#[derive(Deserialize)]
struct Params {
    context: ContextId,
    parent: Option<ContextId>,
    navigation: Option<String>,
    url: Option<String>,
    message: Option<String>,
    handler: Option<String>,
}

impl Activity {
    /// How the context's latest navigation stands, if it began after `since`.
    pub fn navigation(&self, context: &ContextId, since: u64) -> Option<Progress> {
        self.navigations.get(context).filter(|latest| latest.started > since).map(|latest| latest.progress)
    }

    /// For a navigation whose end raised no event, such as a return to a cached page.
    pub fn end_navigation(&mut self, context: &ContextId) {
        if let Some(latest) = self.navigations.get_mut(context) {
            latest.progress = Progress::Done;
        }
    }

    pub(super) fn note(&mut self, name: &str, event: &Event) {
        let Some(Params { context, parent, navigation: id, url, message, handler }) = event.params() else {
            return;
        };
        self.clock += 1;
        if matches!(name, "navigationCommitted" | "domContentLoaded") && self.arrivals.len() < MAX_ARRIVALS {
            self.arrivals.extend(url.as_deref().and_then(origin_of).map(|origin| (context.clone(), origin)));
        }
        let latest = self.navigations.get_mut(&context).filter(|latest| latest.id == id);
        match (name, latest) {
            ("navigationFailed" | "navigationAborted", Some(latest))
                if latest.progress == Progress::Pending =>
            {
                latest.progress = Progress::Failed;
            }
            ("navigationCommitted" | "downloadWillBegin" | "fragmentNavigated", Some(latest)) => {
                latest.progress = Progress::Done
            }
            // Chrome announces no commit for its error page or for a link's new tab. Firefox gives the old document's
            // event the id of the navigation that is replacing it.
            ("domContentLoaded", Some(latest))
                if latest.progress == Progress::Failed || latest.url == url =>
            {
                latest.progress = Progress::Done
            }
            _ => {}
        }
        match name {
            "navigationStarted" => {
                self.navigations.insert(
                    context,
                    Navigation { id, url, started: self.clock, progress: Progress::Pending },
                );
            }
            "contextCreated" => self.tabs_changed |= parent.is_none(),
            "contextDestroyed" => {
                self.tabs_changed |= parent.is_none();
                self.navigations.remove(&context);
                self.dialogs.remove(&context);
            }
            // The browser answers a `beforeunload` prompt by itself.
            "userPromptOpened" if handler.as_deref() == Some("accept") => {}
            "userPromptOpened" => drop(self.dialogs.insert(context, message.unwrap_or_default())),
            // A dialog that was found by asking is filed under its tab, but closes in its frame's name.
            "userPromptClosed" => {
                self.dialog_closed = self.clock;
                if self.dialogs.remove(&context).is_none() {
                    self.dialogs.clear();
                }
            }
            "downloadWillBegin" => {
                (self.downloads, self.downloading) = (self.downloads + 1, self.downloading + 1)
            }
            "downloadEnd" => {
                (self.downloads, self.downloading) =
                    (self.downloads.max(1), self.downloading.saturating_sub(1))
            }
            _ => {}
        }
    }
}
