//! An engine for renju, gomoku and DOSA.
//!
//! | To | See |
//! |---|---|
//! | Play either game, move by move | [`game::Game`] |
//! | Read and write records, with their variations | `record` |
//! | Get lines, defences, proofs and reviews, or play at a level | `analysis` |
//! | Make renju moves and list fouls | [`renju::Position`] |
//! | Search for a renju move | [`renju::Engine`] and [`Limits`] |
//! | Load a network | [`renju::Network`] |
//! | Prove a forced win | [`renju::Solver`] |
//! | Use DOSA's own types | [`dosa::Position`] and [`dosa::Engine`] |
//!
//! `record` and `analysis` need the feature `analysis`, which is on by default. All of this also
//! compiles to WebAssembly. Modules that these pages do not show serve the two programs and Python, and may
//! change in any release.

// The programs' modules are the only users of some helpers.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "analysis")]
pub mod analysis;
#[cfg(any(feature = "cli", feature = "page"))]
mod api;
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod binding;
#[cfg(feature = "book")]
mod book;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod brain;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod dosa;
mod engine;
pub mod game;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod harness;
#[cfg(feature = "cli")]
mod jobs;
#[cfg(feature = "analysis")]
mod proof;
#[cfg(not(target_family = "wasm"))]
mod protocol;
#[cfg(feature = "analysis")]
mod prover;
#[cfg(feature = "analysis")]
pub mod record;
pub mod renju;
#[cfg(feature = "cli")]
mod service;
#[cfg(not(target_family = "wasm"))]
mod store;
mod text;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod web;

pub use engine::{Limits, Line, MAX_THREADS, Monitor, Report, Score};

/// The Rust examples of the manual run as doctests. Each page that has one is included here.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
