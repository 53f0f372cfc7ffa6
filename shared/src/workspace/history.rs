//! A workspace's last calls, one item each, in a ring so that old ones need no clearing.

use super::{Turn, Workspace};
use crate::{
    error::{Error, Result},
    flows::Done,
    records::{Condition, Content, Item, Key},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const LENGTH: u64 = 200;
const PREFIX: &str = "call#";

/// It holds no typed text, and no URL's query.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// Counts up from 1.
    pub n: u64,
    pub at: u64,
    pub who: String,
    pub tool: String,
    pub target: Option<String>,
    /// `ok`, or the error's code.
    pub outcome: String,
    pub ms: u64,
}

/// The whole item. Its steps hold typed text, and only `save_flow` reads them.
#[derive(Serialize, Deserialize)]
pub struct Recorded {
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Done>,
}

impl Turn {
    /// Writes the history item beside the release, so that the two cost one round trip. A call that has lost its turn
    /// leaves none: its number is now another call's, and the workspace may be someone else's.
    pub async fn release_with(self, recorded: &Recorded) -> Result<()> {
        let (workspace, entry) = (self.workspace.clone(), &recorded.entry);
        let content = Content::new(recorded, Some(entry.at + workspace.app.config.workspace.ttl)).ok();
        let Some(content) = content.filter(|_| self.state.is_worth_keeping() && !self.permit().is_lost())
        else {
            return self.release().await;
        };
        let key = workspace.key(format!("{PREFIX}{:03}", entry.n % LENGTH));
        let write = workspace.app.records.write(&key, content.clone().into(), Condition::Always);
        let (released, written) = tokio::join!(self.release(), write);
        let recorded = match (&released, written) {
            (Err(Error::Ended | Error::LeaseLost), Ok(written)) => {
                workspace.take_back(&key, &content, written.found).await
            }
            (_, written) => written.map(drop),
        };
        if let Err(error) = recorded {
            tracing::warn!(code = error.code(), "the history could not be written");
        }
        released
    }
}

impl Workspace {
    /// Puts back what `ours` was written over, unless the item has changed since.
    async fn take_back(&self, key: &Key, ours: &Content, replaced: Option<Item>) -> Result<()> {
        let records = &self.app.records;
        let Some(item) = records.get(key).await?.filter(|item| item.content.as_ref() == Some(ours)) else {
            return Ok(());
        };
        let unchanged = Condition::Stamp(item.stamp);
        match replaced.and_then(|item| item.content).filter(|content| content != ours) {
            Some(content) => records.write(key, content.into(), unchanged).await.map(drop),
            None => records.delete(key, unchanged).await.map(drop),
        }
    }

    /// Newest first.
    pub async fn history(&self) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = self.calls().await?;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.n));
        Ok(entries)
    }

    /// Oldest first.
    pub async fn recorded(&self) -> Result<Vec<Recorded>> {
        let mut calls: Vec<Recorded> = self.calls().await?;
        calls.sort_by_key(|call| call.entry.n);
        Ok(calls)
    }

    async fn calls<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let items = self.app.records.query_all(&self.name.partition(), PREFIX).await?;
        Ok(items.iter().filter_map(|item| item.read().ok().flatten()).collect())
    }
}
