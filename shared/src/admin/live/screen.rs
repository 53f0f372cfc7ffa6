//! A socket of the operator's own to a browser, and what can be seen through it.

use crate::{
    bidi::{
        Bidi,
        cdp::{DevTools, announce_contexts},
        commands,
        context::{Base64, ContextId, ContextInfo, GetTree},
        script::Target,
        session::{Subscribe, Unsubscribe},
    },
    call::Scrubber,
    capabilities::BrowserKind,
    error::Result,
    page::PageState,
    site_data,
    webdriver::{DriverError, Session},
    workspace::{Held, Workspace, control::Phase},
};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::Duration;

const JPEG_PERCENT: u8 = 70;
/// A socket can outlive its browser and swallow commands.
const SILENCE: Duration = Duration::from_secs(5);
const SUSPICION: Duration = Duration::from_millis(400);
const SCALE: &str = "devicePixelRatio";
const DIALOGS: Subscribe =
    Subscribe::to(&["browsingContext.userPromptOpened", "browsingContext.userPromptClosed"]);

commands! {
    Jpeg<'_> => "browsingContext.captureScreenshot" -> Base64;
    ReadGlobal<'_> => "script.evaluate" -> Evaluated;
}

#[derive(Serialize)]
struct Jpeg<'a> {
    context: &'a ContextId,
    format: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReadGlobal<'a> {
    expression: &'static str,
    target: Target<'a>,
    await_promise: bool,
}

#[derive(Deserialize)]
struct Evaluated {
    result: Number,
}

#[derive(Deserialize)]
struct Number {
    value: f64,
}

pub struct Screen {
    pub bidi: Bidi,
    pub browser: Held,
    session: Session,
    workspace: Workspace,
}

impl Screen {
    /// Runs `work` on a new socket, and closes it whatever happens: a session takes only ten.
    pub async fn with<T>(
        workspace: &Workspace,
        browser: Held,
        work: impl AsyncFnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let session = workspace.app.browsers.session(&browser.handle)?;
        let screen =
            Self { bidi: Bidi::connect(&session).await?, browser, session, workspace: workspace.clone() };
        // Firefox subscribes the whole session, and that was done when it opened.
        let listening = screen.is_chrome().then(|| screen.bidi.send(DIALOGS));
        let outcome = work(&screen).await;
        // There is a socket for each batch of input, so their subscriptions must not pile up in the driver.
        if let Some(Ok(subscription)) = listening.and_then(FutureExt::now_or_never) {
            drop(screen.bidi.send(Unsubscribe::from(subscription)));
        }
        screen.bidi.close().await;
        outcome
    }

    pub fn is_chrome(&self) -> bool {
        self.browser.kind == BrowserKind::Chrome
    }

    /// The tab on which the agent's next call would act, so a pop-up that a person opens is followed too.
    pub async fn tab(&self, page: &PageState) -> Result<ContextInfo> {
        let tree = tokio::time::timeout(SILENCE, self.bidi.send(GetTree { max_depth: 0 })).await;
        let open = tree.map_err(|_| DriverError::TimedOut)??.contexts;
        Ok(page.tab_among(&open).cloned().ok_or(DriverError::Gone)?)
    }

    /// Text from the page, without the secrets that were typed in this workspace.
    pub async fn scrubbed(&self, text: &str) -> Result<String> {
        Ok(Scrubber::of(&self.workspace).await?.text(text.into()))
    }

    /// Adds to the pages that the agent will be told of, if a person has control.
    pub async fn note_visit(&self, scrubbed_url: &str) -> Result<()> {
        // A person may sign in to an origin that no call sees, and its storage must be saved too.
        drop(site_data::origin_of(scrubbed_url).map(|origin| site_data::note_visit(&self.bidi, &origin)));
        self.workspace
            .change_control(&self.browser, |control| {
                if control.phase() == Some(Phase::Held) {
                    control.visit(scrubbed_url);
                }
                Ok(())
            })
            .await
    }

    /// The tab's view, as a JPEG in base64.
    pub async fn frame(&self, context: &ContextId) -> Result<String, DriverError> {
        if !self.is_chrome() {
            let format = json!({"type": "image/jpeg", "quality": f64::from(JPEG_PERCENT) / 100.0});
            return Ok(self.bidi.send(Jpeg { context, format }).await?.data);
        }
        // Chrome's BiDi screenshot always clips, for which Chrome changes the page's viewport and then puts it back.
        // That would disturb an agent's own screenshots and clicks. DevTools' plain one changes nothing.
        let params = json!({"format": "jpeg", "quality": JPEG_PERCENT});
        Ok(self.dev_tools::<Base64>(context, "Page.captureScreenshot", params).await?.data)
    }

    /// A frame's pixels for each CSS pixel.
    pub async fn scale(&self, context: &ContextId) -> Result<f64, DriverError> {
        // In a pop-up, Chrome's BiDi can wait for ever for a realm to run this in.
        let read: Evaluated = if self.is_chrome() {
            self.dev_tools(context, "Runtime.evaluate", json!({"expression": SCALE})).await?
        } else {
            self.read_scale(context).await?
        };
        Ok(read.result.value)
    }

    async fn read_scale(&self, context: &ContextId) -> Result<Evaluated, DriverError> {
        let target = Target { context, sandbox: None };
        self.bidi.send(ReadGlobal { expression: SCALE, target, await_promise: false }).await
    }

    /// Input would hang in such a pop-up, as a script does.
    pub async fn mend_popup(&self, tab: &ContextInfo) -> Result<(), DriverError> {
        let is_suspect = self.is_chrome() && tab.original_opener.is_some();
        if is_suspect && tokio::time::timeout(SUSPICION, self.read_scale(&tab.context)).await.is_err() {
            announce_contexts(&self.bidi, &tab.context).await?;
        }
        Ok(())
    }

    async fn dev_tools<T: DeserializeOwned + 'static>(
        &self,
        context: &ContextId,
        method: &'static str,
        params: Value,
    ) -> Result<T, DriverError> {
        DevTools::of(&self.bidi, context).await?.send(&self.bidi, method, params).await
    }

    /// The message of a dialog that this socket knows to be open.
    pub fn dialog(&self) -> Option<String> {
        self.bidi.activity().borrow().dialogs.values().next().cloned()
    }

    pub async fn dialog_opens(&self) {
        let _ = self.bidi.activity().subscribe().wait_for(|activity| !activity.dialogs.is_empty()).await;
    }

    /// A new socket is not told of a dialog that is already up, but classic WebDriver knows.
    pub async fn look_for_dialog(&self, tab: &ContextId) {
        if let Ok(Ok(message)) =
            tokio::time::timeout(SILENCE, self.session.get::<Option<String>>("/alert/text")).await
        {
            let found = (tab.clone(), message.unwrap_or_default());
            self.bidi.activity().send_modify(|activity| activity.dialogs.extend([found]));
        }
    }
}
