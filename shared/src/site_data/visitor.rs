//! Puts a tab on any origin without loading the site: its request is answered with an empty page of ours.

use super::{
    BLANK_PATH,
    storage::{self, PATIENCE},
};
use crate::{
    bidi::{
        Bidi, Event, commands,
        context::{Close, ContextId, CreateBehind},
        session::{Subscribe, Subscription, Unsubscribe},
    },
    error::{Error, PageFault, Result},
    webdriver::DriverError,
};
use futures_util::future::{BoxFuture, join_all};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedReceiver;

/// The icon keeps the browser from asking the site for one.
const EMPTY_PAGE: &str = r#"<!doctype html><link rel="icon" href="data:,">"#;

commands! {
    AddIntercept => "network.addIntercept" -> Intercept;
    Intercept => "network.removeIntercept" -> IgnoredAny;
    ProvideResponse => "network.provideResponse" -> IgnoredAny;
}

#[derive(Serialize)]
struct AddIntercept(Value);

#[derive(Serialize, Deserialize)]
struct Intercept {
    intercept: String,
}

#[derive(Serialize)]
struct ProvideResponse(Value);

pub struct Visitor {
    bidi: Bidi,
    pub tab: ContextId,
    events: UnboundedReceiver<Arc<Event>>,
    is_spare: bool,
    subscription: Option<Subscription>,
    intercept: Option<Intercept>,
}

impl Visitor {
    /// In the given tab, or else in a spare one.
    pub async fn start(bidi: &Bidi, tab: Option<ContextId>) -> Result<Self> {
        let (is_spare, tab) = match tab {
            Some(tab) => (false, tab),
            None => (true, bidi.send(CreateBehind::TAB).await?.context),
        };
        // Made first, so that dropping it undoes whatever has been done.
        let mut visitor = Self {
            bidi: bidi.clone(),
            tab,
            events: bidi.listen(),
            is_spare,
            subscription: None,
            intercept: None,
        };
        let requests =
            Subscribe::to(&["network.beforeRequestSent", "browsingContext.load"]).in_tab(&visitor.tab);
        visitor.subscription = Some(bidi.send(requests).await?);
        let intercept = AddIntercept(json!({"phases": ["beforeRequestSent"], "contexts": [visitor.tab]}));
        visitor.intercept = Some(bidi.send(intercept).await?);
        Ok(visitor)
    }

    pub async fn visit(&mut self, origin: &str) -> Result<()> {
        self.load(&format!("{origin}{BLANK_PATH}")).await
    }

    /// A tab that was lent is left blank.
    pub async fn finish(mut self) -> Result<()> {
        if !self.is_spare {
            self.load("about:blank").await?;
        }
        join_all(self.undo()).await.into_iter().try_for_each(|reply| Ok(reply.map(drop)?))
    }

    async fn load(&mut self, url: &str) -> Result<()> {
        while self.events.try_recv().is_ok() {}
        match storage::replace_page(&self.bidi, &self.tab, url).await {
            // The new page can take the old one away before its script has answered.
            Ok(()) | Err(Error::Driver(DriverError::Refused { .. })) => {}
            Err(other) => return Err(other),
        }
        tokio::time::timeout(PATIENCE, self.answer_until_loaded(url))
            .await
            .map_err(|_| PageFault::Unresponsive)?
    }

    async fn answer_until_loaded(&mut self, url: &str) -> Result<()> {
        loop {
            let event = self.events.recv().await.ok_or(DriverError::Cut)?;
            let Some(params) = event.params::<Value>().filter(|params| params["context"] == self.tab.0)
            else {
                continue;
            };
            if params["isBlocked"] == true {
                let text = |value| json!({"type": "string", "value": value});
                drop(self.bidi.send(ProvideResponse(json!({
                    "request": params["request"]["request"],
                    "statusCode": 200,
                    "headers": [{"name": "content-type", "value": text("text/html")}, {"name": "cache-control", "value": text("no-store")}],
                    "body": text(EMPTY_PAGE),
                }))));
            } else if event.method == "browsingContext.load" && params["url"] == url {
                return Ok(());
            }
        }
    }

    /// The commands are sent whether or not their replies are awaited.
    fn undo(&mut self) -> Vec<BoxFuture<'_, Result<IgnoredAny, DriverError>>> {
        let mut sent: Vec<BoxFuture<'_, _>> = Vec::new();
        if let Some(intercept) = self.intercept.take() {
            sent.push(Box::pin(self.bidi.send(intercept)));
        }
        if let Some(subscription) = self.subscription.take() {
            sent.push(Box::pin(self.bidi.send(Unsubscribe::from(subscription))));
        }
        if std::mem::take(&mut self.is_spare) {
            sent.push(Box::pin(self.bidi.send(Close { context: &self.tab })));
        }
        sent
    }
}

/// A call can be dropped half way, and an intercept outlives the socket and hangs every request in its tab.
impl Drop for Visitor {
    fn drop(&mut self) {
        self.undo();
    }
}
