//! What was captured, for the Console and Network tabs.

use super::{Named, Query};
use crate::{
    call::Scrubber,
    capture::{Capture, Window},
    error::{Error, Result},
    http::Segments,
    resources::{Parameters, number, parameter},
    workspace::Workspace,
};
use axum::Json;
use serde::Serialize;
use serde_json::Value;

pub async fn console(Named { workspace, .. }: Named, Query(asked): Query<Parameters>) -> Result<Json<Value>> {
    scrubbed(&workspace, Capture::of(&workspace).console(parameter(&asked, "level"), &Window::ALL).await?)
        .await
}

pub async fn network(Named { workspace, .. }: Named, Query(asked): Query<Parameters>) -> Result<Json<Value>> {
    scrubbed(&workspace, Capture::of(&workspace).network(parameter(&asked, "filter"), &Window::ALL).await?)
        .await
}

pub async fn request(Named { workspace, .. }: Named, Segments(segments): Segments) -> Result<Json<Value>> {
    let id = number(&segments, "id")?.unwrap_or_default() as u64;
    scrubbed(&workspace, Capture::of(&workspace).request(id).await?).await
}

pub async fn har(Named { workspace, .. }: Named) -> Result<Json<Value>> {
    scrubbed(&workspace, Capture::of(&workspace).har().await?).await
}

/// An entry may be older than the first typing of a secret that it holds.
async fn scrubbed(workspace: &Workspace, shown: impl Serialize) -> Result<Json<Value>> {
    let mut value = serde_json::to_value(shown).map_err(Error::internal)?;
    Scrubber::of(workspace).await?.value(&mut value);
    Ok(Json(value))
}
