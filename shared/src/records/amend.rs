//! Read, decide, write: for an item that several writers change without a lease.

use super::{Change, Condition, Item, Key, Records};
use crate::error::{Error, Result};

const ATTEMPTS: usize = 20;

impl dyn Records {
    /// Writes what `decide` makes of the item, and asks it again if another write came between. False if it chose to
    /// change nothing.
    pub async fn amend(
        &self,
        key: &Key,
        mut decide: impl FnMut(Option<&Item>) -> Result<Option<Change>>,
    ) -> Result<bool> {
        let mut item = self.get(key).await?;
        for _ in 0..ATTEMPTS {
            let Some(change) = decide(item.as_ref())? else { return Ok(false) };
            let unchanged = item.map_or(Condition::Absent, |item| Condition::Stamp(item.stamp));
            let written = self.write(key, change, unchanged).await?;
            if written.applied {
                return Ok(true);
            }
            item = written.found;
        }
        Err(Error::records("an item kept changing"))
    }
}
