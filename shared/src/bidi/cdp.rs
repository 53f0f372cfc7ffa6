//! Chrome's extension that passes DevTools commands through.

use super::{commands, context::ContextId};
use serde::{Deserialize, Serialize, de::IgnoredAny};

commands! {
    GetSession<'_> => "goog:cdp.getSession" -> CdpSession;
    SendCommand<'_> => "goog:cdp.sendCommand" -> IgnoredAny;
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
    pub session: &'a str,
}
