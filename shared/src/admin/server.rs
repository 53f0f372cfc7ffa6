//! What the site shows of the server itself.

use crate::App;
use axum::{Json, extract::State};
use serde_json::{Value, json};
use std::sync::Arc;

/// Touches no store, so that an operator can sign in while one is down.
pub async fn about(State(app): State<Arc<App>>) -> Json<Value> {
    let public_url = app.config.public_url.as_ref().map(|url| url.as_str().trim_end_matches('/'));
    Json(json!({"version": env!("CARGO_PKG_VERSION"), "public_url": public_url}))
}

pub async fn settings(State(app): State<Arc<App>>) -> Json<Value> {
    let settings = app.config.describe().into_iter().map(|(key, value, source)| {
        json!({"key": key.name, "env": key.variable(), "help": key.help(), "value": value, "source": source})
    });
    Json(json!({"settings": settings.collect::<Value>()}))
}
