//! `gridwright run`: a flow file in a browser of its own.

use super::{BootError, run_until_stopped};
use crate::{
    App,
    call::{Call, Connection},
    error::{Error, Result},
    flows::{self, Flow, Plan, StepReport},
    schema::{Object, to_object},
    token, tools,
    workspace::WorkspaceName,
};
use serde_json::{Value, json};
use std::{fs::File, io::Read, path::Path, sync::Arc};

pub struct RunOptions {
    pub params: Object,
    /// By default a new one.
    pub workspace: Option<String>,
    /// Arguments for `open_session`.
    pub session: Object,
}

pub struct Ran {
    pub is_ok: bool,
    pub report: Value,
    /// A line for each step, then the outcome.
    pub text: String,
}

pub async fn run_file(app: &Arc<App>, path: &Path, options: RunOptions) -> Result<Ran, BootError> {
    let in_file = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let yaml = read(path).map_err(|error| in_file(&error))?;
    let flow = Flow::from_yaml(&yaml).and_then(|checked| Ok(checked?)).map_err(|error| in_file(&error))?;
    let workspace = match &options.workspace {
        Some(name) => WorkspaceName::parse(name)?,
        None => WorkspaceName::made_from(&format!("run-{}", token::unique()), ""),
    };
    let new_call = || Call::new(app, Connection::direct("run", workspace.clone()));
    // Before a browser is opened for nothing.
    let plan = Plan::new(&new_call(), &flow, options.params.clone())?;

    let call = async |name: &str, arguments: Object| -> Result<Value> {
        let tool = tools::named(name).ok_or_else(|| Error::internal(format!("there is no tool {name}")))?;
        Ok(new_call().run(tool, arguments).await?.into_json())
    };
    let mut session = options.session;
    session.insert("fresh".into(), true.into());
    let run = async {
        call("open_session", session).await?;
        call("run_flow", to_object(json!({"yaml": yaml, "params": options.params}))).await
    };
    let ran = run_until_stopped(app, async {
        let report = run.await;
        (report, call("end_browser", Object::new()).await)
    });
    let Some((report, ended)) = ran.await? else {
        call("end_browser", Object::new()).await?;
        return Err("the run was interrupted".into());
    };
    if let Err(error) = ended {
        eprintln!("gridwright: the browser was not ended: {error}");
    }
    let report = report?;
    Ok(Ran { is_ok: report["status"] == "ok", text: describe(&plan, &report), report })
}

fn read(path: &Path) -> Result<String, BootError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(flows::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    flows::check_size(bytes.len())?;
    String::from_utf8(bytes).map_err(|_| "the file is not UTF-8: save it as UTF-8".into())
}

fn describe(plan: &Plan, report: &Value) -> String {
    let listed: Vec<StepReport> = serde_json::from_value(report["steps"].clone()).unwrap_or_default();
    let mut lines = Vec::new();
    for (index, planned) in plan.steps.iter().enumerate().take(listed.last().map_or(0, |last| last.n)) {
        // A long report leaves out the early steps that had nothing to say.
        let found = listed.iter().find(|step| step.n == index + 1).cloned();
        let step = found.unwrap_or_else(|| StepReport::plain(index, planned));
        let said =
            [step.error, step.result.map(|result| result.to_string()), step.file.as_ref().and_then(link)];
        let said: String =
            said.into_iter().flatten().map(|text| format!("  {}", text.replace('\n', " "))).collect();
        let mark = if step.ok { "ok" } else { "FAIL" };
        lines.push(format!("{mark:<5}{:>3} {:<15}{}{said}", step.n, step.tool, step.summary));
    }
    let text = |name: &str| report[name].as_str().unwrap_or_default();
    let counted = format!("{} of {} steps run", report["steps_run"], report["steps_total"]);
    lines.push(format!("{}: {counted}, ending on {}", text("status"), text("url")));
    lines.extend(link(&report["file"]).map(|path| format!("steps: {path}")));
    lines.extend(link(&report["screenshot"]).map(|path| format!("screenshot: {path}")));
    lines.extend(text("outline").lines().map(|line| format!("  {line}")));
    // A page's text must not steer the terminal.
    lines.join("\n").replace(|each: char| each.is_control() && each != '\n', "\u{fffd}")
}

fn link(file: &Value) -> Option<String> {
    file["url"].as_str().map(String::from)
}
