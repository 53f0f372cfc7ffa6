//! A monitor's socket, and the task that moves its events into the journal.

use super::{events::Decoder, journal::SharedJournal};
use crate::{
    App,
    bidi::{Bidi, Event, context::GetTree},
    browsers::Handle,
    clock,
    webdriver::DriverError,
};
use std::{iter, pin::pin, sync::Arc, time::Duration};
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;

const SUBSCRIBE_TIMEOUT: Duration = Duration::from_secs(10);
const ECHO_BEFORE_PROBE: Duration = Duration::from_millis(500);
const ECHO_AFTER_PROBE: Duration = Duration::from_secs(4);

/// A socket whose events wait for a journal.
pub struct Subscribed {
    pub since_ms: u64,
    bidi: Bidi,
    events: mpsc::UnboundedReceiver<Arc<Event>>,
    decoder: Decoder,
}

pub struct Listener {
    bidi: Bidi,
    drains: mpsc::UnboundedSender<oneshot::Sender<()>>,
    _task: AbortOnDropHandle<()>,
}

impl Subscribed {
    /// Fails with [`DriverError::Gone`] if the browser is.
    pub async fn to(app: &App, handle: &Handle) -> Result<Self, DriverError> {
        let subscribe = async {
            let bidi = Bidi::connect(&app.browsers.session(handle)?).await?;
            let events = bidi.listen();
            let decoder = Decoder::subscribe(&bidi).await?;
            Ok(Self { since_ms: clock::now_ms(), bidi, events, decoder })
        };
        match timeout(SUBSCRIBE_TIMEOUT, subscribe).await.unwrap_or(Err(DriverError::TimedOut)) {
            // A Grid refuses a dead session's socket just as it does an eleventh.
            Err(refusal) => Err(app.browsers.probe(handle).await.err().unwrap_or(refusal)),
            subscribed => subscribed,
        }
    }

    pub fn feed(self, journal: SharedJournal, browser: u64) -> Listener {
        let Self { bidi, mut events, mut decoder, .. } = self;
        journal.lock().console.resume(browser);
        journal.lock().network.resume(browser);
        let (drains, mut drain_requests) = mpsc::unbounded_channel::<oneshot::Sender<()>>();
        let task = tokio::spawn(async move {
            let mut hear = |event: Arc<Event>| decoder.hear(&event, &mut journal.lock());
            loop {
                tokio::select! {
                    Some(event) = events.recv() => hear(event),
                    Some(done) = drain_requests.recv() => {
                        // Only those that are here now, since a flood has no end.
                        let queued = events.len();
                        iter::from_fn(|| events.try_recv().ok()).take(queued).for_each(&mut hear);
                        let _ = done.send(());
                    }
                    else => break,
                }
            }
        });
        Listener { bidi, drains, _task: AbortOnDropHandle::new(task) }
    }
}

impl Listener {
    pub fn is_closed(&self) -> bool {
        self.bidi.is_closed()
    }

    /// Whether the journal now has all that the browser reported before this call: a reply comes after those events.
    pub async fn drain(&self, app: &App, handle: &Handle) -> bool {
        let mut echo = pin!(self.bidi.send(GetTree { max_depth: 0 }));
        let answer = match timeout(ECHO_BEFORE_PROBE, &mut echo).await {
            Ok(answer) => answer,
            // A socket can outlive its browser. And after an event that it cannot parse, such as one with half a
            // surrogate pair, chromedriver holds everything back until a classic command comes.
            Err(_) => match app.browsers.probe(handle).await {
                Err(DriverError::Gone) => Err(DriverError::Gone),
                _ => timeout(ECHO_AFTER_PROBE, echo).await.unwrap_or(Err(DriverError::TimedOut)),
            },
        };
        if matches!(answer, Err(DriverError::Gone)) {
            self.close().await;
        }
        let (done, drained) = oneshot::channel();
        let _ = self.drains.send(done);
        drained.await.is_ok() && answer.is_ok()
    }

    pub async fn close(&self) {
        self.bidi.close().await;
    }
}
