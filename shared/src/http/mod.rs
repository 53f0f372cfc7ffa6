//! The HTTP routes: one table, from which each function's router and the local binary's are built.

mod body;
mod har;
mod health;
mod links;
pub mod openapi;
mod tools;

pub use body::{MAX_JSON_BYTES, Segments, read_as, read_bytes, read_json};

use crate::{
    App,
    access::{self, Access},
    call::{Call, Connection},
    error::{Error, Result},
    mcp,
};
use axum::{
    Json, Router,
    extract::{FromRequestParts, Request, State},
    handler::Handler,
    http::{HeaderValue, Method, StatusCode, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{MethodFilter, MethodRouter, on},
};
use std::sync::Arc;

/// The Lambda function that serves a route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    OpenSession,
    EndBrowser,
    Mcp,
    Actions,
    AdminRow,
    Admin,
}

pub struct Endpoint {
    pub method: Method,
    pub path: &'static str,
    pub function: Function,
    pub access: Access,
    handler: MethodRouter<Arc<App>>,
}

impl Endpoint {
    pub fn new<H: Handler<T, Arc<App>>, T: 'static>(
        method: Method,
        path: &'static str,
        function: Function,
        access: Access,
        handler: H,
    ) -> Self {
        let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET);
        Self { method, path, function, access, handler: on(filter, handler) }
    }
}

/// Every route that gridwright has.
pub fn endpoints() -> Vec<Endpoint> {
    [
        tools::endpoints(),
        mcp::endpoints(),
        links::endpoints(),
        crate::secrets::routes::endpoints(),
        crate::site_data::routes::endpoints(),
        har::endpoints(),
        health::endpoints(),
        crate::admin::endpoints(),
        access::endpoints(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The routes of the functions that `serves` picks.
pub fn router(app: &Arc<App>, serves: impl Fn(Function) -> bool) -> Router {
    let mut router = Router::new();
    for endpoint in endpoints().into_iter().filter(|endpoint| serves(endpoint.function)) {
        let guard = middleware::from_fn_with_state((app.clone(), endpoint.access), guard);
        router = router.route(endpoint.path, endpoint.handler.route_layer(guard));
    }
    router
        .method_not_allowed_fallback(async || Error::WrongMethod)
        .fallback(async || Error::NotFound("there is no such route; /openapi.json lists them".into()))
        .with_state(app.clone())
}

async fn guard(
    State((app, access)): State<(Arc<App>, Access)>,
    request: Request,
    next: Next,
) -> Result<Response> {
    if access != Access::Probe {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        access::check_host_and_origin(&app.config, text(header::HOST), text(header::ORIGIN))?;
    }
    let caller = match access::authenticate(&app, access, request.headers()).await {
        Err(refusal @ Error::Unauthorized) => {
            let challenge = access::discovery::challenge(&app, request.headers());
            return Ok(
                (challenge.map(|challenge| [(header::WWW_AUTHENTICATE, challenge)]), refusal).into_response()
            );
        }
        caller => caller?,
    };
    let (mut parts, body) = request.into_parts();
    if matches!(access, Access::Caller | Access::Admin) {
        let connection = Connection::of_request(&app, caller, &parts).await?;
        parts.extensions.insert(connection);
    }
    let mut response = next.run(Request::from_parts(parts, body)).await;
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

impl FromRequestParts<Arc<App>> for Call {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self> {
        Ok(Self::new(app, Connection::of_guarded(request)?))
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let challenge =
            (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, Json(self.to_json())).into_response()
    }
}
