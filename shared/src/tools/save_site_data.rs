use super::{Effects, PageTool, Route, Tool};
use crate::{error::Result, page::Page, site_data};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LISTED: usize = 20;

pub struct SaveSiteData;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    saved: Saved,
}

#[derive(Serialize, JsonSchema)]
struct Saved {
    /// Hosts. `workspace://site-data` has them all.
    sites: Vec<String>,
    cookies: usize,
    local_storage: usize,
    session_storage: usize,
    /// What was left out, and why.
    skipped: Vec<String>,
}

impl Tool for SaveSiteData {
    const NAME: &'static str = "save_site_data";
    const DESCRIPTION: &'static str = "Save cookies and web storage after signing in, so that this workspace's later browsers start signed in.";
    const EFFECTS: Effects = Effects::Replaces;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/save-site-data")]
    }
}

impl PageTool for SaveSiteData {
    async fn run(page: &mut Page, _args: Args) -> Result<Output> {
        let (sites, skipped) = site_data::save(page).await?;
        let saved = Saved {
            cookies: sites.iter().map(|site| site.cookies).sum(),
            local_storage: sites.iter().map(|site| site.local_storage).sum(),
            session_storage: sites.iter().map(|site| site.session_storage).sum(),
            sites: shortened(sites.into_iter().map(|site| site.site).collect()),
            skipped: shortened(skipped),
        };
        Ok(Output { saved })
    }
}

fn shortened(mut list: Vec<String>) -> Vec<String> {
    if list.len() > LISTED {
        let more = list.split_off(LISTED).len();
        list.push(format!("… {more} more"));
    }
    list
}
