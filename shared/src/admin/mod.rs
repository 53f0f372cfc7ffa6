//! The admin API, which the admin site calls.

mod capture;
mod files;
mod grid;
mod list;
mod live;
mod row;
mod server;
mod workspace;

use crate::{
    App,
    access::Access,
    call::{Call, Connection},
    error::{Error, Result},
    http::{Endpoint, Function, Segments},
    resources::parameter,
    workspace::{Workspace, WorkspaceName},
};
use axum::{
    extract::FromRequestParts,
    handler::Handler,
    http::{Method, request::Parts},
};
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub fn endpoints() -> Vec<Endpoint> {
    let mut endpoints = vec![
        // This function's role cannot write.
        Endpoint::new(Method::GET, "/admin/workspaces", Function::AdminRow, Access::Admin, list::page),
        Endpoint::new(Method::GET, "/admin/workspaces/{key}", Function::AdminRow, Access::Admin, row::one),
        route(Method::GET, "/admin/server", server::about),
        route(Method::GET, "/admin/settings", server::settings),
        route(Method::GET, "/admin/grid", grid::summary),
        route(Method::DELETE, "/admin/workspaces/{key}", workspace::delete),
        route(Method::DELETE, "/admin/workspaces/{key}/session", workspace::end),
        route(Method::GET, "/admin/workspaces/{key}/activity", workspace::activity),
        route(Method::GET, "/admin/workspaces/{key}/console", capture::console),
        route(Method::GET, "/admin/workspaces/{key}/network", capture::network),
        route(Method::GET, "/admin/workspaces/{key}/network.har", capture::har),
        route(Method::GET, "/admin/workspaces/{key}/network/{id}", capture::request),
        route(Method::GET, "/admin/workspaces/{key}/files/{folder}", files::list),
        route(Method::DELETE, "/admin/workspaces/{key}/files/{folder}/{name}", files::delete),
        route(Method::PUT, "/admin/workspaces/{key}/files/{folder}/{name}/kept", files::keep),
        route(Method::GET, "/admin/workspaces/{key}/live", live::mint),
        // The link that was minted is its credential.
        Endpoint::new(
            Method::GET,
            "/admin/workspaces/{key}/live/stream",
            Function::Admin,
            Access::Public,
            live::follow,
        ),
        route(Method::POST, "/admin/workspaces/{key}/control", live::control::take),
        route(Method::PUT, "/admin/workspaces/{key}/control", live::control::renew),
        route(Method::DELETE, "/admin/workspaces/{key}/control", live::control::hand_back),
        route(Method::POST, "/admin/workspaces/{key}/control/input", live::control::send),
    ];
    endpoints.extend(crate::flows::admin::endpoints());
    endpoints
}

fn route<H: Handler<T, Arc<App>>, T: 'static>(method: Method, path: &'static str, handler: H) -> Endpoint {
    Endpoint::new(method, path, Function::Admin, Access::Admin, handler)
}

/// The workspace that a route's `{key}` names, and the operator's call on it.
pub struct Named {
    pub workspace: Workspace,
    pub call: Call,
}

impl FromRequestParts<Arc<App>> for Named {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let Segments(segments) = Segments::from_request_parts(request, app).await?;
        let name = WorkspaceName::parse(parameter(&segments, "key"))
            .map_err(|_| Error::NotFound("no workspace can have that name".into()))?;
        // A live stream's route has no credential to name: its link's pass opens it.
        let who = Connection::of_guarded(request).map_or("link".into(), |connection| connection.caller.who);
        let call = Call::new(app, Connection::direct(&who, name.clone()));
        Ok(Self { workspace: Workspace::new(app, name), call })
    }
}

impl Named {
    /// Runs `work` as its own task, so that an operator who hangs up leaves no lease held, and logs it.
    pub async fn perform<T, F>(self, action: &'static str, work: impl FnOnce(Self) -> F) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let call = self.call.clone();
        let outcome = call.app.tasks.spawn(work(self)).await;
        call.conclude(action, outcome.unwrap_or_else(|_| Err(Error::internal("the request panicked"))))
    }
}

/// A request's query, with our own errors.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&request.uri);
        query.map(|query| Self(query.0)).map_err(|rejection| Error::invalid(rejection.body_text()))
    }
}
