//! What sites keep in a browser, in a form that either browser can take back.

use super::cookies::Cookie;
use crate::page::OpenTabs;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use url::Url;

const MAX_BYTES: usize = 5_000_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SiteData {
    pub cookies: Vec<Cookie>,
    pub origins: IndexMap<String, Storage>,
    /// Only a snapshot has them.
    pub tabs: Option<OpenTabs>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Storage {
    pub local: Option<Area>,
    pub session: Option<Area>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Area {
    /// Stays JSON text, because values need not be valid Unicode: libraries pack binary data into them.
    pub json: String,
    pub items: usize,
}

/// How much is kept for one host. It shows no name and no value.
#[derive(Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Site {
    pub site: String,
    pub cookies: usize,
    /// How many of the cookies are HttpOnly.
    pub http_only: usize,
    pub local_storage: usize,
    pub session_storage: usize,
}

impl Storage {
    fn bytes(&self) -> usize {
        self.local.iter().chain(&self.session).map(|area| area.json.len()).sum()
    }
}

impl SiteData {
    /// Leaves out whole areas until the rest fits, and says which. Half of one could be worse to a site than none.
    pub fn fit(&mut self, current_origin: Option<&str>) -> Vec<String> {
        let (mut room, mut skipped) = (MAX_BYTES, Vec::new());
        let mut fits = |bytes: usize, what: &dyn Fn() -> String| {
            let left = room.checked_sub(bytes);
            room = left.unwrap_or(room);
            skipped.extend(left.is_none().then(|| format!("{}: over the 5 MB limit", what())));
            left.is_some()
        };
        self.cookies.retain(|cookie| fits(cookie.bytes(), &|| format!("a cookie of {}", cookie.host())));
        self.origins
            .sort_by_cached_key(|origin, storage| (Some(origin.as_str()) != current_origin, storage.bytes()));
        self.origins.retain(|origin, storage| {
            for (name, area) in
                [("sessionStorage", &mut storage.session), ("localStorage", &mut storage.local)]
            {
                area.take_if(|area| !fits(area.json.len(), &|| format!("{name} of {origin}")));
            }
            storage.bytes() > 0
        });
        skipped
    }

    /// By host.
    pub fn sites(&self) -> Vec<Site> {
        let mut sites: BTreeMap<String, Site> = BTreeMap::new();
        for cookie in &self.cookies {
            let site = sites.entry(cookie.host().into()).or_default();
            site.cookies += 1;
            site.http_only += usize::from(cookie.http_only);
        }
        for (origin, storage) in &self.origins {
            let host = Url::parse(origin).ok().and_then(|url| url.host_str().map(String::from));
            let (site, items) =
                (sites.entry(host.unwrap_or_default()).or_default(), |area: &Area| area.items);
            site.local_storage += storage.local.as_ref().map_or(0, items);
            site.session_storage += storage.session.as_ref().map_or(0, items);
        }
        sites.into_iter().map(|(site, counts)| Site { site, ..counts }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_current_page_and_small_sites_come_first() {
        let storage =
            |bytes| Storage { local: Some(Area { json: "x".repeat(bytes), items: 1 }), session: None };
        let sizes =
            [("http://big", 2_500_000), ("http://here", 3_000_000), ("http://empty", 0), ("http://small", 9)];
        let origins = sizes.into_iter().map(|(origin, bytes)| (origin.to_owned(), storage(bytes))).collect();
        let mut data = SiteData { origins, ..SiteData::default() };
        assert_eq!(data.fit(Some("http://here")), ["localStorage of http://big: over the 5 MB limit"]);
        assert_eq!(Vec::from_iter(data.origins.keys()), ["http://here", "http://small"]);
    }
}
