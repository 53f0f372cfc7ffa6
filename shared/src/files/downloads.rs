//! Copies a browser's finished downloads into the store, each once, so that they outlive it.

use super::{FileEntry, Files, Folder};
use crate::{
    browsers::Handle,
    clock,
    error::{Error, Result},
    records::{Condition, Content, Key},
    token,
    workspace::State,
};
use serde::{Deserialize, Serialize};

/// If the copier dies, another may try after this long.
const CLAIM_SECS: u64 = 150;

/// Says that a download has been dealt with, or is being.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Marker {
    /// It was too large to copy, and no caller has been told.
    is_untold: bool,
}

#[derive(Default)]
pub struct Downloads {
    pub copied: Vec<FileEntry>,
    /// The names of those over the size limit.
    pub too_large: Vec<String>,
}

impl Downloads {
    pub fn is_empty(&self) -> bool {
        self.copied.is_empty() && self.too_large.is_empty()
    }
}

impl Files {
    /// For when no reply will name them. One that is too large is left for a reply to tell of.
    pub async fn collect_downloads(&self, browser: &Handle) -> Result<()> {
        self.collect(browser, false).await.map(drop)
    }

    /// What this call copied, and what is too large and has not been told of before.
    pub async fn downloads_to_report(&self, browser: &Handle) -> Result<Downloads> {
        self.collect(browser, true).await
    }

    async fn collect(&self, browser: &Handle, tells: bool) -> Result<Downloads> {
        let app = &self.workspace.app;
        let names = finished(app.browsers.download_names(browser).await?);
        let marker = |name: &String| {
            self.workspace
                .key(format!("download#{}", token::fingerprint(&format!("{}/{name}", browser.id.expose()))))
        };
        let markers: Vec<Key> = names.iter().map(marker).collect();
        let known = app.records.get_many(&markers).await?;
        let mut found = Downloads::default();
        for (name, marker) in names.iter().zip(&markers) {
            let item = known.iter().find(|item| item.key == *marker);
            let is_untold = match item.map(|item| item.read::<Marker>()).transpose()?.flatten() {
                Some(Marker { is_untold }) => is_untold,
                None => match self.copy_once(browser, name, marker).await {
                    Err(Error::TooLarge(_)) => true,
                    copied => {
                        found.copied.extend(copied?);
                        false
                    }
                },
            };
            if is_untold && tells {
                self.mark(marker, Marker::default()).await?;
                found.too_large.push(name.clone());
            }
        }
        Ok(found)
    }

    /// For a listing, which takes no turn: a download may have finished since the last call.
    pub async fn catch_up_on_downloads(&self) -> Result<()> {
        let state: Option<State> = self.workspace.app.records.read(&self.workspace.state_key()).await?;
        match state.and_then(|state| state.browser) {
            Some(held) => match self.collect_downloads(&held.handle).await {
                // What was stored can be listed without the browser.
                Ok(()) | Err(Error::Driver(_)) => Ok(()),
                Err(other) => Err(other),
            },
            None => Ok(()),
        }
    }

    async fn copy_once(&self, browser: &Handle, name: &str, marker: &Key) -> Result<Option<FileEntry>> {
        let app = &self.workspace.app;
        let claim = Content::new(&Marker::default(), Some(clock::now_secs() + CLAIM_SECS))?;
        if !app.records.write(marker, claim.into(), Condition::Absent).await?.applied {
            return Ok(None);
        }
        let copy =
            async { self.save(Folder::Downloads, name, app.browsers.download(browser, name).await?).await };
        let copied = copy.await;
        match &copied {
            Ok(_) | Err(Error::TooLarge(_)) => {
                self.mark(marker, Marker { is_untold: copied.is_err() }).await?
            }
            Err(_) => drop(app.records.delete(marker, Condition::Always).await?),
        }
        copied.map(Some)
    }

    async fn mark(&self, key: &Key, marker: Marker) -> Result<()> {
        let app = &self.workspace.app;
        app.records.put(key, Content::new(&marker, Some(clock::now_secs() + app.config.workspace.ttl))?).await
    }
}

/// Chrome writes to a hidden or `.crdownload` file and renames it. Firefox writes to `<stem>.<random>.<ext>.part`
/// beside an empty file of the final name.
fn finished(names: Vec<String>) -> Vec<String> {
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let in_progress: Vec<String> =
        names.iter().filter(|name| name.ends_with(".part")).map(|name| stem(name)).collect();
    let is_partial = |name: &str| {
        name.starts_with('.') || name.ends_with(".crdownload") || in_progress.contains(&stem(name))
    };
    names.iter().filter(|name| !is_partial(name)).cloned().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_partial_download_is_never_offered() {
        let names = [
            "a.csv",
            "b.zip.crdownload",
            ".org.chromium.Chromium.x",
            "c.tar.gz",
            "c.Xy12.tar.gz.part",
            "d.pdf",
        ];
        assert_eq!(super::finished(names.map(String::from).into()), ["a.csv", "d.pdf"]);
    }
}
