//! Lends each call a socket: a kept one in the local binary, a new one in a function.

use super::{Bidi, context::GetTree};
use crate::webdriver::{Connections, DriverError, Session, SessionId};
use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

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

    pub async fn borrow(&self, session: &Session) -> Result<Bidi, DriverError> {
        let kept = self.kept().remove(&session.id);
        if let Some(bidi) = kept {
            if !bidi.is_closed() && bidi.since_last_reply() < TRUSTED_FOR || answers(&bidi).await {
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
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether the browser itself answers, which no page can stop it from doing.
pub async fn answers(bidi: &Bidi) -> bool {
    matches!(tokio::time::timeout(TRIAL_TIMEOUT, bidi.send(GetTree { max_depth: 0 })).await, Ok(Ok(_)))
}
