//! `gridwright run`.

use clap::Args;
use shared::{
    config::Layers,
    local::{self, BootError, DataDir, RunOptions},
    schema::Object,
};
use std::{path::PathBuf, process::ExitCode};

#[derive(Args)]
pub struct RunArgs {
    /// The flow's YAML file
    #[arg(value_name = "FLOW.yaml")]
    file: PathBuf,
    /// A parameter's value; repeat it for each
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = name_and_value)]
    params: Vec<(String, String)>,
    /// chrome or firefox
    #[arg(long)]
    browser: Option<String>,
    /// Run the browser with no window
    #[arg(long)]
    headless: bool,
    /// Use this workspace's settings and saved sign-ins, ending any browser that it holds
    #[arg(long)]
    workspace: Option<String>,
    /// Print the run's report as JSON
    #[arg(long)]
    json: bool,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

pub async fn run(layers: Layers, args: &RunArgs) -> Result<ExitCode, BootError> {
    let (data_dir, config) = DataDir::open(layers)?;
    let options = RunOptions {
        params: args.params.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect(),
        workspace: args.workspace.clone(),
        session: Object::from_iter([
            ("browser".into(), args.browser.clone().into()),
            ("headless".into(), args.headless.then_some(true).into()),
        ]),
    };
    let ran = local::run_file(&local::app(config, &data_dir, None)?, &args.file, options).await?;
    println!("{}", if args.json { ran.report.to_string() } else { ran.text });
    Ok(if ran.is_ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
