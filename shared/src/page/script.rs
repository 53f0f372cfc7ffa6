//! A caller's script, which runs in the page's own world.

use super::{
    Page,
    sandbox::{Place, unless_replaced},
};
use crate::{
    bidi::script::{CallFunction, Evaluated, LocalValue, RemoteValue, Target},
    error::{Error, PageFault, Result},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const RUNNER: &str = include_str!(concat!(env!("OUT_DIR"), "/script.js"));
const MARKER: &str = "/*SCRIPT*/";
const POLL: Duration = Duration::from_millis(40);

/// See `shared/page/src/script/main.ts`.
#[derive(Deserialize)]
struct Ran {
    #[serde(default)]
    result: Value,
    thrown: Option<String>,
    /// It set off work or a navigation that is still under way.
    busy: bool,
    /// A field holds something that a reload would lose.
    filled: bool,
    place: Place,
}

impl Page {
    /// Firefox runs a script again when its page goes before it has answered, so there it is tied to its document.
    async fn call_script_once(&mut self, body: &str) -> Result<Ran> {
        let document = match self.is_firefox() {
            true => Some(self.call_script("", false, None).await?.place.document),
            false => None,
        };
        self.call_script(body, true, document).await
    }

    async fn call_script(&mut self, body: &str, acts: bool, document: Option<f64>) -> Result<Ran> {
        self.require_no_dialog()?;
        let (context, seconds) = (self.scope(), self.link.held.script_timeout);
        let is_watched = self.admit_script(&context).await?;
        self.link.permit.act()?;
        // chromedriver takes a round trip to the page to build an object, even an empty one.
        let params = Some(&self.params).filter(|params| !params.is_empty());
        let function = RUNNER.replacen(MARKER, body, 1);
        let command = self.link.bidi.send(CallFunction {
            function_declaration: &function,
            arguments: [json!(params), json!(acts), json!(document)].map(LocalValue::from).into(),
            target: Target { context: &context, sandbox: None },
            await_promise: true,
        });
        if is_watched {
            // In case another document has taken the place of the one that was marked.
            self.tell(&context, "expectScript");
        }
        let text =
            match self.served(Duration::from_secs(seconds.into()), command).await.map_err(unless_replaced) {
                Ok(Evaluated::Success { result: RemoteValue::String { value } }) if value.is_empty() => {
                    return Err(PageFault::Replaced.into());
                }
                Ok(Evaluated::Success { result: RemoteValue::String { value } }) => value,
                Ok(Evaluated::Success { .. }) => {
                    return Err(PageFault::Script("it is not a function body".into()).into());
                }
                Ok(Evaluated::Exception { exception_details }) => {
                    return Err(PageFault::Script(exception_details.text).into());
                }
                Err(Error::Page(PageFault::Unresponsive)) => {
                    return Err(PageFault::ScriptTimedOut(seconds).into());
                }
                Err(replaced @ Error::Page(PageFault::Replaced)) => {
                    return self.require_scope().await.and(Err(replaced));
                }
                Err(other) => return Err(other),
            };
        let ran: Ran = serde_json::from_str(&text)
            .map_err(|_| PageFault::Script("its result could not be read".into()))?;
        // The browser's own error page hides the address that failed.
        if !ran.place.url.starts_with("chrome-error:") {
            self.note_place(&context, &ran.place);
        }
        Ok(ran)
    }

    /// The result is null when a dialog holds the script up.
    pub async fn run_script(&mut self, body: &str) -> Result<Value> {
        self.require_no_dialog()?;
        let (context, since) = (self.scope(), self.clock());
        let ran = self.call_script_once(body).await;
        self.state.took_input |= !ran.as_ref().is_ok_and(|ran| !ran.filled);
        let ran = match ran {
            Err(Error::Page(PageFault::DialogOpen(_))) => return Ok(Value::Null),
            other => other?,
        };
        if let Some(thrown) = ran.thrown {
            return Err(PageFault::Script(thrown).into());
        }
        if ran.busy {
            self.begin_around(&context).await?;
            self.settle(&context, since).await?;
        }
        Ok(ran.result)
    }

    /// Polls until the script has returned true for `stable_for`. If it never does, gives what it last did.
    pub async fn poll_script(
        &mut self,
        body: &str,
        limit: Duration,
        stable_for: Duration,
    ) -> Result<Result<(), String>> {
        let (started, mut true_since, mut last) = (Instant::now(), None, String::new());
        loop {
            let failure = match self.call_script(body, false, None).await {
                Ok(Ran { thrown: Some(thrown), .. }) => Some(format!("threw {}", self.cut(&thrown, 200))),
                Ok(Ran { result: Value::Bool(true), .. }) => None,
                Ok(Ran { result, .. }) => Some(format!("returned {}", self.cut(&result.to_string(), 200))),
                Err(Error::Page(PageFault::Replaced)) => Some("lost its page".into()),
                Err(Error::SecretOnPage) => {
                    Some("could not run, because a field holds a secret: submit its form first".into())
                }
                Err(other) => return Err(other),
            };
            match failure {
                Some(failure) => (true_since, last) = (None, failure),
                None if true_since.get_or_insert_with(Instant::now).elapsed() >= stable_for => {
                    return Ok(Ok(()));
                }
                None => {}
            }
            // A run of true that began in time may finish.
            if true_since.is_none() && started.elapsed() >= limit {
                return Ok(Err(last));
            }
            tokio::time::sleep(POLL).await;
            self.follow_tabs().await?;
        }
    }
}
