//! The admin routes that list, mint and revoke keys.

use super::{
    Access,
    keys::{self, Draft, Minted},
};
use crate::{
    App,
    error::{Error, Result},
    http::{Endpoint, Function, MAX_JSON_BYTES, Segments, read_json},
    loose,
    resources::parameter,
    schema,
};
use axum::{Json, body::Body, extract::State, http::Method};
use serde_json::{Value, json};
use std::sync::Arc;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Method::GET, "/admin/keys", Function::Admin, Access::Admin, list),
        Endpoint::new(Method::POST, "/admin/keys", Function::Admin, Access::Admin, mint),
        Endpoint::new(Method::DELETE, "/admin/keys/{id}", Function::Admin, Access::Admin, revoke),
    ]
}

async fn list(State(app): State<Arc<App>>) -> Result<Json<Value>> {
    Ok(Json(json!({"keys": keys::list(&app).await?})))
}

async fn mint(State(app): State<Arc<App>>, body: Body) -> Result<Json<Minted>> {
    let tight = loose::tighten(read_json(body, MAX_JSON_BYTES).await?, &schema::of_input::<Draft>(), "");
    let draft = tight.and_then(|tight| loose::read(&tight)).map_err(Error::InvalidArgument)?;
    keys::mint(&app, draft).await.map(Json)
}

async fn revoke(State(app): State<Arc<App>>, Segments(segments): Segments) -> Result<Json<Value>> {
    keys::revoke(&app, parameter(&segments, "id")).await?;
    Ok(Json(json!({"success": true})))
}
