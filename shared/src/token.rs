//! Random and derived identifiers.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use uuid::Uuid;

/// Unguessable: for credentials.
pub fn secret() -> String {
    Uuid::new_v4().simple().to_string()
}

/// Short, since it goes into the item that every call writes, and unique enough to tell writers apart.
pub fn unique() -> String {
    secret().split_off(20)
}

/// A short, stable name for some text that does not reveal it.
pub fn fingerprint(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(text)[..9])
}
