//! Serves the board's page on this machine, and answers its requests.
//!
//! The page's files are public. A post to `ask` or `settings` needs the key of the printed address.

mod answer;
mod files;
mod key;
mod listen;
mod settings;
mod site;

pub(crate) use key::redirect_file;
pub(crate) use listen::Server;
pub(crate) use settings::Opened;
