//! A page of rows, live ones first. Its cost does not grow with the number of workspaces stored.

use super::{
    Query,
    row::{Row, rows},
};
use crate::{
    App,
    access::OWNED_SHELF,
    error::{Error, Result},
    records::{Paged, Records, Span},
    workspace::{IDLE_SHELF, LIVE_SHELF, WorkspaceName, control::ASKING_SHELF},
};
use axum::{Json, extract::State};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 200;
const MAX_QUERY_BYTES: usize = 256;
/// No index finds the middle of a name, so a search reads names, at most this many for a page.
const SCAN: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Match {
    Start,
    Elsewhere,
}

/// A listing goes through these in turn. With no search, every name matches at its start.
fn stages<'a>(shelves: &[&'a str], query: &str) -> Vec<(&'a str, Match)> {
    let matches = if query.is_empty() { &[Match::Start][..] } else { &[Match::Start, Match::Elsewhere] };
    matches.iter().flat_map(|matching| shelves.iter().map(|shelf| (*shelf, *matching))).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Parameters {
    q: String,
    cursor: String,
    limit: Option<usize>,
    /// Only those whose agent is waiting for a person.
    asking: bool,
    /// Every name that is taken, even if it has only flows or kept files.
    all: bool,
}

#[derive(Serialize)]
pub struct Page {
    workspaces: Vec<Row>,
    next: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Cursor {
    stage: usize,
    /// The store's own cursor.
    after: Option<String>,
    /// The last name given, when the page ended in the middle of a scan.
    past: Option<String>,
}

impl Cursor {
    fn decode(text: &str) -> Result<Self> {
        let read = || serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok();
        let cursor = if text.is_empty() { Some(Self::default()) } else { read() };
        cursor.ok_or_else(|| Error::invalid("cursor must be the next of the page before"))
    }

    fn encode(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(self).unwrap_or_default())
    }
}

pub async fn page(State(app): State<Arc<App>>, Query(asked): Query<Parameters>) -> Result<Json<Page>> {
    if asked.q.len() > MAX_QUERY_BYTES {
        return Err(Error::invalid("q is longer than any workspace's name"));
    }
    let limit = asked.limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
    let query = asked.q.trim();
    let shelves: &[&str] = match asked {
        Parameters { asking: true, .. } => &[ASKING_SHELF],
        Parameters { all: true, .. } => &[OWNED_SHELF],
        _ => &[LIVE_SHELF, IDLE_SHELF],
    };
    let Paged { items, next } = names(&*app.records, shelves, query, &asked.cursor, limit).await?;
    let mut with_state = rows(&app, &items).await?.into_iter().peekable();
    let row = |name: &WorkspaceName| {
        let found = with_state.next_if(|row| row.key == name.as_str());
        found.or_else(|| asked.all.then(|| Row::without_state(&app.config, name)))
    };
    Ok(Json(Page { workspaces: items.iter().filter_map(row).collect(), next }))
}

async fn names(
    records: &dyn Records,
    shelves: &[&str],
    query: &str,
    cursor: &str,
    limit: usize,
) -> Result<Paged<WorkspaceName>> {
    let (mut cursor, lowered) = (Cursor::decode(cursor)?, query.to_lowercase());
    let stages = stages(shelves, query);
    // A set, since a shelf may lag and show a workspace on both.
    let (mut found, mut unscanned) = (IndexSet::new(), SCAN);
    while let Some(&(shelf, matching)) = stages.get(cursor.stage) {
        let room = limit - found.len();
        if room == 0 || unscanned == 0 {
            return Ok(Paged { items: found.into_iter().collect(), next: Some(cursor.encode()) });
        }
        let span = match matching {
            Match::Start => Span::new(WorkspaceName::partition_prefix(query), room),
            Match::Elsewhere => Span::new("", unscanned),
        };
        let page = records.shelf(shelf, span.after(cursor.after.clone())).await?;
        if matching == Match::Elsewhere {
            unscanned = unscanned.saturating_sub(page.items.len());
        }
        let is_wanted = |name: &str| match matching {
            Match::Start => true,
            Match::Elsewhere => !name.starts_with(query) && name.to_lowercase().contains(&lowered),
        };
        let mut wanted = (page.items.iter().filter_map(|key| WorkspaceName::from_partition(&key.partition)))
            .filter(|name| is_wanted(name.as_str()) && Some(name.as_str()) > cursor.past.as_deref());
        found.extend(wanted.by_ref().take(room));
        cursor = match (wanted.next(), page.next) {
            (Some(_), _) => Cursor { past: found.last().map(WorkspaceName::to_string), ..cursor },
            (None, Some(next)) => Cursor { after: Some(next), ..cursor },
            (None, None) => Cursor { stage: cursor.stage + 1, ..Cursor::default() },
        };
    }
    Ok(Paged { items: found.into_iter().collect(), next: None })
}

#[cfg(test)]
#[cfg(feature = "local")]
mod tests {
    use super::*;
    use crate::records::{Content, Key, Sqlite};
    use serde_json::json;

    async fn stocked(
        live: &[&str],
        idle: impl IntoIterator<Item = String>,
    ) -> (Arc<dyn Records>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let records: Arc<dyn Records> = Arc::new(Sqlite::open(&folder.path().join("records")).unwrap());
        let live = live.iter().map(|name| (name.to_string(), LIVE_SHELF));
        for (name, shelf) in live.chain(idle.into_iter().map(|name| (name, IDLE_SHELF))) {
            let content = Content::new(&json!({}), None).unwrap().on_shelf(shelf);
            records.put(&Key::new(WorkspaceName::partition_prefix(&name), "state"), content).await.unwrap();
        }
        (records, folder)
    }

    async fn pages(records: &dyn Records, query: &str, limit: usize) -> Vec<Vec<String>> {
        let (mut pages, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(at) = cursor {
            let page = names(records, &[LIVE_SHELF, IDLE_SHELF], query, &at, limit).await.unwrap();
            assert!(page.items.len() <= limit);
            pages.push(page.items.iter().map(WorkspaceName::to_string).collect());
            cursor = page.next;
        }
        pages
    }

    #[tokio::test]
    async fn every_page_size_gives_each_match_once_and_in_order() {
        let idle = ["a-shop", "b", "b-shop", "c-SHOP", "d-shop", "shop-1"].map(String::from);
        let (records, _folder) = stocked(&["my-shop", "shop-2", "zoo"], idle).await;
        for limit in 1..=10 {
            let all = "my-shop shop-2 zoo a-shop b b-shop c-SHOP d-shop shop-1";
            assert_eq!(pages(&*records, "", limit).await.concat().join(" "), all);
            let matches = "shop-2 shop-1 my-shop a-shop b-shop c-SHOP d-shop";
            assert_eq!(pages(&*records, "shop", limit).await.concat().join(" "), matches);
        }
    }

    #[tokio::test]
    async fn a_search_reads_a_bounded_stretch_yet_finds_any_start_at_once() {
        let idle = (0..SCAN).map(|n| format!("a{n}")).chain(["y-zebra".into(), "zebra".into()]);
        let (records, _folder) = stocked(&[], idle).await;
        assert_eq!(pages(&*records, "zebra", 50).await, [["zebra"], ["y-zebra"]]);
    }
}
