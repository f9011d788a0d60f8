//! `stoneline play`

mod command;
mod input;
mod terminal;
mod texts;

pub(super) use command::Play;
