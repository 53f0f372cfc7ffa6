//! JWTs from an OpenID Connect provider.

use super::{Access, Caller, Grants};
use crate::{
    App, clock, config,
    error::{Error, Result, ShownError},
    text::head,
    webdriver::{self, Connections},
};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, jwk::Jwk};
use reqwest::RequestBuilder;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

pub(super) const FRESH_SECS: u64 = 600;
/// A token with an unknown key id may mean that the keys were rotated, but must not make us hammer the provider.
const REFETCH_SECS: u64 = 10;
const CLOCK_SKEW_SECS: u64 = 5;
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Cache(Mutex<Fetched>);

#[derive(Default)]
struct Fetched {
    provider: Option<Arc<Provider>>,
    /// When the last fetch failed, and why.
    failure: Option<(Instant, ShownError)>,
}

#[derive(Deserialize)]
pub(super) struct Provider {
    issuer: String,
    jwks_uri: String,
    pub authorization_endpoint: Option<String>,
    pub token_endpoint: Option<String>,
    #[serde(skip)]
    keys: Vec<Jwk>,
    #[serde(skip)]
    fetched: u64,
}

#[derive(Deserialize)]
struct KeySet {
    /// One by one, since a set may hold kinds of key that we cannot read.
    keys: Vec<Value>,
}

pub(super) async fn authenticate(app: &App, access: Access, token: &str) -> Result<Caller> {
    let config = &app.config.oidc;
    let claims = verify(app, token).await?;
    let subject = claims["sub"].as_str().filter(|subject| !subject.is_empty()).ok_or(Error::Unauthorized)?;
    let has_any =
        |wanted: &[String]| roles(&claims, config).iter().any(|role| wanted.iter().any(|each| each == role));
    let who = format!("oidc:{}", head(subject, 100));
    match access {
        Access::Admin if has_any(&config.admin_roles) => Ok(Caller::named(&who)),
        Access::Caller if config.roles.is_empty() || has_any(&config.roles) => {
            let grants = Grants {
                workspaces: vec!["*".into()],
                secrets: config.secrets.clone(),
                max_browsers: config.max_browsers,
                raw_capabilities: config.raw_capabilities,
                default_workspace: None,
            };
            Ok(Caller {
                who,
                id: format!("oidc:{subject}"),
                is_subject: true,
                grants: Some(Arc::new(grants)),
            })
        }
        _ => Err(Error::Forbidden("this token has none of the roles that the route needs".into())),
    }
}

async fn verify(app: &App, token: &str) -> Result<Value> {
    let audience = app.config.oidc.audience.as_ref().ok_or(Error::Unauthorized)?;
    let header = jsonwebtoken::decode_header(token).map_err(|_| Error::Unauthorized)?;
    // With a shared-secret algorithm, anyone could sign with the provider's public key.
    if matches!(header.alg, Algorithm::HS256 | Algorithm::HS384 | Algorithm::HS512) {
        return Err(Error::Unauthorized);
    }
    let is_named = |key: &&Jwk| header.kid.is_none() || key.common.key_id == header.kid;
    let mut known = provider(app, FRESH_SECS).await?;
    if !known.keys.iter().any(|key| is_named(&key)) {
        known = provider(app, REFETCH_SECS).await?;
    }
    let mut validation = Validation::new(header.alg);
    validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
    validation.set_issuer(&[&known.issuer]);
    validation.set_audience(&[audience]);
    (validation.leeway, validation.validate_nbf) = (CLOCK_SKEW_SECS, true);
    let mut keys = known.keys.iter().filter(is_named).filter_map(|key| DecodingKey::from_jwk(key).ok());
    let verified = keys.find_map(|key| jsonwebtoken::decode::<Value>(token, &key, &validation).ok());
    verified.map(|token| token.claims).ok_or(Error::Unauthorized)
}

/// The claim is taken whole first, since Auth0's names are URLs; else as a path, such as Keycloak's `realm_access.roles`.
fn roles<'a>(claims: &'a Value, config: &config::Oidc) -> Vec<&'a str> {
    let by_path = || config.roles_claim.split('.').fold(claims, |value, part| &value[part]);
    match claims.get(&config.roles_claim).unwrap_or_else(by_path) {
        Value::Array(roles) => roles.iter().filter_map(Value::as_str).collect(),
        Value::String(roles) => roles.split(' ').collect(),
        _ => Vec::new(),
    }
}

pub(super) async fn provider(app: &App, max_age_secs: u64) -> Result<Arc<Provider>> {
    let issuer = app.config.oidc.issuer.as_deref().ok_or(Error::Unauthorized)?.trim_end_matches('/');
    let asked = Instant::now();
    let mut fetched = app.credentials.issuer.0.lock().await;
    let is_fresh = |provider: &Arc<Provider>| clock::now_secs() < provider.fetched + max_age_secs;
    if let Some(provider) = fetched.provider.clone().filter(is_fresh) {
        return Ok(provider);
    }
    // Those who waited for a fetch share its failure, or each in turn would sit out a silent provider's timeout.
    if let Some((_, failure)) = fetched.failure.as_ref().filter(|(failed, _)| *failed > asked) {
        return Err(Error::Shown(failure.clone()));
    }
    let outcome = fetch(app, issuer).await.map(Arc::new);
    match &outcome {
        Ok(provider) => fetched.provider = Some(provider.clone()),
        Err(error) => fetched.failure = Some((Instant::now(), error.shown())),
    }
    outcome
}

async fn fetch(app: &App, issuer: &str) -> Result<Provider> {
    let client = client(app)?;
    let mut provider: Provider =
        ask(client.get(format!("{issuer}/.well-known/openid-configuration"))).await?;
    if provider.issuer.trim_end_matches('/') != issuer {
        return Err(Error::IssuerUnavailable("it gives its name as something other than oidc.issuer".into()));
    }
    let set: KeySet = ask(client.get(&provider.jwks_uri)).await?;
    provider.keys = set.keys.iter().filter_map(|key| Jwk::deserialize(key).ok()).collect();
    provider.fetched = clock::now_secs();
    Ok(provider)
}

pub(super) fn client(app: &App) -> Result<reqwest::Client> {
    webdriver::client(
        Connections::PerCall,
        app.config.oidc.issuer.as_ref().is_some_and(|issuer| issuer.starts_with("https")),
    )
}

/// The reply's JSON whatever its status, since OAuth gives its errors that way.
pub(super) async fn ask<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    let unreachable = |_| Error::IssuerUnavailable("it could not be reached".into());
    let response = request.timeout(TIMEOUT).send().await.map_err(unreachable)?;
    let status = response.status().as_u16();
    serde_json::from_slice(&response.bytes().await.map_err(unreachable)?).map_err(|_| {
        Error::IssuerUnavailable(format!("its reply, with status {status}, is not OpenID Connect"))
    })
}
