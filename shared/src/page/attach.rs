//! Getting a browser ready once, and a socket ready for each call.

use super::{Page, PageState, sandbox, state::Left};
use crate::{
    bidi::{
        activity::{CHROME_EVENTS, CONTEXT_EVENTS},
        script::AddPreloadScript,
        session::{DownloadBehavior, SetDownloadBehavior},
    },
    error::Result,
    workspace::Window,
};
use serde_json::{Value, json};
use std::time::Duration;

/// How long a silent page is given before a dialog is suspected. On Chrome the classic command that finds one waits
/// for a page that is still loading, and holds up every command behind it, so there it is a last resort.
const SUSPICION: Duration = Duration::from_millis(400);
const SUSPICION_WHILE_LOADING: Duration = Duration::from_secs(3);

impl Page {
    /// Runs before any work, on a socket that may be new or kept.
    pub async fn attach(&mut self) -> Result<()> {
        if self.activity(|activity| activity.is_attached) {
            self.follow_tabs().await?;
            return self.mend_popup().await;
        }
        let is_new_browser = self.state.tabs.is_empty();
        // Chrome subscribes a socket. Firefox subscribes the session, and is slow about it.
        let events = if self.is_firefox() { CONTEXT_EVENTS } else { CHROME_EVENTS };
        let subscribed = (is_new_browser || !self.is_firefox()).then(|| self.link.bidi.send(events));
        let tab = self.tab();
        let sign_of_life =
            (!is_new_browser && !self.is_firefox()).then(|| self.link.bidi.send(sandbox::ping(&tab)));
        let tabs = self.request_tabs();
        if let Some(subscribed) = subscribed {
            match subscribed.await {
                // An older Chrome does not know them all by name.
                Err(refusal) if refusal.is("invalid argument") => self.link.bidi.send(CONTEXT_EVENTS).await?,
                other => other?,
            };
        }
        self.adopt_tabs(tabs.await?.contexts).await?;

        // A new socket is not told of a dialog that is already up. Chrome's scripts hang behind one; Firefox's run.
        let may_have_dialog = match (sign_of_life, self.state.left) {
            (None, _) => !is_new_browser,
            (_, Some(Left::Dialog)) => true,
            (_, Some(Left::Navigating)) => false,
            (Some(sign), Some(Left::Loading)) => {
                tokio::time::timeout(SUSPICION_WHILE_LOADING, sign).await.is_err()
            }
            (Some(sign), None) => tokio::time::timeout(SUSPICION, sign).await.is_err(),
        };
        if may_have_dialog {
            self.look_for_dialog().await?;
        }
        self.link.bidi.activity().send_modify(|activity| activity.is_attached = true);
        self.mend_popup().await
    }

    /// Runs after any work, even work that failed or was dropped half way.
    pub async fn detach(mut self) -> PageState {
        self.note_visits().await;
        self.state.unattached_dialog = self.dialog().filter(|_| self.state.has_unattached_tab);
        if self.dialog().is_some() {
            self.state.left = Some(Left::Dialog);
        } else if self.state.left == Some(Left::Dialog) {
            self.state.left = None;
        }
        self.state
    }

    /// Runs once for each browser, before its first page. Gives the window as it then is.
    pub async fn set_up_browser(&mut self, width: Option<u32>, height: Option<u32>) -> Result<Window> {
        let (bidi, held) = (&self.link.bidi, &self.link.held);
        // Preload scripts outlive the socket.
        let preloads = [(sandbox::WORLD, None), (sandbox::BUNDLE, Some(sandbox::NAME))].map(
            |(function_declaration, sandbox)| bidi.send(AddPreloadScript { function_declaration, sandbox }),
        );
        if let Some(folder) = held.handle.download_folder() {
            let download_behavior = DownloadBehavior::Allowed { destination_folder: &folder };
            bidi.send(SetDownloadBehavior { download_behavior }).await?;
        }
        futures_util::future::try_join_all(preloads).await?;
        let timeouts =
            json!({"pageLoad": held.page_load_timeout * 1000, "script": held.script_timeout * 1000});
        self.link.session.post::<Value>("/timeouts", timeouts).await?;
        self.size_window(width, height).await
    }

    /// A side that is not given stays as it is.
    pub async fn size_window(&mut self, width: Option<u32>, height: Option<u32>) -> Result<Window> {
        let session = &self.link.session;
        let size = match (width, height) {
            (Some(width), Some(height)) => Window { width, height },
            (None, None) => return Ok(session.get("/window/rect").await?),
            _ => {
                let now: Window = session.get("/window/rect").await?;
                Window { width: width.unwrap_or(now.width), height: height.unwrap_or(now.height) }
            }
        };
        Ok(session.post("/window/rect", json!(size)).await?)
    }

    pub async fn resize(&mut self, width: Option<u32>, height: Option<u32>) -> Result<Window> {
        let tab = self.tab();
        let since = self.clock();
        self.ask::<()>(&tab, "begin", json!({"frame": true})).await?;
        self.aim_classic_commands().await?;
        let window = self.size_window(width, height).await?;
        self.resized = Some(window);
        self.settle(&tab, since).await.map(|_| window)
    }

    /// Classic commands go to the driver's own current window, which BiDi does not move.
    pub(super) async fn aim_classic_commands(&self) -> Result<()> {
        if self.state.last_tab > 1 {
            self.link.session.post::<Value>("/window", json!({"handle": self.state.tab})).await?;
        }
        Ok(())
    }
}
