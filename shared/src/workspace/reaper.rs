//! The sweep that keeps used browsers alive, quits idle ones, and marks those that are gone.

use super::{Held, LIVE_SHELF, Purpose, State, Workspace, WorkspaceName};
use crate::{
    App,
    browsers::{Custody, Handle, Listing},
    capture, clock,
    error::{Error, Result},
    recordings,
    records::{Item, Span},
    site_data,
    webdriver::DriverError,
};
use futures_util::{
    StreamExt,
    stream::{self, FuturesUnordered},
};
use serde::Serialize;
use std::{pin::pin, sync::Arc};

const PAGE: usize = 500;
const AT_ONCE: usize = 64;
const REAP: &str = "reap";

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Swept {
    pub pinged: usize,
    pub reaped: usize,
    pub lost: usize,
    pub spared: usize,
    pub failed: usize,
}

enum Verdict {
    Pinged,
    Reaped,
    Lost,
    Spared,
}

/// Why a browser is to go.
enum Cause {
    /// With the seconds that its record will give.
    Idle(u64),
    Gone,
}

/// The sessions that the Grid listed, and when it was asked.
struct Listed {
    at: u64,
    listing: Arc<Listing>,
}

impl Listed {
    /// A failed or empty listing proves nothing, nor does one from before the browser started.
    fn proves_gone(&self, held: &Held) -> bool {
        self.listing.sessions().next().is_some()
            && held.started < self.at
            && !self.listing.is_live(&held.handle.id, held.started)
    }
}

pub async fn sweep(app: &Arc<App>) -> Result<Swept> {
    let at = clock::now_secs();
    let listing = app.browsers.listing().await.unwrap_or_default();
    let listed = Listed { at, listing };
    let mut swept = Swept::default();
    for verdict in each_live(app, |workspace, item| tend(workspace, item, &listed)).await? {
        *match verdict {
            Ok(Verdict::Pinged) => &mut swept.pinged,
            Ok(Verdict::Reaped) => &mut swept.reaped,
            Ok(Verdict::Lost) => &mut swept.lost,
            Ok(Verdict::Spared) | Err(Error::Busy(_)) => &mut swept.spared,
            Err(error) => {
                tracing::warn!(code = error.code(), "a browser could not be tended");
                &mut swept.failed
            }
        } += 1;
    }
    if let Err(error) = site_data::purge(app).await {
        tracing::warn!(code = error.code(), "expired site data was not removed");
    }
    let (captures, recordings) = tokio::join!(capture::sweep(app), recordings::sweep(app));
    swept.failed += captures? + recordings?;
    Ok(swept)
}

/// Puts away the browsers that would die with this process, so that the next one reopens them.
pub async fn put_away_local(app: &Arc<App>) -> Result<()> {
    let put_away_if_ours = async |workspace: Workspace, item: Item| {
        let held = item.read::<State>()?.and_then(|state| state.browser);
        match held.filter(|held| held.handle.local.is_some()) {
            Some(_) => put_away(&workspace).await,
            None => Ok(()),
        }
    };
    each_live(app, put_away_if_ours).await?.into_iter().collect()
}

/// Quits a workspace's browser as the reaper would, however recently it was used.
pub async fn put_away(workspace: &Workspace) -> Result<()> {
    let app = &workspace.app;
    reap_if(workspace, Purpose::call(REAP), |state, held| {
        (app.browsers.custody(&held.handle) == Custody::Ours).then(|| Cause::Idle(idle_secs(state)))
    })
    .await
    .map(drop)
}

async fn each_live<T, F: Future<Output = T>>(
    app: &Arc<App>,
    visit: impl Fn(Workspace, Item) -> F,
) -> Result<Vec<T>> {
    let pages = stream::try_unfold(Some(Span::new("", PAGE)), |span| async move {
        let Some(span) = span else { return Ok::<_, Error>(None) };
        let page = app.records.shelf(LIVE_SHELF, span).await?;
        // The shelf may lag, so each decision rests on the item itself.
        let items = app.records.get_many(&page.items).await?;
        Ok(Some((items, page.next.map(|next| Span::new("", PAGE).after(Some(next))))))
    });
    // One queue across the pages, so that a browser that hangs holds up only itself.
    let (mut pages, mut running, mut results) = (pin!(pages), FuturesUnordered::new(), Vec::new());
    let outcome = loop {
        let items = tokio::select! {
            Some(result) = running.next() => { results.push(result); continue }
            page = pages.next() => match page {
                Some(Ok(items)) => items,
                last => break last.transpose(),
            },
        };
        for item in items {
            if running.len() >= AT_ONCE {
                results.extend(running.next().await);
            }
            if let Some(name) = WorkspaceName::from_partition(&item.key.partition) {
                running.push(visit(Workspace::new(app, name), item));
            }
        }
    };
    // Even after a failed read, since they may hold leases.
    results.extend(running.collect::<Vec<T>>().await);
    outcome.map(|_| results)
}

async fn tend(workspace: Workspace, item: Item, listed: &Listed) -> Result<Verdict> {
    let app = &workspace.app;
    let state: State = item.read()?.unwrap_or_default();
    let in_call = super::running_tool(&item).is_some();
    let Some(held) = state.browser.as_ref().filter(|_| !in_call) else { return Ok(Verdict::Spared) };
    let limit = app.config.session.idle_timeout.min(app.config.workspace.ttl);

    let is_gone = match app.browsers.custody(&held.handle) {
        Custody::Abandoned => true,
        // Its own server would have reaped it long ago, so that server is no more, and only the record is left.
        Custody::Theirs if held.handle.local.is_none() && idle_secs(&state) > app.config.workspace.ttl => {
            true
        }
        Custody::Theirs => return Ok(Verdict::Spared),
        Custody::Ours if idle_secs(&state) > limit && !workspace.control(held).await?.involves_a_person() => {
            let still_idle =
                |state: &State, _: &Held| (idle_secs(state) > limit).then_some(Cause::Idle(limit));
            let reaped = reap_if(&workspace, Purpose::if_free(REAP), still_idle).await?;
            return Ok(if reaped { Verdict::Reaped } else { Verdict::Spared });
        }
        Custody::Ours => match ping(app, &held.handle).await {
            Ok(()) => false,
            Err(DriverError::Gone) => true,
            Err(_) if listed.proves_gone(held) => true,
            Err(unsure) => return Err(unsure.into()),
        },
    };
    if !is_gone {
        return Ok(Verdict::Pinged);
    }
    let same_browser =
        |_: &State, now_held: &Held| (now_held.handle.id == held.handle.id).then_some(Cause::Gone);
    let marked = reap_if(&workspace, Purpose::if_free(REAP), same_browser).await?;
    Ok(if marked { Verdict::Lost } else { Verdict::Spared })
}

/// Decides again under the lease, so that a call or another reaper that came in between wins.
async fn reap_if(
    workspace: &Workspace,
    purpose: Purpose,
    decide: impl Fn(&State, &Held) -> Option<Cause>,
) -> Result<bool> {
    let mut turn = workspace.take_turn(purpose).await?;
    let reaped = match turn.state.browser.as_ref().and_then(|held| decide(&turn.state, held)) {
        Some(Cause::Idle(secs)) => turn.reap(Some(secs)).await.map(|()| true),
        Some(Cause::Gone) => turn.reap(None).await.map(|()| true),
        None => Ok(false),
    };
    turn.release().await.and(reaped)
}

/// A socket for each of a Grid's thousands of browsers would cost too much, and there the next call finds a dead one.
async fn ping(app: &App, handle: &Handle) -> Result<(), DriverError> {
    if handle.local.is_some() { app.browsers.probe(handle).await } else { app.browsers.ping(handle).await }
}

fn idle_secs(state: &State) -> u64 {
    clock::now_secs().saturating_sub(state.last_used)
}
