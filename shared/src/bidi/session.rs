//! The `session` and `browser` modules.

use super::{commands, context::ContextId};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use std::path::Path;

commands! {
    Subscribe<'_> => "session.subscribe" -> Subscription;
    Unsubscribe => "session.unsubscribe" -> IgnoredAny;
    SetDownloadBehavior<'_> => "browser.setDownloadBehavior" -> IgnoredAny;
}

#[derive(Serialize)]
pub struct Subscribe<'a> {
    events: &'a [&'a str],
    /// None is every tab.
    #[serde(skip_serializing_if = "Option::is_none")]
    contexts: Option<[&'a ContextId; 1]>,
}

impl<'a> Subscribe<'a> {
    pub const fn to(events: &'a [&'a str]) -> Self {
        Self { events, contexts: None }
    }

    pub fn in_tab(self, tab: &'a ContextId) -> Self {
        Self { contexts: Some([tab]), ..self }
    }
}

#[derive(Deserialize)]
pub struct Subscription {
    /// An older driver gives none, which matters only when unsubscribing.
    #[serde(default)]
    subscription: String,
}

#[derive(Serialize)]
pub struct Unsubscribe {
    subscriptions: [String; 1],
}

impl From<Subscription> for Unsubscribe {
    fn from(Subscription { subscription }: Subscription) -> Self {
        Self { subscriptions: [subscription] }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetDownloadBehavior<'a> {
    pub download_behavior: DownloadBehavior<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum DownloadBehavior<'a> {
    Allowed { destination_folder: &'a Path },
}
