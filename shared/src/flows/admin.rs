//! The admin API's routes for flows. The same handlers serve a workspace's library and the global one.

use super::{Flow, Library, Listed, Namesake};
use crate::{
    App,
    access::{Access, Caller},
    call::Connection,
    error::{Error, Result},
    http::{Endpoint, Function, Segments, read_json},
    loose,
    resources::parameter,
    workspace::{Workspace, WorkspaceName},
};
use axum::{
    Json,
    body::Body,
    extract::{FromRequestParts, State},
    http::{Method, request::Parts},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

const MAX_BODY_BYTES: usize = 1 << 20;

pub fn endpoints() -> Vec<Endpoint> {
    let (function, access) = (Function::Admin, Access::Admin);
    let mut endpoints = vec![
        Endpoint::new(Method::POST, "/admin/flow-checks", function, access, check),
        Endpoint::new(
            Method::POST,
            "/admin/workspaces/{key}/flows/{name}/global",
            function,
            access,
            move_to_global,
        ),
    ];
    for (all, one) in [
        ("/admin/flows", "/admin/flows/{name}"),
        ("/admin/workspaces/{key}/flows", "/admin/workspaces/{key}/flows/{name}"),
    ] {
        endpoints.extend([
            Endpoint::new(Method::GET, all, function, access, list),
            Endpoint::new(Method::GET, one, function, access, read),
            Endpoint::new(Method::PUT, one, function, access, save),
            Endpoint::new(Method::DELETE, one, function, access, delete),
        ]);
    }
    endpoints
}

/// What a route's path names. With no workspace it is the global library.
struct Chosen {
    workspace: Option<Workspace>,
    library: Library,
    who: String,
    name: String,
}

impl FromRequestParts<Arc<App>> for Chosen {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let Segments(segments) = Segments::from_request_parts(request, app).await?;
        let name = segments.get("key").map(|key| WorkspaceName::parse(key)).transpose()?;
        let workspace = name.map(|name| Workspace::new(app, name));
        let library = workspace.as_ref().map_or_else(|| Library::global(app), Library::of);
        let who = Connection::of_guarded(request)?.caller.who;
        Ok(Self { workspace, library, who, name: parameter(&segments, "name").into() })
    }
}

impl Chosen {
    /// A global flow is trusted with secrets, so each change leaves a line that says who made it.
    fn log(&self, action: &str) {
        let library =
            self.workspace.as_ref().map_or(super::library::GLOBAL, |workspace| workspace.name.as_str());
        tracing::info!(who = self.who, workspace = library, flow = self.name, action, "flow changed");
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sent {
    yaml: Option<String>,
    /// Whether it may take the place of a flow of the same name.
    replace: Option<bool>,
}

impl Sent {
    async fn read(body: Body) -> Result<Self> {
        loose::read(&read_json(body, MAX_BODY_BYTES).await?).map_err(Error::InvalidArgument)
    }

    fn yaml(&self) -> Result<&str> {
        self.yaml.as_deref().ok_or_else(|| Error::invalid("yaml is required"))
    }

    fn namesake(&self, by_default: Namesake) -> Namesake {
        self.replace.map_or(by_default, |replace| if replace { Namesake::Replace } else { Namesake::Refuse })
    }
}

async fn list(chosen: Chosen) -> Result<Json<Value>> {
    let flows = match &chosen.workspace {
        Some(workspace) => workspace.flows().await?,
        None => chosen.library.flows().await?,
    };
    Ok(Json(json!({"flows": flows.iter().map(Listed::to_json).collect::<Value>()})))
}

async fn read(Chosen { library, name, .. }: Chosen) -> Result<Json<Value>> {
    Ok(Json(json!({"name": name, "yaml": library.text(&name).await?.0})))
}

async fn check(body: Body) -> Result<Json<Value>> {
    let problems = Flow::from_yaml(Sent::read(body).await?.yaml()?)?.err().unwrap_or_default();
    Ok(Json(json!({"problems": problems})))
}

async fn save(chosen: Chosen, body: Body) -> Result<Json<Value>> {
    let Chosen { library, name, .. } = &chosen;
    let sent = Sent::read(body).await?;
    let flow = Flow::from_yaml(sent.yaml()?)??;
    if let Some(workspace) = &chosen.workspace {
        // By name alone: an operator who signed in as a subject may still save into anyone's workspace.
        Caller::named(&chosen.who).claim(workspace).await?;
    }
    let replaced = library.save(name, sent.yaml()?.into(), &flow, sent.namesake(Namesake::Replace)).await?;
    chosen.log("save");
    Ok(Json(json!({"name": name, "replaced": replaced})))
}

async fn delete(chosen: Chosen) -> Result<Json<Value>> {
    let Chosen { library, name, .. } = &chosen;
    if !library.delete(name).await? {
        return Err(super::not_found(name, &[]));
    }
    chosen.log("delete");
    Ok(Json(json!({"deleted": name})))
}

/// A global flow's scripts may read secrets, so `yaml` lets the operator move only the text that they have read.
async fn move_to_global(State(app): State<Arc<App>>, chosen: Chosen, body: Body) -> Result<Json<Value>> {
    let Chosen { library, name, .. } = &chosen;
    let (sent, (yaml, listed)) = (Sent::read(body).await?, library.text(name).await?);
    if sent.yaml.as_ref().is_some_and(|read| *read != yaml) {
        return Err(Error::FlowConflict(format!(
            "the flow {name} has changed since you read it: read it again"
        )));
    }
    let flow = Flow::from_yaml(&yaml)??;
    let replaced = Library::global(&app).save(name, yaml, &flow, sent.namesake(Namesake::Refuse)).await?;
    chosen.log("move_to_global");
    library.delete_as_read(&listed).await?;
    Ok(Json(json!({"name": name, "replaced": replaced})))
}
