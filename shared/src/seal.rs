//! Encrypts what must be stored but not be readable from the store alone.

use crate::error::{Error, Result};
use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use ring::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    hkdf::{HKDF_SHA256, Salt},
    rand::{SystemRandom, generate},
};

pub struct Seal(LessSafeKey);

impl Seal {
    /// `key` must be random, not a password. What is sealed for one `purpose` opens for no other.
    pub fn new(key: &str, purpose: &str) -> Result<Self> {
        let (root, info) =
            (Salt::new(HKDF_SHA256, b"gridwright").extract(key.as_bytes()), [purpose.as_bytes()]);
        let derived = root.expand(&info, &AES_256_GCM).map_err(Error::internal)?;
        Ok(Self(LessSafeKey::new(UnboundKey::from(derived))))
    }

    pub fn close(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
        let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).map_err(Error::internal)?.expose();
        let sealed =
            self.0.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes);
        sealed.map_err(Error::internal)?;
        bytes.extend(nonce);
        Ok(bytes)
    }

    /// None if it was sealed with another key, or altered.
    pub fn open(&self, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let nonce = sealed.split_off(sealed.len().checked_sub(NONCE_LEN)?);
        let nonce = Nonce::try_assume_unique_for_key(&nonce).ok()?;
        let length = self.0.open_in_place(nonce, Aad::empty(), &mut sealed).ok()?.len();
        sealed.truncate(length);
        Some(sealed)
    }

    pub fn close_text(&self, text: &str) -> Result<String> {
        Ok(BASE64_STANDARD_NO_PAD.encode(self.close(text.into())?))
    }

    pub fn open_text(&self, sealed: &str) -> Option<String> {
        String::from_utf8(self.open(BASE64_STANDARD_NO_PAD.decode(sealed).ok()?)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opens_only_with_the_same_key_and_purpose() {
        let seal = |key, purpose| Seal::new(key, purpose).unwrap();
        let sealed = seal("k", "a").close_text("hunter2").unwrap();
        assert_eq!(seal("k", "a").open_text(&sealed).as_deref(), Some("hunter2"));
        assert_ne!(seal("k", "a").close_text("hunter2").unwrap(), sealed);
        assert_eq!((seal("k", "b").open_text(&sealed), seal("j", "a").open_text(&sealed)), (None, None));
        assert_eq!(seal("k", "a").open(vec![1, 2, 3]), None);
    }
}
