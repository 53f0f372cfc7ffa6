//! The nodes and sessions of a Grid, in the shape of its `GET /status`.

use crate::webdriver::SessionId;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
pub struct Listing {
    #[serde(default)]
    pub nodes: Vec<Node>,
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
    pub fn sessions(&self) -> impl Iterator<Item = (&SessionId, &Node)> {
        self.nodes.iter().flat_map(|node| node.sessions().map(move |id| (id, node)))
    }

    pub fn node_of(&self, id: &SessionId) -> Option<&Node> {
        self.sessions().find(|(listed, _)| *listed == id).map(|(_, node)| node)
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
