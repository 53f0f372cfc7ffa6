//! The reaper's part in capture: it restarts monitors that have died, and removes what has expired.

use super::{
    Capture, PARTITION_PREFIX,
    head::{Found, SHELF},
};
use crate::{
    App,
    browsers::Custody,
    clock,
    error::Result,
    records::{Condition, Item},
    workspace::{Workspace, WorkspaceName},
};
use futures_util::{StreamExt, stream};
use std::sync::Arc;

const AT_ONCE: usize = 32;

/// Gives how many captures could not be tended.
pub async fn sweep(app: &Arc<App>) -> Result<usize> {
    let mut visits = Vec::new();
    for item in app.records.get_many(&app.records.shelf_all(SHELF).await?).await? {
        if let Some(Ok(name)) = item.key.partition.strip_prefix(PARTITION_PREFIX).map(WorkspaceName::parse) {
            visits.push(Capture::of(&Workspace::new(app, name)).tend(item));
        }
    }
    let outcomes: Vec<Result<()>> = stream::iter(visits).buffer_unordered(AT_ONCE).collect().await;
    Ok(outcomes.iter().filter(|outcome| outcome.is_err()).count())
}

impl Capture {
    async fn tend(self, item: Item) -> Result<()> {
        let app = &self.workspace.app;
        let Some(found) = Found::of(Some(&item))?.filter(|found| found.holder().is_none()) else {
            return Ok(());
        };
        match found.head.current() {
            Some((browser, handle)) if !self.workspace.may_hold(&handle.id).await? => {
                self.end(browser, clock::now_ms()).await
            }
            Some((browser, handle)) if app.browsers.custody(handle) == Custody::Ours => {
                self.invoke(browser, None).await
            }
            None if found.head.first_kept(self.ttl()).is_none() => self.remove_expired(item).await,
            _ => Ok(()),
        }
    }

    /// The head goes last, so that a failure is tried again.
    async fn remove_expired(&self, head: Item) -> Result<()> {
        let (records, unchanged) = (&self.workspace.app.records, Condition::Stamp(head.stamp));
        let blobs = self.list_blobs().await?;
        // A new browser changes the head before it has any blob, so none of these is its.
        if unchanged.holds_for(records.get(&head.key).await?.as_ref()) {
            self.workspace.app.blobs.delete_each(&blobs).await?;
            records.delete(&head.key, unchanged).await?;
        }
        Ok(())
    }
}
