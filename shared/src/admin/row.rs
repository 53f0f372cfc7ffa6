//! A workspace's row: its browser, what was asked for, and its last open. Reading one writes nothing.

use super::Named;
use crate::{
    App,
    browsers::Listing,
    capabilities::{BrowserKind, Sent},
    config::Config,
    error::{Error, Result},
    records::{Item, Key},
    text::{MASK, mask_credentials},
    webdriver::SessionId,
    workspace::{
        Ended, NoLiveView, Opening, Ran, Reaped, SetBy, State, Window, Workspace, WorkspaceName,
        control::{Control, Phase},
        running_tool,
    },
};
use axum::Json;
use indexmap::IndexMap;
use serde::Serialize;
use std::{collections::HashMap, sync::Arc};
use url::Url;

#[derive(Serialize)]
pub struct Row {
    pub key: String,
    attached: bool,
    /// None while the Grid cannot be asked.
    live: Option<bool>,
    session_id: Option<SessionId>,
    node: Option<String>,
    started: Option<u64>,
    last_used: Option<u64>,
    browser: Option<BrowserKind>,
    version: Option<String>,
    window: Option<Window>,
    url: Option<String>,
    title: Option<String>,
    grid_timeout: Option<u64>,

    asked_version: Option<String>,
    insecure: bool,
    headless: bool,
    recording: bool,
    capture: bool,
    set_by: IndexMap<String, SetBy>,

    sent: Vec<Sent>,
    ran: Option<Ran>,
    ended: Option<Ended>,
    reaped: Option<Reaped>,

    running: Option<String>,
    help: Option<String>,
    control: Option<Phase>,
    pub no_live_view: Option<NoLiveView>,
}

/// All that the records say of one workspace.
#[derive(Default)]
struct Stored {
    state: State,
    running: Option<String>,
    opening: Opening,
    control: Control,
}

pub async fn one(Named { workspace, .. }: Named) -> Result<Json<Row>> {
    if let Some(row) = rows(&workspace.app, std::slice::from_ref(&workspace.name)).await?.pop() {
        return Ok(Json(row));
    }
    // The owner, and so whatever it kept, outlives the state, and an operator must be able to reach that.
    if workspace.app.records.get(&workspace.owner_key()).await?.is_none() {
        return Err(Error::NotFound(format!("there is no workspace named {}", workspace.name)));
    }
    Ok(Json(Row::without_state(&workspace.app.config, &workspace.name)))
}

/// The rows of those that exist, in order, for two batch reads and one Grid listing.
pub async fn rows(app: &Arc<App>, names: &[WorkspaceName]) -> Result<Vec<Row>> {
    let workspaces: Vec<Workspace> = names.iter().map(|name| Workspace::new(app, name.clone())).collect();
    let states = by_key(app, workspaces.iter().map(Workspace::state_key).collect()).await?;
    let mut found = Vec::new();
    for workspace in &workspaces {
        let Some(item) = states.get(&workspace.state_key()) else { continue };
        // One damaged record must not hide the others, and its own row is the way to delete it.
        let (state, running) = (item.read().unwrap_or_else(|_| Some(State::default())), running_tool(item));
        if state.is_some() || running.is_some() {
            let state = state.unwrap_or_default();
            let opening = state.opening.as_ref().map(|id| workspace.opening_key(id));
            let control = state.browser.as_ref().map(|browser| workspace.control_key(browser));
            found.push((workspace, state, running, [opening, control]));
        }
    }
    if found.is_empty() {
        return Ok(Vec::new());
    }

    // The Grid is asked after the states were read, or a browser opened in between would show as gone.
    let keys = found.iter().flat_map(|(.., keys)| keys).flatten().cloned().collect();
    let (parts, listing) = tokio::join!(by_key(app, keys), app.browsers.listing());
    let (parts, listing) = (parts?, listing.ok());

    let rows = found.into_iter().map(|(workspace, state, running, keys)| {
        let [opening, control] = keys.map(|key| parts.get(&key?));
        let stored = Stored {
            state,
            running: running.map(String::from),
            opening: opening.and_then(|item| item.read().ok()?).unwrap_or_default(),
            control: Control::of_item(control).unwrap_or_default(),
        };
        Row::new(&app.config, &workspace.name, stored, listing.as_deref())
    });
    Ok(rows.collect())
}

async fn by_key(app: &App, keys: Vec<Key>) -> Result<HashMap<Key, Item>> {
    Ok(app.records.get_many(&keys).await?.into_iter().map(|item| (item.key.clone(), item)).collect())
}

impl Row {
    pub fn without_state(config: &Config, name: &WorkspaceName) -> Self {
        Self { live: Some(false), ..Self::new(config, name, Stored::default(), None) }
    }

    fn new(config: &Config, name: &WorkspaceName, stored: Stored, listing: Option<&Listing>) -> Self {
        let Stored { state, running, opening, control } = stored;
        let browser = state.browser.as_ref();
        let node = browser.and_then(|browser| listing?.node_of(&browser.handle.id));
        let live =
            listing.map(|listing| browser.is_some_and(|held| listing.is_live(&held.handle.id, held.started)));
        let no_live_view = NoLiveView::of(config, browser.filter(|_| live != Some(false)), &opening);
        let is_local = browser.is_some_and(|browser| browser.handle.local.is_some());
        let Opening { resolved, sent, ran, started, .. } = opening;
        let settings = resolved.settings;
        let filled = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        Self {
            key: name.to_string(),
            attached: browser.is_some(),
            live,
            session_id: browser.map(|browser| browser.handle.id.clone()),
            node: node.map(|node| node.uri.clone()),
            started: browser.map(|browser| browser.started).or(started),
            last_used: Some(state.last_used).filter(|at| *at > 0),
            browser: browser.map(|browser| browser.kind).or(settings.browser),
            version: ran.as_ref().and_then(|ran| ran.version.clone()),
            window: state.window,
            url: filled(&without_password(&state.page.url)),
            title: filled(&state.page.title),
            grid_timeout: listing.and_then(|listing| listing.idle_timeout(node)),

            asked_version: settings.version_to_send().map(String::from),
            insecure: settings.insecure == Some(true),
            headless: settings.headless == Some(true),
            recording: settings.record == Some(true),
            capture: settings.capture == Some(true),
            set_by: resolved.set_by,

            sent: sent
                .into_iter()
                .map(|sent| Sent { value: mask_credentials(&sent.key, &sent.value), ..sent })
                .collect(),
            ran: ran.map(|ran| Ran { live_view: ran.live_view.or(is_local.then_some(true)), ..ran }),
            ended: state.ended,
            reaped: state.reaped,

            running,
            help: control.request().map(String::from),
            control: control.phase(),
            no_live_view,
        }
    }
}

fn without_password(url: &str) -> String {
    match Url::parse(url) {
        Ok(mut parsed) if parsed.password().is_some() => {
            let _ = parsed.set_password(Some(MASK));
            parsed.into()
        }
        _ => url.to_owned(),
    }
}
