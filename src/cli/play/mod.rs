//! `stoneline play`

mod command;
mod input;
mod save_file;
mod terminal;
mod texts;

pub(super) use command::Play;
