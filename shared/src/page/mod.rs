//! One call's hold on a browser: everything between the BiDi socket and a page tool's result.
//!
//! The code that runs inside pages is in `shared/page/`. An action is a command there that finds and checks its
//! element, then real input, then a command that waits for the effects and reports them.

mod attach;
mod capture;
mod devtools;
mod dialogs;
mod downloads;
mod extract;
mod fields;
mod frames;
mod hibernation;
mod input;
mod keys;
mod listing;
mod locate;
mod navigation;
mod pointer;
mod popups;
mod sandbox;
mod script;
mod secrets;
mod selector;
mod settle;
mod state;
mod steps;
mod tabs;
mod typing;
mod upload;

pub use capture::{Picture, Region};
pub use extract::{Extracted, Format};
pub use fields::PageFields;
pub use hibernation::OpenTabs;
pub use keys::{Chord, presses};
pub use listing::{Element, Outline, Query};
pub use locate::Hit;
pub use navigation::History;
pub use pointer::{Destination, Gesture, Position};

pub use selector::{Selector, Sought, Wait};
pub use state::PageState;
pub use tabs::TabInfo;
pub use typing::Writing;

use crate::{
    bidi::{Bidi, activity::Activity, context::ContextId},
    call::Call,
    capabilities::BrowserKind,
    error::{PageFault, Result},
    schema::Object,
    webdriver::{DriverError, Session},
    workspace::{Held, Permit, Window},
};
use std::time::Duration;

/// What the call path lends a page.
pub struct Link {
    pub call: Call,
    pub held: Held,
    pub session: Session,
    pub bidi: Bidi,
    pub permit: Permit,
}

pub struct Page {
    pub link: Link,
    pub state: PageState,
    /// Set by `resize`, so that the workspace's settings follow.
    pub resized: Option<Window>,
    /// The elements that actions have touched, in order, until somebody takes them.
    pub hits: Vec<Hit>,
    /// What a caller's script reads as `params`. They travel as values, never as source.
    pub params: Object,
    /// Nobody will read this step's `changes`, unless it loads a new page.
    pub brief: bool,
    /// An operator wrote the scripts that are run, so they are not kept from secrets.
    pub trusts_scripts: bool,
    /// What has happened that the next [`Page::fields`] must tell.
    news: PageFields,
    /// Whether the state's URL and title have been read from the page since it last could change.
    knows_place: bool,
    /// The browser is showing its own error page in place of the state's URL.
    shows_error: bool,
    /// A brief step has loaded a page that nobody has been shown.
    owes_head: bool,
    /// An account that came with the action, for the wait that follows it.
    early: Option<settle::Early>,
}

impl Page {
    pub fn new(link: Link, state: PageState) -> Self {
        Self {
            link,
            state,
            resized: None,
            hits: Vec::new(),
            params: Object::new(),
            brief: false,
            trusts_scripts: false,
            news: PageFields::default(),
            knows_place: false,
            shows_error: false,
            owes_head: false,
            early: None,
        }
    }

    /// The current tab.
    pub fn tab(&self) -> ContextId {
        self.state.tab.clone()
    }

    /// Where selectors and scripts apply: the frame that was switched to, else the tab.
    pub fn scope(&self) -> ContextId {
        self.state.frame.clone().unwrap_or_else(|| self.tab())
    }

    /// The head of some text from the page. It is scrubbed first, since half a secret would not be recognised.
    fn cut(&self, text: &str, limit: usize) -> String {
        crate::text::head(&self.link.call.scrubber.text(text.into()), limit).into()
    }

    fn is_firefox(&self) -> bool {
        self.link.held.kind == BrowserKind::Firefox
    }

    /// How long a page may take over something that should be instant.
    fn patience(&self) -> Duration {
        Duration::from_secs(self.link.held.script_timeout.max(10).into())
    }

    fn activity<T>(&self, read: impl FnOnce(&Activity) -> T) -> T {
        read(&self.link.bidi.activity().borrow())
    }

    /// Whether the browser's events came to satisfy `condition` within `limit`.
    async fn wait_for(&self, limit: Duration, condition: impl FnMut(&Activity) -> bool) -> bool {
        let mut activity = self.link.bidi.activity().subscribe();
        tokio::time::timeout(limit, activity.wait_for(condition)).await.is_ok()
    }

    /// Awaits a command that the page must serve, which it cannot while a dialog is up.
    async fn served<T>(
        &self,
        limit: Duration,
        command: impl Future<Output = Result<T, DriverError>>,
    ) -> Result<T> {
        tokio::select! {
            biased;
            reply = command => Ok(reply?),
            _ = self.wait_for(limit, |activity| self.dialog_in(activity).is_some()) => {
                Err(self.dialog().map_or(PageFault::Unresponsive, PageFault::DialogOpen).into())
            }
        }
    }
}
