//! A person's control of a browser, and an agent's request for it.
//!
//! It lies in an item of its own, since it must change while a call holds the lease. An ordinary call never reads
//! it: [`super::State::controlled`], which is set under the lease, says when to.

use super::{Held, Turn, Workspace};
use crate::{
    clock,
    error::{Error, Result},
    records::{Content, Item, Key},
    text::head,
    token,
};
use serde::{Deserialize, Serialize};

/// Control ends this many seconds after its viewer last renewed it.
pub const VIEWER_SECS: u64 = 30;
/// Workspaces whose agent is in a wait for a person, so that they are found without reading every live one.
pub const ASKING_SHELF: &str = "asking";
const KEPT_SECS: u64 = 3600;
const MAX_VISITS: usize = 20;
const MAX_URL_CHARS: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    viewer: Option<Viewer>,
    help: Option<Help>,
    /// The pages seen during the last control, oldest first.
    pub visited: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Viewer {
    id: String,
    until: u64,
    phase: Phase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Asked for, while a call still has the turn.
    Pending,
    Held,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Help {
    message: String,
    until: u64,
    /// A person has had control since it was asked.
    answered: bool,
}

impl Control {
    pub fn of_item(item: Option<&Item>) -> Result<Self> {
        let stored: Option<Self> = item.map(Item::read).transpose()?.flatten();
        Ok(stored.unwrap_or_default().at(clock::now_secs()))
    }

    /// Without whatever has run out by then.
    fn at(mut self, now: u64) -> Self {
        self.viewer.take_if(|viewer| viewer.until <= now);
        self.help.take_if(|help| help.until <= now && self.viewer.is_none());
        self
    }

    pub fn phase(&self) -> Option<Phase> {
        self.viewer.as_ref().map(|viewer| viewer.phase)
    }

    pub fn phase_of(&self, viewer: &str) -> Option<Phase> {
        self.viewer.as_ref().filter(|current| current.id == viewer).map(|current| current.phase)
    }

    /// What the agent asked for, until a person has handed back.
    pub fn request(&self) -> Option<&str> {
        let open = self.help.as_ref().filter(|help| !help.answered || self.viewer.is_some());
        open.map(|help| help.message.as_str())
    }

    /// A person has the browser, or is awaited.
    pub fn involves_a_person(&self) -> bool {
        self.viewer.is_some() || self.request().is_some()
    }

    pub fn claim(&mut self, viewer: &str, now: u64) -> Result<()> {
        match &self.viewer {
            Some(current) if current.id == viewer => {}
            Some(_) => return Err(Error::ControlRefused("someone else has control of this browser")),
            None => {
                self.viewer =
                    Some(Viewer { id: viewer.into(), until: now + VIEWER_SECS, phase: Phase::Pending });
                self.visited.clear();
            }
        }
        Ok(())
    }

    /// `had_turn` says that no call was running, and that later ones will be refused.
    pub fn renew(&mut self, viewer: &str, had_turn: bool, now: u64) -> Result<Phase> {
        let current = self.viewer.as_mut().filter(|current| current.id == viewer).ok_or(NOT_YOURS)?;
        current.until = now + VIEWER_SECS;
        if had_turn {
            current.phase = Phase::Held;
        }
        if let Some(help) = self.help.as_mut().filter(|_| current.phase == Phase::Held) {
            (help.answered, help.until) = (true, help.until.max(current.until + VIEWER_SECS));
        }
        Ok(current.phase)
    }

    pub fn hand_back(&mut self, viewer: &str) {
        self.viewer.take_if(|current| current.id == viewer);
    }

    pub fn visit(&mut self, url: &str) {
        let url = head(url, MAX_URL_CHARS);
        if self.visited.last().is_none_or(|last| last != url) {
            self.visited.push(url.into());
            self.visited.drain(..self.visited.len().saturating_sub(MAX_VISITS));
        }
    }

    /// Asking again in the same words goes on with the same request, so an answer between two calls is not missed.
    pub fn ask(&mut self, message: Option<&str>, until: u64) {
        if let Some(message) = message.filter(|new| self.help.as_ref().is_none_or(|old| old.message != *new))
        {
            let answered = self.phase() == Some(Phase::Held);
            self.help = Some(Help { message: message.into(), until, answered });
        }
        if let Some(help) = &mut self.help {
            help.until = until;
        }
    }

    /// The agent has been told of the answer.
    pub fn settle(&mut self) {
        self.help.take_if(|help| help.answered);
    }
}

pub const NOT_YOURS: Error = Error::ControlRefused("you do not have control of this browser: take it again");

impl Workspace {
    /// Each browser has its own, so that control and requests for help end with it.
    pub fn control_key(&self, browser: &Held) -> Key {
        self.key(format!("control#{}", token::fingerprint(browser.handle.id.expose())))
    }

    pub async fn control(&self, browser: &Held) -> Result<Control> {
        Control::of_item(self.app.records.get(&self.control_key(browser)).await?.as_ref())
    }

    /// `change` runs again if another writer came in between. Nothing is written when it changes nothing.
    pub async fn change_control<T>(
        &self,
        browser: &Held,
        change: impl Fn(&mut Control) -> Result<T>,
    ) -> Result<T> {
        let mut outcome = None;
        let decide = |item: Option<&Item>| {
            let before = Control::of_item(item)?;
            let mut after = before.clone();
            outcome = Some(change(&mut after)?);
            let content = Content::new(&after, Some(clock::now_secs() + KEPT_SECS))?;
            Ok((after != before).then(|| content.into()))
        };
        self.app.records.amend(&self.control_key(browser), decide).await?;
        outcome.ok_or_else(|| Error::internal("control was not read"))
    }
}

impl Turn {
    /// Call it before anything that would disturb a person who has the browser.
    pub async fn refuse_if_controlled(&mut self) -> Result<()> {
        if let Some(browser) = self.state.browser.as_ref().filter(|_| self.state.controlled)
            && self.workspace.control(browser).await?.viewer.is_some()
        {
            return Err(Error::Controlled);
        }
        self.state.controlled = false;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_by(mut control: Control, viewer: &str, now: u64) -> Control {
        control.claim(viewer, now).unwrap();
        assert_eq!(control.renew(viewer, true, now).unwrap(), Phase::Held);
        control
    }

    #[test]
    fn control_is_pending_until_it_has_had_the_turn_and_then_stays_held() {
        let mut control = Control::default();
        control.claim("a", 0).unwrap();
        let phases = [false, true, false].map(|had_turn| control.renew("a", had_turn, 1).unwrap());
        assert_eq!(phases, [Phase::Pending, Phase::Held, Phase::Held]);
    }

    #[test]
    fn a_second_viewer_can_neither_take_nor_end_it() {
        let mut control = held_by(Control::default(), "a", 0);
        assert!(control.claim("b", 1).is_err() && control.renew("b", true, 1).is_err());
        control.hand_back("b");
        assert_eq!((control.phase_of("a"), control.phase_of("b")), (Some(Phase::Held), None));
    }

    #[test]
    fn it_ends_thirty_seconds_after_the_last_renewal_and_cannot_be_renewed_then() {
        let mut control = held_by(Control::default(), "a", 100);
        control.renew("a", false, 110).unwrap();
        assert!(control.clone().at(139).involves_a_person());
        let mut lapsed = control.at(140);
        assert!(!lapsed.involves_a_person() && lapsed.renew("a", true, 140).is_err());
    }

    #[test]
    fn a_hand_back_between_two_waits_answers_the_same_request_and_no_other() {
        let mut control = Control::default();
        control.ask(Some("Sign in"), 75);
        let mut control = held_by(control, "a", 70).at(90);
        assert_eq!(control.request(), Some("Sign in"));
        control.hand_back("a");
        for (message, is_waiting) in [(Some("Sign in"), false), (None, false), (Some("Pay"), true)] {
            let mut next = control.clone().at(95);
            next.ask(message, 170);
            assert_eq!(next.involves_a_person(), is_waiting, "{message:?}");
        }
        control.settle();
        control.ask(Some("Sign in"), 170);
        assert!(control.involves_a_person());
    }

    #[test]
    fn a_claim_given_up_while_pending_answers_nothing() {
        let mut control = Control::default();
        control.ask(Some("Sign in"), 75);
        control.claim("a", 0).unwrap();
        control.hand_back("a");
        assert_eq!(control.request(), Some("Sign in"));
    }

    #[test]
    fn only_the_last_visits_are_kept() {
        let mut control = Control::default();
        (0..100).for_each(|n| control.visit(&format!("/{}", n / 2)));
        assert_eq!(control.visited, (30..50).map(|n| format!("/{n}")).collect::<Vec<_>>());
    }
}
