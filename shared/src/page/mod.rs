//! One call's hold on a browser: everything between the BiDi socket and a page tool's result.

use crate::{
    bidi::{
        Bidi,
        context::{ContextId, GetTree, Navigate},
    },
    call::Call,
    error::{Error, PageFault, Result},
    webdriver::{DriverError, Session},
    workspace::{Held, Permit, Window},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

/// All that survives between calls. It lies in the item that each call writes, so it must stay small.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageState {
    pub url: String,
    pub title: String,
    /// The page has taken input since it loaded, which a reopen would lose.
    pub took_input: bool,
    tab: Option<ContextId>,
    frame: Option<ContextId>,
    next_ref: u64,
}

impl PageState {
    /// Only the ref counter carries over, so that no ref is ever given twice.
    pub fn for_new_browser(&self) -> Self {
        Self { next_ref: self.next_ref, ..Self::default() }
    }

    /// A call died before it could store this, so it may have given out refs and input that are not counted here.
    pub fn after_unknown_call(&mut self) {
        self.next_ref += 1000;
        self.took_input = true;
    }

    pub fn in_frame(&self) -> bool {
        self.frame.is_some()
    }
}

/// What the call path lends a page.
pub struct Link {
    pub call: Call,
    pub held: Held,
    pub session: Session,
    pub bidi: Bidi,
    pub permit: Permit,
}

/// What every page tool's result has beside its own fields.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct PageFields {
    pub url: String,
    pub title: String,
}

pub struct Page {
    pub link: Link,
    pub state: PageState,
    /// Set by `resize`, so that the workspace's settings follow.
    pub resized: Option<Window>,
}

impl Page {
    pub fn new(link: Link, state: PageState) -> Self {
        Self { link, state, resized: None }
    }

    /// Runs before any work, on a socket that may be new or kept.
    pub async fn attach(&mut self) -> Result<()> {
        let tree = self.link.bidi.send(GetTree { max_depth: 0 }).await?;
        let tab = tree.contexts.into_iter().next().ok_or(DriverError::Gone)?;
        (self.state.tab, self.state.url) = (Some(tab.context), tab.url);
        Ok(())
    }

    /// Runs after any work, even work that failed or was dropped half way.
    pub async fn detach(self) -> PageState {
        self.state
    }

    /// Runs once for each browser, before its first page. Gives the window as it then is.
    pub async fn set_up_browser(&mut self, width: Option<u32>, height: Option<u32>) -> Result<Window> {
        let (session, held) = (&self.link.session, &self.link.held);
        let timeouts =
            json!({"pageLoad": held.page_load_timeout * 1000, "script": held.script_timeout * 1000});
        session.post::<Value>("/timeouts", timeouts).await?;
        let default: Window = session.get("/window/rect").await?;
        if width.or(height).is_none() {
            return Ok(default);
        }
        let size =
            json!({"width": width.unwrap_or(default.width), "height": height.unwrap_or(default.height)});
        Ok(session.post("/window/rect", size).await?)
    }

    pub async fn go_to(&mut self, url: &Url) -> Result<()> {
        let context = self.state.tab.clone().ok_or(Error::NoBrowser)?;
        self.link.permit.act()?;
        match self.link.bidi.send(Navigate { context: &context, url: url.as_str(), wait: "complete" }).await {
            Err(DriverError::Refused { message, .. }) => Err(PageFault::Unreachable(message).into()),
            other => Ok(other.map(|_| self.state.took_input = false)?),
        }
    }

    /// For a tool's optional `url`.
    pub async fn go_unless_there(&mut self, url: &Url) -> Result<()> {
        if self.state.url == url.as_str() { Ok(()) } else { self.go_to(url).await }
    }

    /// The head of the outline, as lines, for the error that refuses input to a reopened page.
    pub async fn glance(&mut self) -> Result<String> {
        Ok(self.fields().await?.title)
    }

    /// Asked for once, after the tool has run.
    pub async fn fields(&mut self) -> Result<PageFields> {
        self.attach().await?;
        self.state.title = self.link.session.get("/title").await?;
        Ok(PageFields { url: self.state.url.clone(), title: self.state.title.clone() })
    }
}
