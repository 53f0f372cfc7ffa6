//! Lends each call a socket: a kept one in the local binary, a new one in a function.

use super::{Bidi, context::GetTree};
use crate::webdriver::{Connections, DriverError, Session, SessionId};
use parking_lot::{Mutex, MutexGuard};
use std::{collections::HashMap, time::Duration};

/// A socket can outlive its browser and swallow commands, so one that has been silent this long is tried first.
const TRUSTED_FOR: Duration = Duration::from_millis(30);
const TRIAL_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Sockets {
    connections: Connections,
    kept: Mutex<HashMap<SessionId, Bidi>>,
}

impl Sockets {
    pub fn new(connections: Connections) -> Self {
        Self { connections, kept: Mutex::default() }
    }

    /// `is_seen_running` spares the trial, where the browser's process can be looked at instead.
    pub async fn borrow(&self, session: &Session, is_seen_running: bool) -> Result<Bidi, DriverError> {
        let kept = self.kept().remove(&session.id);
        if let Some(bidi) = kept {
            let is_trusted = is_seen_running || bidi.since_last_reply() < TRUSTED_FOR;
            if !bidi.is_closed() && is_trusted || answers(&bidi).await {
                return Ok(bidi);
            }
            bidi.close().await;
        }
        Bidi::connect(session).await
    }

    pub async fn give_back(&self, id: &SessionId, bidi: Bidi) {
        match self.connections {
            Connections::PerCall => bidi.close().await,
            Connections::Kept => {
                let mut kept = self.kept();
                kept.retain(|_, bidi| !bidi.is_closed());
                kept.insert(id.clone(), bidi);
            }
        }
    }

    pub async fn forget(&self, id: &SessionId) {
        let kept = self.kept().remove(id);
        if let Some(bidi) = kept {
            bidi.close().await;
        }
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<SessionId, Bidi>> {
        self.kept.lock()
    }
}

/// Whether the browser itself answers, which no page can stop it from doing.
pub async fn answers(bidi: &Bidi) -> bool {
    matches!(tokio::time::timeout(TRIAL_TIMEOUT, bidi.send(GetTree { max_depth: 0 })).await, Ok(Ok(_)))
}
