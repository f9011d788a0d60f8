//! `analysis` in lines of JSON, for `stoneline serve` and both builds of the board.
//! protocol/analysis.md specifies them.

mod about;
mod fields;
mod message;
#[cfg(all(feature = "page", target_family = "wasm"))]
mod module;
mod outside;
mod request;
#[cfg(test)]
mod typescript;

pub(crate) use message::{Client, Id, Message, Reply};
pub(crate) use outside::OutsideEngine;
pub(crate) use request::{MAX_REQUEST_BYTES, Request, Task};
