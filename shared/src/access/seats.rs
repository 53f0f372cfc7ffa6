//! A credential's limit on live browsers.
//!
//! One item lists the workspaces in which it has opened one, and changes only by compare-and-swap, so the limit holds in
//! a race. Nothing gives a seat back: a full list is checked against the workspaces themselves, so no crash leaks one.

use super::Caller;
use crate::{
    clock,
    error::{Error, Result},
    records::{Condition, Content, Item, Key},
    token,
    workspace::{State, Turn, Workspace, WorkspaceName},
};
use serde::{Deserialize, Serialize};

/// Each lost attempt is another open's success, so this many can race.
const ATTEMPTS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
struct Seats {
    workspaces: Vec<String>,
}

impl Caller {
    /// Gives the mark that the browser must carry to keep the seat. Until it does, the turn's lease keeps it.
    pub async fn take_seat(&self, turn: &Turn) -> Result<Option<String>> {
        let Some(limit) = self.grants.as_ref().and_then(|grants| grants.max_browsers) else {
            return Ok(None);
        };
        let (Workspace { app, name }, mark) = (&turn.workspace, token::fingerprint(&self.id));
        let key = Key::new(format!("seats#{mark}"), "seats");
        for _ in 0..ATTEMPTS {
            let item = app.records.get(&key).await?;
            let mut seats: Seats = Item::read_or_default(item.as_ref())?;
            seats.workspaces.retain(|other| other != name.as_str());
            if seats.workspaces.len() >= limit {
                let others = seats.workspaces.iter().filter_map(|other| WorkspaceName::parse(other).ok());
                let keys: Vec<Key> = others.map(|other| Workspace::new(app, other).state_key()).collect();
                let taken =
                    app.records.get_many(&keys).await?.into_iter().filter(|state| is_taken(state, &mark));
                let names = taken.filter_map(|state| WorkspaceName::from_partition(&state.key.partition));
                seats.workspaces = names.map(|name| name.to_string()).collect();
            }
            if seats.workspaces.len() >= limit {
                return Err(Error::BrowserLimit { limit, workspaces: seats.workspaces.join(", ") });
            }
            // Written even when the seat was already ours, so that a racer who took it for free has to look again.
            seats.workspaces.push(name.to_string());
            let unchanged = item.map_or(Condition::Absent, |item| Condition::Stamp(item.stamp));
            if app.records.write(&key, Content::new(&seats, None)?.into(), unchanged).await?.applied {
                return Ok(Some(mark));
            }
        }
        Err(Error::records("too many browsers were opened at once with this credential"))
    }
}

fn is_taken(state: &Item, mark: &str) -> bool {
    let held = state.read::<State>().ok().flatten().and_then(|state| state.browser);
    held.is_some_and(|held| held.seat.as_deref() == Some(mark))
        || state.hold.as_ref().is_some_and(|hold| hold.until_ms > clock::now_ms())
}
