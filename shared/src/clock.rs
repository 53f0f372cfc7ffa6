//! Wall-clock time, as stored in records.

use std::time::{SystemTime, UNIX_EPOCH};

pub fn now_ms() -> u64 {
    epoch_ms(SystemTime::now())
}

pub fn now_secs() -> u64 {
    now_ms() / 1000
}

pub fn epoch_ms(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// For writing a time as a date.
pub fn timestamp(epoch_ms: u64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(epoch_ms as i64).unwrap_or_default()
}
