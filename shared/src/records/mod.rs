//! The records seam: small items with one conditional write. DynamoDB and SQLite stand behind it, and every rule,
//! leasing included, is written once above it.

mod amend;
#[cfg(test)]
pub mod contract;
mod document;
#[cfg(feature = "aws")]
mod dynamodb;
mod paging;
#[cfg(feature = "local")]
mod sqlite;

pub use document::{decode, encode};
#[cfg(feature = "aws")]
pub use dynamodb::DynamoDb;
pub use paging::{Paged, Span};
#[cfg(feature = "local")]
pub use sqlite::Sqlite;

use crate::{clock, error::Result};
use async_trait::async_trait;
use serde::{Serialize, de::DeserializeOwned};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub partition: String,
    pub sort: String,
}

impl Key {
    pub fn new(partition: impl Into<String>, sort: impl Into<String>) -> Self {
        Self { partition: partition.into(), sort: sort.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Content {
    /// JSON text, since DynamoDB's maps lose their order.
    pub body: String,
    /// Epoch seconds. A store may keep an expired item for days, so read through [`Item::read`].
    pub expires: Option<u64>,
    /// The listing that this item appears in, if any.
    pub shelf: Option<String>,
}

impl Content {
    pub fn new(document: &impl Serialize, expires: Option<u64>) -> Result<Self> {
        Ok(Self { body: encode(document)?, expires, shelf: None })
    }

    pub fn on_shelf(self, shelf: impl Into<String>) -> Self {
        Self { shelf: Some(shelf.into()), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hold {
    pub holder: String,
    pub until_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub key: Key,
    pub content: Option<Content>,
    pub hold: Option<Hold>,
    /// Unique to the write that last changed the item.
    pub stamp: String,
}

impl Item {
    pub fn unexpired(&self) -> Option<&Content> {
        self.content.as_ref().filter(|content| content.expires.is_none_or(|at| at > clock::now_secs()))
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.unexpired().map(|content| decode(&content.body)).transpose()
    }

    /// For a record that starts out empty.
    pub fn read_or_default<T: DeserializeOwned + Default>(item: Option<&Self>) -> Result<T> {
        Ok(item.map(Self::read).transpose()?.flatten().unwrap_or_default())
    }
}

/// What a write sets. The rest of the item stays, and a missing item is made.
#[derive(Debug, Clone, Default)]
pub struct Change {
    pub content: Option<Content>,
    pub hold: HoldChange,
}

impl From<Content> for Change {
    fn from(content: Content) -> Self {
        Self { content: Some(content), hold: HoldChange::Keep }
    }
}

#[derive(Debug, Clone, Default)]
pub enum HoldChange {
    #[default]
    Keep,
    Set(Hold),
    Clear,
}

#[derive(Debug, Clone)]
pub enum Condition {
    Always,
    /// The item has no content, or it has expired.
    Absent,
    /// The item is as it was when this stamp was read.
    Stamp(String),
    /// The item is missing, is not held, or its hold ran out by this time.
    FreeAt(u64),
    /// This holder is the item's, whether or not its time has run out.
    HeldBy(String),
}

impl Condition {
    pub fn holds_for(&self, item: Option<&Item>) -> bool {
        let hold = item.and_then(|item| item.hold.as_ref());
        match self {
            Self::Always => true,
            Self::Absent => item.and_then(Item::unexpired).is_none(),
            Self::Stamp(stamp) => item.is_some_and(|item| item.stamp == *stamp),
            Self::FreeAt(now_ms) => hold.is_none_or(|hold| hold.until_ms <= *now_ms),
            Self::HeldBy(holder) => hold.is_some_and(|hold| hold.holder == *holder),
        }
    }
}

#[derive(Debug)]
pub struct Written {
    pub applied: bool,
    /// The item as the write found it. When a store's own retry finds its first attempt landed, the write counts as
    /// applied and this is the item as that attempt left it.
    pub found: Option<Item>,
}

#[async_trait]
pub trait Records: Send + Sync {
    /// A consistent read.
    async fn get(&self, key: &Key) -> Result<Option<Item>>;

    /// The items that exist, in any order.
    async fn get_many(&self, keys: &[Key]) -> Result<Vec<Item>>;

    async fn write(&self, key: &Key, change: Change, condition: Condition) -> Result<Written>;

    /// Whether the condition held.
    async fn delete(&self, key: &Key, condition: Condition) -> Result<bool>;

    /// A partition's items in the order of their sort keys, which `span` bounds. `next` is the last sort key read.
    async fn query(&self, partition: &str, span: Span) -> Result<Paged<Item>>;

    /// A shelf's keys in the order of their partitions, which `span` bounds. It may lag behind writes. At most one
    /// item of a partition is on a shelf, and `next` is opaque.
    async fn shelf(&self, shelf: &str, span: Span) -> Result<Paged<Key>>;

    /// Removes expired items, where the store does not do so by itself.
    async fn purge(&self) -> Result<()> {
        Ok(())
    }
}

impl dyn Records {
    pub async fn read<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        self.get(key).await?.map_or(Ok(None), |item| item.read())
    }

    pub async fn put(&self, key: &Key, content: Content) -> Result<()> {
        self.write(key, content.into(), Condition::Always).await.map(drop)
    }

    /// Every item of a partition under a prefix, expired or not.
    pub async fn query_all(&self, partition: &str, prefix: &str) -> Result<Vec<Item>> {
        Paged::all(prefix, |span| self.query(partition, span)).await
    }

    /// Every key on a shelf.
    pub async fn shelf_all(&self, shelf: &str) -> Result<Vec<Key>> {
        Paged::all("", |span| self.shelf(shelf, span)).await
    }
}
