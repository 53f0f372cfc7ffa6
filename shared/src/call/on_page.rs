//! The path of a page tool: take the turn, have a browser, act at most once, release.

use super::{Call, Reply, arguments};
use crate::{
    error::{Error, Result},
    flows::is_another_page,
    page::{Page, PageState},
    schema::Object,
    tools::{Declaration, Effects, PageAction},
    webdriver::DriverError,
    workspace::{Purpose, Resolved, Settings, Turn},
};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

/// What happened to the workspace before the tool ran. Each is said once.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct CallNotes {
    #[serde(skip_serializing_if = "Option::is_none")]
    reopened: Option<Reopened>,
    /// `unknown` when the call before died on its way, and may or may not have acted.
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_call: Option<&'static str>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Reopened {
    /// `reaped` or `lost`.
    cause: &'static str,
    message: String,
}

impl CallNotes {
    pub fn take(turn: &mut Turn) -> Self {
        Self {
            reopened: None,
            previous_call: std::mem::take(&mut turn.state.interrupted).then_some("unknown"),
        }
    }

    pub fn add_to(self, outcome: Result<Reply>) -> Result<Reply> {
        let mut error = match outcome {
            Ok(reply) => return reply.and(&self),
            Err(error) => error,
        };
        if let Some(reopened) = self.reopened.filter(|_| !matches!(error, Error::Reopened(_))) {
            error = error.noted(reopened.message);
        }
        if self.previous_call.is_some() {
            error = error.noted("The call before this one died on its way, so its outcome is unknown");
        }
        Err(error)
    }
}

/// What a call does once it has the page: one tool, or a flow's steps.
pub trait Work: Sync {
    /// It runs again, on a new browser, only if the first was gone before anything had acted.
    fn on<'a>(&'a self, page: &'a mut Page) -> BoxFuture<'a, Result<Reply>>;

    /// The last word on the outcome, which may be an error that cut the work short.
    fn conclude(&self, outcome: Result<Reply>, _page: &PageState) -> Result<Reply> {
        outcome
    }
}

pub struct Job<'a> {
    pub call: &'a Call,
    pub tool: &'static str,
    pub effects: Effects,
    /// The tool that runs first, and its checked arguments. They decide whether a browser is opened, and on what page.
    pub action: &'a PageAction,
    pub arguments: &'a Object,
    pub work: &'a dyn Work,
}

struct OneTool<'a>(&'a Call, &'a Declaration, &'a PageAction, &'a Object);

impl Work for OneTool<'_> {
    fn on<'a>(&'a self, page: &'a mut Page) -> BoxFuture<'a, Result<Reply>> {
        let Self(call, tool, action, arguments) = self;
        Box::pin(async move {
            let reply = call.trail.perform(page, tool, action, arguments, &[]).await?;
            reply.and(&page.fields().await?)
        })
    }
}

pub async fn run(call: &Call, tool: &Declaration, action: &PageAction, arguments: &Object) -> Result<Reply> {
    (action.check)(arguments)?;
    let work = &OneTool(call, tool, action, arguments);
    let job = Job { call, tool: tool.name, effects: tool.effects_of(arguments), action, arguments, work };
    job.run(arguments::target(arguments)).await
}

impl Job<'_> {
    /// `target` is what the history shows it as aimed at.
    pub async fn run(&self, target: Option<String>) -> Result<Reply> {
        let (call, workspace) = (self.call, self.call.workspace()?);
        let mut turn = call.in_store(workspace.take_turn(Purpose::call(self.tool))).await?;
        let (mut notes, before) = (CallNotes::take(&mut turn), turn.state.page.url.clone());
        let outcome = Box::pin(self.with_browser(&mut turn, &mut notes)).await;
        let (outcome, after) = (self.work.conclude(outcome, &turn.state.page), turn.state.page.url.clone());
        let has_arrived =
            outcome.is_ok() && (self.action.opens_first_browser || is_another_page(&before, &after));
        let (outcome, offers) = tokio::join!(
            call.finish(turn, self.tool, target, notes.add_to(outcome)),
            workspace.offers(has_arrived.then_some(&after))
        );
        outcome?.and(&offers)
    }

    fn url(&self) -> Option<Url> {
        Url::parse(self.arguments.get("url")?.as_str()?).ok()
    }

    async fn with_browser(&self, turn: &mut Turn, notes: &mut CallNotes) -> Result<Reply> {
        if self.effects != Effects::Reads || self.url().is_some() {
            turn.refuse_if_controlled().await?;
        }
        if turn.state.browser.is_some() {
            match self.on_held_browser(turn).await {
                Err(Error::Driver(DriverError::Gone)) => Box::pin(turn.reap(None)).await?,
                outcome => return outcome,
            }
        }
        if turn.state.needs_reopen() {
            Box::pin(self.reopen(turn, notes)).await?;
        } else if turn.state.opening.is_none() && self.action.opens_first_browser && self.url().is_some() {
            let (config, nothing) = (&self.call.app.config.session, Settings::default());
            let resolved =
                Resolved::cascade(config, &self.call.connection.defaults()?, &Resolved::default(), &nothing)?;
            let plan = turn.plan(self.call, resolved, &nothing).await?;
            Box::pin(turn.launch(self.call, plan, None)).await?;
        }
        self.on_held_browser(turn).await
    }

    /// Fails with [`DriverError::Gone`] only when nothing had acted, so that it is safe to reopen and go on.
    async fn on_held_browser(&self, turn: &mut Turn) -> Result<Reply> {
        let fault = match turn.drive(self.call, async |page: &mut Page| self.work.on(page).await).await {
            Err(Error::Driver(fault)) => fault,
            outcome => return outcome,
        };
        // `end_browser` also makes a browser vanish, and that one must stay ended.
        turn.confirm().await?;
        let held = turn.state.browser.as_ref().ok_or(Error::NoBrowser)?;
        let is_gone = matches!(self.call.app.browsers.probe(&held.handle).await, Err(DriverError::Gone));
        match (fault, turn.permit().take_has_acted()) {
            (refusal @ DriverError::Refused { .. }, _) if !is_gone => Err(refusal.into()),
            (_, true) => {
                turn.state.page.took_input |= self.effects == Effects::Inputs;
                Err(Error::OutcomeUnknown)
            }
            (_, false) if is_gone => Err(DriverError::Gone.into()),
            (DriverError::Gone, false) => Err(DriverError::Cut.into()),
            (fault, false) => Err(fault.into()),
        }
    }

    async fn reopen(&self, turn: &mut Turn, notes: &mut CallNotes) -> Result<()> {
        let reaped_after = turn.state.reaped.and_then(|reaped| reaped.after);
        let (last_page, took_input) = (turn.last_page(self.call), turn.state.page.took_input);
        let stays = self.url().is_none() || self.url() == last_page;
        let plan = turn.plan(self.call, turn.opening().await?.resolved, &Settings::default()).await?;
        // A call that is going elsewhere must not fail because the last page no longer loads.
        let skips_last_page = !stays && (self.action.opens_first_browser || self.action.goes_to_url_first);
        turn.launch(self.call, plan, last_page.as_ref().filter(|_| !skips_last_page)).await.map_err(|error| match error {
            Error::Page(_) => error.noted("The browser had gone and this was its last page: navigate elsewhere, or call open_session(fresh=true)"),
            other => other,
        })?;

        let (cause, why) = match reaped_after {
            Some(idle) => ("reaped", format!("was put away after {idle} s idle")),
            None => ("lost", "was lost".to_owned()),
        };
        let message =
            format!("The browser {why} and has been opened again: earlier refs and unsent input are gone");
        notes.reopened = Some(Reopened { cause, message });
        if took_input && !skips_last_page && self.effects == Effects::Inputs {
            return Err(Error::Reopened(
                turn.drive(self.call, async |page: &mut Page| page.glance().await).await?,
            ));
        }
        Ok(())
    }
}
