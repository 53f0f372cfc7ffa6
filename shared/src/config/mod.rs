//! The server's configuration. Each field's comment is its line in the reference and in `--help`.

mod layers;
mod secret;

pub use layers::{ConfigError, Key, Layers, Source, keys};
pub use secret::Secret;

use crate::{capabilities::BrowserKind, destination::is_this_computer, schema::Object};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use url::Url;

const DAY: u64 = 86_400;

/// Declares a section of the configuration with each key's default beside it.
macro_rules! section {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty $(= $default:expr)?,)* }) => {
        #[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct $name { $($(#[$meta])* pub $field: $type,)* }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: section!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

section!(Config {
    /// Address that `gridwright serve` listens on
    listen: String = "127.0.0.1:8000".into(),
    /// Folder for the local binary's state; by default the platform's data folder
    data_dir: Option<PathBuf>,
    /// URL at which callers reach this server, for links; by default taken from each request
    #[schemars(with = "Option<String>")]
    public_url: Option<Url>,
    /// More host names accepted in `Host` and `Origin`; `*.example.org` matches subdomains
    allowed_hosts: Vec<String>,
    /// Seconds that a signed link lasts
    #[schemars(range(min = 1, max = 604_800))]
    link_ttl: u64 = 3600,
    /// Key that signs links and seals the record of typed secrets; generated and kept locally
    link_key: Option<Secret>,
    auth: Auth,
    admin: Admin,
    oidc: Oidc,
    grid: Grid,
    local: Local,
    session: Session,
    workspace: Workspace,
    reaper: Reaper,
    files: Files,
    secrets: Secrets,
    capture: Capture,
    recording: Recording,
    live: Live,
    #[serde(skip)]
    sources: IndexMap<String, Source>,
});

section!(Auth {
    /// Bearer token for callers; generated and kept locally
    token: Option<Secret>,
});

section!(Admin {
    /// Bearer token for operators; generated and kept locally
    token: Option<Secret>,
});

section!(Oidc {
    /// OpenID Connect provider whose JWTs are taken as credentials
    issuer: Option<String>,
    /// What a JWT's `aud` must hold; usually this server's MCP URL
    audience: Option<String>,
    /// Roles of which a caller's JWT needs one; none means any JWT
    roles: Vec<String>,
    /// Roles of which an operator's JWT needs one; none means no JWT opens the admin API
    admin_roles: Vec<String>,
    /// Claim that holds the roles: a name, or a path such as `realm_access.roles`
    roles_claim: String = "roles".into(),
    /// Scopes that clients should ask the provider for
    scopes: Vec<String>,
    /// Public client with which the admin site signs operators in
    client_id: Option<String>,
    /// Secrets that a JWT's subject may type; `*` matches any characters
    secrets: Vec<String>,
    /// Whether a JWT's subject may pass raw capabilities
    raw_capabilities: bool,
    /// Most live browsers for each subject; by default no limit
    #[schemars(range(min = 1, max = 1000))]
    max_browsers: Option<usize>,
});

impl Oidc {
    /// The client id and the audience, if operators can sign in through the provider.
    pub fn admin_client(&self) -> Option<(&str, &str)> {
        self.client_id.as_deref().zip(self.audience.as_deref()).filter(|_| !self.admin_roles.is_empty())
    }

    fn check(&self) -> Result<(), &'static str> {
        let is_safe = |url: Url| url.scheme() == "https" || url.scheme() == "http" && is_this_computer(&url);
        match (&self.issuer, &self.audience) {
            (None, None) => Ok(()),
            (Some(issuer), Some(_)) if Url::parse(issuer).is_ok_and(is_safe) => Ok(()),
            (Some(_), Some(_)) => Err("oidc.issuer must be an https URL, or an http one on localhost"),
            _ => Err("oidc.issuer and oidc.audience must be set together"),
        }
    }
}

section!(Grid {
    /// Selenium Grid's URL, with basic auth if it needs it; unset means local drivers
    url: Option<Secret>,
    /// Seconds to wait for the Grid to make a browser
    #[schemars(range(min = 1, max = 840))]
    open_timeout: u64 = 280,
});

section!(Local {
    /// Most browsers that one process runs at once
    #[schemars(range(min = 1))]
    max_browsers: usize = 8,
    /// Whether to keep one browser started ahead of the next open
    spare: bool = true,
    /// Path of chromedriver; by default found on PATH, then by Selenium Manager
    chromedriver: Option<PathBuf>,
    /// Path of geckodriver; by default found on PATH, then by Selenium Manager
    geckodriver: Option<PathBuf>,
    /// Path of Selenium Manager; by default found on PATH
    selenium_manager: Option<PathBuf>,
});

section!(Session {
    /// Browser to open
    browser: BrowserKind,
    /// Browser version to ask for
    version: Option<String>,
    /// Window width in pixels
    #[schemars(range(min = 100, max = 10_000))]
    width: Option<u32>,
    /// Window height in pixels
    #[schemars(range(min = 100, max = 10_000))]
    height: Option<u32>,
    /// Seconds that a page may take to load
    #[schemars(range(min = 1, max = 600))]
    page_load_timeout: u32 = 30,
    /// Seconds that a script may run
    #[schemars(range(min = 1, max = 600))]
    script_timeout: u32 = 30,
    /// Seconds without a call after which the reaper quits a browser
    #[schemars(range(min = 1))]
    idle_timeout: u64 = 900,
    /// Capabilities sent at every open, under the caller's
    capabilities: Object,
});

section!(Workspace {
    /// Seconds after its last use that a workspace's record expires
    #[schemars(range(min = 1, max = 3650 * DAY))]
    ttl: u64 = 30 * DAY,
});

section!(Reaper {
    /// Seconds between the local binary's sweeps
    #[schemars(range(min = 1, max = DAY))]
    interval: u64 = 60,
});

section!(Files {
    /// Seconds after which a file that was not kept goes
    #[schemars(range(min = 1, max = 3650 * DAY))]
    ttl: u64 = 7 * DAY,
});

section!(Secrets {
    /// Folders of secrets, as `<dir>/<secret>/<key>` files; the first that has a name wins
    dirs: Vec<String>,
    /// On AWS, what the names of secrets in Secrets Manager start with
    prefix: Option<String>,
});

section!(Live {
    /// Whether operators may watch and control a browser on a node that reports no VNC
    any_node: bool,
});

section!(Capture {
    /// Seconds that captured entries outlive their browser
    #[schemars(range(min = 1, max = 3650 * DAY))]
    ttl: u64 = 10_800,
    /// Seconds that one monitor listens before it hands over to the next
    #[schemars(range(min = 1, max = DAY))]
    shift: u64 = 780,
});

section!(Recording {
    /// Whether callers may pass `record=true`
    enabled: bool,
    /// Where the Grid's recorder delivers videos: a folder (if relative, in the data folder's `blobs`), or on AWS a prefix of the bucket
    inbox: String = "inbox".into(),
    /// Seconds after its browser's end that a video which has not arrived counts as lost
    #[schemars(range(min = 1, max = 30 * DAY))]
    wait: u64 = 600,
});
