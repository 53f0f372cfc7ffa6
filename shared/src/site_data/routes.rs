//! What is stored for a workspace, for its agent and for operators. Neither is shown a value.

use super::store;
use crate::{
    access::Access,
    admin::Named,
    error::Result,
    http::{Endpoint, Function},
    resources::{Document, Resource},
    workspace::Workspace,
};
use axum::{Json, http::Method};
use serde_json::{Value, json};

const ADMIN_PATH: &str = "/admin/workspaces/{key}/site-data";

pub const RESOURCE: Resource = Resource {
    uri: "workspace://site-data",
    route: "/browser/site-data",
    query: &[],
    name: "site_data",
    description: "The sites whose cookies and storage the next browser gets, with counts.",
    read: |call, _| Box::pin(async { summary(&call.workspace()?).await.map(Document::Json) }),
};

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Method::GET, ADMIN_PATH, Function::Admin, Access::Admin, view),
        Endpoint::new(Method::DELETE, ADMIN_PATH, Function::Admin, Access::Admin, clear),
    ]
}

async fn summary(workspace: &Workspace) -> Result<Value> {
    let kept = store::read(workspace).await?;
    Ok(json!({
        "from": kept.as_ref().map(|kept| kept.kind),
        "at": kept.as_ref().map(|kept| kept.at),
        "tabs": kept.as_ref().and_then(|kept| kept.data.tabs.as_ref()).map_or(0, |tabs| tabs.count()),
        "sites": kept.map(|kept| kept.data.sites()).unwrap_or_default(),
    }))
}

async fn view(Named { workspace, call }: Named) -> Result<Json<Value>> {
    let mut summary = summary(&workspace).await?;
    call.load_scrubber().await?;
    call.scrubber.value(&mut summary);
    Ok(Json(summary))
}

async fn clear(named: Named) -> Result<Json<Value>> {
    let clear = async |Named { workspace, .. }| {
        store::delete(&workspace).await?;
        Ok(Json(json!({"success": true, "workspace": workspace.name.as_str()})))
    };
    named.perform("clear_site_data", clear).await
}
