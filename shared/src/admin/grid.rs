//! The Grid's nodes, its slots in use and its queue.

use crate::{App, browsers::Node, error::Result};
use axum::{Json, extract::State};
use serde::Serialize;
use std::{collections::BTreeSet, sync::Arc};

#[derive(Serialize)]
pub struct Summary {
    /// Browsers come from this computer's own drivers.
    local: bool,
    used: usize,
    slots: usize,
    queue: Option<usize>,
    nodes: Vec<NodeSummary>,
}

#[derive(Serialize)]
struct NodeSummary {
    address: String,
    availability: String,
    browsers: BTreeSet<Offered>,
    used: usize,
    /// How many sessions it runs at once, which may be fewer than the slots it lists for all its browsers.
    slots: usize,
    idle_timeout: Option<u64>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Offered {
    name: String,
    version: Option<String>,
}

pub async fn summary(State(app): State<Arc<App>>) -> Result<Json<Summary>> {
    let (listing, queue) = tokio::join!(app.browsers.listing(), app.browsers.queued());
    let listing = listing?;
    let summarise = |node: &Node| NodeSummary {
        address: node.uri.clone(),
        availability: node.availability.clone(),
        browsers: (node.slots.iter().map(|slot| &slot.stereotype))
            .map(|offer| Offered { name: offer.browser_name.clone(), version: offer.browser_version.clone() })
            .collect(),
        used: node.sessions().count(),
        slots: node.max_sessions,
        idle_timeout: listing.idle_timeout(Some(node)),
    };
    let mut nodes: Vec<NodeSummary> = listing.nodes.iter().map(summarise).collect();
    nodes.sort_by(|a, b| a.address.cmp(&b.address));
    let usable = || nodes.iter().filter(|node| node.availability != "DOWN");
    Ok(Json(Summary {
        local: app.config.grid.url.is_none(),
        used: usable().map(|node| node.used).sum(),
        slots: usable().map(|node| node.slots).sum(),
        queue,
        nodes,
    }))
}
