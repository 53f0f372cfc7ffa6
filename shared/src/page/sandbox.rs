//! Commands to our code in a document's sandbox, a world that the page's scripts cannot reach.

use super::{Page, state::Left};
use crate::{
    bidi::{
        context::ContextId,
        script::{CallFunction, Evaluated, LocalValue, RemoteValue, SharedReference, Target},
    },
    error::{ElementFault, Error, PageFault, Result},
    webdriver::DriverError,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::Duration;

pub(super) const NAME: &str = "gridwright";
pub(super) const BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/sandbox.js"));
pub(super) const WORLD: &str = include_str!(concat!(env!("OUT_DIR"), "/world.js"));
const CALL: &str = include_str!(concat!(env!("OUT_DIR"), "/call.js"));

/// No command gives out more refs than this, beside the `limit` of an outline.
const REFS_PER_COMMAND: u64 = 40;
const MAX_URL_CHARS: usize = 8_000;
const MAX_TITLE_CHARS: usize = 150;
/// Between tries at a document that is being replaced.
pub(super) const PAUSE: Duration = Duration::from_millis(10);
const REPLACEMENTS: u32 = 30;

pub(super) struct Answer<T> {
    pub value: T,
    /// Windows and nodes, to which `value` refers by index.
    handles: Vec<RemoteValue>,
    pub place: Place,
}

impl<T> Answer<T> {
    pub fn window(&self, index: usize) -> Option<ContextId> {
        match self.handles.get(index)? {
            RemoteValue::Window { value } => Some(value.context.clone()),
            _ => None,
        }
    }

    /// For a part of the value that stands by itself.
    pub fn with<Part>(&mut self, value: Part) -> Answer<Part> {
        Answer { value, handles: std::mem::take(&mut self.handles), place: self.place.clone() }
    }

    pub fn node(&self, index: usize) -> Result<SharedReference> {
        match self.handles.get(index) {
            Some(RemoteValue::Node(node)) => Ok(node.clone()),
            _ => Err(PageFault::Replaced.into()),
        }
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct Place {
    pub url: String,
    pub title: String,
    pub document: f64,
    #[serde(default)]
    failed: bool,
}

#[derive(Deserialize)]
struct Envelope<T> {
    outcome: Outcome<T>,
    next_ref: u64,
    place: Place,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<T> {
    Ok(T),
    Fault(ElementFault),
}

fn in_sandbox<'a>(context: &'a ContextId, function: &'a str, arguments: Vec<LocalValue>) -> CallFunction<'a> {
    let target = Target { context, sandbox: Some(NAME) };
    CallFunction { function_declaration: function, arguments, target, await_promise: true }
}

/// Answered, one way or another, as soon as the page can run a script.
pub(super) fn ping(context: &ContextId) -> CallFunction<'_> {
    in_sandbox(context, CALL, Vec::new())
}

/// Browsers have several ways to say that a document went away under a script, most of them `unknown error`.
pub(super) fn may_be_replaced(refusal: &DriverError) -> bool {
    refusal.is("unknown error") || refusal.is("no such frame")
}

pub(super) fn unless_replaced(error: Error) -> Error {
    match error {
        Error::Driver(refusal) if may_be_replaced(&refusal) => PageFault::Replaced.into(),
        other => other,
    }
}

impl Page {
    /// Runs one of the commands in `shared/page/src/sandbox/main.ts`, once.
    pub(super) async fn ask<T: DeserializeOwned>(
        &mut self,
        context: &ContextId,
        command: &str,
        args: Value,
    ) -> Result<Answer<T>> {
        self.ask_within(self.patience(), context, command, args).await
    }

    /// For a command that changes nothing: it is asked again of the document that replaces this one.
    pub(super) async fn read<T: DeserializeOwned>(
        &mut self,
        context: &ContextId,
        command: &str,
        args: Value,
    ) -> Result<Answer<T>> {
        for _ in 0..REPLACEMENTS {
            match self.ask(context, command, args.clone()).await {
                Err(Error::Page(PageFault::Replaced)) if !self.activity(|activity| activity.tabs_changed) => {
                    tokio::time::sleep(PAUSE).await
                }
                outcome => return outcome,
            }
        }
        Err(PageFault::Replaced.into())
    }

    pub(super) async fn ask_within<T: DeserializeOwned>(
        &mut self,
        limit: Duration,
        context: &ContextId,
        command: &str,
        mut args: Value,
    ) -> Result<Answer<T>> {
        self.require_no_dialog()?;
        if let Some(args) = args.as_object_mut() {
            args.retain(|_, value| !value.is_null());
        }
        let next_ref = self.state.last_ref + 1;
        let arguments = self.arguments(command, &args);
        // If no answer comes, the command may still run and use these numbers.
        self.state.last_ref += REFS_PER_COMMAND
            + args["limit"].as_u64().unwrap_or(0)
            + args["offset"].as_u64().filter(|_| command == "outline").unwrap_or(0);
        let called = self.call_installed(limit, context, arguments).await.map_err(unless_replaced);
        if let Err(Error::Page(PageFault::Replaced)) = called {
            self.state.last_ref = next_ref - 1;
        }
        let mut handles = match called? {
            RemoteValue::Array { value } => value.into_iter(),
            alone => vec![alone].into_iter(),
        };
        let Some(RemoteValue::String { value: text }) = handles.next() else {
            return Err(PageFault::Replaced.into());
        };
        let Envelope { outcome, next_ref, place } =
            self.link.call.scrubber.parse_with_cuts(&text).map_err(|_| DriverError::Garbled)?;
        self.state.last_ref = next_ref.saturating_sub(1);
        self.note_place(context, &place);
        match outcome {
            Outcome::Ok(value) => Ok(Answer { value, handles: handles.collect(), place }),
            Outcome::Fault(fault) => Err(PageFault::Element(fault).into()),
        }
    }

    /// Sends a command whose answer nobody needs.
    pub(super) fn tell(&self, context: &ContextId, command: &str) {
        drop(self.link.bidi.send(in_sandbox(context, CALL, self.arguments(command, &json!({})))));
    }

    fn arguments(&self, command: &str, args: &Value) -> Vec<LocalValue> {
        let margin = self.link.call.scrubber.typed().map_or(0, |typed| typed.redactor.margin());
        let order = json!({
            "name": command, "args": args, "nextRef": self.state.last_ref + 1, "margin": margin, "brief": self.brief,
        });
        vec![LocalValue::String(order.to_string())]
    }

    /// A URL stays whole for a reopen, unless it is too long to store.
    pub(super) fn kept_url(&self, url: &str) -> String {
        if url.len() <= MAX_URL_CHARS { url.into() } else { self.cut(url, MAX_URL_CHARS) }
    }

    /// The bundle is preloaded into each new document, which leaves out those that were there first.
    async fn call_installed(
        &self,
        limit: Duration,
        context: &ContextId,
        arguments: Vec<LocalValue>,
    ) -> Result<RemoteValue> {
        let call = async |function: &str, arguments: Vec<LocalValue>| match self
            .served(limit, self.link.bidi.send(in_sandbox(context, function, arguments)))
            .await?
        {
            Evaluated::Success { result } => Ok(result),
            Evaluated::Exception { exception_details } => Err(Error::internal(format!(
                "the page code threw {}",
                self.cut(&exception_details.text, 200)
            ))),
        };
        match call(CALL, arguments.clone()).await? {
            RemoteValue::Other => {
                call(BUNDLE, Vec::new()).await?;
                call(CALL, arguments).await
            }
            answer => Ok(answer),
        }
    }

    pub(super) fn note_place(&mut self, context: &ContextId, place: &Place) {
        if *context != self.state.tab {
            return;
        }
        self.owes_head |=
            self.brief && (self.state.document != place.document || self.state.url != place.url);
        self.state.note_document(place.document);
        if self.state.left == Some(Left::Navigating) {
            self.state.left = Some(Left::Loading);
        }
        (self.state.url, self.state.title) =
            (self.kept_url(&place.url), self.cut(&place.title, MAX_TITLE_CHARS));
        (self.knows_place, self.shows_error) = (true, place.failed);
    }
}
