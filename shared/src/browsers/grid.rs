//! Browsers from a Selenium Grid 4.

use super::{Browsers, Custody, Handle, Listing, Started, listing::Recent, no_browser};
use crate::{
    capabilities::{BrowserKind, Built, Host},
    error::{Error, Result},
    files,
    text::join_url,
    token,
    webdriver::{self, Connections, Driver, DriverError, Session},
};
use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use reqwest::Method;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{
    io::{Cursor, Read, Write},
    sync::Arc,
    time::Duration,
};
use url::Url;
use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

const TRANSFER_TIMEOUT: Duration = Duration::from_secs(120);
/// Where Selenium's images serve the hub, a node and noVNC. A page sees its own node as localhost.
const SELENIUM_PORTS: [u16; 3] = [4444, 5555, 7900];

pub struct Grid {
    driver: Driver,
    home: String,
    open_timeout: Duration,
    recent: Recent,
}

/// A session's download folder.
#[derive(Deserialize)]
struct Downloads {
    names: Vec<String>,
    /// An older Grid gives only the names.
    #[serde(default)]
    files: Vec<Download>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Download {
    name: String,
    size: u64,
}

impl Grid {
    pub fn new(url: Url, open_timeout: Duration, connections: Connections) -> Result<Self> {
        let needs_tls = url.scheme() == "https";
        let mut driver = Driver::new(webdriver::client(connections, needs_tls)?, url);
        if connections == Connections::Kept {
            // A connection on which a socket was refused may be closed unannounced, so no command must reuse it.
            driver = driver.with_socket_client(webdriver::client(Connections::PerCall, needs_tls)?);
        }
        Ok(Self {
            home: token::fingerprint(&driver.base().origin().ascii_serialization()),
            driver,
            open_timeout,
            recent: Recent::default(),
        })
    }

    async fn downloads(&self, handle: &Handle) -> Result<Downloads> {
        Ok(self.session(handle)?.get("/se/files").await?)
    }

    async fn transfer<T: DeserializeOwned>(&self, handle: &Handle, path: &str, body: Value) -> Result<T> {
        Ok(self.session(handle)?.command(Method::POST, path, Some(body), TRANSFER_TIMEOUT).await?)
    }
}

#[async_trait]
impl Browsers for Grid {
    async fn host(&self, _browser: BrowserKind, _version: Option<&str>) -> Result<Host> {
        Ok(Host::Grid)
    }

    async fn open(&self, built: &Built) -> Result<Started> {
        let made = self.driver.new_session(built.send(), self.open_timeout).await;
        let made = made.map_err(|error| no_browser::explain(error, built))?;
        Ok(Started {
            handle: Handle { id: made.session_id, home: self.home.clone(), local: None },
            capabilities: made.capabilities,
        })
    }

    fn session(&self, handle: &Handle) -> Result<Session, DriverError> {
        // The `webSocketUrl` in the Grid's reply often names a host that only the Grid can reach.
        let socket = join_url(self.driver.base(), &format!("/session/{}/se/bidi", handle.id.expose()));
        Ok(self.driver.session(handle.id.clone(), socket))
    }

    async fn ping(&self, handle: &Handle) -> Result<(), DriverError> {
        self.session(handle)?.ping().await
    }

    async fn quit(&self, handle: &Handle) -> Result<(), DriverError> {
        self.session(handle)?.quit().await
    }

    async fn listing(&self) -> Result<Arc<Listing>> {
        self.recent.or_ask(async { Ok(self.driver.status().await?) }).await
    }

    async fn queued(&self) -> Option<usize> {
        self.driver.queue().await.ok().map(|waiting| waiting.len())
    }

    fn custody(&self, handle: &Handle) -> Custody {
        if handle.home == self.home { Custody::Ours } else { Custody::Theirs }
    }

    fn addresses(&self) -> Vec<Url> {
        let base = self.driver.base();
        let hosts = [base.host_str().unwrap_or_default(), "localhost"];
        let usual =
            hosts.into_iter().flat_map(|host| SELENIUM_PORTS.map(|port| format!("http://{host}:{port}")));
        usual.filter_map(|url| Url::parse(&url).ok()).chain([base.clone()]).collect()
    }

    async fn download_names(&self, handle: &Handle) -> Result<Vec<String>> {
        Ok(self.downloads(handle).await?.names)
    }

    async fn download(&self, handle: &Handle, name: &str) -> Result<Bytes> {
        #[derive(Deserialize)]
        struct Zipped {
            contents: String,
        }
        // Before it is fetched, since the reply is held whole and a page can make it any size.
        let listed = self.downloads(handle).await?.files.into_iter().find(|file| file.name == name);
        files::check_size(listed.map_or(0, |file| file.size))?;
        // By POST, because the GET by name fails on a space.
        let zipped: Zipped = self.transfer(handle, "/se/files", json!({"name": name})).await?;
        let archive = BASE64_STANDARD.decode(zipped.contents).map_err(|_| DriverError::Garbled)?;
        let bytes = unzip(&archive).map_err(|_| DriverError::Garbled)?;
        files::check_size(bytes.len() as u64)?;
        Ok(bytes.into())
    }

    async fn stage_upload(&self, handle: &Handle, name: &str, bytes: Bytes) -> Result<String> {
        let archive = zip(name, &bytes).map_err(Error::internal)?;
        self.transfer(handle, "/se/file", json!({"file": BASE64_STANDARD.encode(archive)})).await
    }
}

fn zip(name: &str, bytes: &[u8]) -> ZipResult<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    // Java reads a stored entry only when its size is known up front, so it is deflated, at the quickest level.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1));
    writer.start_file(name, options)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?.into_inner())
}

/// Stops one byte past the size limit, so that a page cannot fill our memory.
fn unzip(archive: &[u8]) -> ZipResult<Vec<u8>> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(archive))?.by_index(0)?.take(files::MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use axum::{Json, Router, routing::get};

    #[tokio::test]
    async fn a_download_over_the_limit_is_refused_without_being_fetched() {
        let folder = json!({"names": ["huge.bin"], "files": [{"name": "huge.bin", "size": 5u64 << 30}]});
        let only_lists = Router::new().route("/session/s/se/files", get(Json(json!({"value": folder}))));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        tokio::spawn(axum::serve(listener, only_lists).into_future());

        let grid = Grid::new(url, Duration::ZERO, Connections::PerCall).unwrap();
        let handle = serde_json::from_value(json!({"id": "s", "home": ""})).unwrap();
        assert_eq!(grid.download(&handle, "huge.bin").await.unwrap_err().code(), "too_large");
    }
}
