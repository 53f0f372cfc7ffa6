//! All of gridwright's logic. The Lambda functions and the local binary are thin shells around it.

pub mod access;
mod admin;
mod app;
#[cfg(feature = "aws")]
pub mod aws;
pub mod bidi;
pub mod blobs;
pub mod browsers;
pub mod call;
pub mod capabilities;
pub mod capture;
pub mod clock;
pub mod config;
pub mod destination;
pub mod error;
pub mod files;
pub mod flows;
pub mod http;
#[cfg(feature = "local")]
pub mod local;
pub mod log;
pub mod loose;
pub mod mcp;
pub mod page;
pub mod recordings;
pub mod records;
#[cfg(test)]
mod reference;
pub mod resources;
pub mod schema;
mod seal;
pub mod secrets;
pub mod site_data;
#[cfg(test)]
mod testing;
pub mod text;
pub mod token;
pub mod tools;
pub mod webdriver;
pub mod workspace;
mod yaml;

pub use app::{App, Runtime};
