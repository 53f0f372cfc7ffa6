//! Giving site data to a new browser, with its first page.

use super::{
    cookies,
    data::{SiteData, Storage},
    origin_of, storage, unless_the_page_failed,
    visitor::Visitor,
};
use crate::{
    bidi::{Bidi, context::ContextId},
    error::Result,
    page::Page,
};
use futures_util::future::try_join_all;
use indexmap::IndexSet;
use url::Url;

/// A restore that has done all that it can before the first page.
pub struct Restoring {
    data: SiteData,
    /// The first page's origin gets its storage as that page arrives, which spares it a visit of its own.
    awaited: Option<(String, storage::Preload)>,
    failed: IndexSet<String>,
}

impl Restoring {
    pub async fn begin(page: &Page, mut data: SiteData, first_page: Option<&Url>) -> Result<Self> {
        let (bidi, tab) = (&page.link.bidi, page.tab());
        data.origins.retain(|origin, _| page.link.call.destination(origin).is_ok());
        let first = first_page.and_then(|url| data.origins.get_key_value(&origin_of(url.as_str())?));
        let others =
            data.origins.iter().filter(|(origin, _)| first.is_none_or(|(first, _)| first != *origin));
        let visits: Vec<_> = data.origins.keys().map(|origin| cookies::note_visit(bidi, origin)).collect();

        let (refused, unwritten, awaited) = tokio::try_join!(
            cookies::write(bidi, &data.cookies),
            write_by_visiting(bidi, Some(tab.clone()), others.collect()),
            async {
                let Some((origin, storage)) = first else { return Ok(None) };
                Ok(Some((origin.clone(), storage::write_on_arrival(bidi, &tab, origin, storage).await?)))
            },
        )?;
        try_join_all(visits).await?;
        let failed = refused.into_iter().map(|host| format!("a cookie of {host}")).chain(unwritten).collect();
        Ok(Self { data, awaited, failed })
    }

    pub async fn finish(mut self, page: &mut Page) -> Result<()> {
        let bidi = page.link.bidi.clone();
        if let Some((origin, preload)) = self.awaited {
            let removed = bidi.send(preload);
            // The first page may have led elsewhere before any document of its origin loaded.
            if origin_of(&page.state.url).as_ref() != Some(&origin) {
                let missed = self.data.origins.get_key_value(&origin).into_iter().collect();
                self.failed.extend(write_by_visiting(&bidi, None, missed).await?);
            }
            removed.await?;
        }
        if !self.failed.is_empty() {
            let listed: Vec<&str> = self.failed.iter().take(5).map(String::as_str).collect();
            page.warn(format!("Some saved site data was not restored: {}", listed.join(", ")));
        }
        match self.data.tabs {
            Some(tabs) => page.reopen_tabs(tabs).await,
            None => Ok(()),
        }
    }
}

/// Gives what could not be written.
async fn write_by_visiting(
    bidi: &Bidi,
    tab: Option<ContextId>,
    origins: Vec<(&String, &Storage)>,
) -> Result<Vec<String>> {
    if origins.is_empty() {
        return Ok(Vec::new());
    }
    let (mut visitor, mut failed) = (Visitor::start(bidi, tab).await?, Vec::new());
    for (origin, storage) in origins {
        let written = async {
            visitor.visit(origin).await?;
            storage::write(bidi, &visitor.tab, origin, storage).await
        };
        if unless_the_page_failed(written.await)?.is_none() {
            failed.push(format!("the storage of {origin}"));
        }
    }
    visitor.finish().await.map(|()| failed)
}
