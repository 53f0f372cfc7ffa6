//! The shell around the library that makes it a set of Lambda functions.

mod connector;
#[cfg(test)]
pub mod emulator;
mod instance;
mod lambda;
mod monitor;
mod sdk;
mod settings;
#[cfg(test)]
mod template_routes;

pub use lambda::{monitor, reap, serve};
pub(crate) use sdk::{explain, timeouts};
