//! The properties that SGF's standard lacks. docs/records.md explains them.

pub(super) const MOVE_LIMIT: &str = "MAXPLIES";
pub(super) const IMPOSED: &str = "IMPOSED";
pub(super) const TIMES: &str = "TIMES";
pub(super) const SWAP: &str = "SWAP";
pub(super) const DECLARE: &str = "DECLARE";
/// As renju programs write an offered fifth move.
pub(super) const OFFER: &str = "5A";
