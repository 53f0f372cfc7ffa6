use super::{Page, settle::CAP};
use crate::error::Result;
use std::time::Duration;

/// A socket that opens later hears nothing of a download that has ended, so this many calls look for it.
const LATER_CHECKS: u8 = 20;
/// A browser can report the end of a download just before the file has its final name.
const RENAMING: [Duration; 3] =
    [Duration::from_millis(20), Duration::from_millis(100), Duration::from_millis(400)];

impl Page {
    /// Copies finished downloads into the store, after waiting up to the cap for those that have just begun.
    pub(super) async fn collect_downloads(&mut self) -> Result<()> {
        let has_news = self.activity(|activity| activity.downloads > 0);
        if !has_news && self.state.download_checks.is_none() {
            return Ok(());
        }
        let has_ended = has_news && self.wait_for(CAP, |activity| activity.downloading == 0).await;
        self.link.bidi.activity().send_modify(|activity| activity.downloads = 0);
        let (files, handle) = (self.link.call.files()?, &self.link.held.handle);
        let mut found = files.downloads_to_report(handle).await?;
        for pause in RENAMING {
            if has_ended && found.is_empty() {
                tokio::time::sleep(pause).await;
                found = files.downloads_to_report(handle).await?;
            }
        }
        self.news.downloading = has_news && !has_ended;
        self.state.download_checks = match self.state.download_checks {
            _ if self.news.downloading => Some(LATER_CHECKS),
            checks => {
                checks.and_then(|checks| checks.checked_sub(1)).filter(|_| !has_ended && found.is_empty())
            }
        };
        self.news.downloads.extend(found.copied);
        for name in found.too_large {
            self.warn(format!("The download {name} is over 100 MiB, so it was not saved"));
        }
        Ok(())
    }
}
