//! A workspace's last calls, one item each, in a ring so that old ones need no clearing.

use super::{Turn, Workspace};
use crate::{
    error::Result,
    flows::Done,
    records::{Content, Key},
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
    /// The item to write beside the release, so that the two cost one round trip.
    pub fn history_item(&self, recorded: &Recorded) -> Result<(Key, Content)> {
        let entry = &recorded.entry;
        let expires = entry.at + self.workspace.app.config.workspace.ttl;
        Ok((
            self.workspace.key(format!("{PREFIX}{:03}", entry.n % LENGTH)),
            Content::new(recorded, Some(expires))?,
        ))
    }
}

impl Workspace {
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
