//! Runs a plan's steps on one page, under one lease, by the path that a single page tool takes.

use super::{
    Detail, Plan, Report, StepReport,
    plan::Planned,
    report::{Status, abridged},
};
use crate::{
    call::{Call, Job, Reply, Work},
    error::{Error, Result},
    files::FileEntry,
    page::{Page, PageFields, PageState},
    schema::to_object,
    tools::Effects,
    workspace::control::Phase,
};
use futures_util::future::BoxFuture;
use parking_lot::{Mutex, MutexGuard};
use serde_json::json;
use std::time::Duration;
use tokio::time::{Instant, timeout, timeout_at};

/// Quick steps share one look at the store for an operator who is waiting.
const CONTROL_CHECK_EVERY: Duration = Duration::from_millis(100);
/// For each of the screenshot and the outline: the page that failed a step may be frozen.
const EVIDENCE_WAIT: Duration = Duration::from_secs(5);
/// A function is stopped at 900 s, however long its browser took to open.
const LONGEST_CALL: Duration = Duration::from_secs(870);

struct Run<'a> {
    call: &'a Call,
    plan: &'a Plan,
    detail: Detail,
    latest_end: Instant,
    /// Kept outside the work, which is dropped if the browser or the lease is lost.
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    steps: Vec<StepReport>,
    begun: usize,
    has_failed: bool,
}

pub async fn run(call: &Call, tool: &'static str, plan: &Plan, detail: Detail) -> Result<Reply> {
    let first = &plan.steps.first().ok_or_else(|| Error::invalid("steps is empty"))?.step;
    let run =
        Run { call, plan, detail, latest_end: Instant::now() + LONGEST_CALL, progress: Mutex::default() };
    let target = plan.name.clone().unwrap_or_else(|| format!("{} steps", plan.steps.len()));
    let job =
        Job { call, tool, effects: plan.effects(), action: first.action, arguments: &first.args, work: &run };
    job.run(Some(target)).await.map_err(|error| match run.progress().begun {
        0 => error,
        begun => error.noted(format!("The flow had reached step {begun} of {}", plan.steps.len())),
    })
}

impl Work for Run<'_> {
    fn on<'a>(&'a self, page: &'a mut Page) -> BoxFuture<'a, Result<Reply>> {
        Box::pin(async move {
            // It starts again if the browser turns out to be gone before anything has acted.
            *self.progress() = Progress::default();
            page.params = self.plan.params.clone();
            page.trusts_scripts = self.plan.is_global;
            self.steps(page).await?;
            if !self.progress().has_failed {
                return self.report(page.fields().await?, None, None);
            }
            let screenshot = timeout(EVIDENCE_WAIT, screenshot(page)).await.ok().flatten();
            let seen =
                timeout(EVIDENCE_WAIT, async { (page.glance().await.ok(), page.fields().await.ok()) }).await;
            let (outline, fields) = seen.unwrap_or_default();
            let fields = fields.unwrap_or_else(|| last_known(&page.state));
            self.report(fields, screenshot, outline.filter(|lines| !lines.is_empty()))
        })
    }

    /// Once a step has begun, a lost browser is a failed run too: the caller must learn how far it got.
    fn conclude(&self, outcome: Result<Reply>, page: &PageState) -> Result<Reply> {
        let (begun, reported) = {
            let progress = self.progress();
            (progress.begun, progress.steps.len())
        };
        match outcome {
            Err(error) if begun > 0 && !matches!(error, Error::Reopened(_)) => {
                if begun > reported {
                    self.fail(reported, &error);
                }
                self.report(last_known(page), None, None)
            }
            other => other,
        }
    }
}

impl Run<'_> {
    /// Fails only when the browser is in doubt.
    async fn steps(&self, page: &mut Page) -> Result<()> {
        let (mut control_checked, total) = (Instant::now(), self.plan.steps.len());
        let deadline = self.latest_end.min(Instant::now() + self.plan.timeout);
        for (index, planned) in self.plan.steps.iter().enumerate() {
            let Planned { step, private } = planned;
            if control_checked.elapsed() >= CONTROL_CHECK_EVERY {
                if let Err(stop) = self.give_way(page).await {
                    self.fail(index, &stop.noted("This step was not begun"));
                    break;
                }
                control_checked = Instant::now();
            }
            self.call.report(format!("step {} of {total}: {}", index + 1, step.tool.name));
            self.progress().begun = index + 1;
            page.brief = index + 1 < total;
            let performed = self.call.trail.perform(page, step.tool, step.action, &step.args, private);
            let out_of_time = |_| Err(Error::FlowTimeout(self.plan.timeout.as_secs()));
            let report = StepReport::plain(index, planned);
            let outcome = timeout_at(deadline, performed).await.unwrap_or_else(out_of_time);
            let news = page.take_step_news();
            match outcome.and_then(|reply| reply.and(&news)) {
                Ok(reply) => {
                    let report = report.succeeded(planned, reply, self.detail);
                    if !page.brief && step.tool.effects == Effects::Reads && report.result.is_some() {
                        page.forgo_head();
                    }
                    self.progress().steps.push(report);
                }
                Err(error @ Error::Page(_)) if step.continues_on_error => {
                    self.progress().steps.push(report.failed(&error));
                }
                Err(doubt @ Error::Driver(_)) => {
                    page.state.took_input |= step.tool.effects_of(&step.args) == Effects::Inputs && index > 0;
                    return Err(doubt);
                }
                Err(error) => {
                    self.fail(index, &error);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Fails if an operator is waiting to take control.
    async fn give_way(&self, page: &Page) -> Result<()> {
        let workspace = self.call.workspace()?;
        match self.call.in_store(workspace.control(&page.link.held)).await?.phase() {
            Some(Phase::Pending) => Err(Error::Controlled),
            // The call path lets only reads run while a person has control.
            Some(Phase::Held) | None => Ok(()),
        }
    }

    fn fail(&self, index: usize, error: &Error) {
        let mut progress = self.progress();
        progress.has_failed = true;
        progress
            .steps
            .extend(self.plan.steps.get(index).map(|step| StepReport::plain(index, step).failed(error)));
        self.call.trail.fail_with(error.code());
    }

    fn report(
        &self,
        page: PageFields,
        screenshot: Option<FileEntry>,
        outline: Option<String>,
    ) -> Result<Reply> {
        let progress = self.progress();
        let is_whole = !progress.has_failed && progress.steps.len() == self.plan.steps.len();
        let reply = Reply::of(&Report {
            status: if is_whole { Status::Ok } else { Status::Failed },
            steps_run: progress.begun,
            steps_total: self.plan.steps.len(),
            // A page's HTTP status is in the result of the step that loaded it.
            page: PageFields { status: None, ..page },
            steps: abridged(progress.steps.clone(), self.detail),
            screenshot,
            outline: outline.clone(),
        })?;
        Ok(match outline {
            Some(lines) => reply.with_lines("outline", lines),
            None => reply,
        })
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock()
    }
}

fn last_known(page: &PageState) -> PageFields {
    PageFields { url: page.url.clone(), title: page.title.clone(), ..PageFields::default() }
}

async fn screenshot(page: &mut Page) -> Option<FileEntry> {
    let (_, action) = super::page_tools().find(|(tool, _)| tool.name == "screenshot")?;
    let mut reply = action.run(page, &to_object(json!({"filename": "failed-run.png"}))).await.ok()?;
    serde_json::from_value(reply.fields.shift_remove("file")?).ok()
}
