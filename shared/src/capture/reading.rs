//! Reading what was captured. It takes no turn, and does not count as use of the browser.

use super::{
    Capture, CaughtUp,
    entry::{Level, Message, Request, Scrub},
    events::network::{GetBody, MAX_BODY_BYTES},
    har,
    head::Head,
    log::{LENGTH, Log, Logged},
};
use crate::{
    bidi::Bidi,
    browsers::Handle,
    error::{Error, Result},
    loose,
    schema::to_object,
    webdriver::DriverError,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// A monitor can replace a blob between the read of its name and the read of it.
const LOAD_ATTEMPTS: usize = 5;

/// Which part of a listing to give.
pub struct Window {
    /// Only entries with a lower id.
    pub before: Option<u64>,
    pub limit: usize,
    pub max_bytes: usize,
}

impl Window {
    pub const ALL: Self = Self { before: None, limit: LENGTH, max_bytes: usize::MAX };
}

#[derive(Serialize)]
pub struct Listing {
    /// Newest first.
    entries: Vec<Value>,
    /// How many stored entries match.
    total: usize,
    /// The `before` that gives the rest.
    next: Option<u64>,
    /// How many older entries were pushed out by the last 1,000.
    dropped: u64,
    /// Times in which nobody listened. `to` is null for one that has not ended.
    gaps: Vec<Value>,
    capturing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

struct Snapshot<T> {
    log: Log<T>,
    caught_up: CaughtUp,
    ttl: u64,
}

impl Capture {
    /// Entries of `level` or worse.
    pub async fn console(&self, level: &str, window: &Window) -> Result<Listing> {
        let level = if level.trim().eq_ignore_ascii_case("warning") { "warn" } else { level };
        let least: Level =
            serde_json::from_value(choose("level", level, &["debug", "info", "warn", "error"])?)
                .map_err(Error::internal)?;
        let snapshot = self.snapshot(|head| &head.console).await?;
        Ok(snapshot.list(window, |message: &Message| message.level >= least, |message| json!(message)))
    }

    pub async fn network(&self, filter: &str, window: &Window) -> Result<Listing> {
        let filter = choose("filter", filter, &["all", "failed", "xhr"])?;
        let is_wanted = |request: &Request| match filter.as_str() {
            Some("failed") => request.has_failed(),
            Some("xhr") => ["xhr", "fetch"].contains(&request.kind.as_str()),
            _ => true,
        };
        Ok(self.snapshot(|head| &head.network).await?.list(window, is_wanted, summary))
    }

    /// One request, with its headers and timings.
    pub async fn request(&self, id: u64) -> Result<Value> {
        let snapshot = self.snapshot::<Request>(|head| &head.network).await?;
        let logged = snapshot.by_id(id)?;
        let (request, mut shown) = (&logged.entry, shown(logged, summary));
        shown["request_headers"] = json!(request.headers);
        shown["response_headers"] =
            request.response.as_ref().map_or(json!([]), |response| json!(response.headers));
        shown["timings"] = json!(request.phases);
        Ok(shown)
    }

    pub async fn har(&self) -> Result<Value> {
        let snapshot = self.snapshot::<Request>(|head| &head.network).await?;
        Ok(har::document(&snapshot.log, snapshot.gaps().len()))
    }

    /// A response's media type and body, from the browser that is open now.
    pub async fn body(&self, id: u64, open: &Handle, bidi: &Bidi) -> Result<(String, Vec<u8>)> {
        let snapshot = self.snapshot::<Request>(|head| &head.network).await?;
        let Logged { entry: request, browser, .. } = snapshot.by_id(id)?;
        let no_body = |why: &str| Error::NotFound(format!("request {id} has no body to read: {why}"));
        let response = match &request.response {
            _ if snapshot.caught_up.head.current() != Some((*browser, open)) => {
                Err("bodies stay in the browser, and the one that made it has ended")
            }
            // Its hops share a name, so the browser would give the last one's body.
            _ if request.location().is_some() => {
                Err("it was redirected, so ask for the request that followed it")
            }
            None if request.error.is_some() => Err("it failed"),
            None => Err("it has not finished"),
            // Chrome keeps more than it was asked to.
            Some(response) if response.content_bytes > MAX_BODY_BYTES => Err("it is over 5 MB"),
            Some(response) => Ok(response),
        };
        let mime = response.map_err(no_body)?.mime.as_str().to_owned();
        match bidi.send(GetBody { data_type: "response", request: request.request.clone() }).await {
            Ok(data) => Ok((mime, data.bytes.decode()?)),
            Err(DriverError::Refused { .. }) => {
                Err(no_body("the browser has not kept it, which may be for its size or its age"))
            }
            Err(fault) => Err(fault.into()),
        }
    }

    async fn snapshot<T: Scrub + Serialize + DeserializeOwned>(
        &self,
        blob: fn(&Head) -> &Option<String>,
    ) -> Result<Snapshot<T>> {
        let (mut caught_up, ttl) = (self.catch_up().await?.unwrap_or_default(), self.ttl());
        for _ in 0..LOAD_ATTEMPTS {
            let Some(first) = caught_up.head.first_kept(ttl) else {
                return Ok(Snapshot { log: Log::default(), caught_up: CaughtUp::default(), ttl });
            };
            if let Some(mut log) = self.load(blob(&caught_up.head)).await? {
                log.forget_browsers_before(first);
                return Ok(Snapshot { log, caught_up, ttl });
            }
            caught_up.head = self.find().await?.map(|found| found.head).unwrap_or_default();
        }
        Err(Error::blobs("the captured entries are missing"))
    }
}

impl<T: Scrub + Serialize> Snapshot<T> {
    fn list(&self, window: &Window, is_wanted: impl Fn(&T) -> bool, show: fn(&T) -> Value) -> Listing {
        let wanted: Vec<&Logged<T>> =
            self.log.newest_first().filter(|logged| is_wanted(&logged.entry)).collect();
        let (mut entries, mut bytes, mut next) = (Vec::new(), 0, None);
        for logged in wanted.iter().filter(|logged| window.before.is_none_or(|before| logged.id < before)) {
            let entry = shown(logged, show);
            bytes += entry.to_string().len() + 1;
            if !entries.is_empty() && (entries.len() >= window.limit || bytes > window.max_bytes) {
                next = Some(logged.id + 1);
                break;
            }
            entries.push(entry);
        }
        let head = &self.caught_up.head;
        let note = "Nothing is captured here: open_session(capture=true) starts it";
        Listing {
            entries,
            total: wanted.len(),
            next,
            dropped: self.log.dropped,
            gaps: self.gaps(),
            capturing: head.current().is_some(),
            note: head.first_kept(self.ttl).is_none().then_some(note),
        }
    }

    fn gaps(&self) -> Vec<Value> {
        let CaughtUp { head, asked_ms } = &self.caught_up;
        let past =
            head.gaps(self.ttl).map(|gap| json!({"from": seconds(gap.from_ms), "to": seconds(gap.to_ms)}));
        past.chain(head.unheard_since(*asked_ms).map(|from_ms| json!({"from": seconds(from_ms), "to": null})))
            .collect()
    }

    fn by_id(&self, id: u64) -> Result<&Logged<T>> {
        self.log.newest_first().find(|logged| logged.id == id).ok_or_else(|| {
            Error::NotFound(format!(
                "there is no request {id}: workspace://network lists those of a browser opened with capture=true"
            ))
        })
    }
}

/// The first choice when none was made.
fn choose(name: &str, given: &str, choices: &[&str]) -> Result<Value> {
    let given = Some(given).filter(|given| !given.is_empty()).or(choices.first().copied());
    loose::tighten_value(json!(given), &to_object(json!({"enum": choices})), name)
        .map_err(Error::InvalidArgument)
}

fn shown<T>(logged: &Logged<T>, show: fn(&T) -> Value) -> Value {
    let mut fields = to_object(json!({"id": logged.id, "at": seconds(logged.at_ms)}));
    fields.extend(to_object(show(&logged.entry)));
    fields.into()
}

/// A request that is still under way has neither a status nor an error.
fn summary(request: &Request) -> Value {
    let response = request.response.as_ref();
    let mut fields = to_object(json!({
        "method": request.method,
        "url": request.url,
        "type": request.kind,
        "status": response.map(|response| response.status),
        "error": request.error,
        "mime": response.map(|response| &response.mime).filter(|mime| !mime.as_str().is_empty()),
        "size": response.map(|response| response.bytes),
        "ms": response.map(|_| request.phases.total()),
        "cached": response.is_some_and(|response| response.cached).then_some(true),
    }));
    fields.retain(|_, value| !value.is_null());
    fields.into()
}

fn seconds(ms: u64) -> f64 {
    ms as f64 / 1000.0
}
