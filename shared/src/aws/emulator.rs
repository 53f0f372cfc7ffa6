//! An AWS emulator of a test's own.

use super::sdk;
use crate::webdriver::{self, Connections};
use aws_types::SdkConfig;
use std::{net::TcpListener, process::Stdio, time::Duration};
use tempfile::TempDir;
use tokio::process::{Child, Command};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../infra/local/emulator.sh");

pub struct Emulator {
    pub sdk: SdkConfig,
    pub http: reqwest::Client,
    _process: Child,
    _state: TempDir,
}

impl Emulator {
    pub async fn start(name: &str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (url, state) = (format!("http://127.0.0.1:{port}"), TempDir::new().unwrap());
        let mut command = Command::new(SCRIPT);
        command.arg(name).arg(port.to_string()).arg(state.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = command.kill_on_drop(true).spawn().unwrap();

        let http = webdriver::client(Connections::PerCall, false).unwrap();
        let answers = async {
            while http.get(format!("{url}/_localstack/health")).send().await.is_err() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        tokio::select! {
            status = process.wait() => panic!("{name} ended with {status:?}: has infra/setup/aws.sh installed it?"),
            answered = tokio::time::timeout(Duration::from_secs(180), answers) => answered.expect("the emulator never answered"),
        }
        let variable = |name: &str| match name {
            "AWS_ENDPOINT_URL" => Some(url.clone()),
            "AWS_REGION" => Some("us-east-1".into()),
            "AWS_ACCESS_KEY_ID" | "AWS_SECRET_ACCESS_KEY" => Some("test".into()),
            _ => None,
        };
        Self { sdk: sdk::configure(variable).unwrap(), http, _process: process, _state: state }
    }
}
