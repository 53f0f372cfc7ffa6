//! Taking, renewing and handing back control, and sending input under it. A viewer names itself in `?viewer=`.

use super::{
    input::{self, Input},
    require_live_view,
    screen::Screen,
};
use crate::{
    admin::{Named, Query},
    bidi::input::ReleaseActions,
    clock,
    error::{Error, Result},
    http::read_as,
    webdriver::DriverError,
    workspace::{
        Held, Purpose, Turn, Workspace,
        control::{Control, NOT_YOURS, Phase},
    },
};
use axum::{Json, body::Body};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::timeout;

const TAKE: &str = "take_control";
const INPUT_PATIENCE: Duration = Duration::from_secs(20);
const RELEASE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
pub struct Viewer {
    viewer: String,
}

#[derive(Deserialize)]
struct Batch {
    events: Vec<Input>,
}

pub async fn take(named: Named, Query(Viewer { viewer }): Query<Viewer>) -> Result<Json<Value>> {
    if !(1..=64).contains(&viewer.len()) {
        return Err(Error::invalid("viewer must be 1 to 64 characters"));
    }
    named
        .perform(TAKE, async move |named| {
            require_live_view(&named.workspace).await?;
            let (_, browser) = named.workspace.watchable().await?;
            named
                .workspace
                .change_control(&browser, |control| control.claim(&viewer, clock::now_secs()))
                .await?;
            advance(named, viewer).await
        })
        .await
}

pub async fn renew(named: Named, Query(Viewer { viewer }): Query<Viewer>) -> Result<Json<Value>> {
    named.perform("renew_control", |named| advance(named, viewer)).await
}

/// Control is held once it has had the turn: no call is running then, and later ones find the flag.
async fn advance(Named { workspace, call }: Named, viewer: String) -> Result<Json<Value>> {
    let (_, browser) = workspace.watchable().await?;
    let control = workspace.control(&browser).await?;
    let was = control.phase_of(&viewer).ok_or(NOT_YOURS)?;
    let purpose = if was == Phase::Pending { Purpose::briefly(TAKE) } else { Purpose::if_free(TAKE) };
    let turn = mark_in_use(&workspace, &browser, purpose, control.visited.last()).await?;
    let had_turn = turn.is_some();
    match turn {
        Some(turn) if was == Phase::Pending => call.finish(turn, TAKE, None, Ok(())).await?,
        Some(turn) => turn.release().await?,
        None => {}
    }
    let phase = workspace
        .change_control(&browser, |control| control.renew(&viewer, had_turn, clock::now_secs()))
        .await?;
    Ok(Json(json!({"control": phase})))
}

/// Takes the turn if it can be had, and records in it that a person is using this browser.
async fn mark_in_use(
    workspace: &Workspace,
    browser: &Held,
    purpose: Purpose,
    url: Option<&String>,
) -> Result<Option<Turn>> {
    let mut turn = match workspace.take_turn(purpose).await {
        Err(Error::Busy(_)) => return Ok(None),
        taken => taken?,
    };
    let state = &mut turn.state;
    if state.browser.as_ref().is_none_or(|held| held.handle != browser.handle) {
        return turn.release().await.and(Err(NOT_YOURS));
    }
    (state.controlled, state.last_used, state.page.took_input) = (true, clock::now_secs(), true);
    if let Some(url) = url.filter(|url| **url != state.page.url) {
        (state.page.url, state.page.title, state.sealed_url) = (url.clone(), String::new(), None);
    }
    Ok(Some(turn))
}

/// Idempotent, and harmless from a viewer that does not have control.
pub async fn hand_back(named: Named, Query(Viewer { viewer }): Query<Viewer>) -> Result<Json<Value>> {
    let work = async move |Named { workspace, .. }| {
        let (state, _) = workspace.read().await?.unwrap_or_default();
        let Some(browser) = &state.browser else { return Ok(()) };
        if workspace.control(browser).await?.phase_of(&viewer) == Some(Phase::Held) {
            // The agent must get the browser back even when that has stopped answering.
            let _ = Screen::with(&workspace, browser.clone(), async |screen: &Screen| {
                let tab = screen.tab(&state.page).await?;
                screen.note_visit(&screen.scrubbed(&tab.url).await?).await?;
                let _ = timeout(RELEASE_PATIENCE, screen.bidi.send(ReleaseActions { context: &tab.context }))
                    .await;
                Ok(())
            })
            .await;
            let visited = workspace.control(browser).await?.visited;
            if let Some(turn) =
                mark_in_use(&workspace, browser, Purpose::if_free(TAKE), visited.last()).await?
            {
                turn.release().await?;
            }
        }
        let leave = |control: &mut Control| {
            control.hand_back(&viewer);
            Ok(())
        };
        workspace.change_control(browser, leave).await
    };
    named.perform("hand_back", work).await?;
    Ok(Json(json!({"control": null})))
}

/// Not logged, and not in the history: it is what a person typed.
pub async fn send(
    Named { workspace, .. }: Named,
    Query(Viewer { viewer }): Query<Viewer>,
    body: Body,
) -> Result<Json<Value>> {
    let batch: Batch = read_as(body).await?;
    let steps = input::steps(batch.events)?;
    let (state, browser) = workspace.watchable().await?;
    let control = workspace.control(&browser).await?;
    if control.phase_of(&viewer) != Some(Phase::Held) {
        return Err(NOT_YOURS);
    }
    Screen::with(&workspace, browser, async |screen: &Screen| {
        let tab = screen.tab(&state.page).await?;
        if control.visited.last() != Some(&tab.url) {
            screen.note_visit(&screen.scrubbed(&tab.url).await?).await?;
        }
        let performed = timeout(INPUT_PATIENCE, screen.perform(&tab, steps)).await;
        Ok(performed.unwrap_or(Err(DriverError::TimedOut))?)
    })
    .await?;
    Ok(Json(json!({"success": true})))
}
