//! MCP on rmcp, for both protocol eras: with `initialize`, and from 2026-07-28 without it. No session id is issued,
//! because the workspace's name is all the state that a client has.

mod prompts;
mod server;

pub use server::{Server, tool_list};

use crate::{
    App,
    access::Access,
    http::{Endpoint, Function},
};
use axum::{
    extract::{Request, State},
    http::Method,
    response::IntoResponse,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use std::sync::Arc;

/// Room for a 4 MiB upload in base64, and the most that API Gateway passes to a function.
const MAX_BODY_BYTES: usize = 6 << 20;

pub fn endpoints() -> Vec<Endpoint> {
    [Method::POST, Method::GET, Method::DELETE]
        .map(|method| Endpoint::new(method, "/mcp", Function::Mcp, Access::Caller, serve))
        .into()
}

async fn serve(State(app): State<Arc<App>>, request: Request) -> impl IntoResponse {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        // Every route has had its `Host` and `Origin` checked already.
        .disable_allowed_hosts();
    let server = Server::over_http(app);
    StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), config)
        .handle(request)
        .await
}
