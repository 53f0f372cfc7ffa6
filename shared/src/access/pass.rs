//! The pass in a signed link, which stands in for a credential for one subject and a short while.

use crate::{
    App, clock,
    error::{Error, Result},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;

/// `<expiry>.<signature>`: a pass for `subject` that lasts this many seconds.
pub fn sign(app: &App, subject: &str, lasts: u64) -> Result<String> {
    expiring_at(app, subject, clock::now_secs() + lasts)
}

pub fn verify(app: &App, subject: &str, offered: &str) -> Result<()> {
    let expires = expiry_of(offered);
    if !bool::from(expiring_at(app, subject, expires)?.as_bytes().ct_eq(offered.as_bytes())) {
        Err(Error::Forbidden("this link is not valid".into()))
    } else if expires <= clock::now_secs() {
        Err(Error::Forbidden("this link has expired: ask for a new one".into()))
    } else {
        Ok(())
    }
}

pub fn expiry_of(pass: &str) -> u64 {
    pass.split('.').next().and_then(|expires| expires.parse().ok()).unwrap_or_default()
}

fn expiring_at(app: &App, subject: &str, expires: u64) -> Result<String> {
    let key = app.config.link_key.as_ref().ok_or_else(|| Error::internal("link_key is not set"))?;
    let mac = Hmac::<Sha256>::new_from_slice(key.expose().as_bytes()).map_err(Error::internal)?;
    let signature = mac.chain_update(format!("{expires} {subject}")).finalize().into_bytes();
    Ok(format!("{expires}.{}", BASE64_URL_SAFE_NO_PAD.encode(&signature[..16])))
}
