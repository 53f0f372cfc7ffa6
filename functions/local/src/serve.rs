//! `gridwright serve`.

use axum::serve::ListenerExt;
use shared::{
    config::{Config, Layers, Secret, Source},
    local::{self, BootError, DataDir},
};
use tokio::net::TcpListener;

pub async fn serve(layers: Layers) -> Result<(), BootError> {
    let (data_dir, config) = DataDir::open(layers)?;
    let listener = TcpListener::bind(&config.listen).await;
    let listener = listener.map_err(|error| format!("listen: {} cannot be used: {error}", config.listen))?;
    let address = format!("http://{}", listener.local_addr()?);
    let app = local::app(config, &data_dir, Some(address.parse()?))?;
    let router = shared::http::router(&app, |_| true).merge(crate::site::router());

    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let serve = async {
        announce(&app.config, &address);
        axum::serve(listener, router).await
    };
    Ok(local::run_until_stopped(&app, serve).await?.unwrap_or(Ok(()))?)
}

/// A token that the user configured is named and not shown, since this output may go to a log.
fn announce(config: &Config, address: &str) {
    let base = config.public_url.as_ref().map_or(address, |url| url.as_str().trim_end_matches('/'));
    let generated = |key: &str, token: &Option<Secret>| {
        token
            .as_ref()
            .filter(|_| config.source(key) == Source::Generated)
            .map(|token| token.expose().to_owned())
    };
    let token = generated("auth.token", &config.auth.token).unwrap_or("$AUTH_TOKEN".into());
    let sign_in = generated("admin.token", &config.admin.token)
        .map(|token| format!("#token={token}"))
        .unwrap_or_default();
    println!(
        "listening on {address}\n\n\
         Add it to an MCP client:\n  \
         claude mcp add --transport http gridwright \"{base}/mcp?workspace=default\" --header \"Authorization: Bearer {token}\"\n\n\
         Admin site:\n  {base}/{sign_in}"
    );
}
