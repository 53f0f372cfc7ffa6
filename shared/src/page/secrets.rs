//! Typing a secret, and keeping callers' scripts away from it. See `shared/page/src/sandbox/secrets/`.

use super::{Hit, Page, Sought, frames::FRAME_PATIENCE, locate::Effect};
use crate::{
    bidi::{
        context::{ContextId, ContextInfo, GetTree, Tree},
        input::Point,
    },
    error::{Error, PageFault, Result},
    secrets::{SecretRef, Typeable, typed},
    site_data::origin_of,
    webdriver::DriverError,
};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;
use std::time::{Duration, Instant};

/// A one-time code that waited longer than this for its field is made again.
const CODE_FRESH_FOR: Duration = Duration::from_secs(2);
const ALL_FRAMES: GetTree = GetTree { max_depth: 64 };
const MOVED_ON: &str = "the page moved on just before the typing";

#[derive(Deserialize)]
struct Readied {
    hit: Hit,
    point: Point,
    origin: String,
}

#[derive(Deserialize)]
struct Standing {
    origin: String,
    scripted: bool,
    holds: bool,
    passwords: Vec<String>,
}

impl Page {
    pub async fn write_secret(
        &mut self,
        sought: &Sought,
        secret: &SecretRef,
        clear: bool,
        submit: bool,
    ) -> Result<()> {
        let (call, since, started) = (self.link.call.clone(), self.clock(), Instant::now());
        let fetch = || call.in_store(call.app.secrets.typeable(&call.connection.caller, secret));
        let mut typeable = fetch().await?;
        let (context, readied) =
            self.on_field::<Readied>(sought, Effect::None, "readySecret", json!({})).await?;
        let Readied { hit, point, origin } = readied.value;
        if typeable.is_code && started.elapsed() > CODE_FRESH_FOR {
            typeable = fetch().await?;
        }
        let typing = async {
            self.check_surroundings(&context, &origin, &typeable).await?;
            self.carry_up(&context, point, "through").await?;
            self.note_hit(&context, Some(hit)).await?;
            call.scrubber
                .set_typed(Some(call.in_store(typed::add(&call.workspace()?, secret, &typeable)).await?));
            self.link.permit.act()?;
            let args = json!({"text": typeable.text.expose_secret(), "origin": origin, "clear": clear});
            match self.ask::<Option<String>>(&context, "typeSecret", args).await {
                Ok(answer) => answer.value.map_or(Ok(()), |refusal| Err(Error::SecretRefused(refusal))),
                // The last character of a code may send its form, so this is no proof that nothing was typed.
                Err(Error::Page(replaced @ PageFault::Replaced)) => {
                    Err(Error::from(replaced).noted("The secret went to its field or nowhere"))
                }
                Err(other) => Err(other),
            }
        };
        typing.await.map_err(|error| match error {
            Error::Page(PageFault::Replaced) => Error::SecretRefused(MOVED_ON.into()),
            other => other,
        })?;
        self.state.took_input = true;
        match self.finish_typing(&context, Vec::new(), submit, &mut None).await {
            Ok(()) | Err(Error::Page(PageFault::Replaced)) => self.settle(&context, since).await.map(drop),
            Err(other) => Err(other),
        }
    }

    /// A document's origin never changes, and its tab cannot move on without destroying it. So what is found here holds
    /// for as long as the field is there.
    async fn check_surroundings(
        &mut self,
        context: &ContextId,
        origin: &str,
        secret: &Typeable,
    ) -> Result<()> {
        let tab = self.tab();
        let page: Standing = self.ask(&tab, "standing", json!({})).await?.value;
        require_allowed("the page", &page.origin, secret)?;
        require_allowed("the field's frame", origin, secret)?;
        let tree = self.link.bidi.send(ALL_FRAMES).await?;
        let kin = self.standing_of_kin(tree, &tab, origin).await?;
        let place = match kin.iter().find(|(_, standing)| standing.scripted) {
            _ if page.scripted => "this page",
            Some((other, _)) if other == context => "the field's frame",
            Some(_) => "another tab or frame of this site",
            None => return Ok(()),
        };
        let others =
            if self.state.tabs.len() > 1 { "Close the site's other tabs, then reload" } else { "Reload" };
        Err(Error::SecretRefused(format!(
            "a script has run in {place}, and could read it. {others} with navigate(history=\"reload\"), and type it before any execute_script or assert"
        )))
    }

    /// Fails if a script in `context` could read a secret. Otherwise no secret will be typed where that script can reach.
    /// False where there is nothing to guard against.
    pub(super) async fn admit_script(&mut self, context: &ContextId) -> Result<bool> {
        let scrubber = self.link.call.scrubber.clone();
        let inspect = scrubber.typed().is_some();
        if self.trusts_scripts || !(inspect || self.link.call.app.secrets.has_sources()) {
            return Ok(false);
        }
        let tree = inspect.then(|| self.link.bidi.send(ALL_FRAMES));
        let own =
            match self.read::<Option<Standing>>(context, "expectScript", json!({"inspect": inspect})).await {
                Err(replaced @ Error::Page(PageFault::Replaced)) => {
                    return self.require_scope().await.and(Err(replaced));
                }
                own => own?,
            };
        let (Some(own), Some(tree)) = (own.value, tree) else { return Ok(true) };
        let kin = self.standing_of_kin(tree.await?, context, &own.origin).await?;
        let holds = |standing: &Standing| {
            standing.holds || standing.passwords.iter().any(|text| scrubber.text(text.clone()) != *text)
        };
        if holds(&own) || kin.iter().any(|(_, standing)| holds(standing)) {
            Err(Error::SecretOnPage)
        } else {
            Ok(true)
        }
    }

    /// The documents of an origin, in any tab, since each may hold a reference to the others. One that does not answer
    /// fails the call.
    async fn standing_of_kin(
        &mut self,
        tree: Tree,
        except: &ContextId,
        origin: &str,
    ) -> Result<Vec<(ContextId, Standing)>> {
        let (mut candidates, mut kin) = (Vec::new(), Vec::new());
        find_origin(tree.contexts, origin, true, &mut candidates);
        for context in candidates.into_iter().filter(|context| context != except) {
            match self.ask_within::<Standing>(FRAME_PATIENCE, &context, "standing", json!({})).await {
                Ok(answer) if answer.value.origin == origin => kin.push((context, answer.value)),
                Ok(_)
                | Err(Error::Page(PageFault::Replaced) | Error::Driver(DriverError::Refused { .. })) => {}
                Err(silent @ Error::Page(PageFault::Unresponsive)) => {
                    return Err(silent.noted("It is another tab or frame of this site, which must be checked for secrets: close it, or answer its dialog"));
                }
                Err(other) => return Err(other),
            }
        }
        Ok(kin)
    }
}

/// A blank or `srcdoc` document has the origin of the one that made it.
fn find_origin(contexts: Vec<ContextInfo>, origin: &str, parent_has_it: bool, found: &mut Vec<ContextId>) {
    for ContextInfo { context, url, children, .. } in contexts {
        let has_it = origin_of(url.trim_start_matches("blob:")).map_or(parent_has_it, |own| own == origin);
        found.extend(has_it.then_some(context));
        find_origin(children.unwrap_or_default(), origin, has_it, found);
    }
}

fn require_allowed(what: &str, origin: &str, secret: &Typeable) -> Result<()> {
    if secret.origins.iter().any(|allowed| allowed == origin) {
        return Ok(());
    }
    let origin = if origin == "null" { "no origin" } else { origin };
    let only = (!secret.origins.is_empty())
        .then(|| format!("it may be typed only on {}", secret.origins.join(", ")));
    let reasons: Vec<&str> = only.iter().chain(&secret.problems).map(String::as_str).collect();
    Err(Error::SecretRefused(format!("{what} is on {origin}, and {}", reasons.join("; "))))
}
