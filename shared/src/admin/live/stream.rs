//! One stretch of the live view, as server-sent events: `page`, `frame` and `dialog`, and at last `renew` or `end`.

use super::{require_live_view, screen::Screen};
use crate::{
    bidi::context::ContextId,
    clock,
    error::{Error, Result},
    records::{Condition, Content, Key},
    webdriver::DriverError,
    workspace::{State, Workspace, control::Phase},
};
use axum::response::{IntoResponse, Response, Sse, sse::Event};
use serde_json::json;
use std::{convert::Infallible, time::Duration};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until, timeout},
};

/// A function is never told that its viewer has gone, so a stream is short, and the viewer asks for the next.
const LENGTH: Duration = Duration::from_secs(10);
/// Of a session's ten sockets, the rest are left for the agent, capture and input.
const MAX_VIEWERS: usize = 4;
const WATCHING_PACE: Duration = Duration::from_millis(150);
const CONTROLLING_PACE: Duration = Duration::from_millis(80);
const REREAD_EVERY: Duration = Duration::from_millis(500);
/// Chrome gives no frame behind a dialog or before a page first paints, and may never answer across a navigation.
const FRAME_PATIENCE: Duration = Duration::from_secs(2);

pub fn start(workspace: Workspace) -> Response {
    // Room for one, so that a slow viewer gets fewer frames rather than older ones.
    let (events, mut received) = mpsc::channel(1);
    tokio::spawn(async move {
        let last = match in_a_seat(&workspace, &events).await {
            Ok(()) => Event::default().event("renew").data("{}"),
            Err(error) => {
                Event::default().event("end").data(explain(&workspace, error).await.to_json().to_string())
            }
        };
        let _ = timeout(LENGTH, events.send(last)).await;
    });
    let stream = futures_util::stream::poll_fn(move |task| {
        received.poll_recv(task).map(|event| event.map(Ok::<_, Infallible>))
    });
    // Without this, nginx holds frames back.
    ([("x-accel-buffering", "no")], Sse::new(stream)).into_response()
}

async fn in_a_seat(workspace: &Workspace, events: &mpsc::Sender<Event>) -> Result<()> {
    let (state, browser) = workspace.watchable().await?;
    let seat = take_seat(workspace).await?;
    let shown = Screen::with(workspace, browser, async |screen: &Screen| {
        let mut show = Show { workspace, screen, events, state, sent: Sent::default() };
        tokio::select! {
            shown = show.run() => shown,
            () = sleep(LENGTH) => Ok(()),
            () = events.closed() => Ok(()),
        }
    })
    .await;
    // It expires by itself otherwise.
    let _ = workspace.app.records.delete(&seat, Condition::Always).await;
    shown
}

async fn take_seat(workspace: &Workspace) -> Result<Key> {
    let taken = Content::new(&json!({}), Some(clock::now_secs() + 2 * LENGTH.as_secs()))?;
    for number in 0..MAX_VIEWERS {
        let seat = workspace.key(format!("viewer#{number}"));
        if workspace.app.records.write(&seat, taken.clone().into(), Condition::Absent).await?.applied {
            return Ok(seat);
        }
    }
    Err(Error::Busy(format!("{MAX_VIEWERS} other live views")))
}

/// A browser's socket closes a moment before its record or the Grid's listing says why.
async fn explain(workspace: &Workspace, error: Error) -> Error {
    if matches!(error, Error::Driver(_)) {
        for _ in 0..10 {
            if let Err(reason) = require_live_view(workspace).await {
                return reason;
            }
            sleep(REREAD_EVERY).await;
        }
    }
    error
}

struct Show<'a> {
    workspace: &'a Workspace,
    screen: &'a Screen,
    events: &'a mpsc::Sender<Event>,
    state: State,
    sent: Sent,
}

/// What the viewer has, so that only changes are sent.
#[derive(Default)]
struct Sent {
    place: Option<(ContextId, String)>,
    frame: String,
    /// None until the viewer has been told either way.
    dialog: Option<Option<String>>,
}

impl Show<'_> {
    /// Returns early only when the workspace has another browser.
    async fn run(&mut self) -> Result<()> {
        let (mut pace, mut reread_at, mut knows_of_dialogs) = (WATCHING_PACE, Instant::now(), false);
        loop {
            let began = Instant::now();
            if began >= reread_at {
                let (state, browser) = self.workspace.watchable().await?;
                if browser.handle != self.screen.browser.handle {
                    return Ok(());
                }
                let is_controlled =
                    state.controlled && self.workspace.control(&browser).await?.phase() == Some(Phase::Held);
                pace = if is_controlled { CONTROLLING_PACE } else { WATCHING_PACE };
                (self.state, reread_at) = (state, began + REREAD_EVERY);
            }
            let tab = self.screen.tab(&self.state.page).await?;
            let painted = self.screen.dialog().is_none() && self.paint(&tab.context, tab.url).await?;
            // On Chrome this look would hold up the agent while a page loads, and a frame proves that there is none.
            let must_not_look = painted && self.screen.is_chrome() || self.state.page.has_unattached_tab;
            if !std::mem::replace(&mut knows_of_dialogs, true)
                && !must_not_look
                && self.screen.dialog().is_none()
            {
                self.screen.look_for_dialog(&tab.context).await;
            }
            self.tell_of_dialog(painted).await?;
            sleep_until(began + pace).await;
        }
    }

    /// Whether the tab gave a frame.
    async fn paint(&mut self, tab: &ContextId, url: String) -> Result<bool> {
        let (screen, place) = (self.screen, (tab.clone(), url));
        let has_moved = self.sent.place.as_ref() != Some(&place);
        let take = async {
            let scale = if has_moved { Some(screen.scale(tab).await?) } else { None };
            Ok((screen.frame(tab).await?, scale))
        };
        let (frame, scale) = tokio::select! {
            taken = timeout(FRAME_PATIENCE, take) => match taken {
                Ok(Ok(taken)) => taken,
                // The tab is closing or navigating.
                Ok(Err(DriverError::Refused { .. } | DriverError::Garbled)) | Err(_) => return Ok(false),
                Ok(Err(fault)) => return Err(fault.into()),
            },
            () = screen.dialog_opens() => return Ok(false),
        };
        if let Some(scale) = scale {
            let url = screen.scrubbed(&place.1).await?;
            screen.note_visit(&url).await?;
            self.send("page", &json!({"url": url, "scale": scale}).to_string()).await;
            self.sent.place = Some(place);
        }
        if frame != self.sent.frame {
            self.send("frame", &frame).await;
            self.sent.frame = frame;
        }
        Ok(true)
    }

    /// Its `message` is null once the page is free.
    async fn tell_of_dialog(&mut self, painted: bool) -> Result<()> {
        let dialog = self.screen.dialog();
        if self.sent.dialog.as_ref() != Some(&dialog) && (painted || dialog.is_some()) {
            let message = match &dialog {
                Some(message) => Some(self.screen.scrubbed(message).await?),
                None => None,
            };
            self.send("dialog", &json!({"message": message}).to_string()).await;
            self.sent.dialog = Some(dialog);
        }
        Ok(())
    }

    async fn send(&self, name: &str, data: &str) {
        let _ = self.events.send(Event::default().event(name).data(data)).await;
    }
}
