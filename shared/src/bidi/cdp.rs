//! Chrome's extension that passes DevTools commands through.

use super::{Bidi, commands, context::ContextId};
use crate::webdriver::DriverError;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

commands! {
    GetSession<'_> => "goog:cdp.getSession" -> CdpSession;
    SendCommand<'_> => "goog:cdp.sendCommand" -> Answer;
}

#[derive(Serialize)]
pub struct GetSession<'a> {
    pub context: &'a ContextId,
}

#[derive(Deserialize)]
pub struct CdpSession {
    pub session: String,
}

#[derive(Serialize)]
pub struct SendCommand<'a> {
    pub method: &'a str,
    pub params: Value,
    /// None for the browser as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<&'a str>,
}

#[derive(Deserialize)]
pub struct Answer {
    #[serde(default)]
    pub result: Value,
}

/// Has Chrome tell chromedriver of a tab's scripting contexts again. It cancels any script of ours that is running.
pub async fn announce_contexts(bidi: &Bidi, tab: &ContextId) -> Result<(), DriverError> {
    let session = bidi.send(GetSession { context: tab }).await?.session;
    let [off, on] = ["Runtime.disable", "Runtime.enable"]
        .map(|method| bidi.send(SendCommand { method, params: json!({}), session: Some(&session) }));
    off.await.and(on.await).map(drop)
}
