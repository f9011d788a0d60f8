//! The brain as Yixin-Board's engine. Its pairs are the row and then the column, which matters only
//! where a point is named.

mod command;
#[cfg_attr(not(feature = "book"), path = "no_database.rs")]
mod database;
mod dialogues;
mod display;
#[cfg(feature = "book")]
mod entries;
mod manager;
mod obey;

pub(super) use command::{Command, Database, Edit};
pub(super) use manager::YixinBoard;
pub(super) use obey::obey;
