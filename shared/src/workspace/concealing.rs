//! Keeps typed secrets out of the workspace's state, so that whoever reads it has nothing to scrub.

use super::Turn;
use crate::{call::Scrubber, error::Result, page::PageState, secrets::typed};

impl Turn {
    /// Costs no read where nothing was typed, or where this process has seen the same version before.
    pub(super) async fn load_scrubber(&self, scrubber: &Scrubber) -> Result<()> {
        if !scrubber.is_loaded() {
            match self.state.typed.as_ref().map(|version| typed::cached(&self.workspace, version)) {
                Some(None) => {}
                known => scrubber.set_typed(known.flatten()),
            }
        }
        scrubber.load(&self.workspace).await
    }

    /// The page's URL with any secret in it. Empty if that was sealed with a key that has since changed.
    pub fn whole_url(&self) -> String {
        match &self.state.sealed_url {
            Some(sealed) => {
                typed::seal(&self.workspace).ok().and_then(|seal| seal.open_text(sealed)).unwrap_or_default()
            }
            None => self.state.page.url.clone(),
        }
    }

    pub(super) fn keep_page(&mut self, mut page: PageState, scrubber: &Scrubber) {
        let whole_url = std::mem::take(&mut page.url);
        (page.url, page.title) = (scrubber.text(whole_url.clone()), scrubber.text(page.title));
        let sealed =
            || typed::seal(&self.workspace).and_then(|seal| seal.close_text(&whole_url)).unwrap_or_default();
        self.state.sealed_url = (page.url != whole_url).then(sealed);
        self.state.typed = scrubber.typed().map(|typed| typed.version);
        self.state.page = page;
    }
}
