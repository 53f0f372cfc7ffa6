//! Who may use which routes and workspaces: the two tokens, keys, JWTs, and the passes in signed links.

mod caller;
pub mod discovery;
mod key_routes;
mod keys;
mod oidc;
mod origin;
mod owner;
pub mod pass;
mod seats;
#[cfg(test)]
#[cfg(feature = "local")]
mod tests;

pub use caller::{Caller, Grants};
pub use origin::check_host_and_origin;
pub use owner::OWNED_SHELF;

use crate::{
    App,
    error::{Error, Result},
    http::Endpoint,
};
use axum::http::{HeaderMap, header::AUTHORIZATION};

/// What a route asks of a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A health check: no credential, and any `Host`, since load balancers use an address.
    Probe,
    /// No credential.
    Public,
    Caller,
    Admin,
}

/// What a process remembers for a short while, so that most calls check their credential without a request.
#[derive(Default)]
pub struct Credentials {
    keys: keys::Cache,
    issuer: oidc::Cache,
}

pub fn endpoints() -> Vec<Endpoint> {
    discovery::endpoints().into_iter().chain(key_routes::endpoints()).collect()
}

/// A token that is not configured lets nobody in.
pub async fn authenticate(app: &App, access: Access, headers: &HeaderMap) -> Result<Caller> {
    let (token, who) = match access {
        Access::Probe | Access::Public => return Ok(Caller::anonymous()),
        Access::Caller => (&app.config.auth.token, "token"),
        Access::Admin => (&app.config.admin.token, "admin"),
    };
    let offered = bearer(headers).ok_or(Error::Unauthorized)?;
    if token.as_ref().is_some_and(|token| token.matches(offered)) {
        Ok(Caller::named(who))
    } else if access == Access::Caller && offered.starts_with(keys::PREFIX) {
        keys::authenticate(app, offered).await
    } else {
        oidc::authenticate(app, access, offered).await
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
