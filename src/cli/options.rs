//! Options and value formats that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use serde::Deserialize;

use crate::renju::Size;
use crate::renju::eval::Network;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum GameKind {
    /// Renju, and gomoku under its rules
    #[value(alias = "gomoku")]
    #[serde(alias = "gomoku")]
    Renju,
    Dosa,
}

/// A whole number from 1 to `most`.
pub(super) fn count<T: TryFrom<u64> + Clone + Send + Sync>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

/// `15` or `20x15`.
pub(super) fn board_size(text: &str) -> Result<Size, String> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width), Ok(height)) => Size::new(width, height).map_err(|error| error.to_string()),
        _ => Err("write a size such as 15 or 20x15".into()),
    }
}

#[derive(Args)]
pub(super) struct NetOption {
    /// A network file to use in place of the built-in one, or `untrained`
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
}

impl NetOption {
    pub fn network(&self) -> anyhow::Result<Arc<Network>> {
        match self.net.as_deref() {
            None => Ok(Network::embedded()),
            Some(path) if path == Path::new("untrained") => Ok(crate::train::untrained_network()),
            Some(path) => Network::open(path),
        }
    }
}
