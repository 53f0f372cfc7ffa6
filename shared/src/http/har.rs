//! The HAR itself, which is too long for a resource.

use super::{Endpoint, Function};
use crate::{access::Access, call::Call, error::Result, resources};
use axum::{Json, http::Method};
use serde_json::Value;

pub fn endpoints() -> Vec<Endpoint> {
    vec![Endpoint::new(Method::GET, "/browser/network.har", Function::Actions, Access::Caller, get)]
}

async fn get(call: Call) -> Result<Json<Value>> {
    call.conclude("har", resources::har(&call).await).map(Json)
}
