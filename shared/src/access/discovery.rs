//! How MCP clients and the admin site find the OpenID Connect provider.

use super::{Access, oidc};
use crate::{
    App,
    call::base_url,
    error::{Error, Result},
    http::{Endpoint, Function, read_as},
    text::{head, join_url},
};
use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, HeaderValue, Method, header::CONTENT_TYPE},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use url::{Url, form_urlencoded};

const SERVER_METADATA: &str = "/.well-known/oauth-protected-resource";
const MCP_METADATA: &str = "/.well-known/oauth-protected-resource/mcp";
const ADMIN_SIGN_IN: &str = "/.well-known/gridwright-admin";

pub(super) fn endpoints() -> Vec<Endpoint> {
    let (function, public) = (Function::Actions, Access::Public);
    vec![
        Endpoint::new(Method::GET, SERVER_METADATA, function, public, async |app, headers| {
            metadata(app, headers, "")
        }),
        Endpoint::new(Method::GET, MCP_METADATA, function, public, async |app, headers| {
            metadata(app, headers, "/mcp")
        }),
        Endpoint::new(Method::GET, ADMIN_SIGN_IN, function, public, describe_sign_in),
        Endpoint::new(Method::POST, ADMIN_SIGN_IN, function, public, finish_sign_in),
    ]
}

/// The `WWW-Authenticate` of a 401 (RFC 9728, section 5.1).
pub fn challenge(app: &App, headers: &HeaderMap) -> Option<HeaderValue> {
    let base_url = base_url(app, headers).filter(|_| app.config.oidc.issuer.is_some())?;
    format!("Bearer resource_metadata=\"{}\"", join_url(&base_url, MCP_METADATA)).parse().ok()
}

fn metadata(State(app): State<Arc<App>>, headers: HeaderMap, path: &str) -> Result<Json<Value>> {
    let config = &app.config.oidc;
    let (issuer, base_url) = config.issuer.as_ref().zip(base_url(&app, &headers)).ok_or_else(not_set_up)?;
    let mut metadata = json!({
        "resource": join_url(&base_url, path),
        "resource_name": "gridwright",
        "authorization_servers": [issuer],
        "bearer_methods_supported": ["header"],
    });
    if !config.scopes.is_empty() {
        metadata["scopes_supported"] = json!(config.scopes);
    }
    Ok(Json(metadata))
}

fn not_set_up() -> Error {
    Error::NotFound("this server takes no OpenID Connect sign-in: use a bearer token".into())
}

/// The provider's authorization URL, to which the site adds its redirect, state and PKCE challenge. Null if it is off.
async fn describe_sign_in(State(app): State<Arc<App>>) -> Result<Json<Value>> {
    let config = &app.config.oidc;
    let Some((client_id, audience)) = config.admin_client() else {
        return Ok(Json(json!({"authorize": null})));
    };
    let provider = oidc::provider(&app, oidc::FRESH_SECS).await?;
    let mut url = provider
        .authorization_endpoint
        .as_deref()
        .and_then(|url| Url::parse(url).ok())
        .ok_or_else(not_set_up)?;
    let scope = format!("openid {}", config.scopes.join(" "));
    url.query_pairs_mut().extend_pairs([
        ("response_type", "code"),
        ("client_id", client_id),
        ("scope", scope.trim()),
    ]);
    url.query_pairs_mut().extend_pairs(audience_parameter(audience));
    Ok(Json(json!({"authorize": url})))
}

/// RFC 8707 takes only a URI. A provider with any other audience sets it by the client's or a scope's own rules.
fn audience_parameter(audience: &str) -> Option<(&'static str, &str)> {
    audience.starts_with("http").then_some(("resource", audience))
}

#[derive(Deserialize)]
struct Grant {
    code: String,
    code_verifier: String,
    redirect_uri: String,
}

/// Redeems the code for the site, whose Content-Security-Policy lets it talk only to its own origin. We add no secret
/// of ours, so this gives nobody more than the provider would.
async fn finish_sign_in(State(app): State<Arc<App>>, body: Body) -> Result<Json<Value>> {
    let (app, (client_id, audience)) = (&*app, app.config.oidc.admin_client().ok_or_else(not_set_up)?);
    let grant: Grant = read_as(body).await?;
    let form = form_urlencoded::Serializer::new(String::new())
        .extend_pairs([("grant_type", "authorization_code"), ("client_id", client_id), ("code", &grant.code)])
        .extend_pairs([("code_verifier", &grant.code_verifier), ("redirect_uri", &grant.redirect_uri)])
        .extend_pairs(audience_parameter(audience))
        .finish();
    let endpoint =
        oidc::provider(app, oidc::FRESH_SECS).await?.token_endpoint.clone().ok_or_else(not_set_up)?;
    let request = oidc::client(app)?
        .post(endpoint)
        .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
        .body(form);
    let reply: Value = oidc::ask(request).await?;
    let refusal = || {
        format!(
            "the provider refused the sign-in ({})",
            head(reply["error"].as_str().unwrap_or("no token"), 64)
        )
    };
    let token = reply["access_token"].as_str().ok_or_else(|| Error::Forbidden(refusal()))?;
    match oidc::authenticate(app, Access::Admin, token).await {
        Err(Error::Unauthorized) => {
            Err(Error::Forbidden("the provider's access token is not a JWT for oidc.audience".into()))
        }
        admin => admin.map(|_| Json(json!({"token": token}))),
    }
}
