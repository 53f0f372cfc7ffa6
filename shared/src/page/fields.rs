use super::{Page, state::Left};
use crate::{
    error::{Error, PageFault, Result},
    files::FileEntry,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

/// What every page tool's result has beside its own fields.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct PageFields {
    pub url: String,
    pub title: String,
    /// The HTTP status of a page that has just loaded, when it is 400 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The page is still loading, or the action's effects had not all landed at the cap.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub loading: bool,
    /// How many elements matched a selector object, when more than one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<u32>,
    /// The text of a dialog that is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    /// Tabs that opened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opened: Vec<String>,
    /// Tabs that closed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<String>,
    /// The current tab, when there are several or one has closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<FileEntry>,
    /// A download is still running. A later reply, or the list of files, will have it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub downloading: bool,
    #[serde(skip_serializing_if = "Problems::is_empty")]
    pub page: Problems,
    /// What appeared (`+`), changed (`~`) or went (`-`). After a navigation, the head of the new outline.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub changes: String,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Problems {
    /// Uncaught errors and failed requests during this call.
    pub errors: Vec<String>,
}

impl Problems {
    fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }
}

impl Page {
    /// Where the browser is, and what has happened since this was last asked.
    pub async fn fields(&mut self) -> Result<PageFields> {
        self.follow_tabs().await?;
        // Chrome holds every script until a pending navigation ends.
        if !self.knows_place && self.state.left != Some(Left::Navigating) {
            self.read_place().await?;
        }
        if self.owes_head {
            self.news.changes = self.glance().await?;
        }
        if self.state.has_unattached_tab && self.state.left.is_none() && !self.news.loading {
            self.show_tabs_to_driver().await;
        }
        self.collect_downloads().await?;
        let news = std::mem::take(&mut self.news);
        let names_tab = self.state.tabs.len() > 1 || !news.closed.is_empty();
        Ok(PageFields {
            url: self.state.url.clone(),
            title: self.state.title.clone(),
            dialog: self.dialog(),
            tab: names_tab.then(|| self.tab_name()),
            ..news
        })
    }

    /// Behind a dialog the title cannot be read, and the last known one stands.
    pub(super) async fn read_place(&mut self) -> Result<()> {
        match self.read::<()>(&self.tab(), "place", json!({})).await {
            Err(Error::Page(PageFault::DialogOpen(_) | PageFault::Replaced)) => {
                let tabs = self.request_tabs().await?;
                self.adopt_tabs(tabs.contexts).await.map(drop)
            }
            other => other.map(drop),
        }
    }

    /// The head of the outline, as lines, for the error that refuses input to a reopened page.
    pub async fn glance(&mut self) -> Result<String> {
        self.brief = false;
        self.show_head(self.clock()).await?;
        Ok(std::mem::take(&mut self.news.changes))
    }
}
