//! `gridwright doctor`: tries each part, and says how to mend what is wrong.

use super::DataDir;
use crate::{
    App,
    browsers::{Browsers, LocalDrivers},
    capabilities::{self, BrowserKind, Options},
    config::Layers,
    error::{Error, Result},
    records::{Condition, Content, Key},
    token,
};
use serde_json::json;

pub enum Verdict {
    Ok,
    /// Something that the default set-up does not need.
    Note,
    Fail,
}

pub struct Finding {
    pub verdict: Verdict,
    pub part: &'static str,
    pub detail: String,
}

fn finding(part: &'static str, outcome: Result<String, impl ToString>) -> Finding {
    match outcome {
        Ok(detail) => Finding { verdict: Verdict::Ok, part, detail },
        Err(error) => Finding { verdict: Verdict::Fail, part, detail: error.to_string() },
    }
}

pub async fn examine(layers: Result<Layers, crate::config::ConfigError>) -> Vec<Finding> {
    let (data_dir, mut config) = match layers.and_then(DataDir::open) {
        Ok(opened) => opened,
        Err(error) => return vec![finding("config", Err(error))],
    };
    config.local.spare = false;
    let mut findings =
        vec![finding("config", Ok::<_, Error>(format!("the data folder is {}", data_dir.path().display())))];
    let app = match super::app(config, &data_dir, None) {
        Ok(app) => app,
        Err(error) => {
            findings.push(finding("stores", Err(format!("{error}. Check that data_dir can be written"))));
            return findings;
        }
    };
    findings.push(finding("stores", stores(&app).await));
    if app.config.grid.url.is_some() {
        findings.push(finding("grid", grid(&app).await));
        return findings;
    }
    for browser in BrowserKind::ALL {
        let mut found = finding(browser.name(), local_browser(&app, &data_dir, browser).await);
        if matches!(found.verdict, Verdict::Fail) && browser != app.config.session.browser {
            found.verdict = Verdict::Note;
        }
        findings.push(found);
    }
    findings
}

async fn stores(app: &App) -> Result<String> {
    let (key, blob) = (Key::new("doctor", token::unique()), format!("files/.doctor-{}", token::unique()));
    app.records.put(&key, Content::new(&json!({}), Some(0))?).await?;
    app.records.delete(&key, Condition::Always).await?;
    app.blobs.put_new(&blob, "doctor".into()).await?;
    app.blobs.delete(&blob).await?;
    Ok("records and files can be written".into())
}

async fn grid(app: &App) -> Result<String> {
    let listing = app
        .browsers
        .listing()
        .await
        .map_err(|error| error.noted("Start the Grid, or mend grid.url (GRID_URL)"))?;
    let up: Vec<_> = listing.nodes.iter().filter(|node| node.availability == "UP").collect();
    let wanted = app.config.session.browser.name();
    if !up
        .iter()
        .flat_map(|node| &node.slots)
        .any(|slot| slot.stereotype.browser_name.eq_ignore_ascii_case(wanted))
    {
        return Err(Error::DriverUnavailable(format!(
            "no node that is up offers {wanted}: start one, or set session.browser"
        )));
    }
    let slots: usize = up.iter().map(|node| node.max_sessions).sum();
    Ok(format!("{} nodes are up, and {} of {slots} slots are in use", up.len(), listing.sessions().count()))
}

/// Really opens one, since a driver and a browser that are both installed may still not match.
async fn local_browser(app: &App, data_dir: &DataDir, browser: BrowserKind) -> Result<String> {
    let drivers = LocalDrivers::new(&app.config, data_dir.path())?;
    let options =
        Options { browser, headless: true, host: drivers.host(browser, None).await?, ..Options::default() };
    let built = capabilities::build(&options, &app.config.session.capabilities, &Default::default())
        .map_err(Error::Capabilities)?;
    let advice = "Check that the browser is installed and that its driver has the same major version";
    let started = drivers.open(&built).await.map_err(|error| error.noted(advice))?;
    drivers.quit(&started.handle).await?;
    let version = started
        .capabilities
        .get("browserVersion")
        .and_then(|version| version.as_str())
        .unwrap_or("of an unknown version");
    Ok(format!("{version} opens, through {}", drivers.inspect(browser).await?.display()))
}
