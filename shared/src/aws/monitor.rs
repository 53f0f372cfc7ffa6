//! Invokes the `monitor` function. One signed request does it, where Lambda's SDK would add to every zip.
//! <https://docs.aws.amazon.com/lambda/latest/api/API_Invoke.html>

use super::{instance::variable, sdk};
use crate::{
    capture::{Invoker, Job},
    error::{Error, Result},
    text::encode_segment,
    webdriver::{self, Connections},
};
use async_trait::async_trait;
use aws_sigv4::{
    http_request::{SignableBody, SignableRequest, SigningSettings, sign},
    sign::v4::SigningParams,
};
use std::time::{Duration, SystemTime};

const TIMEOUT: Duration = Duration::from_secs(4);
/// A second delivery is harmless.
const ATTEMPTS: usize = 2;
/// Queues it and answers 202.
const ASYNCHRONOUS: (&str, &str) = ("x-amz-invocation-type", "Event");

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub struct MonitorFunction(pub String);

#[async_trait]
impl Invoker for MonitorFunction {
    async fn invoke(&self, job: &Job) -> Result<()> {
        let mut cause = String::new();
        for _ in 0..ATTEMPTS {
            match self.send(job).await {
                Ok(()) => return Ok(()),
                Err(error) => cause = error.to_string(),
            }
        }
        Err(Error::CaptureUnavailable(cause))
    }
}

impl MonitorFunction {
    async fn send(&self, job: &Job) -> Result<(), Cause> {
        let region = sdk::required(variable, "AWS_REGION")?;
        let domain = if region.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
        let endpoint = variable("AWS_ENDPOINT_URL_LAMBDA")
            .or_else(|| variable("AWS_ENDPOINT_URL"))
            .unwrap_or_else(|| format!("https://lambda.{region}.{domain}"));
        let url = format!(
            "{}/2015-03-31/functions/{}/invocations",
            endpoint.trim_end_matches('/'),
            encode_segment(&self.0)
        );
        let body = serde_json::to_vec(job)?;

        let identity = sdk::credentials(variable)?.into();
        let parameters = SigningParams::builder()
            .identity(&identity)
            .region(&region)
            .name("lambda")
            .time(SystemTime::now())
            .settings(SigningSettings::default())
            .build()?;
        let signable =
            SignableRequest::new("POST", &url, [ASYNCHRONOUS].into_iter(), SignableBody::Bytes(&body))?;
        let (signature, _) = sign(signable, &parameters.into())?.into_parts();

        let mut request = webdriver::client(Connections::PerCall, !url.starts_with("http:"))?.post(&url);
        for (name, value) in signature.headers().chain([ASYNCHRONOUS]) {
            request = request.header(name, value);
        }
        let reply =
            request.timeout(TIMEOUT).body(body).send().await.map_err(|_| "Lambda could not be reached")?;
        if reply.status().is_success() {
            Ok(())
        } else {
            Err(format!("Lambda answered {}", reply.status()).into())
        }
    }
}
