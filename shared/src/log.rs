//! JSON log lines on stderr.

use crate::{Runtime, call::Call, clock};
use serde_json::json;
use std::io::Write;
use tracing::{Level, level_filters::LevelFilter};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// `RUST_LOG` sets the level of our own lines only: libraries log whole requests, capabilities and session ids included.
pub fn init() {
    let level =
        std::env::var("RUST_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    let ours = Targets::new().with_target("shared", level).with_target("gridwright", level);
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(std::io::stderr);
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
}

/// The one line that each call leaves. It holds no argument and no message, so no typed text, capability or URL.
pub fn call(call: &Call, tool: &str, status: u16, outcome: &str) {
    let timings = call.timings();
    let mut line = json!({
        "level": "INFO",
        "message": "call",
        "at": clock::now_ms(),
        "who": call.connection.caller.who,
        "workspace": call.workspace().ok().map(|workspace| workspace.name.to_string()),
        "tool": tool,
        "outcome": outcome,
        "faults": u8::from(status >= 500),
        "ms": timings.total_ms,
        "store_ms": timings.store_ms,
        "browser_ms": timings.browser_ms,
    });
    if matches!(call.app.runtime, Runtime::Function) {
        // CloudWatch's embedded metric format needs this object at the line's root, where `tracing` cannot put one.
        let times =
            ["ms", "store_ms", "browser_ms"].map(|name| json!({"Name": name, "Unit": "Milliseconds"}));
        let metrics = [times.as_slice(), &[json!({"Name": "faults", "Unit": "Count"})]].concat();
        let directive = json!({"Namespace": "gridwright", "Dimensions": [[]], "Metrics": metrics});
        line["_aws"] = json!({"Timestamp": clock::now_ms(), "CloudWatchMetrics": [directive]});
    }
    if tracing::enabled!(Level::INFO) {
        let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
    }
}
