//! Whether a workspace's browser may be watched, and so controlled.

use super::{Held, Opening, State, Workspace};
use crate::{
    config::Config,
    error::{Error, Result},
};
use serde::Serialize;

/// In the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum NoLiveView {
    #[error("this workspace has no browser open")]
    NoBrowser,
    #[error("this browser is headless: it has no live view")]
    Headless,
    #[error("this browser has no live view")]
    NoVnc,
}

impl NoLiveView {
    pub fn of(config: &Config, browser: Option<&Held>, opening: &Opening) -> Option<Self> {
        let Some(browser) = browser else { return Some(Self::NoBrowser) };
        // From the settings, because a Grid reports its node's VNC for a headless browser too.
        if opening.resolved.settings.headless == Some(true) {
            return Some(Self::Headless);
        }
        // We need no VNC, but a node without it is one that its operator chose to run unwatched.
        let has_vnc = opening.ran.as_ref().is_some_and(|ran| ran.live_view == Some(true));
        (!has_vnc && browser.handle.local.is_none() && !config.live.any_node).then_some(Self::NoVnc)
    }
}

impl Workspace {
    /// The state and its browser, if that has a live view. Takes no turn.
    pub async fn watchable(&self) -> Result<(State, Held)> {
        let (state, opening) = self.read().await?.unwrap_or_default();
        match (NoLiveView::of(&self.app.config, state.browser.as_ref(), &opening), state.browser.clone()) {
            (None, Some(browser)) => Ok((state, browser)),
            (reason, _) => Err(Error::NoLiveView(reason.unwrap_or(NoLiveView::NoBrowser))),
        }
    }
}
