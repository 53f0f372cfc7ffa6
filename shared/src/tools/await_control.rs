use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::Call,
    clock,
    error::{Error, Result},
    records::{Condition, Content},
    text::head,
    workspace::{
        Held, Purpose, State, Workspace,
        control::{ASKING_SHELF, Control, VIEWER_SECS},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::time::Duration;
use tokio::time::Instant;

/// Under the minute after which many MCP clients give up.
const WAIT: Duration = Duration::from_secs(45);
const POLL: Duration = Duration::from_millis(400);
const SHOWN_URL_CHARS: usize = 200;
const MAX_MESSAGE_CHARS: usize = 500;

pub struct AwaitControl;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    message: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Output {
    /// False when the wait ran out: call again to go on waiting.
    handed_back: bool,
    /// The URLs of the pages that the person saw, oldest first.
    visited: Vec<String>,
}

impl Tool for AwaitControl {
    const NAME: &'static str = "await_control";
    const DESCRIPTION: &'static str = "Wait up to 45 s for a person to hand the browser back; call again if handed_back is false. \
         Pass message to ask one for help (CAPTCHA, sign-in). Not for headless.";
    const EFFECTS: Effects = Effects::Reads;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/await-control")]
    }

    fn check(args: &Args) -> Result<()> {
        match &args.message {
            Some(message) if message.chars().count() > MAX_MESSAGE_CHARS => {
                Err(Error::invalid(format!("message is over {MAX_MESSAGE_CHARS} characters")))
            }
            _ => Ok(()),
        }
    }
}

impl ServerTool for AwaitControl {
    /// It waits without the turn, which the person needs, and takes it only to count as a use.
    async fn run(call: &Call, args: Args) -> Result<Output> {
        let workspace = call.workspace()?;
        let outcome = ask_and_wait(call, &workspace, args.message.as_deref()).await;
        match workspace.take_turn(Purpose::briefly(Self::NAME)).await {
            Ok(turn) => call.finish(turn, Self::NAME, None, outcome).await,
            Err(_) => outcome,
        }
    }
}

async fn ask_and_wait(call: &Call, workspace: &Workspace, message: Option<&str>) -> Result<Output> {
    let (state, _) = workspace.read().await?.unwrap_or_default();
    let browser = match &state.browser {
        Some(browser) => browser,
        None if state.needs_reopen() && message.is_none() => {
            return Ok(Output { handed_back: true, visited: Vec::new() });
        }
        None => return Err(Error::NoBrowser),
    };
    if message.is_some() {
        workspace.watchable().await.map_err(|error| match error {
            Error::NoLiveView(reason) => Error::invalid(format!("nobody can take control, because {reason}")),
            other => other,
        })?;
    }
    // The flag outlasts the wait, so that it stays up while the agent calls again.
    let flagged_until = clock::now_secs() + WAIT.as_secs() + VIEWER_SECS;
    let ask = |control: &mut Control| {
        control.ask(message, flagged_until);
        Ok(control.request().is_some())
    };
    call.report("waiting for a person");
    if !workspace.change_control(browser, ask).await? {
        return wait(workspace, browser).await;
    }
    let (records, key) = (&workspace.app.records, workspace.key(ASKING_SHELF));
    records.put(&key, Content::new(&json!({}), Some(flagged_until))?.on_shelf(ASKING_SHELF)).await?;
    let outcome = wait(workspace, browser).await;
    // It expires by itself otherwise.
    let _ = records.delete(&key, Condition::Always).await;
    outcome
}

async fn wait(workspace: &Workspace, browser: &Held) -> Result<Output> {
    let deadline = Instant::now() + WAIT;
    while Instant::now() < deadline {
        if let Some(visited) = workspace.change_control(browser, take_answer).await? {
            return Ok(Output { handed_back: true, visited });
        }
        tokio::time::sleep(POLL).await;
        still_holds(workspace, browser).await?;
    }
    Ok(Output::default())
}

fn take_answer(control: &mut Control) -> Result<Option<Vec<String>>> {
    if control.involves_a_person() {
        return Ok(None);
    }
    control.settle();
    Ok(Some(control.visited.iter().map(|url| head(url, SHOWN_URL_CHARS).into()).collect()))
}

async fn still_holds(workspace: &Workspace, browser: &Held) -> Result<()> {
    let state: Option<State> = workspace.app.records.read(&workspace.state_key()).await?;
    let held = state.and_then(|state| state.browser).filter(|held| held.handle == browser.handle);
    held.map(drop).ok_or(Error::Ended)
}
