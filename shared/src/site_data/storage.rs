//! localStorage and sessionStorage, which only a document of their origin can reach. See `shared/page/src/storage.ts`.

use super::data::Storage;
use crate::{
    bidi::{
        Bidi, commands,
        context::ContextId,
        script::{CallFunction, Evaluated, RemoteValue, Target},
    },
    error::{PageFault, Result},
};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};
use std::time::Duration;

const CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/storage.js"));
const SANDBOX: &str = "gridwright-storage";
/// Megabytes take a while on a busy node, and a page that is stuck never answers.
pub const PATIENCE: Duration = Duration::from_secs(20);

commands! {
    AddPreload => "script.addPreloadScript" -> Preload;
    Preload => "script.removePreloadScript" -> IgnoredAny;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AddPreload {
    function_declaration: String,
    contexts: [ContextId; 1],
    sandbox: &'static str,
}

/// Sending it removes the script.
#[derive(Serialize, Deserialize)]
pub struct Preload {
    script: String,
}

pub async fn read(bidi: &Bidi, tab: &ContextId, origin: &str) -> Result<Storage> {
    let text = run(bidi, tab, json!({"read": origin})).await?;
    Ok(serde_json::from_str(&text).map_err(|_| PageFault::Replaced)?)
}

/// Fills the areas that are empty.
pub async fn write(bidi: &Bidi, tab: &ContextId, origin: &str, storage: &Storage) -> Result<()> {
    run(bidi, tab, json!({"write": origin, "storage": storage})).await.map(drop)
}

/// The same when the tab next loads a page of that origin, before the page's own scripts run.
pub async fn write_on_arrival(
    bidi: &Bidi,
    tab: &ContextId,
    origin: &str,
    storage: &Storage,
) -> Result<Preload> {
    // A preload script takes no data, so the order goes into its source, as JSON text in a string literal.
    let order = Value::from(json!({"write": origin, "storage": storage, "arriving": true}).to_string());
    let function_declaration = format!("()=>({CODE})({order})");
    Ok(bidi.send(AddPreload { function_declaration, contexts: [tab.clone()], sandbox: SANDBOX }).await?)
}

/// Starts to load a URL in place of the tab's page, which leaves no entry in its history.
pub async fn replace_page(bidi: &Bidi, tab: &ContextId, url: &str) -> Result<()> {
    run(bidi, tab, json!({"go": url})).await.map(drop)
}

async fn run(bidi: &Bidi, tab: &ContextId, order: Value) -> Result<String> {
    let command = bidi.send(CallFunction {
        function_declaration: CODE,
        arguments: vec![Value::from(order.to_string()).into()],
        target: Target { context: tab, sandbox: Some(SANDBOX) },
        await_promise: false,
    });
    match tokio::time::timeout(PATIENCE, command).await.map_err(|_| PageFault::Unresponsive)?? {
        Evaluated::Success { result: RemoteValue::String { value } } => Ok(value),
        _ => Err(PageFault::Replaced.into()),
    }
}
