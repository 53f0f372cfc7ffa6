//! Keeps other sites' pages from using this server through their visitor's browser.

use crate::{
    config::Config,
    destination::is_this_computer,
    error::{Error, Result},
};
use url::Url;

/// DNS rebinding needs a name, so any address passes as `Host`; a name must be localhost or configured.
pub fn check_host_and_origin(config: &Config, host: Option<&str>, origin: Option<&str>) -> Result<()> {
    let refused = |header: &str| {
        Error::Forbidden(format!("this {header} is not allowed: add it to allowed_hosts, or set public_url"))
    };
    let host =
        host.and_then(|host| Url::parse(&format!("http://{host}")).ok()).ok_or_else(|| refused("Host"))?;
    if !(host.domain().is_none() || is_this_computer(&host) || is_configured(config, &host)) {
        return Err(refused("Host"));
    }
    let is_ours = |origin: Url| origin.authority() == host.authority() || is_configured(config, &origin);
    match origin {
        Some(origin) if !Url::parse(origin).is_ok_and(is_ours) => Err(refused("Origin")),
        _ => Ok(()),
    }
}

fn is_configured(config: &Config, url: &Url) -> bool {
    let Some(name) = url.host_str() else { return false };
    config.public_url.as_ref().is_some_and(|public| public.authority() == url.authority())
        || config.allowed_hosts.iter().map(|allowed| allowed.to_lowercase()).any(|allowed| {
            match allowed.strip_prefix('*') {
                Some(suffix) => suffix.starts_with('.') && name.ends_with(suffix),
                None => allowed == name || allowed == url.authority(),
            }
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_our_own_names_and_no_others() {
        let config = Config {
            public_url: "https://gw.example.org/v1".parse().ok(),
            allowed_hosts: vec!["*.CDN.example".into(), "box".into()],
            ..Config::default()
        };
        let passes = |host, origin| check_host_and_origin(&config, Some(host), origin).is_ok();
        for host in
            ["localhost:8000", "127.0.0.1:8000", "[::1]:1", "gw.example.org", "a.cdn.example", "box:8000"]
        {
            assert!(passes(host, None) && passes(host, Some("https://a.cdn.example")), "{host}");
        }
        assert!(passes("localhost:8000", Some("http://localhost:8000")));
        for origin in ["http://localhost:3000", "https://evil.example", "null", "https://evilcdn.example"] {
            assert!(!passes("localhost:8000", Some(origin)), "{origin}");
        }
        assert!(!passes("evil.example:8000", Some("http://evil.example:8000")));
    }
}
