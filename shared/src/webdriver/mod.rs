//! Classic WebDriver, for what BiDi cannot do: opening, ending, moving files, and seeing a dialog from a new socket.
//!
//! Nothing here retries, so no command is sent twice. <https://www.w3.org/TR/webdriver2/>

mod error;

pub use error::{DriverError, without_addresses, without_trailers};

use crate::{
    error::{Error, Result},
    schema::Object,
    text::{decode_segment, join_url},
};
use reqwest::{Client, Method, RequestBuilder, header::CONTENT_TYPE};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{fmt, time::Duration};
use url::Url;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(20);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Full control of a browser, so it has no `Display` and its `Debug` is blank.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SessionId(String);

impl SessionId {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for SessionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("SessionId(..)")
    }
}

/// Whether connections to a driver may stay open between calls. A frozen function's would go stale, and a
/// session takes only ten sockets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Connections {
    Kept,
    PerCall,
}

/// Call it before building any TLS client. A second call does nothing.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds in seconds and starts at once"
)]
pub fn install_tls() {
    let _ = rustls::crypto::ring::default_provider().install_default();
}

pub fn client(connections: Connections, needs_tls: bool) -> Result<Client> {
    install_tls();
    let mut builder = Client::builder()
        .no_proxy()
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(reqwest::redirect::Policy::none());
    if !needs_tls {
        // Loading the system's roots would be most of a cold start.
        builder = builder.tls_certs_only([]);
    }
    match connections {
        Connections::Kept => builder.pool_idle_timeout(Duration::from_secs(10)),
        Connections::PerCall => builder.pool_max_idle_per_host(0),
    }
    .build()
    .map_err(Error::internal)
}

/// A Grid or a driver.
#[derive(Clone)]
pub struct Driver {
    client: Client,
    socket_client: Client,
    base: Url,
    credentials: Option<(String, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewSession {
    pub session_id: SessionId,
    #[serde(default)]
    pub capabilities: Object,
}

#[derive(Deserialize)]
struct Envelope<T> {
    value: T,
}

impl Driver {
    pub fn new(client: Client, mut base: Url) -> Self {
        let credentials = (!base.username().is_empty())
            .then(|| (decode_segment(base.username()), decode_segment(base.password().unwrap_or_default())));
        let _ = (base.set_username(""), base.set_password(None));
        Self { socket_client: client.clone(), client, base, credentials }
    }

    pub fn with_socket_client(self, socket_client: Client) -> Self {
        Self { socket_client, ..self }
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    /// Blocks while the Grid queues the request. Dropping the future withdraws it.
    pub async fn new_session(
        &self,
        always_match: Object,
        patience: Duration,
    ) -> Result<NewSession, DriverError> {
        let body = json!({"capabilities": {"alwaysMatch": always_match, "firstMatch": [{}]}});
        self.command(Method::POST, "/session", Some(body), patience).await
    }

    pub async fn status<T: DeserializeOwned>(&self) -> Result<T, DriverError> {
        self.command(Method::GET, "/status", None, CONNECT_TIMEOUT).await
    }

    /// A Grid's waiting requests. They hold capabilities, so they are only to be counted.
    pub async fn queue(&self) -> Result<Vec<serde::de::IgnoredAny>, DriverError> {
        self.command(Method::GET, "/se/grid/newsessionqueue/queue", None, CONNECT_TIMEOUT).await
    }

    pub fn session(&self, id: SessionId, socket: String) -> Session {
        Session { driver: self.clone(), id, socket }
    }

    pub fn request(&self, method: Method, url: String) -> RequestBuilder {
        self.authorized(self.client.request(method, url))
    }

    fn authorized(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.credentials {
            Some((user, password)) => request.basic_auth(user, Some(password)),
            None => request,
        }
    }

    async fn command<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
        timeout: Duration,
    ) -> Result<T, DriverError> {
        let mut request = self.request(method, join_url(&self.base, path)).timeout(timeout);
        if let Some(body) = body {
            // A Grid answers 500 without the charset.
            request = request.header(CONTENT_TYPE, "application/json; charset=utf-8").body(body.to_string());
        }
        let response = request.send().await?;
        let status = response.status();
        let bytes = response.bytes().await?;
        if !status.is_success() {
            return Err(DriverError::from_reply(status, &bytes));
        }
        let envelope: Envelope<T> = serde_json::from_slice(&bytes).map_err(|_| DriverError::Garbled)?;
        Ok(envelope.value)
    }
}

/// One browser.
#[derive(Clone)]
pub struct Session {
    driver: Driver,
    pub id: SessionId,
    /// The BiDi socket's URL, with an `http` or `https` scheme.
    socket: String,
}

impl Session {
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, DriverError> {
        self.command(Method::GET, path, None, COMMAND_TIMEOUT).await
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: Value) -> Result<T, DriverError> {
        self.command(Method::POST, path, Some(body), COMMAND_TIMEOUT).await
    }

    /// Resets the Grid's idle timer. The driver answers by itself, so no page can hold it up.
    pub async fn ping(&self) -> Result<(), DriverError> {
        self.check("/timeouts").await
    }

    /// Reaches the browser. chromedriver attaches to new tabs here: if one has a dialog up by then, this hangs, and
    /// every later command behind it.
    pub async fn count_tabs(&self) -> Result<(), DriverError> {
        self.check("/window/handles").await
    }

    async fn check(&self, path: &str) -> Result<(), DriverError> {
        let ask = || self.command::<Value>(Method::GET, path, None, CONNECT_TIMEOUT);
        match ask().await {
            // A driver learns that its browser died from the first command that fails, and says so on the next.
            Err(DriverError::Failed(_) | DriverError::Refused { .. }) => ask().await,
            // The pooled connection may be one that was closed after refusing a dead session's socket.
            Err(DriverError::Cut) => ask().await,
            first => first,
        }
        .map(drop)
    }

    /// Also for a session that is gone, which can still hold its slot.
    pub async fn quit(&self) -> Result<(), DriverError> {
        match self.command::<Value>(Method::DELETE, "", None, COMMAND_TIMEOUT).await {
            Ok(_) | Err(DriverError::Gone) => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub fn socket_request(&self) -> RequestBuilder {
        self.driver.authorized(self.driver.socket_client.get(&self.socket))
    }

    pub async fn command<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
        timeout: Duration,
    ) -> Result<T, DriverError> {
        let path = format!("/session/{}{path}", self.id.expose());
        self.driver.command(method, &path, body, timeout).await.map_err(DriverError::without_addresses)
    }
}
