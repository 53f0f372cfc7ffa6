//! What a request says beside its arguments: who sent it, for which workspace, with which defaults.

use crate::{
    App,
    access::Caller,
    error::{Error, Result, ShownError},
    loose,
    schema::{self, Object},
    workspace::{Settings, Workspace, WorkspaceName},
};
use axum::http::{HeaderMap, header::HOST, request::Parts};
use std::sync::{Arc, LazyLock};
use url::{Url, form_urlencoded};

/// The settings that a connection may default: the query parameter, and the header that beats it.
pub const DEFAULTS: [(&str, &str); 6] = [
    ("browser", "X-Browser"),
    ("version", "X-Version"),
    ("width", "X-Window-Width"),
    ("height", "X-Window-Height"),
    ("page_load_timeout", "X-Page-Load-Timeout"),
    ("script_timeout", "X-Script-Timeout"),
];

#[derive(Clone)]
pub struct Connection {
    pub caller: Caller,
    /// An error only for the calls that need a workspace: listing tools does not.
    pub workspace: Result<WorkspaceName, ShownError>,
    /// Where links point. None when there is no listener.
    pub base_url: Option<Url>,
    /// The caller reaches only workspaces that it made, and nobody has made this one yet.
    pub(super) must_claim: bool,
    defaults: Object,
}

impl Connection {
    /// For stdio, and for work that gridwright does by itself.
    pub fn direct(who: &str, workspace: WorkspaceName) -> Self {
        Self {
            caller: Caller::named(who),
            workspace: Ok(workspace),
            base_url: None,
            must_claim: false,
            defaults: Object::new(),
        }
    }

    /// A workspace that the caller may not reach is refused here, before any route sees the request.
    pub async fn of_request(app: &Arc<App>, caller: Caller, request: &Parts) -> Result<Self> {
        let mut connection = Self::read(app, caller, request);
        if let Ok(name) = &connection.workspace {
            connection.must_claim = connection.caller.enter(&Workspace::new(app, name.clone())).await?;
        }
        Ok(connection)
    }

    /// The connection that the routes' guard left in the request.
    pub fn of_guarded(request: &Parts) -> Result<Self> {
        request.extensions.get().cloned().ok_or(Error::Unauthorized)
    }

    fn read(app: &App, caller: Caller, request: &Parts) -> Self {
        let query: Vec<_> =
            form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes()).collect();
        // Weakest first.
        let given = |parameter: &str, header: &str| -> Vec<String> {
            let in_query = query.iter().filter(|(name, _)| name == parameter).map(|(_, value)| value.clone());
            let in_headers =
                request.headers.get_all(header).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
            in_query
                .chain(in_headers)
                .map(|value| value.trim().to_owned())
                .filter(|value| !value.is_empty())
                .collect()
        };
        let workspace = match given("workspace", "X-Workspace").as_slice() {
            [] => caller
                .default_workspace()
                .map_or(Err(Error::BadWorkspace("no workspace was named".into())), WorkspaceName::parse),
            [name, others @ ..] if others.iter().all(|other| other == name) => WorkspaceName::parse(name),
            _ => Err(Error::BadWorkspace("two different workspaces were named".into())),
        };
        let default =
            |(name, header): &(&str, &str)| Some((name.to_string(), given(name, header).pop()?.into()));
        Self {
            caller,
            must_claim: false,
            workspace: workspace.map_err(|error| error.shown()),
            base_url: base_url(app, &request.headers),
            defaults: DEFAULTS.iter().filter_map(default).collect(),
        }
    }

    pub fn defaults(&self) -> Result<Settings> {
        static SCHEMA: LazyLock<Object> = LazyLock::new(schema::of_input::<Settings>);
        let tight = loose::tighten(self.defaults.clone(), &SCHEMA, "the connection's ");
        tight.and_then(|tight| loose::read(&tight)).map_err(Error::InvalidArgument)
    }
}

/// The configured URL, else the one that this request came to. Its `Host` has been checked.
pub fn base_url(app: &App, headers: &HeaderMap) -> Option<Url> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let scheme = header("x-forwarded-proto").filter(|scheme| *scheme == "https").unwrap_or("http");
    app.config
        .public_url
        .clone()
        .or_else(|| Url::parse(&format!("{scheme}://{}", header(HOST.as_str())?)).ok())
}
