//! WebDriver BiDi: one socket, typed commands, and events. <https://www.w3.org/TR/webdriver-bidi/>

pub mod activity;
pub mod cdp;
pub mod context;
pub mod input;
pub mod script;
pub mod session;
mod socket;
mod sockets;

pub use socket::{Bidi, Event, Sent};
pub use sockets::{Sockets, answers};

use serde::{Serialize, de::DeserializeOwned};

/// A command's parameters, which name their method and the type of its result.
pub trait Command: Serialize {
    const METHOD: &'static str;
    type Reply: DeserializeOwned + Send + 'static;
}

/// Makes each type a [`Command`]: `Type => "module.method" -> Reply;`.
macro_rules! commands {
    ($($command:ty => $method:literal -> $reply:ty;)*) => {$(
        impl $crate::bidi::Command for $command {
            const METHOD: &'static str = $method;
            type Reply = $reply;
        }
    )*};
}
pub(crate) use commands;
