//! WebDriver BiDi: one socket, typed commands, and events. <https://www.w3.org/TR/webdriver-bidi/>

pub mod context;
mod socket;
mod sockets;

pub use socket::{Bidi, Event};
pub use sockets::Sockets;

use serde::{Serialize, de::DeserializeOwned};

/// A command's parameters, which name their method and the type of its result.
pub trait Command: Serialize {
    const METHOD: &'static str;
    type Reply: DeserializeOwned + Send + 'static;
}
