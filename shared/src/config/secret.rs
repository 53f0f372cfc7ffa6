//! A configured value that must not be printed.

use crate::text::{MASK, mask_url_password};
use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Secret(#[schemars(with = "String")] SecretString);

impl Secret {
    pub fn expose(&self) -> &str {
        self.0.expose_secret().trim()
    }

    /// Compares digests, so that the time taken tells neither the content nor the length.
    pub fn matches(&self, offered: &str) -> bool {
        Sha256::digest(self.expose()).as_slice().ct_eq(Sha256::digest(offered).as_slice()).into()
    }
}

impl From<String> for Secret {
    fn from(value: String) -> Self {
        Self(value.into())
    }
}

/// Shows a URL without its password, and nothing of any other value.
impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.expose().contains("://") {
            serializer.serialize_str(&mask_url_password(self.expose()))
        } else {
            serializer.serialize_str(MASK)
        }
    }
}
