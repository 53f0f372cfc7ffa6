//! Lends the held browser to some work for the length of a call.

use super::Turn;
use crate::{
    bidi::{self, Bidi},
    browsers::Handle,
    call::Call,
    error::{Error, Result},
    page::{Link, Page},
    webdriver::DriverError,
};
use std::time::{Duration, Instant};

/// A socket can outlive its browser and swallow commands, so slow work is watched from outside.
const WATCH_EVERY: Duration = Duration::from_secs(3);
const GIVE_UP_AFTER: Duration = Duration::from_secs(45);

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
        let bidi = call.in_browser(app.sockets.borrow(&session, handle.is_seen_running())).await?;
        let link = Link { call: call.clone(), held, session, bidi: bidi.clone(), permit: permit.clone() };
        let mut page = Page::new(link, self.state.page.clone());
        page.state.url = self.whole_url();

        // Boxed, since an unoptimised build copies a future onto the stack at each level that awaits it.
        let watched = Box::pin(async {
            tokio::select! {
                done = async { page.attach().await?; work(&mut page).await } => done,
                gone = until_gone(call, &handle, &bidi) => Err(gone.into()),
            }
        });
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

/// Ends when the browser is gone, or when nothing has been heard of it for so long that the work will never end.
async fn until_gone(call: &Call, handle: &Handle, socket: &Bidi) -> DriverError {
    let mut last_heard = Instant::now();
    loop {
        tokio::time::sleep(WATCH_EVERY).await;
        let answer = if bidi::answers(socket).await { Ok(()) } else { call.app.browsers.probe(handle).await };
        match answer {
            Ok(()) => last_heard = Instant::now(),
            Err(gone @ DriverError::Gone) => return gone,
            Err(down @ DriverError::Unreachable) if last_heard.elapsed() > 2 * WATCH_EVERY => return down,
            Err(stuck) if last_heard.elapsed() > GIVE_UP_AFTER => return stuck,
            Err(_) => {}
        }
    }
}
