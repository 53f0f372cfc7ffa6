//! The steps that a call performed, kept in its history item so that `save_flow(last=N)` can write them down.

use super::{SELECTORS, step::is_ref};
use crate::{
    call::{Reply, Scrubber},
    error::Result,
    page::{Hit, Page},
    schema::Object,
    text::names_credential,
    tools::{Declaration, Effects, PageAction},
};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

const MAX_ARGUMENT_BYTES: usize = 16 << 10;
/// Of one call's arguments. With the rest of 200 steps, a history item stays under DynamoDB's 400 KB.
const MAX_CALL_BYTES: usize = 128 << 10;
const MAX_FROM_BYTES: usize = 600;

/// One step that succeeded.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Done {
    pub tool: String,
    /// With a durable selector for each ref.
    pub args: Object,
    /// The page that it began on.
    pub from: String,
    /// The frames that a ref led into, outermost first. None when it took no ref.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Vec<String>>,
    /// The arguments that were not stored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub withheld: Vec<(String, Withheld)>,
    /// A read or a failed action, kept only because it loaded a page first.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_moved: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    Password,
    TooLong,
    /// A script that reads its flow's `params`, or a ref with no durable selector.
    NotPortable,
}

#[derive(Default)]
pub struct Trail(Mutex<Walked>);

#[derive(Default)]
struct Walked {
    steps: Vec<Done>,
    failure: Option<String>,
}

impl Trail {
    /// Runs a page tool, and notes it if it succeeds. The `private` arguments are not noted.
    pub async fn perform(
        &self,
        page: &mut Page,
        tool: &Declaration,
        action: &PageAction,
        args: &Object,
        private: &[String],
    ) -> Result<Reply> {
        let from = page.state.url.clone();
        page.hits.clear();
        let outcome = action.run(page, args).await;
        if outcome.is_ok() && tool.effects_of(args) != Effects::Reads {
            let mut done = Done::of(tool.name, args, &page.hits, &from);
            private.iter().for_each(|name| done.withhold(name, Withheld::Password));
            if !page.params.is_empty()
                && args.get("script").is_some_and(|script| script.to_string().contains("params"))
            {
                done.withhold("script", Withheld::NotPortable);
            }
            self.walked().steps.push(done);
        } else if args.contains_key("url") && from != page.state.url {
            self.walked().steps.push(Done { tool: tool.name.into(), only_moved: true, ..Done::default() });
        }
        outcome
    }

    /// A failed run is a normal result, and the history must still show that it failed.
    pub fn fail_with(&self, code: &str) {
        self.walked().failure = Some(code.into());
    }

    pub fn failure(&self) -> Option<String> {
        self.walked().failure.clone()
    }

    /// The steps, fit to be stored.
    pub fn take(&self, scrubber: &Scrubber) -> Vec<Done> {
        let (mut steps, mut room) = (std::mem::take(&mut self.walked().steps), MAX_CALL_BYTES);
        for done in &mut steps {
            for (name, value) in done.args.clone() {
                let (mut scrubbed, bytes) = (value.clone(), value.to_string().len());
                if bytes > room.min(MAX_ARGUMENT_BYTES) {
                    done.withhold(&name, Withheld::TooLong);
                    continue;
                }
                room -= bytes;
                scrubber.value(&mut scrubbed);
                if scrubbed != value {
                    done.withhold(&name, Withheld::Password);
                }
            }
            if scrubber.text(done.from.clone()) != done.from || done.from.contains("[secret:") {
                done.from.clear();
            }
        }
        steps
    }

    fn walked(&self) -> MutexGuard<'_, Walked> {
        self.0.lock()
    }
}

impl Done {
    pub(super) fn of(tool: &str, args: &Object, hits: &[Hit], from: &str) -> Self {
        let mut done = Self {
            tool: tool.into(),
            args: args.clone(),
            from: without_credentials(from),
            ..Self::default()
        };
        let named = SELECTORS.into_iter().filter(|name| args.contains_key(*name));
        for (index, name) in named.enumerate().filter(|(_, name)| is_ref(&args[*name])) {
            match hits
                .get(index)
                .filter(|hit| done.frames.as_ref().is_none_or(|frames| *frames == hit.frames))
            {
                Some(hit) => {
                    done.args[name] = hit.selector.clone().into();
                    done.frames = Some(hit.frames.clone());
                }
                None => done.withhold(name, Withheld::NotPortable),
            }
        }
        // A field that was not seen counts as a password field.
        let in_password = hits.first().is_none_or(|hit| hit.password);
        let text = |name: &str| args.get(name).and_then(Value::as_str).unwrap_or_default();
        if tool == "write" && in_password && !text("text").is_empty() {
            done.withhold("text", Withheld::Password);
        }
        let types_a_character = text("key").to_lowercase().trim_start_matches("shift+").chars().count() == 1;
        if tool == "press_key" && types_a_character && hits.first().is_some_and(|hit| hit.password) {
            done.withhold("key", Withheld::Password);
        }
        if Url::parse(text("url")).is_ok_and(|url| url.password().is_some()) {
            done.withhold("url", Withheld::Password);
        }
        done
    }

    fn withhold(&mut self, name: &str, why: Withheld) {
        if self.args.shift_remove(name).is_some() {
            self.withheld.push((name.into(), why));
        }
    }
}

/// A form that is sent by GET puts its password in the next page's URL.
fn without_credentials(url: &str) -> String {
    let Some(mut url) = Url::parse(url).ok().filter(Url::has_host) else { return String::new() };
    let _ = (url.set_username(""), url.set_password(None));
    let holds_credential = |part: Option<&str>| {
        let mut names = part.unwrap_or_default().split('&').filter_map(|pair| Some(pair.split_once('=')?.0));
        names.any(|name| {
            names_credential(name)
                || ["pass", "pw", "pin"].iter().any(|word| name.to_lowercase().contains(word))
        })
    };
    if holds_credential(url.query())
        || holds_credential(url.fragment())
        || url.as_str().len() > MAX_FROM_BYTES
    {
        return String::new();
    }
    url.into()
}
