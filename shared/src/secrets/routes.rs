//! The listing of secrets, for agents and for operators.

use crate::{
    App,
    access::{Access, Caller},
    error::Result,
    http::{Endpoint, Function},
    resources::{Document, Resource},
};
use axum::{Extension, Json, extract::State, http::Method};
use serde_json::{Value, json};
use std::sync::Arc;

pub const RESOURCE: Resource = Resource {
    uri: "secret://secrets",
    route: "/secrets",
    query: &[],
    name: "secrets",
    description: "The secrets that write can type: names, keys and origins, never values.",
    read: |call, _| Box::pin(async { listing(&call.app, &call.connection.caller).await.map(Document::Json) }),
};

pub fn endpoints() -> Vec<Endpoint> {
    let list = async |State(app): State<Arc<App>>, Extension(caller): Extension<Caller>| {
        listing(&app, &caller).await.map(Json)
    };
    vec![Endpoint::new(Method::GET, "/admin/secrets", Function::Admin, Access::Admin, list)]
}

async fn listing(app: &App, caller: &Caller) -> Result<Value> {
    Ok(json!({"secrets": app.secrets.list(caller).await?}))
}
