//! The routes that describe the server itself.

use super::{Endpoint, Function, openapi};
use crate::{App, access::Access, error::Result, records::Key};
use axum::{Json, extract::State, http::Method};
use serde_json::{Value, json};
use std::sync::Arc;

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Method::GET, "/health", Function::Actions, Access::Probe, async || {
            Json(json!({"status": "ok"}))
        }),
        Endpoint::new(Method::GET, "/ready", Function::Actions, Access::Probe, ready),
        Endpoint::new(Method::GET, "/openapi.json", Function::Actions, Access::Public, describe),
    ]
}

async fn ready(State(app): State<Arc<App>>) -> Result<Json<Value>> {
    let probe = Key::new("ready", "ready");
    tokio::try_join!(app.records.get(&probe), app.blobs.head("files/.ready"), app.browsers.listing())?;
    Ok(Json(json!({"status": "ready"})))
}

async fn describe(State(app): State<Arc<App>>) -> Json<Value> {
    Json(openapi::document(app.config.public_url.as_ref().map_or("/", |url| url.as_str())))
}
