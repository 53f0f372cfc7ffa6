//! What site data needs of the page: which origins it has visited, and its tabs to put away and bring back.

use super::{Page, frames::FRAME_PATIENCE, state::Tab, tabs::key};
use crate::{
    bidi::context::{CreateBehind, HandleUserPrompt, Navigate},
    error::Result,
    site_data, token,
    webdriver::Connections,
};
use futures_util::future::join_all;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

/// Tabs keep their names, which the agent may remember.
#[derive(Debug, Serialize, Deserialize)]
pub struct OpenTabs {
    tabs: Vec<OpenTab>,
    last_number: u32,
}

#[derive(Debug, Serialize, Deserialize)]
struct OpenTab {
    number: u32,
    opener: u32,
    /// None for the current tab, whose page is the workspace's last page.
    url: Option<String>,
}

impl OpenTabs {
    pub fn count(&self) -> usize {
        self.tabs.len()
    }
}

impl Page {
    /// Adds to the errors that the next reply shows.
    pub fn warn(&mut self, problem: String) {
        self.news.page.errors.push(problem);
    }

    /// Records the origins that tabs have been on since this last ran, including those that only redirected.
    pub async fn note_visits(&mut self) {
        let mut arrivals = IndexSet::new();
        self.link.bidi.activity().send_modify(|activity| arrivals = std::mem::take(&mut activity.arrivals));
        let in_tabs = arrivals
            .into_iter()
            .filter(|(context, _)| *context == self.state.tab || self.is_other_tab(context));
        let origins: IndexSet<String> =
            in_tabs.map(|(_, origin)| origin).chain(site_data::origin_of(&self.state.url)).collect();
        let mut sent = Vec::new();
        for origin in origins {
            let fingerprint = token::fingerprint(&origin);
            if std::mem::replace(&mut self.state.noted_origin, fingerprint) != self.state.noted_origin {
                sent.push(site_data::note_visit(&self.link.bidi, &origin));
            }
        }
        if matches!(self.link.call.app.runtime.connections(), Connections::PerCall) {
            let _ = timeout(FRAME_PATIENCE, join_all(sent)).await;
        }
    }

    /// Dismisses every dialog, since no script runs behind one, and brings the last page up to date.
    pub async fn open_tabs_at_rest(&mut self) -> Result<OpenTabs> {
        let open = self.request_tabs().await?.contexts;
        let dismiss =
            |context| self.link.bidi.send(HandleUserPrompt { context, accept: false, user_text: None });
        let _ = timeout(FRAME_PATIENCE, join_all(open.iter().map(|tab| dismiss(&tab.context)))).await;
        let mut tabs = Vec::new();
        for Tab(number, known, opener) in &self.state.tabs {
            let Some(tab) = open.iter().find(|tab| key(&tab.context) == known) else { continue };
            let is_current = tab.context == self.state.tab;
            if is_current && site_data::origin_of(&tab.url).is_some() {
                self.state.url = self.kept_url(&tab.url);
            }
            tabs.push(OpenTab {
                number: *number,
                opener: *opener,
                url: (!is_current).then(|| tab.url.clone()),
            });
        }
        Ok(OpenTabs { tabs, last_number: self.state.last_tab })
    }

    /// In a new browser, whose tab becomes the one that was current. The others load in the background.
    pub async fn reopen_tabs(&mut self, before: OpenTabs) -> Result<()> {
        // A tab that the first page opened is numbered after these.
        let mut last_number = before.last_number;
        for Tab(number, _, opener) in &mut self.state.tabs {
            let was = before.tabs.iter().find(|tab| tab.url.is_none()).filter(|_| *number == 1);
            last_number += u32::from(was.is_none());
            (*number, *opener) = was.map_or((last_number, 0), |tab| (tab.number, tab.opener));
        }
        self.state.last_tab = last_number;
        let mut pages = Vec::new();
        for OpenTab { number, opener, url } in before.tabs {
            let Some(url) = url else { continue };
            let context = self.link.bidi.send(CreateBehind::TAB).await?.context;
            self.state.tabs.push(Tab(number, key(&context).into(), opener));
            pages.extend(self.link.call.destination(&url).ok().map(|url| (context, url)));
        }
        self.state.tabs.sort_by_key(|Tab(number, ..)| *number);
        if self.state.tabs.len() > 1 {
            self.show_tabs_to_driver().await;
        }
        let loads = pages
            .iter()
            .map(|(context, url)| self.link.bidi.send(Navigate { context, url: url.as_str(), wait: "none" }));
        // A site that is slow or down must not hold up the call that woke the browser.
        let _ = timeout(FRAME_PATIENCE, join_all(loads)).await;
        Ok(())
    }
}
