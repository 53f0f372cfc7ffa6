//! The live view and a person's control.
//!
//! A function cannot proxy VNC, and a Grid's URL is full control of the browser, so frames are taken from the browser
//! and input is given to it, over BiDi. Neither takes the workspace's turn, so neither holds up an agent's call.

pub mod control;
mod input;
mod screen;
mod stream;

use super::{Named, Query, row::rows};
use crate::{
    access::pass,
    clock,
    error::{Error, Result},
    workspace::{NoLiveView, Workspace},
};
use axum::{Json, response::Response};
use serde::Deserialize;
use serde_json::{Value, json};

const LINK_SECS: u64 = 60;

#[derive(Deserialize)]
pub struct Link {
    #[serde(default)]
    pass: String,
}

/// A link, because `EventSource` can send no token.
pub async fn mint(Named { workspace, .. }: Named) -> Result<Json<Value>> {
    require_live_view(&workspace).await?;
    let pass = pass::sign(&workspace.app, &subject(&workspace), LINK_SECS)?;
    let url = format!("/admin/workspaces/{}/live/stream?pass={pass}", workspace.name);
    Ok(Json(json!({"url": url, "expires": clock::now_secs() + LINK_SECS})))
}

pub async fn follow(Named { workspace, .. }: Named, Query(link): Query<Link>) -> Result<Response> {
    if link.pass.is_empty() {
        return Err(Error::Unauthorized);
    }
    pass::verify(&workspace.app, &subject(&workspace), &link.pass)?;
    Ok(stream::start(workspace))
}

fn subject(workspace: &Workspace) -> String {
    format!("LIVE {}", workspace.name)
}

/// By the row, which also knows when the Grid has lost the browser.
async fn require_live_view(workspace: &Workspace) -> Result<()> {
    let row = rows(&workspace.app, std::slice::from_ref(&workspace.name)).await?.pop();
    row.map_or(Some(NoLiveView::NoBrowser), |row| row.no_live_view)
        .map_or(Ok(()), |why| Err(Error::NoLiveView(why)))
}
