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
use serde_json::json;

/// If the copier dies, another may try after this long.
const CLAIM_SECS: u64 = 150;

impl Files {
    /// The downloads that this call copied. One over the size limit is passed over.
    pub async fn collect_downloads(&self, browser: &Handle) -> Result<Vec<FileEntry>> {
        let app = &self.workspace.app;
        let names = finished(app.browsers.download_names(browser).await?);
        let marker = |name: &String| {
            self.workspace
                .key(format!("download#{}", token::fingerprint(&format!("{}/{name}", browser.id.expose()))))
        };
        let markers: Vec<Key> = names.iter().map(marker).collect();
        let known = app.records.get_many(&markers).await?;
        let mut copied = Vec::new();
        for (name, marker) in names.iter().zip(&markers) {
            if !known.iter().any(|item| item.key == *marker && item.unexpired().is_some()) {
                copied.extend(self.copy_once(browser, name, marker).await?);
            }
        }
        Ok(copied)
    }

    /// For a listing, which takes no turn: a download may have finished since the last call.
    pub async fn catch_up_on_downloads(&self) -> Result<()> {
        let state: Option<State> = self.workspace.app.records.read(&self.workspace.state_key()).await?;
        match state.and_then(|state| state.browser) {
            Some(held) => match self.collect_downloads(&held.handle).await {
                // What was stored can be listed without the browser.
                Ok(_) | Err(Error::Driver(_)) => Ok(()),
                Err(other) => Err(other),
            },
            None => Ok(()),
        }
    }

    async fn copy_once(&self, browser: &Handle, name: &str, marker: &Key) -> Result<Option<FileEntry>> {
        let app = &self.workspace.app;
        let lasting = |secs: u64| Content::new(&json!({}), Some(clock::now_secs() + secs));
        if !app.records.write(marker, lasting(CLAIM_SECS)?.into(), Condition::Absent).await?.applied {
            return Ok(None);
        }
        let copy =
            async { self.save(Folder::Downloads, name, app.browsers.download(browser, name).await?).await };
        let entry = match copy.await {
            Ok(entry) => Some(entry),
            Err(Error::TooLarge(_)) => None,
            Err(error) => return app.records.delete(marker, Condition::Always).await.and(Err(error)),
        };
        app.records.put(marker, lasting(app.config.workspace.ttl)?).await?;
        Ok(entry)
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
