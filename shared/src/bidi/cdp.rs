//! Chrome's extension that passes DevTools commands through.

use super::{Bidi, Sent, commands, context::ContextId};
use crate::webdriver::DriverError;
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Value, json};

commands! {
    GetSession<'_> => "goog:cdp.getSession" -> Found;
    SendCommand<'_> => "goog:cdp.sendCommand" -> Answer;
}

#[derive(Serialize)]
pub struct GetSession<'a> {
    context: &'a ContextId,
}

#[derive(Deserialize)]
pub struct Found {
    session: DevTools,
}

#[derive(Serialize)]
pub struct SendCommand<'a> {
    pub method: &'a str,
    pub params: Value,
    /// None for the browser as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<&'a DevTools>,
}

#[derive(Deserialize)]
pub struct Answer {
    #[serde(default)]
    pub result: Value,
}

/// The DevTools session that chromedriver has with one tab. It outlives our sockets.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DevTools(String);

impl DevTools {
    pub async fn of(bidi: &Bidi, tab: &ContextId) -> Result<Self, DriverError> {
        Ok(bidi.send(GetSession { context: tab }).await?.session)
    }

    /// Like [`Bidi::send`], it sends at once.
    pub fn send<T: DeserializeOwned + 'static>(
        &self,
        bidi: &Bidi,
        method: &'static str,
        params: Value,
    ) -> Sent<T> {
        let sent = bidi.send(SendCommand { method, params, session: Some(self) });
        Box::pin(async move { serde_json::from_value(sent.await?.result).map_err(|_| DriverError::Garbled) })
    }
}

/// Has Chrome tell chromedriver of a tab's scripting contexts again. It cancels any script of ours that is running.
pub async fn announce_contexts(bidi: &Bidi, tab: &ContextId) -> Result<(), DriverError> {
    let devtools = DevTools::of(bidi, tab).await?;
    let [off, on] = ["Runtime.disable", "Runtime.enable"]
        .map(|method| devtools.send::<IgnoredAny>(bidi, method, json!({})));
    off.await.and(on.await).map(drop)
}
