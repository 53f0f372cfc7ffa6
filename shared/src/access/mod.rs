//! Who may use which routes.

mod origin;

pub use origin::check_host_and_origin;

use crate::{
    App,
    error::{Error, Result},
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

/// Whoever sent a request.
#[derive(Debug, Clone)]
pub struct Caller {
    /// For logs and the history.
    pub who: String,
}

impl Caller {
    pub fn named(who: &str) -> Self {
        Self { who: who.into() }
    }
}

/// A token that is not configured lets nobody in.
pub async fn authenticate(app: &App, access: Access, headers: &HeaderMap) -> Result<Caller> {
    let (token, who) = match access {
        Access::Probe | Access::Public => return Ok(Caller::named("anyone")),
        Access::Caller => (&app.config.auth.token, "token"),
        Access::Admin => (&app.config.admin.token, "admin"),
    };
    match (token, bearer(headers)) {
        (Some(token), Some(offered)) if token.matches(offered) => Ok(Caller::named(who)),
        _ => Err(Error::Unauthorized),
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
