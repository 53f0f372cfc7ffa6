//! For work that follows one browser from outside any call.

use super::{State, Workspace};
use crate::{clock, error::Result, webdriver::SessionId};

impl Workspace {
    /// False once it is certain that this browser is not the workspace's. An open names its browser only at its end, so
    /// while a call runs in a workspace that has none, it may yet be.
    pub async fn may_hold(&self, id: &SessionId) -> Result<bool> {
        let Some(item) = self.app.records.get(&self.state_key()).await? else { return Ok(false) };
        Ok(match item.read::<State>()?.and_then(|state| state.browser) {
            Some(held) => held.handle.id == *id,
            None => item.hold.is_some_and(|hold| hold.until_ms > clock::now_ms()),
        })
    }
}
