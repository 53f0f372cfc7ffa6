use super::{Document, Resource};
use crate::{call::Call, error::Result};
use serde_json::json;

pub const CURRENT: Resource = Resource {
    uri: "workspace://current",
    route: "/browser",
    query: &[],
    name: "current",
    description: "This workspace's browser, page and settings. Opens no browser and keeps none alive.",
    read: |call, _| Box::pin(read(call)),
};

async fn read(call: &Call) -> Result<Document> {
    let workspace = call.workspace()?;
    let (record, listing) = tokio::join!(workspace.read(), call.app.browsers.listing());
    let (state, opening) = record?.unwrap_or_default();
    let (settings, listing) = (opening.resolved.settings, listing.ok());
    let node = state.browser.as_ref().and_then(|held| listing.as_ref()?.node_of(&held.handle.id));
    // With the Grid down, whether a held browser lives is not known.
    let live = match &state.browser {
        Some(held) => listing.as_ref().map(|listing| listing.is_live(&held.handle.id, held.started)),
        None => Some(false),
    };
    let is_attached = state.browser.is_some() && live != Some(false);
    Document::json(json!({
        "workspace": workspace.name.as_str(),
        "browser": settings.browser,
        "version": opening.ran.and_then(|ran| ran.version),
        "url": Some(&state.page.url).filter(|url| !url.is_empty()),
        "window": state.window,
        "live": live,
        "settings": settings,
        "in_frame": is_attached && state.page.in_frame(),
        "recording": is_attached && settings.record == Some(true),
        "capture": is_attached && settings.capture == Some(true),
        "grid_timeout": listing.as_ref().and_then(|listing| listing.idle_timeout(node)),
    }))
}
