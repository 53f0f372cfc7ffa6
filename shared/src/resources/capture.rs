use super::{Document, Parameters, Resource, number, parameter};
use crate::{
    call::Call,
    capture::{Capture, Window},
    error::Result,
    files::Folder,
};
use serde_json::Value;

/// About 1,700 tokens, and with a `limit` just under the most that a reply may have.
const DEFAULT_BYTES: usize = 4_500;
const MAX_BYTES: usize = 34_000;

pub const CONSOLE: Resource = Resource {
    uri: "workspace://console",
    route: "/browser/console",
    query: &["level", "before", "limit"],
    name: "console",
    description: "Console entries of a browser opened with capture=true, newest first. level: debug, info, warn or error, and worse.",
    read: |call, parameters| Box::pin(console(call, parameters)),
};

pub const NETWORK: Resource = Resource {
    uri: "workspace://network",
    route: "/browser/network",
    query: &["filter", "before", "limit"],
    name: "network",
    description: "Requests of a browser opened with capture=true, newest first. filter: all, failed or xhr.",
    read: |call, parameters| Box::pin(network(call, parameters)),
};

pub const HAR: Resource = Resource {
    uri: "workspace://network/har",
    route: "/browser/network/har",
    query: &[],
    name: "har",
    description: "Saves the captured requests as a HAR file in downloads. GET /browser/network.har gives the HAR itself.",
    read: |call, _| Box::pin(save_har(call)),
};

pub const REQUEST: Resource = Resource {
    uri: "workspace://network/{id}",
    route: "/browser/network/{id}",
    query: &[],
    name: "request",
    description: "One captured request, with its headers and timings.",
    read: |call, parameters| Box::pin(request(call, parameters)),
};

async fn console(call: &Call, parameters: &Parameters) -> Result<Document> {
    let capture = Capture::of(&call.workspace()?);
    Document::json(capture.console(parameter(parameters, "level"), &window(parameters)?).await?)
}

async fn network(call: &Call, parameters: &Parameters) -> Result<Document> {
    let capture = Capture::of(&call.workspace()?);
    Document::json(capture.network(parameter(parameters, "filter"), &window(parameters)?).await?)
}

async fn request(call: &Call, parameters: &Parameters) -> Result<Document> {
    let id = number(parameters, "id")?.unwrap_or_default() as u64;
    Document::json(Capture::of(&call.workspace()?).request(id).await?)
}

async fn save_har(call: &Call) -> Result<Document> {
    call.claim_workspace().await?;
    let bytes = har(call).await?.to_string().into();
    Document::json(call.files()?.save(Folder::Downloads, "network.har", bytes).await?)
}

/// Scrubbed, and of any length.
pub async fn har(call: &Call) -> Result<Value> {
    let mut har = Capture::of(&call.workspace()?).har().await?;
    call.load_scrubber().await?;
    call.scrubber.value(&mut har);
    Ok(har)
}

fn window(parameters: &Parameters) -> Result<Window> {
    let (before, limit) = (number(parameters, "before")?, number(parameters, "limit")?);
    Ok(Window {
        before: before.map(|before| before as u64),
        limit: limit.unwrap_or(usize::MAX),
        max_bytes: if limit.is_some() { MAX_BYTES } else { DEFAULT_BYTES },
    })
}
