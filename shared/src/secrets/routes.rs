//! The listing of secrets, for agents and for operators.

use crate::{
    access::Access,
    call::Call,
    error::Result,
    http::{Endpoint, Function},
    resources::{Document, Resource},
};
use axum::{Json, http::Method};
use serde_json::{Value, json};

pub const RESOURCE: Resource = Resource {
    uri: "secret://secrets",
    route: "/secrets",
    query: &[],
    name: "secrets",
    description: "The secrets that write can type: names, keys and origins, never values.",
    read: |call, _| Box::pin(async { listing(call).await.map(Document::Json) }),
};

pub fn endpoints() -> Vec<Endpoint> {
    let list = async |call: Call| listing(&call).await.map(Json);
    vec![Endpoint::new(Method::GET, "/admin/secrets", Function::Admin, Access::Admin, list)]
}

async fn listing(call: &Call) -> Result<Value> {
    Ok(json!({"secrets": call.app.secrets.list(&call.connection.caller).await?}))
}
