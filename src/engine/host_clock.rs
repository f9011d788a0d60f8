//! The clock of the browser board's module, which has no bindings but its own few imports.
#![allow(unsafe_code)]

use std::time::Duration;

// SAFETY: the function takes nothing, and any number that it returns is valid.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds from some start.
    safe fn now() -> f64;
}

/// As much of `std::time::Instant` as the searches use.
#[derive(Clone, Copy, Hash, PartialEq, PartialOrd)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_micros((now() * 1000.0) as u64))
    }

    pub fn checked_add(self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }

    pub fn elapsed(self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}
