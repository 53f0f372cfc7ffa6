//! What every call needs: the configuration and the three seams. Nothing in it is needed for correctness, since any
//! call may land on another process.

use crate::{
    access::Credentials, bidi::Sockets, blobs::Blobs, browsers::Browsers, capture::Invoker, config::Config,
    records::Records, secrets::Secrets, webdriver::Connections, workspace::Signals,
};
use std::sync::{Arc, OnceLock};
use tokio_util::task::TaskTracker;
use url::Url;

pub struct App {
    pub config: Config,
    pub records: Arc<dyn Records>,
    pub blobs: Arc<dyn Blobs>,
    pub browsers: Arc<dyn Browsers>,
    pub secrets: Secrets,
    pub runtime: Runtime,
    pub credentials: Credentials,
    /// Set where monitors run in a function of their own.
    pub monitor: OnceLock<Box<dyn Invoker>>,
    pub sockets: Sockets,
    pub signals: Signals,
    /// Calls run here, so that they finish when the caller hangs up. Wait for it before exiting or freezing.
    pub tasks: TaskTracker,
}

#[derive(Debug, Clone)]
pub enum Runtime {
    /// The local binary, and its listener's address if it has one.
    Local(Option<Url>),
    /// A Lambda function, frozen between calls.
    Function,
}

impl Runtime {
    pub fn connections(&self) -> Connections {
        match self {
            Self::Local(_) => Connections::Kept,
            Self::Function => Connections::PerCall,
        }
    }
}

impl App {
    pub fn new(
        config: Config,
        records: Arc<dyn Records>,
        blobs: Arc<dyn Blobs>,
        browsers: Arc<dyn Browsers>,
        secrets: Secrets,
        runtime: Runtime,
    ) -> Arc<Self> {
        let (sockets, signals, tasks) =
            (Sockets::new(runtime.connections()), Signals::default(), TaskTracker::new());
        let credentials = Credentials::default();
        Arc::new(Self {
            config,
            records,
            blobs,
            browsers,
            secrets,
            runtime,
            credentials,
            monitor: OnceLock::new(),
            sockets,
            signals,
            tasks,
        })
    }

    /// Where this server itself can be reached.
    pub fn own_addresses(&self) -> impl Iterator<Item = &Url> {
        let listener = match &self.runtime {
            Runtime::Local(listener) => listener.as_ref(),
            Runtime::Function => None,
        };
        self.config.public_url.iter().chain(listener)
    }
}
