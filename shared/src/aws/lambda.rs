//! Hands a router, or the reaper, to Lambda's runtime.

use super::instance::{Instance, Running, variable};
use crate::{
    App,
    capture::{self, Job},
    clock,
    http::Function,
    log,
    workspace::reaper,
};
use axum::{
    body::{Body, HttpBody},
    http::header::CONTENT_LENGTH,
    response::Response,
};
use futures_util::{StreamExt, stream};
use lambda_http::{Request, service_fn, tower::ServiceExt};
use lambda_runtime::{Error, LambdaEvent};
use serde::de::IgnoredAny;
use std::{convert::Infallible, process::ExitCode, sync::Arc};

/// The `main` of a function that serves HTTP.
pub fn serve(function: Function) -> ExitCode {
    run(async {
        let streams = match variable("RESPONSE_MODE").as_deref() {
            Some("stream") => true,
            Some("buffer") => false,
            _ => return Err("RESPONSE_MODE must be stream or buffer, as the function's routes are".into()),
        };
        let instance = Instance::boot(Some(function)).await?;
        let handler = service_fn(|request| respond(&instance, request));
        if streams {
            lambda_http::run_with_streaming_response(handler).await
        } else {
            lambda_http::run(handler).await
        }
    })
}

/// The `main` of the scheduled sweep. It fails if any browser could not be tended, which is what the alarm watches.
pub fn reap() -> ExitCode {
    run(async {
        let instance = Instance::boot(None).await?;
        let sweep = async |_: LambdaEvent<IgnoredAny>| {
            let app = instance.running().await.app;
            let swept = reaper::sweep(&app).await;
            settle(&app).await;
            let swept = swept.inspect_err(|error| tracing::error!(%error, "the sweep failed"))?;
            tracing::info!(swept.pinged, swept.reaped, swept.lost, swept.spared, swept.failed, "swept");
            match swept.failed {
                0 => Ok(swept),
                failed => Err(Error::from(format!("{failed} browsers could not be tended"))),
            }
        };
        lambda_runtime::run(service_fn(sweep)).await
    })
}

/// The `main` of the function that listens to a captured browser.
pub fn monitor() -> ExitCode {
    run(async {
        let instance = Instance::boot(None).await?;
        let listen = async |event: LambdaEvent<Job>| {
            let app = instance.running().await.app;
            // cargo-lambda sends the time that is left, where Lambda sends the time at which it ends.
            let (deadline_ms, now_ms) = (event.context.deadline, clock::now_ms());
            let deadline_ms = if deadline_ms < now_ms / 2 { now_ms + deadline_ms } else { deadline_ms };
            capture::monitor::run(app, event.payload, deadline_ms).await.map_err(Error::from)
        };
        lambda_runtime::run(service_fn(listen)).await
    })
}

fn run(function: impl Future<Output = Result<(), Error>>) -> ExitCode {
    log::init();
    // An instance takes one call at a time on a share of one core, where more threads would only cost wake-ups.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match runtime.map_err(Error::from).and_then(|runtime| runtime.block_on(function)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!(%error, "the function stopped");
            ExitCode::FAILURE
        }
    }
}

async fn respond(instance: &Instance, request: Request) -> Result<Response, Infallible> {
    let Running { app, router } = instance.running().await;
    let mut response = router.oneshot(request).await?;
    let Some(length) = response.body().size_hint().exact() else {
        return Ok(response.map(|body| ending_when_settled(body, app)));
    };
    settle(&app).await;
    // Users of API Gateway report that it hangs on a streamed reply with neither a body nor this header.
    response.headers_mut().entry(CONTENT_LENGTH).or_insert(length.into());
    Ok(response)
}

fn ending_when_settled(body: Body, app: Arc<App>) -> Body {
    let settled = stream::once(async move { settle(&app).await }).flat_map(|()| stream::empty());
    Body::from_stream(body.into_data_stream().chain(settled))
}

/// Lambda freezes the process once a reply has ended, with any lease still held and any socket still open.
async fn settle(app: &App) {
    app.tasks.close();
    app.tasks.wait().await;
    app.tasks.reopen();
}
