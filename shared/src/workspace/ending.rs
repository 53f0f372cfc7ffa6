//! Quitting a workspace's browser.

use super::{Ended, Party, Purpose, Reaped, Turn, Workspace};
use crate::{capture::Capture, clock, error::Result, files::Files, site_data, webdriver::DriverError};
use std::time::Duration;

const LAST_DOWNLOADS_TIMEOUT: Duration = Duration::from_secs(20);

impl Workspace {
    /// Idempotent, and cuts short a call that is running.
    pub async fn end_browser(&self, by: Party) -> Result<()> {
        let mut turn = self.take_turn(Purpose::end()).await?;
        let ended = turn.end(by).await;
        turn.release().await.and(ended)
    }
}

impl Turn {
    /// After this, only `open_session` brings a browser back, and with only the site data that was saved on request.
    pub async fn end(&mut self, by: Party) -> Result<()> {
        self.close(by).await?;
        self.state.hibernated = false;
        site_data::discard_snapshot(&self.workspace).await
    }

    /// Makes room for the next browser, which still gets the snapshot.
    pub async fn close(&mut self, by: Party) -> Result<()> {
        self.state.doubt_typed();
        if self.state.browser.is_none() && !self.state.needs_reopen() {
            return Ok(());
        }
        self.quit().await?;
        (self.state.ended, self.state.reaped) = (Some(Ended { at: clock::now_secs(), by }), None);
        self.save_without_browser().await
    }

    /// After this, the next call reopens it. `after` is None for a browser that was found gone.
    pub async fn reap(&mut self, after: Option<u64>) -> Result<()> {
        if after.is_some()
            && let Err(error) = site_data::snapshot(self).await
        {
            // The slot must be freed all the same, unless the browser is no longer ours to quit.
            tracing::warn!(
                workspace = self.workspace.name.as_str(),
                code = error.code(),
                "no snapshot was taken"
            );
            self.confirm().await?;
        }
        self.quit().await?;
        self.state.reaped = Some(Reaped { at: clock::now_secs(), after });
        self.save_without_browser().await
    }

    async fn quit(&mut self) -> Result<()> {
        let Some(held) = &self.state.browser else { return Ok(()) };
        let app = &self.workspace.app;
        // Downloads go with the browser. One that has already gone has none to give, so a failure does not stop this.
        let files = Files::new(self.workspace.clone(), None);
        let _ = tokio::time::timeout(LAST_DOWNLOADS_TIMEOUT, files.collect_downloads(&held.handle)).await;
        let capture = Capture::of(&self.workspace);
        let captured = capture.catch_up().await;
        app.sockets.forget(&held.handle.id).await;
        match app.browsers.quit(&held.handle).await {
            // The Grid heard us and its node is broken or stuck: nothing more can be done, and its own timeout frees the slot.
            Ok(()) | Err(DriverError::Failed(_) | DriverError::Refused { .. } | DriverError::TimedOut) => {
                self.state.browser = None
            }
            Err(unheard) => return Err(unheard.into()),
        }
        if let Ok(Some(captured)) = captured {
            // If this fails the monitor does it, or else the reaper.
            let _ = capture.browser_ended(&captured).await;
        }
        Ok(())
    }

    /// The opening is written again, so that it expires with the state.
    async fn save_without_browser(&mut self) -> Result<()> {
        let opening = self.opening().await?;
        self.save_with(&opening).await
    }
}
