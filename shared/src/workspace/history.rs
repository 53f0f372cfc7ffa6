//! A workspace's last calls, one item each, in a ring so that old ones need no clearing.

use super::{Turn, Workspace};
use crate::{
    error::Result,
    records::{Content, Key},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

impl Turn {
    /// The item to write beside the release, so that the two cost one round trip.
    pub fn history_item(&self, entry: &Entry) -> Result<(Key, Content)> {
        let expires = entry.at + self.workspace.app.config.workspace.ttl;
        Ok((
            self.workspace.key(format!("{PREFIX}{:03}", entry.n % LENGTH)),
            Content::new(entry, Some(expires))?,
        ))
    }
}

impl Workspace {
    /// Newest first.
    pub async fn history(&self) -> Result<Vec<Entry>> {
        let items = self.app.records.query_all(&self.name.partition(), PREFIX).await?;
        let mut entries: Vec<Entry> = items.iter().filter_map(|item| item.read().ok().flatten()).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.n));
        Ok(entries)
    }
}
