//! Lends the held browser to some work for the length of a call.

use super::Turn;
use crate::{
    browsers::Handle,
    call::Call,
    error::{Error, Result},
    page::{Link, Page},
    webdriver::DriverError,
};
use std::time::Duration;

/// A socket can outlive its browser and swallow commands, so slow work is watched from outside.
const WATCH_EVERY: Duration = Duration::from_secs(3);

impl Turn {
    /// Stops `work` if the lease or the browser is lost. Whatever happens, the page's state is kept.
    pub async fn drive<T>(
        &mut self,
        call: &Call,
        work: impl AsyncFnOnce(&mut Page) -> Result<T>,
    ) -> Result<T> {
        let (app, permit) = (&call.app, self.permit());
        let held = self.state.browser.clone().ok_or(Error::NoBrowser)?;
        let handle = held.handle.clone();
        call.scrubber.hide_session(&handle.id);
        call.in_store(self.load_scrubber(&call.scrubber)).await?;
        let session = app.browsers.session(&handle)?;
        let bidi = call.in_browser(app.sockets.borrow(&session)).await?;
        let link = Link { call: call.clone(), held, session, bidi: bidi.clone(), permit: permit.clone() };
        let mut page = Page::new(link, self.state.page.clone());
        page.state.url = self.whole_url();

        let watched = async {
            tokio::select! {
                done = async { page.attach().await?; work(&mut page).await } => done,
                gone = until_gone(call, &handle) => Err(gone.into()),
            }
        };
        let outcome = call.in_browser(permit.unless_lost(watched)).await;

        let resized = page.resized;
        self.keep_page(page.detach().await, &call.scrubber);
        app.sockets.give_back(&handle.id, bidi).await;
        if let Some(window) = resized {
            let mut opening = self.opening().await?;
            opening.resolved.resize(window.width, window.height);
            self.state.window = Some(window);
            self.save_with(&opening).await?;
        }
        outcome
    }
}

/// Ends when the browser is gone, or the Grid has not answered twice running.
async fn until_gone(call: &Call, handle: &Handle) -> DriverError {
    let mut was_silent = false;
    loop {
        tokio::time::sleep(WATCH_EVERY).await;
        match call.app.browsers.ping(handle).await {
            Err(gone @ DriverError::Gone) => return gone,
            Err(silent @ DriverError::Unreachable) if was_silent => return silent,
            answer => was_silent = matches!(answer, Err(DriverError::Unreachable)),
        }
    }
}
