//! A workspace's state while one call holds its lease.

use super::{
    IDLE_SHELF, LIVE_SHELF, Opening, Permit, Purpose, State, Workspace,
    lease::{Lease, Taken},
};
use crate::{
    error::Result,
    records::{Condition, Content},
    secrets::typed,
    site_data, token,
};
use tokio_util::task::AbortOnDropHandle;

/// End it with [`Turn::release`]. One that is dropped blocks the workspace until its lease runs out.
pub struct Turn {
    pub workspace: Workspace,
    pub state: State,
    /// The token of an identical request that this one waited for.
    pub twin: Option<String>,
    lease: Lease,
    renewal: AbortOnDropHandle<()>,
}

impl Workspace {
    pub async fn take_turn(&self, purpose: Purpose) -> Result<Turn> {
        let Taken { lease, renewal, found, from_dead_holder, twin } = Lease::take(self, &purpose).await?;
        let mut state: State = match found.map(|item| item.read()).transpose() {
            Ok(state) => state.flatten().unwrap_or_default(),
            Err(unreadable) => return lease.release(None).await.and(Err(unreadable)),
        };
        if from_dead_holder {
            state.interrupted = true;
            state.doubt_typed();
            state.page.after_unknown_call();
        }
        Ok(Turn { workspace: self.clone(), state, twin, lease, renewal })
    }
}

impl Turn {
    pub fn permit(&self) -> Permit {
        self.lease.permit.clone()
    }

    pub fn token(&self) -> &str {
        self.lease.token()
    }

    /// Fails if the lease is no longer ours.
    pub async fn confirm(&self) -> Result<()> {
        self.lease.renew().await
    }

    pub async fn opening(&self) -> Result<Opening> {
        Ok(self.workspace.opening(&self.state).await?.unwrap_or_default())
    }

    /// Writes the state, and a new opening with it, in a way that takes effect whole or not at all.
    pub async fn save_with(&mut self, opening: &Opening) -> Result<()> {
        let (records, id) = (&self.workspace.app.records, token::unique());
        let state = State { opening: Some(id.clone()), ..self.state.clone() };
        let (key, content) = (self.workspace.opening_key(&id), Content::new(opening, self.expiry())?);
        tokio::try_join!(
            records.put(&key, content),
            self.align_expiry(typed::ITEM),
            self.align_expiry(site_data::ITEM)
        )?;
        self.lease.save(self.content(&state)?).await?;
        if let Some(replaced) = std::mem::replace(&mut self.state, state).opening {
            // Nothing names it any more, so failing to remove it costs only its space.
            let _ = records.delete(&self.workspace.opening_key(&replaced), Condition::Always).await;
        }
        Ok(())
    }

    pub async fn release(self) -> Result<()> {
        self.renewal.abort();
        match self.state.is_worth_keeping() {
            true => self.lease.release(Some(self.content(&self.state)?)).await,
            false => self.lease.discard().await,
        }
    }

    /// Releases the turn and removes the state, for a workspace that is being deleted.
    pub async fn discard(mut self) -> Result<()> {
        self.state = State::default();
        self.release().await
    }

    /// A record that holds a browser does not expire, or the browser would be orphaned: the reaper ends it first.
    pub fn expiry(&self) -> Option<u64> {
        self.state.browser.is_none().then(|| self.state.last_used + self.workspace.app.config.workspace.ttl)
    }

    /// Makes an item, if there is one, expire with the state.
    async fn align_expiry(&self, sort: &str) -> Result<()> {
        let (records, expires) = (&self.workspace.app.records, self.expiry());
        let Some(item) = records.get(&self.workspace.key(sort)).await? else { return Ok(()) };
        if let Some(content) = item.unexpired().filter(|content| content.expires != expires) {
            let content = Content { expires, ..content.clone() };
            records.write(&item.key, content.into(), Condition::Stamp(item.stamp.clone())).await?;
        }
        Ok(())
    }

    fn content(&self, state: &State) -> Result<Content> {
        Ok(Content::new(state, self.expiry())?.on_shelf(if state.browser.is_some() {
            LIVE_SHELF
        } else {
            IDLE_SHELF
        }))
    }
}
