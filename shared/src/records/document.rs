//! An item's body: a JSON object that carries its format version.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const FORMAT: u64 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u64,
    #[serde(flatten)]
    document: &'a T,
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

pub fn encode(document: &impl Serialize) -> Result<String> {
    serde_json::to_string(&Versioned { format: FORMAT, document }).map_err(Error::internal)
}

/// Refuses a newer format rather than misread it, or overwrite it with less.
pub fn decode<T: DeserializeOwned>(body: &str) -> Result<T> {
    // serde's own message may quote the record, which can hold credentials.
    let damaged = |error: serde_json::Error| {
        Error::records(format!("a record is damaged at column {}", error.column()))
    };
    match serde_json::from_str(body).map_err(damaged)? {
        Version { format } if format > FORMAT => Err(Error::NewerFormat(format)),
        _ => serde_json::from_str(body).map_err(damaged),
    }
}
