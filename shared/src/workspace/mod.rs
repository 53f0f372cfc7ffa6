//! A workspace: a name that holds at most one browser and outlives it.

mod concealing;
pub mod control;
mod driving;
mod ending;
pub mod history;
mod holding;
mod launch;
mod lease;
mod live_view;
mod name;
mod opening;
pub mod reaper;
mod settings;
mod state;
mod turn;

pub use launch::Launched;
pub use lease::{Permit, Purpose, Signals, running_tool};
pub use live_view::NoLiveView;
pub use name::WorkspaceName;
pub use opening::{Opening, Ran};
pub use settings::{Resolved, SetBy, Settings};
pub use state::{Ended, Held, IDLE_SHELF, LIVE_SHELF, Party, Reaped, State, Window};
pub use turn::Turn;

use crate::{App, error::Result, records::Key};
use std::sync::Arc;

#[derive(Clone)]
pub struct Workspace {
    pub app: Arc<App>,
    pub name: WorkspaceName,
}

impl Workspace {
    pub fn new(app: &Arc<App>, name: WorkspaceName) -> Self {
        Self { app: app.clone(), name }
    }

    pub fn key(&self, sort: impl Into<String>) -> Key {
        Key::new(self.name.partition(), sort)
    }

    pub fn state_key(&self) -> Key {
        self.key("state")
    }

    /// Takes no turn. None for a workspace that never had a browser, or whose record has expired.
    pub async fn read(&self) -> Result<Option<(State, Opening)>> {
        let mut state: Option<State> = None;
        // An open between the two reads removes the opening that the first read named.
        for _ in 0..2 {
            state = self.app.records.read(&self.state_key()).await?;
            let Some(read) = &state else { break };
            if let Some(opening) = self.opening(read).await? {
                return Ok(state.map(|state| (state, opening)));
            }
        }
        Ok(state.map(|state| (state, Opening::default())))
    }

    pub async fn opening(&self, state: &State) -> Result<Option<Opening>> {
        match &state.opening {
            Some(id) => self.app.records.read(&self.opening_key(id)).await,
            None => Ok(None),
        }
    }

    pub fn opening_key(&self, id: &str) -> Key {
        self.key(format!("opening#{id}"))
    }
}
