//! What the Python package needs beyond the public library. It may change in any release.

mod arrays;
mod bot;
mod played;
mod service;
mod waiting;

pub use arrays::{Batch, SelfPlay, Steps};
pub use bot::{BotEvent, BotSession};
pub use played::Played;
pub use service::{Service, read_records};
pub use waiting::Interrupted;
