//! One BiDi socket: matches replies to commands and hands events to listeners.

use super::{Command, activity::Activity};
use crate::webdriver::{DriverError, Session};
use futures_util::{SinkExt, StreamExt, future::BoxFuture};
use parking_lot::{Mutex, MutexGuard};
use reqwest::{StatusCode, Upgraded, header};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{json, value::RawValue};
use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::{mpsc, oneshot, watch};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, handshake::client::generate_key, protocol},
};
use tokio_util::sync::CancellationToken;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// Room for a full-page screenshot.
const MAX_MESSAGE_BYTES: usize = 128 << 20;

/// A command that is on its way, whether or not this is awaited.
pub type Sent<T> = BoxFuture<'static, Result<T, DriverError>>;

type Answer = Result<Box<RawValue>, DriverError>;

#[derive(Debug)]
pub struct Event {
    pub method: String,
    params: Box<RawValue>,
}

impl Event {
    pub fn params<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}

/// The socket closes when [`Bidi::close`] is called or the last clone is dropped.
#[derive(Clone)]
pub struct Bidi {
    outgoing: mpsc::UnboundedSender<Message>,
    shared: Arc<Shared>,
}

struct Shared {
    waiting: Mutex<Waiting>,
    closed: CancellationToken,
    activity: watch::Sender<Activity>,
}

struct Waiting {
    last_id: u64,
    last_reply: Instant,
    commands: HashMap<u64, oneshot::Sender<Answer>>,
    listeners: Vec<mpsc::UnboundedSender<Arc<Event>>>,
}

#[derive(Deserialize)]
struct Incoming {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<String>,
    message: Option<String>,
    method: Option<String>,
    params: Option<Box<RawValue>>,
}

impl Bidi {
    /// The upgrade goes through the session's HTTP client, which already has the TLS set-up and the credentials.
    pub async fn connect(session: &Session) -> Result<Self, DriverError> {
        let request = session
            .socket_request()
            .header(header::CONNECTION, "Upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, generate_key());
        let response = tokio::time::timeout(HANDSHAKE_TIMEOUT, request.send())
            .await
            .map_err(|_| DriverError::TimedOut)??;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Err(DriverError::Status(response.status().as_u16()));
        }
        let config = protocol::WebSocketConfig::default()
            .read_buffer_size(32 << 10)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let stream =
            WebSocketStream::from_raw_socket(response.upgrade().await?, protocol::Role::Client, Some(config))
                .await;

        let (outgoing, queue) = mpsc::unbounded_channel();
        let waiting = Waiting {
            last_id: 0,
            last_reply: Instant::now(),
            commands: HashMap::new(),
            listeners: Vec::new(),
        };
        let shared = Arc::new(Shared {
            waiting: Mutex::new(waiting),
            closed: CancellationToken::new(),
            activity: watch::Sender::default(),
        });
        tokio::spawn(pump(stream, queue, shared.clone()));
        Ok(Self { outgoing, shared })
    }

    /// Sends at once, not when awaited, so independent commands travel together and in order.
    pub fn send<C: Command>(&self, command: C) -> Sent<C::Reply> {
        let (answer, answered) = oneshot::channel();
        let mut waiting = self.shared.waiting();
        if !self.is_closed() {
            waiting.last_id += 1;
            let id = waiting.last_id;
            waiting.commands.insert(id, answer);
            let _ = self
                .outgoing
                .send(Message::text(json!({"id": id, "method": C::METHOD, "params": command}).to_string()));
        }
        Box::pin(async move {
            let result = answered.await.map_err(|_| DriverError::Cut)??;
            serde_json::from_str(result.get()).map_err(|_| DriverError::Garbled)
        })
    }

    /// Every event from now until the receiver is dropped. It ends when the socket closes.
    pub fn listen(&self) -> mpsc::UnboundedReceiver<Arc<Event>> {
        let (listener, events) = mpsc::unbounded_channel();
        let mut waiting = self.shared.waiting();
        if !self.is_closed() {
            waiting.listeners.retain(|listener| !listener.is_closed());
            waiting.listeners.push(listener);
        }
        events
    }

    /// Already up to date with every event that came before the latest reply.
    pub fn activity(&self) -> &watch::Sender<Activity> {
        &self.shared.activity
    }

    pub fn is_closed(&self) -> bool {
        self.shared.closed.is_cancelled()
    }

    pub(super) fn since_last_reply(&self) -> Duration {
        self.shared.waiting().last_reply.elapsed()
    }

    /// Returns once the socket is closed.
    pub async fn close(&self) {
        let _ = self.outgoing.send(Message::Close(None));
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.shared.closed.cancelled()).await;
    }
}

impl Shared {
    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock()
    }

    fn deliver(&self, incoming: Incoming) {
        let mut waiting = self.waiting();
        if let Some(command) = incoming.id.and_then(|id| waiting.commands.remove(&id)) {
            waiting.last_reply = Instant::now();
            let _ = command.send(match incoming.error {
                Some(code) => Err(DriverError::new(&code, &incoming.message.unwrap_or_default())),
                None => incoming.result.ok_or(DriverError::Garbled),
            });
        } else if let (Some(method), Some(params)) = (incoming.method, incoming.params) {
            let event = Arc::new(Event { method, params });
            self.activity.send_if_modified(|activity| activity.note(&event));
            waiting.listeners.retain(|listener| listener.send(event.clone()).is_ok());
        }
    }
}

async fn pump(
    mut stream: WebSocketStream<Upgraded>,
    mut queue: mpsc::UnboundedReceiver<Message>,
    shared: Arc<Shared>,
) {
    loop {
        tokio::select! {
            outgoing = queue.recv() => {
                let message = outgoing.unwrap_or(Message::Close(None));
                let is_last = message.is_close();
                // Commands that were sent together leave in one write.
                let written =
                    if is_last || queue.is_empty() { stream.send(message).await } else { stream.feed(message).await };
                if written.is_err() || is_last {
                    break;
                }
            }
            incoming = stream.next() => match incoming {
                Some(Ok(Message::Text(text))) => serde_json::from_str(&text).into_iter().for_each(|each| shared.deliver(each)),
                Some(Ok(Message::Close(_)) | Err(_)) | None => break,
                Some(Ok(_)) => {}
            },
        }
    }
    drop(stream);
    let mut waiting = shared.waiting();
    shared.closed.cancel();
    waiting.commands.clear();
    waiting.listeners.clear();
}
