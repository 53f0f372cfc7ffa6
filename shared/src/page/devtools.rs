//! The few things that Chrome's DevTools commands do better than its BiDi. They travel on the same socket.

use super::Page;
use crate::{
    bidi::{Bidi, Sent, cdp::DevTools, context::Base64, input::Point},
    error::Result,
    webdriver::DriverError,
};
use futures_util::{TryFutureExt, future::try_join_all};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

impl Page {
    /// For a tab that has just become current.
    pub(super) async fn take_up_devtools(&mut self) -> Result<()> {
        if self.is_firefox() {
            return Ok(());
        }
        let bidi = &self.link.bidi;
        let devtools = match DevTools::of(bidi, &self.state.tab).await {
            // It has closed again, which is caught up with later.
            Err(DriverError::Refused { .. }) => return Ok(()),
            other => other?,
        };
        let tabs_only = json!({"discover": true, "filter": [{"type": "page"}]});
        drop(devtools.send::<IgnoredAny>(bidi, "Target.setDiscoverTargets", tabs_only));
        // chromedriver takes a prerendered page for a new tab.
        drop(devtools.send::<IgnoredAny>(bidi, "Page.setPrerenderingAllowed", json!({"isAllowed": false})));
        self.state.devtools = Some(devtools);
        Ok(())
    }

    /// chromedriver follows every request though nobody listens, which can nearly double a page's load time. After
    /// this, no request of the tab can be intercepted.
    pub fn mute_network_unless_captured(&self) {
        if let Some(devtools) = self.state.devtools.as_ref().filter(|_| !self.link.held.capture) {
            drop(devtools.send::<IgnoredAny>(&self.link.bidi, "Network.disable", json!({})));
        }
    }
}

impl DevTools {
    pub(super) fn click(&self, bidi: &Bidi, Point { x, y }: Point) -> Sent<()> {
        let moved = json!({"type": "mouseMoved", "x": x, "y": y});
        let button = |kind: &str, held: u8| json!({"type": kind, "x": x, "y": y, "button": "left", "buttons": held, "clickCount": 1});
        self.together(
            bidi,
            "Input.dispatchMouseEvent",
            [moved, button("mousePressed", 1), button("mouseReleased", 0)],
        )
    }

    pub(super) fn press_enter(&self, bidi: &Bidi) -> Sent<()> {
        let key = |kind: &str, text: &str| json!({"type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": text});
        self.together(bidi, "Input.dispatchKeyEvent", [key("keyDown", "\r"), key("keyUp", "")])
    }

    /// BiDi sends an event only when the one before has been handled, which for a move is at the next frame.
    fn together<const N: usize>(&self, bidi: &Bidi, method: &'static str, events: [Value; N]) -> Sent<()> {
        Box::pin(try_join_all(events.map(|event| self.send::<IgnoredAny>(bidi, method, event))).map_ok(drop))
    }

    /// BiDi first asks the page for its size, then clips to that, and compresses slowly.
    pub(super) fn capture_view(&self, bidi: &Bidi) -> Sent<Base64> {
        self.send(bidi, "Page.captureScreenshot", json!({"optimizeForSpeed": true}))
    }
}
