//! The server's configuration. Each field's comment is its line in the reference and in `--help`.

mod layers;
mod secret;

pub use layers::{ConfigError, Key, Layers, Source, keys};
pub use secret::Secret;

use crate::{capabilities::BrowserKind, schema::Object};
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
    /// Key that signs links; generated and kept locally
    link_key: Option<Secret>,
    auth: Auth,
    admin: Admin,
    grid: Grid,
    local: Local,
    session: Session,
    workspace: Workspace,
    reaper: Reaper,
    files: Files,
    recording: Recording,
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

section!(Recording {
    /// Whether callers may pass `record=true`
    enabled: bool,
});
