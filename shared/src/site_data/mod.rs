//! Cookies and web storage that outlive a browser: saved on request, or as a snapshot when it is put away.

mod cookies;
mod data;
mod restoring;
pub mod routes;
mod storage;
mod store;
mod taking;
mod visitor;

pub use cookies::note_visit;
pub use data::{Site, SiteData};
pub use restoring::Restoring;
pub use store::{ITEM, delete, discard_snapshot, purge};

use crate::{
    call::{Call, Connection},
    error::{Error, Result},
    page::Page,
    webdriver::DriverError,
    workspace::{Settings, Turn},
};
use std::time::Duration;
use store::Kind;
use url::Url;

/// The path of the empty pages through which storage is reached. No request for it leaves the browser.
pub const BLANK_PATH: &str = "/.gridwright-site-data";
/// A call that arrives during a snapshot waits 20 s for its turn.
pub const SNAPSHOT_TIMEOUT: Duration = Duration::from_secs(17);
const SNAPSHOT_VISITS: Duration = Duration::from_secs(12);
const SAVE_VISITS: Duration = Duration::from_secs(40);

/// The sites that were saved, and what was left out.
pub async fn save(page: &mut Page) -> Result<(Vec<Site>, Vec<String>)> {
    let workspace = page.link.call.workspace()?;
    let (_, opening) = workspace.read().await?.ok_or(Error::NoBrowser)?;
    if is_insecure(&opening.resolved.settings) {
        return Err(Error::SiteDataInsecure);
    }
    page.require_no_dialog()?;
    let (data, skipped) = taking::take(page, SAVE_VISITS).await?;
    page.link.permit.act()?;
    store::write(&workspace, Kind::Saved, &data).await?;
    Ok((data.sites(), skipped))
}

/// Stores the held browser's site data and tabs. If that fails, whatever was stored before stays.
pub async fn snapshot(turn: &mut Turn) -> Result<()> {
    if is_insecure(&turn.opening().await?.resolved.settings) {
        return Ok(());
    }
    let workspace = turn.workspace.clone();
    let call = Call::new(&workspace.app, Connection::direct("reaper", workspace.name.clone()));
    let taking = turn.drive(&call, async |page: &mut Page| {
        let tabs = page.open_tabs_at_rest().await?;
        let (data, skipped) = taking::take(page, SNAPSHOT_VISITS).await?;
        Ok((SiteData { tabs: Some(tabs), ..data }, skipped.len()))
    });
    let (data, skipped) =
        tokio::time::timeout(SNAPSHOT_TIMEOUT, taking).await.map_err(|_| DriverError::TimedOut)??;
    if skipped > 0 {
        tracing::warn!(workspace = workspace.name.as_str(), skipped, "a snapshot left some site data out");
    }
    // `end_browser` may have voided the lease, and discarded the snapshot, in the meantime.
    turn.confirm().await?;
    store::write(&workspace, Kind::Snapshot, &data).await?;
    turn.state.hibernated = true;
    Ok(())
}

/// What a new browser with these settings is to get. Tabs come back only to the browser after the one that had them.
pub async fn for_new_browser(turn: &Turn, settings: &Settings) -> Result<Option<SiteData>> {
    if is_insecure(settings) || turn.state.opening.is_none() {
        return Ok(None);
    }
    let data = store::read(&turn.workspace).await?.map(|kept| kept.data);
    Ok(data.map(|data| SiteData { tabs: data.tabs.filter(|_| turn.state.hibernated), ..data }))
}

/// None for a page that has no storage to speak of, such as a blank or an error page.
pub fn origin_of(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

/// Anyone on the path to a site can read such a browser's cookies, or plant some.
fn is_insecure(settings: &Settings) -> bool {
    settings.insecure == Some(true)
}

/// One site that fails must not cost the others. A browser or a connection that fails does.
fn unless_the_page_failed<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Page(_) | Error::Driver(DriverError::Refused { .. })) => Ok(None),
        other => other.map(Some),
    }
}
