//! The properties that SGF's standard lacks. docs/records.md explains them.

pub(super) const MOVE_LIMIT: &str = "MAXPLIES";
pub(super) const IMPOSED: &str = "IMPOSED";
pub(super) const TIMES: &str = "TIMES";
pub(super) const SWAP: &str = "SWAP";
pub(super) const DECLARE: &str = "DECLARE";
/// The value of `RU` that makes a game DOSA, and that game's set-up.
pub(super) const DOSA: &str = "dosa";
pub(super) const LAYOUT: &str = "LAYOUT";
pub(super) const FIRST: &str = "FIRST";
pub(super) const POSITION: &str = "POSITION";
/// As renju programs write an offered fifth move.
pub(super) const OFFER: &str = "5A";
