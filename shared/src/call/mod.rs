//! The one path that every tool call takes, whichever interface it came by: name the workspace, parse, take the lease,
//! reopen if needed, act, release, scrub, fit the reply to its budget.

mod arguments;
mod budget;
mod connection;
mod on_page;
mod reply;
mod scrub;

pub use arguments::place;
pub use connection::{Connection, DEFAULTS, base_url};
pub use on_page::{CallNotes, Job, Reopened, Work};
pub use reply::Reply;
pub use scrub::Scrubber;

use crate::{
    App, clock, destination,
    error::{Error, Result},
    files::Files,
    flows::Trail,
    log,
    schema::Object,
    tools::{Declaration, Effects, Handler},
    workspace::{Turn, Workspace, history},
};
use std::{
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};
use tokio::sync::watch;
use url::Url;

#[derive(Clone)]
pub struct Call(Arc<CallParts>);

pub struct CallParts {
    pub app: Arc<App>,
    pub connection: Connection,
    pub scrubber: Scrubber,
    pub trail: Trail,
    /// What a long call is doing now, for progress notifications.
    pub progress: watch::Sender<String>,
    started: Instant,
    store_micros: AtomicU64,
    browser_micros: AtomicU64,
}

pub struct Timings {
    pub total_ms: f64,
    pub store_ms: f64,
    pub browser_ms: f64,
}

impl Deref for Call {
    type Target = CallParts;

    fn deref(&self) -> &CallParts {
        &self.0
    }
}

impl Call {
    pub fn new(app: &Arc<App>, connection: Connection) -> Self {
        Self(Arc::new(CallParts {
            app: app.clone(),
            connection,
            scrubber: Scrubber::default(),
            trail: Trail::default(),
            progress: watch::Sender::new("working".into()),
            started: Instant::now(),
            store_micros: AtomicU64::default(),
            browser_micros: AtomicU64::default(),
        }))
    }

    /// Runs as its own task, so that a caller who hangs up leaves no half-made browser and no held lease.
    pub async fn run(&self, tool: &'static Declaration, arguments: Object) -> Result<Reply> {
        let call = self.clone();
        let task = self.app.tasks.spawn(async move {
            let outcome = async {
                let reply = call.dispatch(tool, arguments).await?;
                call.load_scrubber().await?;
                budget::fit(&call, tool.name, call.scrubber.reply(reply)).await
            };
            call.conclude(tool.name, outcome.await)
        });
        task.await.unwrap_or_else(|_| Err(Error::internal("the call panicked")))
    }

    /// Costs nothing after a turn on the browser, which has loaded it already.
    pub async fn load_scrubber(&self) -> Result<()> {
        match self.workspace() {
            Ok(workspace) => self.in_store(self.scrubber.load(&workspace)).await,
            Err(_) => Ok(()),
        }
    }

    /// The last step for a tool or a resource: the log line, and an error fit to show.
    pub fn conclude<T>(&self, name: &str, outcome: Result<T>) -> Result<T> {
        let (status, code) =
            outcome.as_ref().map_or_else(|error| (error.status(), error.code()), |_| (200, "ok"));
        log::call(self, name, status, code);
        outcome.map_err(|error| budget::fit_error(self.scrubber.error(&error)))
    }

    async fn dispatch(&self, tool: &'static Declaration, arguments: Object) -> Result<Reply> {
        // Before the turn, or a subject could wait behind another's first open and then act in that workspace.
        if self.connection.must_claim
            && !matches!((&tool.handler, tool.effects), (Handler::Server(_), Effects::Reads))
        {
            self.claim_workspace().await?;
        }
        match &tool.handler {
            Handler::Server(run) => run(self, &self.parse(tool, arguments)?).await,
            Handler::Page(action) => {
                self.workspace()?;
                on_page::run(self, tool, action, &self.parse(tool, arguments)?).await
            }
        }
    }

    /// A tool's arguments in their declared types, with any `url` checked.
    pub fn parse(&self, tool: &Declaration, arguments: Object) -> Result<Object> {
        arguments::parse(self, tool, arguments)
    }

    /// Ends a turn that a caller took: counts the use, and writes the state and the history item together.
    pub async fn finish<T>(
        &self,
        mut turn: Turn,
        tool: &str,
        target: Option<String>,
        outcome: Result<T>,
    ) -> Result<T> {
        let at = clock::now_secs();
        let outcome =
            if turn.permit().take_has_acted() { outcome.map_err(Error::after_acting) } else { outcome };
        if turn.state.browser.is_some() {
            turn.state.last_used = at;
        }
        turn.state.calls += 1;
        let entry = history::Entry {
            n: turn.state.calls,
            at,
            who: self.connection.caller.who.clone(),
            tool: tool.into(),
            target: target.map(|target| self.scrubber.text(target)),
            outcome: outcome
                .as_ref()
                .map_or_else(|error| error.code().into(), |_| self.trail.failure().unwrap_or("ok".into())),
            ms: self.timings().total_ms as u64,
        };
        let recorded = history::Recorded { entry, steps: self.trail.take(&self.scrubber) };
        let released = self.in_store(turn.release_with(&recorded)).await;
        match (outcome, released) {
            (Ok(_), Err(Error::Store { cause, .. })) => Err(Error::NotRecorded(cause)),
            (Err(error), Err(Error::Store { .. })) => Err(error),
            (outcome, released) => released.and(outcome),
        }
    }

    pub fn workspace(&self) -> Result<Workspace> {
        let name = self.connection.workspace.clone().map_err(Error::Shown)?;
        Ok(Workspace::new(&self.app, name))
    }

    /// Call it before storing the first thing in a workspace.
    pub async fn claim_workspace(&self) -> Result<()> {
        self.connection.caller.claim(&self.workspace()?).await
    }

    pub fn files(&self) -> Result<Files> {
        Ok(Files::new(self.workspace()?, self.connection.base_url.clone()).scrubbed_by(&self.scrubber))
    }

    /// A URL as typed, if a browser may be sent there.
    pub fn destination(&self, typed: &str) -> Result<Url> {
        let mut forbidden = self.app.browsers.addresses();
        forbidden.extend(self.app.own_addresses().chain(&self.connection.base_url).cloned());
        destination::check(typed, &forbidden)
    }

    pub fn report(&self, doing: impl Into<String>) {
        self.progress.send_replace(doing.into());
    }

    pub async fn in_store<T>(&self, work: impl Future<Output = T>) -> T {
        timed(&self.store_micros, work).await
    }

    pub async fn in_browser<T>(&self, work: impl Future<Output = T>) -> T {
        timed(&self.browser_micros, work).await
    }

    pub fn timings(&self) -> Timings {
        let ms = |micros: u64| (micros / 10) as f64 / 100.0;
        Timings {
            total_ms: ms(self.started.elapsed().as_micros() as u64),
            store_ms: ms(self.store_micros.load(Relaxed)),
            browser_ms: ms(self.browser_micros.load(Relaxed)),
        }
    }
}

async fn timed<T>(total_micros: &AtomicU64, work: impl Future<Output = T>) -> T {
    let started = Instant::now();
    let done = work.await;
    total_micros.fetch_add(started.elapsed().as_micros() as u64, Relaxed);
    done
}
