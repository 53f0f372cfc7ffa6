//! The SDK's configuration, and its errors in our words.

use super::connector::Connector;
use crate::{
    config::ConfigError,
    webdriver::{self, Connections},
};
use aws_sdk_dynamodb::{
    config::{BehaviorVersion, Credentials, IdentityCache, Region},
    error::{ProvideErrorMetadata, SdkError},
};
use aws_smithy_runtime_api::client::http::{SharedHttpConnector, http_client_fn};
use aws_types::{
    SdkConfig,
    sdk_config::{RetryConfig, SharedCredentialsProvider, StalledStreamProtectionConfig, TimeoutConfig},
};
use std::time::Duration;

/// Reads the variables that Lambda sets. Its credentials last as long as the process, so nothing refreshes them.
pub fn configure(variable: impl Fn(&str) -> Option<String>) -> Result<SdkConfig, ConfigError> {
    let required = |name| required(&variable, name);
    let credentials = credentials(&variable)?;

    let endpoint = variable("AWS_ENDPOINT_URL");
    let needs_tls = endpoint.as_ref().is_none_or(|url| !url.starts_with("http:"));
    let client =
        webdriver::client(Connections::Kept, needs_tls).map_err(|error| ConfigError(error.to_string()))?;
    let connector = SharedHttpConnector::new(Connector(client));

    let mut builder = SdkConfig::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::new(required("AWS_REGION")?))
        .credentials_provider(SharedCredentialsProvider::new(credentials))
        .identity_cache(IdentityCache::no_cache())
        .http_client(http_client_fn(move |_, _| connector.clone()))
        .retry_config(
            RetryConfig::standard().with_max_attempts(4).with_initial_backoff(Duration::from_millis(50)),
        )
        // A stuck request must give up while its call's 15 s lease still has time to run.
        .timeout_config(timeouts(3, 8))
        // The connector reads whole bodies, which the timeouts cover.
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
    builder.set_endpoint_url(endpoint);
    Ok(builder.build())
}

pub fn credentials(variable: impl Fn(&str) -> Option<String>) -> Result<Credentials, ConfigError> {
    let (key, secret) =
        (required(&variable, "AWS_ACCESS_KEY_ID")?, required(&variable, "AWS_SECRET_ACCESS_KEY")?);
    Ok(Credentials::new(key, secret, variable("AWS_SESSION_TOKEN"), None, "environment"))
}

pub fn required(variable: impl Fn(&str) -> Option<String>, name: &str) -> Result<String, ConfigError> {
    variable(name).ok_or_else(|| ConfigError(format!("{name} is not set")))
}

/// Seconds for one attempt, and for all of them.
pub fn timeouts(attempt: u64, total: u64) -> TimeoutConfig {
    let config = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(attempt));
    config.operation_timeout(Duration::from_secs(total)).build()
}

/// A cause that a caller may read. AWS's own message names the account and its resources, so only the log gets that.
pub fn explain(service: &str, error: &SdkError<impl ProvideErrorMetadata>) -> String {
    let (cause, detail) = match error {
        SdkError::ServiceError(refusal) => {
            let code = error.code().map_or_else(|| refusal.raw().status().to_string(), str::to_owned);
            (format!("{service} answered {code}"), error.message().map(str::to_owned))
        }
        SdkError::TimeoutError(_) => (format!("{service} did not answer in time"), None),
        SdkError::DispatchFailure(failure) => (
            format!("the connection to {service} failed"),
            Some(format!("{:?}", failure.as_connector_error())),
        ),
        _ => (format!("the exchange with {service} made no sense"), Some(error.to_string())),
    };
    tracing::warn!(detail, "{cause}");
    cause
}
