//! What the searches of both games share: limits, the clock, scores, the hash table and reports.

mod budget;
mod control;
#[cfg(all(feature = "page", target_family = "wasm"))]
mod host_clock;
mod isa;
mod level;
mod limits;
#[cfg_attr(target_family = "wasm", path = "heap.rs")]
mod memory;
mod report;
mod room;
mod score;
mod table;

pub(crate) use budget::{Budget, Exhausted};
pub(crate) use control::{Control, run_threads};
#[cfg(all(feature = "page", target_family = "wasm"))]
pub(crate) use host_clock::Instant;
pub(crate) use isa::Isa;
pub use level::Level;
pub use limits::Limits;
pub(crate) use memory::prefetch;
pub(crate) use report::Unwatched;
pub use report::{Line, Monitor, Report};
pub(crate) use room::has_room;
pub use score::Score;
pub(crate) use score::value;
pub(crate) use table::{Bound, Entry, Table};
#[cfg(not(all(feature = "page", target_family = "wasm")))]
pub(crate) use web_time::Instant;

/// The seeded generator behind every random choice. Its stream is the same on every machine.
pub(crate) type Random = rand_pcg::Pcg64Mcg;

/// The most search threads an engine runs.
pub const MAX_THREADS: usize = 64;

pub(crate) const DEFAULT_TABLE_BYTES: usize = 16 << 20;

/// Searches recurse a few hundred plies. Only the part in use costs memory.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// What a mutex guards stays usable after a panic elsewhere.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A seed drawn by lot.
pub(crate) fn lot() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(Instant::now())
}

/// A generator for stream `stream` of `seed`.
pub(crate) fn random(seed: u64, stream: u64) -> Random {
    rand::SeedableRng::seed_from_u64(scramble(seed) ^ stream)
}

/// Spreads the bits of a counter, so that hash keys can be made at compile time.
pub(crate) const fn scramble(counter: u64) -> u64 {
    let mut bits = counter.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
