//! Zeroed memory for hash tables where there is no operating system to map it, as in a browser.

use std::sync::atomic::AtomicU64;

/// One cache line of table data.
pub(super) type CacheLine = [AtomicU64; 8];

pub(super) struct CacheLines(Vec<CacheLine>);

impl CacheLines {
    /// About `bytes` of zeroes, or as much as the allocator will give.
    pub fn zeroed(bytes: usize) -> Self {
        let mut count = (bytes / size_of::<CacheLine>()).max(1);
        let mut lines = Vec::new();
        while count > 1 && lines.try_reserve_exact(count).is_err() {
            count /= 2;
        }
        lines.resize_with(count, CacheLine::default);
        Self(lines)
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[CacheLine] {
        &self.0
    }
}

/// WebAssembly has no such hint.
#[inline(always)]
pub(crate) fn prefetch<T>(_place: &T) {}
