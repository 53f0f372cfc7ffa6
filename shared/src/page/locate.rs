//! Runs a command on the element that a selector names, in whichever frame it is, waiting for it if need be.

use super::{
    Page, Selector, Sought,
    sandbox::{Answer, PAUSE},
    settle::CAP,
};
use crate::{
    bidi::context::ContextId,
    error::{ElementCode, ElementFault, Error, PageFault, Result},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// The longest between two looks at a page whose DOM is not changing.
const RECHECK: Duration = Duration::from_millis(100);
/// How long a document may keep being replaced, even when the caller would not wait for the element.
const REPLACEMENT: Duration = Duration::from_secs(1);

/// The element that an action touched.
#[derive(Debug, Clone, Deserialize)]
pub struct Hit {
    /// Should find the same element on a later visit, within its own frame.
    pub selector: String,
    pub password: bool,
    /// The frames that lead to it from the top.
    #[serde(default)]
    pub frames: Vec<String>,
    matched: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// The command may be repeated.
    None,
    /// The command itself changes the page, unless it answers with a fault.
    Input,
}

impl Page {
    pub(super) async fn on_element<T: DeserializeOwned>(
        &mut self,
        sought: &Sought,
        effect: Effect,
        command: &str,
        args: Value,
    ) -> Result<(ContextId, Answer<T>)> {
        self.on_element_in(None, sought, effect, command, args).await
    }

    /// The page code never waits and then acts, so a command that was given up cannot act later. The waiting is here.
    /// `holder` is the element's frame, if that is known.
    pub(super) async fn on_element_in<T: DeserializeOwned>(
        &mut self,
        mut holder: Option<ContextId>,
        sought: &Sought,
        effect: Effect,
        command: &str,
        mut args: Value,
    ) -> Result<(ContextId, Answer<T>)> {
        args["target"] = json!(sought.selector);
        let reference = sought.selector.as_ref().and_then(Selector::reference);
        let started = Instant::now();
        loop {
            let context =
                holder.clone().unwrap_or_else(|| if reference.is_some() { self.tab() } else { self.scope() });
            if effect == Effect::Input {
                self.link.permit.act()?;
            }
            match self.ask(&context, command, args.clone()).await {
                Ok(answer) => return Ok((context, answer)),
                Err(Error::Page(PageFault::Element(fault))) => {
                    if let (ElementCode::ForeignRef, Some(reference), None) = (fault.code, reference, &holder)
                    {
                        holder = Some(self.frame_holding(reference).await?.ok_or(PageFault::Element(fault))?);
                        continue;
                    }
                    let left = patience_for(&fault, sought).saturating_sub(started.elapsed());
                    if left.is_zero() {
                        return Err(PageFault::Element(fault).into());
                    }
                    let within = left.min(RECHECK).as_millis() as u64;
                    match self.ask::<()>(&context, "nextChange", json!({"within": within})).await {
                        Ok(_) | Err(Error::Page(PageFault::Replaced)) => {}
                        Err(other) => return Err(other),
                    }
                }
                Err(Error::Page(PageFault::Replaced)) => {
                    self.require_scope().await?;
                    if effect == Effect::Input
                        || started.elapsed() > sought.wait.limit().max(REPLACEMENT)
                        || self.follow_tabs().await?
                    {
                        return Err(PageFault::Replaced.into());
                    }
                    holder = None;
                    tokio::time::sleep(PAUSE).await;
                }
                Err(other) => return Err(other),
            }
        }
    }

    pub(super) async fn note_hit(&mut self, context: &ContextId, hit: Option<Hit>) -> Result<()> {
        let Some(mut hit) = hit else { return Ok(()) };
        self.news.matched = hit.matched.or(self.news.matched);
        hit.frames = self.frame_selectors(context).await?;
        self.hits.push(hit);
        Ok(())
    }
}

fn patience_for(fault: &ElementFault, sought: &Sought) -> Duration {
    use ElementCode::{Ambiguous, Covered, Disabled, Moving, NotFound, NotVisible, ReadOnly};
    let limit = sought.wait.limit();
    match fault.code {
        NotFound | NotVisible | Moving => limit,
        Covered | Disabled | ReadOnly if sought.wait.was_passed() => limit,
        Covered | Disabled | ReadOnly | Ambiguous if fault.restless => limit.min(CAP),
        _ => Duration::ZERO,
    }
}
