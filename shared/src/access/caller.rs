//! Whoever sent a request, and what they were granted.

use crate::{
    error::{Error, Result},
    text::head,
    workspace::{Settings, WorkspaceName},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use wildmatch::WildMatch;

#[derive(Debug, Clone)]
pub struct Caller {
    /// For logs and the history.
    pub who: String,
    /// What ownership and the browser limit are counted against. Unlike a key's name, it is never reused.
    pub(super) id: String,
    /// A JWT's subject, who reaches only the workspaces that it made.
    pub(super) is_subject: bool,
    /// None is unlimited.
    pub(super) grants: Option<Arc<Grants>>,
}

/// Patterns take `*` for any run of characters.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Grants {
    pub workspaces: Vec<String>,
    #[serde(default)]
    pub secrets: Vec<String>,
    #[schemars(range(min = 1, max = 1000))]
    pub max_browsers: Option<usize>,
    #[serde(default)]
    pub raw_capabilities: bool,
    /// Used when a request names none.
    pub default_workspace: Option<String>,
}

impl Caller {
    /// One with no limits: a token, stdio, or gridwright itself.
    pub fn named(who: &str) -> Self {
        Self { who: who.into(), id: who.into(), is_subject: false, grants: None }
    }

    pub(super) fn anonymous() -> Self {
        Self { grants: Some(Arc::default()), ..Self::named("anyone") }
    }

    pub fn default_workspace(&self) -> Option<&str> {
        self.grants.as_ref()?.default_workspace.as_deref()
    }

    pub fn may_use_secret(&self, name: &str) -> bool {
        self.grants.as_ref().is_none_or(|grants| matches_any(&grants.secrets, name))
    }

    /// The same answer whether or not such a secret exists.
    pub fn check_secret(&self, name: &str) -> Result<()> {
        let refusal = || format!("this credential is not granted the secret {}", head(name, 100));
        if self.may_use_secret(name) { Ok(()) } else { Err(Error::Forbidden(refusal())) }
    }

    /// Passing `{}` only forgets capabilities, so anyone may.
    pub fn check_settings(&self, passed: &Settings) -> Result<()> {
        let passes_raw = passed.capabilities.as_ref().is_some_and(|raw| !raw.is_empty());
        if passes_raw && self.grants.as_ref().is_some_and(|grants| !grants.raw_capabilities) {
            return Err(Error::Forbidden(
                "this credential is not granted raw capabilities: leave them out".into(),
            ));
        }
        Ok(())
    }

    /// Reads nothing, so outside its patterns a key cannot learn even that a workspace exists.
    pub(super) fn check_name(&self, name: &WorkspaceName) -> Result<()> {
        match self.grants.as_ref().filter(|grants| !matches_any(&grants.workspaces, name.as_str())) {
            Some(grants) => Err(Error::Forbidden(format!(
                "this credential reaches only workspaces named {}",
                grants.workspaces.join(", ")
            ))),
            None => Ok(()),
        }
    }
}

pub(super) fn matches_any(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| WildMatch::new(pattern).matches(name))
}
