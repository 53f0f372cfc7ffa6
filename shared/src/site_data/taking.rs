//! Reading site data out of a browser.

use super::{
    cookies,
    data::{SiteData, Storage},
    origin_of, storage, store, unless_the_page_failed,
    visitor::Visitor,
};
use crate::{
    bidi::context::GetTree,
    error::{PageFault, Result},
    page::Page,
};
use futures_util::future::join_all;
use indexmap::IndexSet;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

/// The data, and what had to be left out. Open tabs get half of `limit`, so that one that is stuck leaves time for the rest.
pub async fn take(page: &mut Page, limit: Duration) -> Result<(SiteData, Vec<String>)> {
    let (bidi, current_tab, deadline) = (page.link.bidi.clone(), page.tab(), Instant::now() + limit);
    page.note_visits().await;
    let mut tabs = bidi.send(GetTree { max_depth: 0 }).await?.contexts;
    let (cookies, visited) = cookies::read(&bidi, page.link.held.kind).await?;
    let mut data = SiteData { cookies, ..SiteData::default() };

    tabs.sort_by_key(|tab| tab.context != current_tab);
    let open: Vec<_> = tabs.iter().filter_map(|tab| Some((&tab.context, origin_of(&tab.url)?))).collect();
    let read = join_all(
        open.iter().map(|(tab, origin)| before(deadline - limit / 2, storage::read(&bidi, tab, origin))),
    )
    .await;
    for ((tab, origin), storage) in open.iter().zip(read) {
        if let Some(Storage { local, session }) = unless_the_page_failed(storage)? {
            let session = session.filter(|_| **tab == current_tab);
            data.origins.entry(origin.clone()).or_insert(Storage { local, session });
        }
    }

    let mut unread: IndexSet<String> = open.iter().map(|(_, origin)| origin.clone()).chain(visited).collect();
    unread.retain(|origin| !data.origins.contains_key(origin));
    if !unread.is_empty() {
        let mut visitor = Visitor::start(&bidi, None).await?;
        for origin in unread.iter().take_while(|_| Instant::now() < deadline) {
            let read = async {
                visitor.visit(origin).await?;
                storage::read(&bidi, &visitor.tab, origin).await
            };
            if let Some(Storage { local, .. }) = unless_the_page_failed(before(deadline, read).await)? {
                data.origins.insert(origin.clone(), Storage { local, session: None });
            }
        }
        visitor.finish().await?;
        unread.retain(|origin| !data.origins.contains_key(origin));
    }

    let mut skipped = Vec::new();
    let earlier = if unread.is_empty() { None } else { store::read(&page.link.call.workspace()?).await? };
    for origin in unread {
        let kept = earlier.as_ref().and_then(|earlier| earlier.data.origins.get(&origin)?.local.clone());
        let instead = if kept.is_some() { ", so what was saved before stays" } else { "" };
        skipped.push(format!("localStorage of {origin}: it could not be read in time{instead}"));
        data.origins.insert(origin, Storage { local: kept, session: None });
    }
    let current_origin = open.iter().find(|(tab, _)| **tab == current_tab).map(|(_, origin)| origin.as_str());
    skipped.extend(data.fit(current_origin));
    Ok((data, skipped))
}

async fn before<T>(deadline: Instant, read: impl Future<Output = Result<T>>) -> Result<T> {
    timeout_at(deadline, read).await.map_err(|_| PageFault::Unresponsive)?
}
