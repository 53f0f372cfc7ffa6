//! What a socket's events about tabs and frames add up to. A kept socket goes on learning between calls.

use super::{Event, context::ContextId, session::Subscribe};
use crate::site_data::origin_of;
use indexmap::IndexSet;
use serde::Deserialize;
use std::collections::{HashMap, HashSet};

/// A page that reloads its adverts for hours between two calls must not fill the memory.
const MAX_ARRIVALS: usize = 2_000;

const TAB_CREATED: &str = "goog:cdp.Target.targetCreated";
const STOPPED_LOADING: &str = "goog:cdp.Page.frameStoppedLoading";

pub const CONTEXT_EVENTS: Subscribe = Subscribe::to(&["browsingContext"]);
/// Not `contextCreated`: chromedriver holds back every message until that tab is ready, which it never is if its first
/// page raises a dialog.
pub const CHROME_EVENTS: Subscribe = Subscribe::to(&[
    TAB_CREATED,
    STOPPED_LOADING,
    "browsingContext.contextDestroyed",
    "browsingContext.domContentLoaded",
    "browsingContext.downloadEnd",
    "browsingContext.downloadWillBegin",
    "browsingContext.fragmentNavigated",
    "browsingContext.historyUpdated",
    "browsingContext.navigationAborted",
    "browsingContext.navigationCommitted",
    "browsingContext.navigationFailed",
    "browsingContext.navigationStarted",
    "browsingContext.userPromptClosed",
    "browsingContext.userPromptOpened",
]);

#[derive(Debug, Default)]
pub struct Activity {
    /// Whether a call has subscribed this socket and caught it up with the browser.
    pub is_attached: bool,
    /// Counts events, so that a call can ask what has happened since some moment.
    pub clock: u64,
    /// A tab has opened or closed since the list was last read.
    pub tabs_changed: bool,
    /// The tabs on that list.
    listed_tabs: HashSet<ContextId>,
    /// Tabs that Chrome has announced, which it does a moment before chromedriver lists them.
    pub coming_tabs: HashSet<ContextId>,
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

#[derive(Deserialize)]
struct Relayed<T> {
    params: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetCreated {
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: ContextId,
    /// Set for a page that is prerendered, and so is no tab.
    subtype: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoppedLoading {
    frame_id: ContextId,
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

    pub fn note_listed(&mut self, tabs: HashSet<ContextId>) {
        self.coming_tabs.retain(|tab| !tabs.contains(tab));
        self.tabs_changed |= !self.coming_tabs.is_empty();
        self.listed_tabs = tabs;
    }

    /// False for an event that is none of its business.
    pub(super) fn note(&mut self, event: &Event) -> bool {
        let noted = match event.method.as_str() {
            TAB_CREATED => event.params().map(|Relayed { params }| self.note_target(params)),
            STOPPED_LOADING => event.params().map(|Relayed { params }| self.note_stop(params)),
            method => method
                .strip_prefix("browsingContext.")
                .and_then(|name| event.params().map(|params| self.note_context_event(name, params))),
        };
        noted.is_some()
    }

    fn note_target(&mut self, TargetCreated { target_info: target }: TargetCreated) {
        if target.subtype.is_none() && !self.listed_tabs.contains(&target.target_id) {
            self.clock += 1;
            self.tabs_changed = true;
            self.coming_tabs.insert(target.target_id);
        }
    }

    /// With its network events off, nothing else tells that Chrome dropped a navigation, as it does for a 204.
    fn note_stop(&mut self, StoppedLoading { frame_id }: StoppedLoading) {
        if let Some(latest) =
            self.navigations.get_mut(&frame_id).filter(|it| it.progress == Progress::Pending)
        {
            latest.progress = Progress::Failed;
        }
    }

    fn note_context_event(&mut self, name: &str, params: Params) {
        let Params { context, parent, navigation: id, url, message, handler } = params;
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
                self.coming_tabs.remove(&context);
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
