//! Ending a workspace's browser, deleting the workspace, and reading its calls.

use super::Named;
use crate::{
    capture::Capture,
    error::{Error, Result},
    files::Files,
    flows::Library,
    recordings::Recordings,
    records::Condition,
    site_data,
    workspace::{Party, Purpose, State, Turn},
};
use axum::Json;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

const DELETES_AT_ONCE: usize = 32;

pub async fn end(named: Named) -> Result<Json<Value>> {
    named
        .perform("end_browser", async |Named { workspace, call }| {
            let mut turn = workspace.take_turn(Purpose::end()).await?;
            let ended = turn.end(Party::Admin).await;
            call.finish(turn, "end_browser", None, ended).await?;
            Ok(Json(json!({"success": true, "workspace": workspace.name.as_str()})))
        })
        .await
}

pub async fn delete(named: Named) -> Result<Json<Value>> {
    named
        .perform("delete_workspace", async |Named { workspace, .. }| {
            let (records, key) = (&workspace.app.records, workspace.state_key());
            // No turn can be taken on a damaged state. One of a newer format is not ours to judge.
            if let Some(item) = records.get(&key).await?
                && matches!(item.read::<State>(), Err(Error::Store { .. }))
            {
                records.delete(&key, Condition::Stamp(item.stamp)).await?;
            }
            let mut turn = workspace.take_turn(Purpose::end()).await?;
            // The state stays to the end, so that a delete which fails half way leaves a row from which to try again.
            match clear(&mut turn).await {
                Ok(()) => turn.discard().await?,
                Err(error) => return turn.release().await.and(Err(error)),
            }
            // Only now may someone else have the name.
            records.delete(&workspace.owner_key(), Condition::Always).await?;
            Ok(Json(json!({"success": true, "workspace": workspace.name.as_str()})))
        })
        .await
}

async fn clear(turn: &mut Turn) -> Result<()> {
    turn.end(Party::Admin).await?;
    let (workspace, records) = (&turn.workspace, &turn.workspace.app.records);
    Capture::of(workspace).delete().await?;
    Recordings::of(workspace).delete().await?;
    Files::new(workspace.clone(), None).delete_all().await?;
    Library::of(workspace).clear().await?;
    site_data::delete(workspace).await?;
    let mut items = records.query_all(&workspace.name.partition(), "").await?;
    items.retain(|item| item.key != workspace.state_key() && item.key != workspace.owner_key());
    for chunk in items.chunks(DELETES_AT_ONCE) {
        try_join_all(chunk.iter().map(|item| records.delete(&item.key, Condition::Always))).await?;
    }
    Ok(())
}

pub async fn activity(Named { workspace, .. }: Named) -> Result<Json<Value>> {
    // Field by field, so that nothing else which the history keeps, such as typed text, is ever shown.
    let calls = workspace.history().await?.into_iter().map(|call| {
        json!({"n": call.n, "at": call.at, "who": call.who, "tool": call.tool, "target": call.target,
               "outcome": call.outcome, "ms": call.ms})
    });
    Ok(Json(json!({"calls": calls.collect::<Value>()})))
}
