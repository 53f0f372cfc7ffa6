//! Opening a browser: check everything, make it, set it up, record it.

use super::{Held, Opening, Ran, Resolved, Settings, Turn};
use crate::{
    browsers::Started,
    call::Call,
    capabilities::{self, Built, Host, Options, Refusal},
    capture::Capture,
    clock,
    error::{Error, Result},
    page::{Page, PageFields},
    recordings::Recordings,
    site_data::{self, Restoring, SiteData},
};
use url::Url;

/// An open that has passed every check.
pub struct Plan {
    resolved: Resolved,
    built: Built,
    seat: Option<String>,
}

pub struct Launched {
    pub opening: Opening,
    pub ignored: Vec<String>,
    pub fields: PageFields,
}

impl Turn {
    /// `passed` is what this call gave, so that a refusal can say when its cause was remembered instead.
    pub async fn plan(&self, call: &Call, resolved: Resolved, passed: &Settings) -> Result<Plan> {
        let (app, settings) = (&self.workspace.app, &resolved.settings);
        let (record, headless) = (settings.record == Some(true), settings.headless == Some(true));
        if record && !app.config.recording.enabled {
            return Err(Error::RecordingOff);
        }
        if record && headless {
            return Err(if passed.headless.is_some() {
                Error::RecordWithHeadless
            } else {
                Error::RecordWithRememberedHeadless
            });
        }
        let (browser, version) = (settings.browser.unwrap_or_default(), settings.version_to_send());
        let host = app.browsers.host(browser, version).await?;
        if record && host != Host::Grid {
            return Err(Error::RecordNeedsGrid);
        }
        let options = Options {
            browser,
            version: version.map(String::from),
            insecure: settings.insecure == Some(true),
            headless,
            record: record.then(|| self.workspace.name.to_string()),
            host,
        };
        let refused = |refusal: Refusal| match passed.capabilities {
            Some(_) => Error::Capabilities(refusal),
            None => Error::RememberedCapabilities(refusal),
        };
        let raw = settings.capabilities.clone().unwrap_or_default();
        let built = capabilities::build(&options, &app.config.session.capabilities, &raw).map_err(refused)?;
        let seat = call.connection.caller.take_seat(self).await?;
        if self.state.opening.is_none() {
            call.claim_workspace().await?;
        }
        Ok(Plan { resolved, built, seat })
    }

    /// The last page, if it is one that may be loaded.
    pub fn last_page(&self, call: &Call) -> Option<Url> {
        call.destination(&self.whole_url()).ok().filter(|url| url.scheme() != "about")
    }

    /// The workspace must hold no browser. On any failure it still holds none, and none is left running.
    pub async fn launch(&mut self, call: &Call, plan: Plan, first_page: Option<&Url>) -> Result<Launched> {
        if self.state.opening.is_none() {
            self.state.last_used = clock::now_secs();
        }
        let (app, before) = (self.workspace.app.clone(), self.state.clone());
        let site_data = call.in_store(site_data::for_new_browser(self, &plan.resolved.settings)).await?;
        call.report("waiting for a browser");
        let started = self.permit().unless_lost(call.in_browser(app.browsers.open(&plan.built))).await?;
        call.scrubber.hide_session(&started.handle.id);
        let launched = Box::pin(self.set_up(call, plan, &started, site_data, first_page)).await;
        self.permit().take_has_acted();
        if launched.is_err() {
            self.state = before;
            app.sockets.forget(&started.handle.id).await;
            let _ = app.browsers.quit(&started.handle).await;
        }
        launched
    }

    async fn set_up(
        &mut self,
        call: &Call,
        plan: Plan,
        started: &Started,
        site_data: Option<SiteData>,
        first_page: Option<&Url>,
    ) -> Result<Launched> {
        let (settings, defaults, now) =
            (&plan.resolved.settings, &call.app.config.session, clock::now_secs());
        self.state.browser = Some(Held {
            handle: started.handle.clone(),
            kind: plan.built.browser,
            started: now,
            seat: plan.seat.clone(),
            capture: settings.capture == Some(true),
            page_load_timeout: settings.page_load_timeout.unwrap_or(defaults.page_load_timeout),
            script_timeout: settings.script_timeout.unwrap_or(defaults.script_timeout),
        });
        (self.state.ended, self.state.reaped, self.state.last_used) = (None, None, now);
        (self.state.page, self.state.sealed_url, self.state.hibernated) =
            (self.state.page.for_new_browser(), None, false);

        if settings.record == Some(true) {
            Recordings::of(&self.workspace).expect(&started.handle.id).await?;
        }
        let capture = (settings.capture == Some(true)).then(|| Capture::of(&self.workspace));
        let (width, height) = (settings.width, settings.height);
        let (window, fields) = self
            .drive(call, async move |page: &mut Page| {
                let window = page.set_up_browser(width, height).await?;
                let restoring = match site_data {
                    Some(data) => Some(Restoring::begin(page, data, first_page).await?),
                    None => None,
                };
                page.mute_network_unless_captured();
                if let Some(capture) = capture {
                    capture.start(&page.link.held.handle, &page.link.bidi).await?;
                }
                if let Some(url) = first_page {
                    page.go_to(url).await?;
                }
                if let Some(restoring) = restoring {
                    restoring.finish(page).await?;
                }
                Ok((window, page.fields().await?))
            })
            .await?;
        self.state.window = Some(window);

        let ran = Some(Ran::from_reply(&started.capabilities));
        let opening = Opening { resolved: plan.resolved, sent: plan.built.sent, ran, started: Some(now) };
        self.save_with(&opening).await?;
        Ok(Launched { opening, ignored: plan.built.ignored, fields })
    }
}
