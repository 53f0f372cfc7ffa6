//! A fault in chromedriver 156. A popup's first page keeps the blank window's scripting contexts when it is of the
//! opener's origin. chromedriver waits for new ones, so every script and screenshot there hangs. Having Chrome announce
//! the contexts again ends the wait.

use super::{Page, frames::FRAME_PATIENCE};
use crate::{
    bidi::{activity::Progress, cdp::announce_contexts},
    error::{Error, Result},
    webdriver::DriverError,
};

impl Page {
    pub(super) fn is_blank(&self) -> bool {
        self.state.url.is_empty() || self.state.url == "about:blank"
    }

    /// It cancels any script of ours that is running, so it comes only between commands.
    pub(super) async fn mend_popup(&mut self) -> Result<()> {
        if !self.state.in_new_popup || self.dialog().is_some() {
            return Ok(());
        }
        let (tab, bidi) = (self.tab(), &self.link.bidi);
        let is_on_its_way = self.activity(|activity| activity.navigation(&tab, 0) == Some(Progress::Pending));
        let announce = announce_contexts(bidi, &tab);
        match self.served(FRAME_PATIENCE, announce).await {
            Ok(_) => self.state.in_new_popup = is_on_its_way || self.is_blank(),
            Err(Error::Page(_) | Error::Driver(DriverError::Refused { .. })) => {}
            Err(other) => return Err(other),
        }
        Ok(())
    }
}
