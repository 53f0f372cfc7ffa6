use super::{Effects, Route, ServerTool, Tool};
use crate::{
    call::{self, Call, CallNotes, Reply},
    capabilities::BrowserKind,
    clock,
    error::{Error, Result, ShownError},
    flows::Offers,
    http::Function,
    page::PageFields,
    records::Content,
    schema::Object,
    site_data,
    workspace::{Launched, Party, Purpose, Resolved, Settings, Turn},
};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{borrow::Cow, time::Duration};
use url::Url;

/// How long an open's result waits for a retry that is queued behind it.
const SHARED_FOR_SECS: u64 = 60;

pub struct OpenSession;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(with = "Option<String>")]
    url: Option<Url>,
    fresh: Option<bool>,
    restore_site_data: Option<bool>,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Serialize, JsonSchema)]
struct Opened {
    workspace: String,
    browser: BrowserKind,
    /// The version that ran.
    version: Option<String>,
    #[serde(flatten)]
    page: PageFields,
    width: Option<u32>,
    height: Option<u32>,
    settings: Settings,
    recording: bool,
    capture: bool,
    /// Raw capabilities that lost to gridwright's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
    #[serde(flatten)]
    offers: Offers,
}

/// An [`Opened`] as JSON, since a retry reads it back from the store.
#[derive(Serialize, Deserialize)]
pub struct Output(Object);

impl JsonSchema for Output {
    fn schema_name() -> Cow<'static, str> {
        Opened::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Opened::json_schema(generator)
    }
}

#[derive(Serialize, Deserialize)]
struct Shared {
    outcome: Result<Output, ShownError>,
}

impl Tool for OpenSession {
    const NAME: &'static str = "open_session";
    const DESCRIPTION: &'static str = "Open this workspace's browser, ending any it holds. No arguments brings back the same \
        browser and page (fresh=true skips the page; restore_site_data=false deletes saved sign-ins). These persist until passed again: browser, version (\"latest\" \
        clears), width, height, the timeouts (s), insecure (accept bad certificates), headless (faster, but sites spot \
        it, and no recording or live view). record (video) and capture (console, network) do not. Last resort: capabilities, raw WebDriver ones, best \
        effort; vendor args and prefs merge into ours, losers come back in ignored; it persists, {} clears.";
    const EFFECTS: Effects = Effects::Replaces;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route { function: Function::OpenSession, ..Route::post("/browser") }]
    }
}

impl ServerTool for OpenSession {
    async fn run(call: &Call, args: Args) -> Result<Output> {
        let (workspace, defaults) = (call.workspace()?, call.connection.defaults()?);
        call.connection.caller.check_settings(&args.settings)?;
        let patience = Duration::from_secs(call.app.config.grid.open_timeout + SHARED_FOR_SECS);
        let purpose =
            Purpose::call(Self::NAME).shared_with_retries(&json!([args, defaults]).to_string(), patience);
        let mut turn = call.in_store(workspace.take_turn(purpose)).await?;
        let outcome = match twins_outcome(&turn).await {
            Some(outcome) => outcome,
            None => {
                open(call, &mut turn, &args, &defaults).await.map_err(|error| call.scrubber.error(&error))
            }
        };
        let shared = Shared { outcome };
        if let Ok(content) = Content::new(&shared, Some(clock::now_secs() + SHARED_FOR_SECS)) {
            // Without it a retry opens a browser of its own, which still leaves exactly one.
            let _ = call.app.records.put(&workspace.key(shared_key(turn.token())), content).await;
        }
        let target = args.url.and_then(|url| call::place(url.as_str()));
        call.finish(turn, Self::NAME, target, shared.outcome.map_err(Error::Shown)).await
    }
}

fn shared_key(token: &str) -> String {
    format!("opened#{token}")
}

/// What came of the identical open that this one waited for, unless its browser has gone since.
async fn twins_outcome(turn: &Turn) -> Option<Result<Output, ShownError>> {
    let key = turn.workspace.key(shared_key(turn.twin.as_ref()?));
    let Shared { outcome } = turn.workspace.app.records.read(&key).await.ok()??;
    let is_current = |output: &Output| {
        turn.state.browser.is_some() && output.0.get("url") == Some(&json!(turn.state.page.url))
    };
    Some(outcome).filter(|outcome| outcome.as_ref().map_or(true, is_current))
}

async fn open(call: &Call, turn: &mut Turn, args: &Args, defaults: &Settings) -> Result<Output> {
    turn.refuse_if_controlled().await?;
    let earlier = turn.opening().await?.resolved;
    let resolved = Resolved::cascade(&call.app.config.session, defaults, &earlier, &args.settings)?;
    let plan = turn.plan(call, resolved, &args.settings).await?;
    let last_page = turn.last_page(call).filter(|_| args.url.is_none() && args.fresh != Some(true));

    turn.close(Party::Caller).await?;
    if args.restore_site_data == Some(false) {
        call.in_store(site_data::delete(&turn.workspace)).await?;
    }
    // The other tabs come back with the last page, or not at all.
    turn.state.hibernated &= args.url.is_none() && args.fresh != Some(true);
    let launched = turn.launch(call, plan, args.url.as_ref().or(last_page.as_ref())).await;
    let Launched { opening, ignored, fields } = launched.map_err(|error| match error {
        Error::Page(_) if last_page.is_some() => error.noted("That was the last page: fresh=true skips it"),
        other => other,
    })?;
    let settings = opening.resolved.settings;
    let opened = Opened {
        workspace: turn.workspace.name.to_string(),
        browser: settings.browser.unwrap_or_default(),
        version: opening.ran.and_then(|ran| ran.version),
        page: fields,
        width: turn.state.window.map(|window| window.width),
        height: turn.state.window.map(|window| window.height),
        recording: settings.record == Some(true),
        capture: settings.capture == Some(true),
        settings: settings.shown(),
        ignored,
        offers: turn.workspace.offers(Some(&turn.state.page.url)).await,
    };
    // Scrubbed here already, since it is stored for a retry.
    Ok(Output(call.scrubber.reply(CallNotes::take(turn).add_to(Reply::of(&opened))?).fields))
}
