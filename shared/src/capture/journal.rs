//! A capture's two logs, and their blobs.

use super::{
    Capture,
    entry::{Message, Request, Scrub},
    head::Head,
    log::Log,
};
use crate::{
    call::Scrubber,
    error::{Error, Result},
    records::{decode, encode},
    token,
};
use parking_lot::{Mutex, MutexGuard};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Arc;

#[derive(Default)]
pub struct Journal {
    pub console: Log<Message>,
    pub network: Log<Request>,
}

/// Filled by the listener while the monitor waits for a store, so that a slow store queues no events.
#[derive(Clone)]
pub struct SharedJournal(Arc<Mutex<Journal>>);

impl SharedJournal {
    pub fn lock(&self) -> MutexGuard<'_, Journal> {
        self.0.lock()
    }
}

impl Capture {
    pub(super) async fn load_journal(&self, head: &Head) -> Result<SharedJournal> {
        let (console, network) = tokio::try_join!(self.load(&head.console), self.load(&head.network))?;
        let journal = Journal { console: console.unwrap_or_default(), network: network.unwrap_or_default() };
        Ok(SharedJournal(Arc::new(Mutex::new(journal))))
    }

    /// None if the blob has been replaced since it was named.
    pub(super) async fn load<T: DeserializeOwned>(&self, name: &Option<String>) -> Result<Option<Log<T>>> {
        let Some(name) = name else { return Ok(Some(Log::default())) };
        let bytes = self.workspace.app.blobs.get(&self.blob_key(name)).await?;
        bytes.map(|bytes| decode(&String::from_utf8_lossy(&bytes))).transpose()
    }

    /// Gives the new blob's name. The only way into the store, so nothing gets there unscrubbed.
    pub(super) async fn store<T: Scrub + Serialize>(
        &self,
        log: Option<Log<T>>,
        scrubber: &Scrubber,
    ) -> Result<Option<String>> {
        let Some(mut log) = log else { return Ok(None) };
        log.scrub(scrubber);
        let name = format!("{}.json", token::unique());
        match self.workspace.app.blobs.put_new(&self.blob_key(&name), encode(&log)?.into()).await? {
            true => Ok(Some(name)),
            false => Err(Error::blobs("a new name was taken")),
        }
    }
}
