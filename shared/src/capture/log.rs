//! The last entries of one kind. An event that is heard twice, as it is in a handover, makes one entry.

use super::entry::Scrub;
use crate::call::Scrubber;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, VecDeque};

pub const LENGTH: usize = 1000;

#[derive(Debug, Serialize, Deserialize)]
pub struct Logged<T> {
    /// Counts up from 1, across a workspace's browsers.
    pub id: u64,
    pub browser: u64,
    /// By the browser's clock.
    pub at_ms: u64,
    pub entry: T,
    key: String,
    #[serde(skip)]
    needs_scrub: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Log<T> {
    /// Oldest first.
    entries: VecDeque<Logged<T>>,
    last_id: u64,
    /// How many were pushed out by newer ones.
    pub dropped: u64,
    /// The latest time among those.
    dropped_until_ms: u64,
    #[serde(skip)]
    ids: HashMap<String, u64>,
    /// An unknown event from up to this time was counted, and dropped, before this socket took over.
    #[serde(skip)]
    counted_until_ms: u64,
    #[serde(skip)]
    browser: u64,
    #[serde(skip)]
    is_changed: bool,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        let (entries, ids) = (VecDeque::new(), HashMap::new());
        Self {
            entries,
            ids,
            last_id: 0,
            dropped: 0,
            dropped_until_ms: 0,
            counted_until_ms: 0,
            browser: 0,
            is_changed: false,
        }
    }
}

impl<T: Scrub + Serialize> Log<T> {
    /// Readies it for a new socket's events, which may repeat some that it has had.
    pub fn resume(&mut self, browser: u64) {
        let own = self.entries.iter().filter(|logged| logged.browser == browser);
        self.ids = own.map(|logged| (logged.key.clone(), logged.id)).collect();
        if self.ids.is_empty() {
            // Another browser may run by another clock.
            self.dropped_until_ms = 0;
        }
        (self.browser, self.counted_until_ms) = (browser, self.dropped_until_ms);
    }

    /// Does nothing if the event has been heard before.
    pub fn add(&mut self, key: String, at_ms: u64, entry: T) {
        if self.ids.contains_key(&key) || at_ms <= self.counted_until_ms {
            return;
        }
        if self.entries.len() >= LENGTH
            && let Some(oldest) = self.entries.pop_front()
        {
            self.dropped += 1;
            if oldest.browser == self.browser {
                self.ids.remove(&oldest.key);
                self.dropped_until_ms = self.dropped_until_ms.max(oldest.at_ms);
            }
        }
        self.last_id += 1;
        self.ids.insert(key.clone(), self.last_id);
        let (id, browser) = (self.last_id, self.browser);
        self.entries.push_back(Logged { id, browser, at_ms, entry, key, needs_scrub: true });
        self.is_changed = true;
    }

    /// Replaces an entry with a fuller one. If its start was missed it is added, unless it has been dropped already.
    pub fn complete(&mut self, key: String, at_ms: u64, entry: T) {
        match self.index_of(&key) {
            Some(index) => {
                (self.entries[index].entry, self.entries[index].needs_scrub) = (entry, true);
                self.is_changed = true;
            }
            None if at_ms > self.dropped_until_ms => self.add(key, at_ms, entry),
            None => {}
        }
    }

    pub fn by_key(&self, key: &str) -> Option<&T> {
        self.index_of(key).map(|index| &self.entries[index].entry)
    }

    pub fn newest_first(&self) -> impl DoubleEndedIterator<Item = &Logged<T>> {
        self.entries.iter().rev()
    }

    pub fn forget_browsers_before(&mut self, first: u64) {
        while self.entries.pop_front_if(|oldest| oldest.browser < first).is_some() {
            // Those that were pushed out were older still.
            (self.dropped, self.is_changed) = (0, true);
        }
    }

    /// Takes the changes as they are now, so that a scrubber made after this knows every secret that they can hold.
    pub fn take_if_changed(&mut self) -> Option<Self>
    where
        T: Clone,
    {
        let copy =
            |logged: &Logged<T>| Logged { entry: logged.entry.clone(), key: logged.key.clone(), ..*logged };
        std::mem::take(&mut self.is_changed).then(|| Self {
            entries: self.entries.iter().map(copy).collect(),
            ids: HashMap::new(),
            ..*self
        })
    }

    /// For changes that were taken and could not be stored.
    pub fn mark_changed(&mut self) {
        self.is_changed = true;
    }

    pub fn scrub(&mut self, scrubber: &Scrubber) {
        for logged in self.entries.iter_mut().filter(|logged| logged.needs_scrub) {
            logged.entry.scrub(scrubber);
        }
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        self.entries.binary_search_by_key(self.ids.get(key)?, |logged| logged.id).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    impl Scrub for u64 {
        fn scrub(&mut self, _: &Scrubber) {}
    }

    fn hear(log: &mut Log<u64>, events: std::ops::Range<u64>) {
        events.for_each(|event| log.add(event.to_string(), event + 1, event));
    }

    #[test]
    fn the_end_of_a_dropped_request_is_not_counted_again() {
        let mut log = Log::default();
        hear(&mut log, 0..1001);
        log.complete("0".into(), 1, 0);
        log.complete("1".into(), 2, 77);
        assert_eq!((log.last_id, log.dropped, log.by_key("1")), (1001, 1, Some(&77)));
    }

    #[test]
    fn another_browsers_keys_and_clock_do_not_count() {
        let mut log = Log::default();
        hear(&mut log, 0..1500);
        log.resume(2);
        hear(&mut log, 0..2);
        log.forget_browsers_before(2);
        assert_eq!(Vec::from_iter(log.newest_first().map(|logged| logged.id)), [1502, 1501]);
        assert_eq!(log.dropped, 0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..crate::testing::seeded() })]
        #[test]
        fn any_overlap_counts_each_event_once(joined in 0..1500u64, overlap in 0..1500u64, after in 0..1500u64) {
            let (mut first, total) = (Log::default(), joined + overlap + after);
            hear(&mut first, 0..joined + overlap);
            let mut second: Log<u64> = serde_json::from_str(&serde_json::to_string(&first).unwrap()).unwrap();
            second.resume(0);
            hear(&mut second, joined..total);
            let kept: Vec<u64> = second.newest_first().map(|logged| logged.entry).collect();
            prop_assert_eq!(kept, Vec::from_iter((0..total).rev().take(LENGTH)));
            prop_assert_eq!(second.dropped, total.saturating_sub(LENGTH as u64));
        }
    }
}
