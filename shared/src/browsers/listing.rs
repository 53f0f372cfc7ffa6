//! The nodes and sessions of a Grid, in the shape of its `GET /status`.

use crate::{clock, error::Result, webdriver::SessionId};
use parking_lot::Mutex;
use serde::Deserialize;
use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

/// A Grid lists each session in over 2 KB, so beyond this many the listing is most of what a page of rows costs.
const KEPT_FROM_SESSIONS: usize = 200;
const KEPT_FOR_SECS: u64 = 20;

#[derive(Debug, Default, Deserialize)]
pub struct Listing {
    #[serde(default)]
    pub nodes: Vec<Node>,
    /// When it was asked for, if it is being kept for later readers.
    #[serde(skip)]
    kept_since: Option<u64>,
    #[serde(skip)]
    node_indexes: OnceLock<HashMap<SessionId, usize>>,
}

/// The last listing of a large Grid. A small Grid is asked each time.
#[derive(Default)]
pub struct Recent(Mutex<Option<Arc<Listing>>>);

impl Recent {
    pub async fn or_ask(&self, ask: impl Future<Output = Result<Listing>>) -> Result<Arc<Listing>> {
        let (now, kept) = (clock::now_secs(), || self.0.lock());
        let is_fresh = |since: u64| now.abs_diff(since) < KEPT_FOR_SECS;
        if let Some(listing) = kept().clone().filter(|listing| listing.kept_since.is_some_and(is_fresh)) {
            return Ok(listing);
        }
        let listing = ask.await?;
        let kept_since = (listing.sessions().count() >= KEPT_FROM_SESSIONS).then_some(now);
        let listing = Arc::new(Listing { kept_since, ..listing });
        *kept() = kept_since.map(|_| listing.clone());
        Ok(listing)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    pub uri: String,
    /// `UP`, `DRAINING` or `DOWN`.
    pub availability: String,
    pub max_sessions: usize,
    /// Milliseconds.
    pub session_timeout: Option<u64>,
    pub slots: Vec<Slot>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Slot {
    pub stereotype: Stereotype,
    /// A session that is starting has the id `reserved`.
    pub session: Option<Occupant>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stereotype {
    pub browser_name: String,
    pub browser_version: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Occupant {
    pub session_id: SessionId,
}

impl Listing {
    pub fn of(nodes: Vec<Node>) -> Self {
        Self { nodes, ..Self::default() }
    }

    pub fn sessions(&self) -> impl Iterator<Item = (&SessionId, &Node)> {
        self.nodes.iter().flat_map(|node| node.sessions().map(move |id| (id, node)))
    }

    pub fn node_of(&self, id: &SessionId) -> Option<&Node> {
        let indexes = self.node_indexes.get_or_init(|| {
            let nodes = self.nodes.iter().enumerate();
            nodes.flat_map(|(index, node)| node.sessions().map(move |id| (id.clone(), index))).collect()
        });
        self.nodes.get(*indexes.get(id)?)
    }

    /// Whether it lists a session, or was kept from before that session started.
    pub fn is_live(&self, id: &SessionId, started: u64) -> bool {
        self.node_of(id).is_some() || self.kept_since.is_some_and(|since| started >= since)
    }

    /// Seconds after which the Grid takes an idle browser: its node's figure, else that of the first node.
    pub fn idle_timeout(&self, node: Option<&Node>) -> Option<u64> {
        node.or(self.nodes.first())?.session_timeout.map(|ms| ms / 1000)
    }
}

impl Node {
    pub fn sessions(&self) -> impl Iterator<Item = &SessionId> {
        self.slots.iter().filter_map(|slot| Some(&slot.session.as_ref()?.session_id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json};

    async fn listing(sessions: usize) -> Result<Listing> {
        let slots: Value = (0..sessions).map(|n| json!({"session": {"sessionId": n.to_string()}})).collect();
        Ok(from_value(json!({"nodes": [{"slots": slots}]})).unwrap())
    }

    #[tokio::test]
    async fn only_a_large_listing_is_kept_and_it_does_not_deny_a_newer_session() {
        let (recent, unlisted) = (Recent::default(), from_value(json!("unlisted")).unwrap());
        assert!(!recent.or_ask(listing(1)).await.unwrap().is_live(&unlisted, clock::now_secs()));
        recent.or_ask(listing(KEPT_FROM_SESSIONS)).await.unwrap();
        let kept = recent.or_ask(listing(0)).await.unwrap();
        assert!(kept.is_live(&from_value(json!("7")).unwrap(), 0));
        assert!(kept.is_live(&unlisted, clock::now_secs()) && !kept.is_live(&unlisted, 0));
    }
}
