//! The record of a workspace's capture: whose entries there are, where they lie, and what was missed.

use super::Capture;
use crate::{
    browsers::Handle,
    clock,
    error::Result,
    records::{Change, Content, Hold, HoldChange, Item},
};
use serde::{Deserialize, Serialize};

/// Every capture is on it until the reaper has removed its blobs.
pub const SHELF: &str = "capture";
const HOLD_MS: u64 = 15_000;
const MAX_BROWSERS: usize = 100;
const MAX_GAPS: usize = 10;
/// A monitor that is listening finds out within this time that its browser has gone.
const NOTICE_MS: u64 = 10_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Head {
    /// The browser being captured. A monitor starts before the workspace's state names it.
    handle: Option<Handle>,
    /// Oldest first. A reopened browser adds to the entries of the one before.
    browsers: Vec<Browser>,
    /// All that the current browser did before this time is stored, or in a gap. Zero until a monitor listens.
    pub heard_until_ms: u64,
    /// The names of the blobs.
    pub console: Option<String>,
    pub network: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Browser {
    number: u64,
    ended: Option<u64>,
    gaps: Vec<Gap>,
}

/// A time in which nobody listened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    pub from_ms: u64,
    pub to_ms: u64,
}

pub struct Found {
    pub head: Head,
    hold: Option<Hold>,
}

impl Found {
    pub fn of(item: Option<&Item>) -> Result<Option<Self>> {
        let Some(item) = item else { return Ok(None) };
        Ok(item.read()?.map(|head| Self { head, hold: item.hold.clone() }))
    }

    /// The monitor, unless it has stopped renewing its hold.
    pub fn holder(&self) -> Option<&String> {
        self.hold.as_ref().filter(|hold| hold.until_ms > clock::now_ms()).map(|hold| &hold.holder)
    }
}

pub fn hold_for(holder: &str) -> HoldChange {
    HoldChange::Set(Hold { holder: holder.into(), until_ms: clock::now_ms() + HOLD_MS })
}

impl Head {
    /// Gives the new browser's number.
    pub fn begin(&mut self, handle: Handle, ttl: u64) -> u64 {
        self.note_gap_until(clock::now_ms());
        self.end();
        let number = self.browsers.last().map_or(1, |last| last.number + 1);
        let first = self.first_kept(ttl);
        self.browsers.retain(|browser| {
            first.is_some_and(|first| browser.number >= first)
                && number - browser.number < MAX_BROWSERS as u64
        });
        if self.browsers.is_empty() {
            (self.console, self.network) = (None, None);
        }
        self.browsers.push(Browser { number, ..Browser::default() });
        (self.handle, self.heard_until_ms) = (Some(handle), 0);
        number
    }

    pub fn end(&mut self) {
        if let Some((_, last)) = self.handle.take().zip(self.browsers.last_mut()) {
            last.ended = Some(clock::now_secs());
        }
    }

    /// For a browser that was found gone, and so may have gone a little earlier. A longer silence stays as a gap.
    pub fn end_unseen(&mut self, now_ms: u64) {
        if self.unheard_since(now_ms.saturating_sub(NOTICE_MS)).is_some() {
            self.note_gap_until(now_ms);
        }
        self.end();
    }

    pub fn current(&self) -> Option<(u64, &Handle)> {
        Some((self.browsers.last()?.number, self.handle.as_ref()?))
    }

    /// Whether the last browser has had a monitor yet.
    pub fn was_listened_to(&self) -> bool {
        self.heard_until_ms > 0
    }

    /// The number of the oldest browser whose entries have not expired.
    pub fn first_kept(&self, ttl: u64) -> Option<u64> {
        self.kept(ttl).next().map(|browser| browser.number)
    }

    pub fn gaps(&self, ttl: u64) -> impl Iterator<Item = Gap> {
        self.kept(ttl).flat_map(|browser| browser.gaps.iter().copied())
    }

    /// The time from which nothing is known of the current browser, if that is before `due_ms`.
    pub fn unheard_since(&self, due_ms: u64) -> Option<u64> {
        let is_behind = self.handle.is_some() && self.was_listened_to() && self.heard_until_ms < due_ms;
        is_behind.then_some(self.heard_until_ms)
    }

    /// Nobody listened between the last thing heard and `to_ms`. Past the limit the newest gap grows, so that the gaps
    /// always cover all that was missed.
    pub fn note_gap_until(&mut self, to_ms: u64) {
        if let Some((from_ms, browser)) = self.unheard_since(to_ms).zip(self.browsers.last_mut()) {
            match browser.gaps.get_mut(MAX_GAPS - 1) {
                Some(newest) => newest.to_ms = to_ms,
                None => browser.gaps.push(Gap { from_ms, to_ms }),
            }
        }
        self.heard_until_ms = self.heard_until_ms.max(to_ms);
    }

    pub fn change(&self, hold: HoldChange) -> Result<Change> {
        Ok(Change { content: Some(Content::new(self, None)?.on_shelf(SHELF)), hold })
    }

    fn kept(&self, ttl: u64) -> impl Iterator<Item = &Browser> {
        let now = clock::now_secs();
        self.browsers.iter().filter(move |browser| browser.ended.is_none_or(|ended| ended + ttl > now))
    }
}

impl Capture {
    pub(super) async fn find(&self) -> Result<Option<Found>> {
        Found::of(self.workspace.app.records.get(&self.key("head")).await?.as_ref())
    }

    pub(super) async fn amend(
        &self,
        mut decide: impl FnMut(Option<Found>) -> Option<(Head, HoldChange)> + Send,
    ) -> Result<bool> {
        let change =
            |item: Option<&Item>| decide(Found::of(item)?).map(|(head, hold)| head.change(hold)).transpose();
        self.workspace.app.records.amend(&self.key("head"), change).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn begun() -> (Head, Handle) {
        let handle: Handle = serde_json::from_value(json!({"id": "s", "home": "h"})).unwrap();
        let mut head = Head::default();
        head.begin(handle.clone(), 60);
        (head, handle)
    }

    #[test]
    fn the_first_monitor_and_one_that_overlaps_leave_no_gap() {
        let (mut head, _) = begun();
        head.note_gap_until(100);
        head.heard_until_ms = 300;
        head.note_gap_until(250);
        assert_eq!((head.gaps(60).count(), head.heard_until_ms), (0, 300));
        head.note_gap_until(400);
        assert_eq!(Vec::from_iter(head.gaps(60)), [Gap { from_ms: 300, to_ms: 400 }]);
    }

    #[test]
    fn gaps_are_bounded_and_still_cover_what_was_missed() {
        let (mut head, _) = begun();
        (1..=100).for_each(|time| head.note_gap_until(time));
        assert_eq!(head.gaps(60).count(), MAX_GAPS);
        assert_eq!(head.gaps(60).last(), Some(Gap { from_ms: 10, to_ms: 100 }));
    }

    #[test]
    fn a_gap_that_is_open_when_the_browser_goes_is_not_forgotten() {
        for (found_ms, gaps) in [(4_000, vec![]), (60_000, vec![Gap { from_ms: 1_000, to_ms: 60_000 }])] {
            let (mut head, _) = begun();
            head.heard_until_ms = 1_000;
            head.end_unseen(found_ms);
            assert_eq!((Vec::from_iter(head.gaps(60)), head.current().is_some()), (gaps, false));
        }
    }

    #[test]
    fn each_browsers_entries_expire_by_its_own_end() {
        let (mut head, handle) = begun();
        head.console = Some("blob".into());
        assert_eq!(head.begin(handle.clone(), 60), 2);
        assert_eq!((head.first_kept(60), head.first_kept(0)), (Some(1), Some(2)));
        assert!(head.console.is_some());
        assert_eq!(head.begin(handle, 0), 3);
        assert_eq!((head.first_kept(60), head.console), (Some(3), None));
    }
}
