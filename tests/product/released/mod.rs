//! What was released keeps working: the library, the flags, the JSON fields and the stored files.
//!
//! The release's own programs wrote everything in `stored/v1`. Those files never change.

mod commands;
#[cfg(unix)]
pub mod files;

use std::path::{Path, PathBuf};

fn stored(name: &str) -> PathBuf {
    Path::new("tests/product/stored/v1").join(name)
}

fn stored_text(name: &str) -> String {
    std::fs::read_to_string(stored(name)).unwrap()
}
