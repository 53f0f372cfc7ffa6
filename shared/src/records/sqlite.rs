//! Records in one SQLite file, which several local processes share.

use super::{Change, Condition, Content, Hold, HoldChange, Item, Key, Paged, Records, Span, Written};
use crate::{
    clock,
    error::{Error, Result},
    token,
};
use async_trait::async_trait;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use std::{path::Path, sync::Arc, time::Duration};

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS items (
        partition TEXT NOT NULL, sort TEXT NOT NULL, body TEXT, expires INTEGER, shelf TEXT,
        holder TEXT, held_until INTEGER, stamp TEXT NOT NULL, PRIMARY KEY (partition, sort)
    );
    CREATE INDEX IF NOT EXISTS shelves ON items (shelf, partition) WHERE shelf IS NOT NULL;
    CREATE INDEX IF NOT EXISTS expiries ON items (expires) WHERE expires IS NOT NULL;";

pub struct Sqlite(Arc<Mutex<Connection>>);

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        // Switching to WAL does not wait for another process that is doing the same, so starts take turns.
        let starting = std::fs::File::create(path.with_extension("lock")).map_err(Error::records)?;
        starting.lock().map_err(Error::records)?;
        let connection = Connection::open(path).map_err(Error::records)?;
        connection.busy_timeout(Duration::from_secs(5)).map_err(Error::records)?;
        connection.execute_batch(SCHEMA).map_err(Error::records)?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// Off the async threads, because another process may hold the write lock.
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let connection = self.0.clone();
        let job = move || work(&mut connection.lock());
        tokio::task::spawn_blocking(job).await.map_err(Error::internal)?.map_err(Error::records)
    }

    /// Runs `apply` if `condition` holds, with no other writer in between.
    async fn change(
        &self,
        key: &Key,
        condition: Condition,
        apply: impl FnOnce(&Connection, &Key, Option<&Item>) -> rusqlite::Result<usize> + Send + 'static,
    ) -> Result<Written> {
        let key = key.clone();
        self.run(move |connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let found = select(&transaction, &key)?;
            let applied = condition.holds_for(found.as_ref());
            if applied {
                apply(&transaction, &key, found.as_ref())?;
                transaction.commit()?;
            }
            Ok(Written { applied, found })
        })
        .await
    }

    /// One page of the rows in `group` whose `column` lies in `span`.
    async fn page(
        &self,
        group_column: &'static str,
        group: &str,
        column: &'static str,
        span: Span,
    ) -> Result<Paged<Item>> {
        let group = group.to_owned();
        self.run(move |connection| {
            let sql = format!(
                "SELECT * FROM items WHERE {group_column} = ?1 AND {column} >= max(?2, ?3) AND {column} != ?3 \
                 AND {column} < ?2 || char(0x10FFFF) ORDER BY {column} LIMIT ?4"
            );
            let bounds = params![group, span.prefix, span.after.unwrap_or_default(), span.limit as i64 + 1];
            let mut statement = connection.prepare_cached(&sql)?;
            let rows = statement.query_map(bounds, |row| Ok((item(row)?, row.get::<_, String>(column)?)))?;
            let (mut items, mut cursors): (Vec<Item>, Vec<String>) = rows.collect::<rusqlite::Result<_>>()?;
            let has_more = items.len() > span.limit;
            items.truncate(span.limit);
            cursors.truncate(span.limit);
            Ok(Paged { items, next: cursors.pop().filter(|_| has_more) })
        })
        .await
    }
}

#[async_trait]
impl Records for Sqlite {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        let key = key.clone();
        self.run(move |connection| select(connection, &key)).await
    }

    async fn get_many(&self, keys: &[Key]) -> Result<Vec<Item>> {
        let keys = keys.to_vec();
        self.run(move |connection| {
            keys.iter().filter_map(|key| select(connection, key).transpose()).collect()
        })
        .await
    }

    async fn write(&self, key: &Key, change: Change, condition: Condition) -> Result<Written> {
        self.change(key, condition, move |connection, key, found| {
            let content = change.content.as_ref().or(found.and_then(|item| item.content.as_ref()));
            let hold = match &change.hold {
                HoldChange::Keep => found.and_then(|item| item.hold.as_ref()),
                HoldChange::Set(hold) => Some(hold),
                HoldChange::Clear => None,
            };
            connection
                .prepare_cached("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
                .execute(params![
                    key.partition,
                    key.sort,
                    content.map(|content| &content.body),
                    content.and_then(|content| content.expires).map(|at| at as i64),
                    content.and_then(|content| content.shelf.as_ref()),
                    hold.map(|hold| &hold.holder),
                    hold.map(|hold| hold.until_ms as i64),
                    token::unique(),
                ])
        })
        .await
    }

    async fn delete(&self, key: &Key, condition: Condition) -> Result<bool> {
        let delete = |connection: &Connection, key: &Key, _: Option<&Item>| {
            connection
                .prepare_cached("DELETE FROM items WHERE partition = ? AND sort = ?")?
                .execute([&key.partition, &key.sort])
        };
        Ok(self.change(key, condition, delete).await?.applied)
    }

    async fn query(&self, partition: &str, span: Span) -> Result<Paged<Item>> {
        self.page("partition", partition, "sort", span).await
    }

    async fn shelf(&self, shelf: &str, span: Span) -> Result<Paged<Key>> {
        let Paged { items, next } = self.page("shelf", shelf, "partition", span).await?;
        Ok(Paged { items: items.into_iter().map(|item| item.key).collect(), next })
    }

    async fn purge(&self) -> Result<()> {
        let sql = "DELETE FROM items WHERE expires <= ?1 / 1000 AND ifnull(held_until, 0) <= ?1";
        self.run(move |connection| connection.execute(sql, [clock::now_ms() as i64]).map(drop)).await
    }
}

fn select(connection: &Connection, key: &Key) -> rusqlite::Result<Option<Item>> {
    let mut statement = connection.prepare_cached("SELECT * FROM items WHERE partition = ? AND sort = ?")?;
    statement.query_row([&key.partition, &key.sort], item).optional()
}

fn item(row: &Row) -> rusqlite::Result<Item> {
    let time = |column: &str| row.get::<_, Option<i64>>(column).map(|time| time.map(|time| time as u64));
    let (expires, shelf) = (time("expires")?, row.get("shelf")?);
    let holder: Option<String> = row.get("holder")?;
    Ok(Item {
        key: Key { partition: row.get("partition")?, sort: row.get("sort")? },
        content: row.get::<_, Option<String>>("body")?.map(|body| Content { body, expires, shelf }),
        hold: holder.zip(time("held_until")?).map(|(holder, until_ms)| Hold { holder, until_ms }),
        stamp: row.get("stamp")?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn keeps_the_contract() {
        let folder = tempfile::tempdir().unwrap();
        super::super::contract::check(Arc::new(Sqlite::open(&folder.path().join("records.db")).unwrap()))
            .await;
    }

    #[tokio::test]
    async fn purges_only_what_has_expired() {
        let folder = tempfile::tempdir().unwrap();
        let records: &dyn Records = &Sqlite::open(&folder.path().join("records.db")).unwrap();
        for (sort, expires) in [("old", Some(1)), ("new", Some(clock::now_secs() + 60)), ("kept", None)] {
            records
                .put(&Key::new("p", sort), Content { body: "{}".into(), expires, shelf: None })
                .await
                .unwrap();
        }
        records.purge().await.unwrap();
        let left: Vec<String> =
            records.query_all("p", "").await.unwrap().into_iter().map(|item| item.key.sort).collect();
        assert_eq!(left, ["kept", "new"]);
    }
}
