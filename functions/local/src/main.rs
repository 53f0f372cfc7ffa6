//! The `gridwright` binary: every function in one process.

mod cli;
mod run;
mod serve;
mod site;

use cli::{Cli, Command};
use shared::local::{
    self, BootError, DataDir,
    doctor::{self, Verdict},
};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::read();
    // A run prints its own account of each call.
    if !matches!(cli.command, Command::Run(_)) || std::env::var_os("RUST_LOG").is_some() {
        shared::log::init();
    }
    // For a single client, more threads would only cost wake-ups.
    let mut runtime = match cli.command {
        Command::Serve => tokio::runtime::Builder::new_multi_thread(),
        _ => tokio::runtime::Builder::new_current_thread(),
    };
    let outcome = runtime.enable_all().build().map_err(BootError::from).and_then(|runtime| {
        let outcome = runtime.block_on(run(cli));
        // A read of stdin may still be blocking a thread, which would hold the exit up.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        outcome
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("gridwright: {error}");
        ExitCode::FAILURE
    })
}

async fn run(cli: Cli) -> Result<ExitCode, BootError> {
    match &cli.command {
        Command::Serve => serve::serve(cli.layers()?).await?,
        Command::Stdio { workspace } => {
            let (data_dir, config) = DataDir::open(cli.layers()?)?;
            local::serve_stdio(&local::app(config, &data_dir, None)?, &data_dir, workspace.as_deref())
                .await?;
        }
        Command::Run(args) => return run::run(cli.layers()?, args).await,
        Command::Skill { folder } => {
            let installed = shared::resources::skill::install(folder);
            println!("{}", installed.map_err(|error| format!("{}: {error}", folder.display()))?.display());
        }
        Command::Doctor => return Ok(report(doctor::examine(cli.layers()).await)),
    }
    Ok(ExitCode::SUCCESS)
}

fn report(findings: Vec<doctor::Finding>) -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    for finding in findings {
        let mark = match finding.verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Fail => {
                code = ExitCode::FAILURE;
                "FAIL"
            }
        };
        println!("{mark:<5}{:<9}{}", finding.part, finding.detail);
    }
    code
}
