//! Zeroed memory for hash tables, straight from the operating system.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

/// One cache line of table data.
pub(super) type CacheLine = [AtomicU64; 8];

/// Pages cost time and memory only once they are touched, so a large table starts at once.
pub(super) struct CacheLines(MmapRaw);

impl CacheLines {
    /// About `bytes` of zeroes, or as much as the system will give.
    pub fn zeroed(bytes: usize) -> Self {
        let mut lines = (bytes / size_of::<CacheLine>()).max(1);
        let map = loop {
            match MmapMut::map_anon(lines * size_of::<CacheLine>()) {
                Ok(map) => break map,
                Err(_) if lines > 1 => lines /= 2,
                Err(_) => std::alloc::handle_alloc_error(std::alloc::Layout::new::<CacheLine>()),
            }
        };
        // Only a hint, which saves most address-translation misses; the table works without it.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self(map.into())
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[CacheLine] {
        // SAFETY: the map is page-aligned, initialised, writable and lives as long as `self`.
        // Any bits are a valid `AtomicU64`, and nothing reaches the map except through this slice.
        unsafe {
            std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<CacheLine>())
        }
    }
}

/// Starts loading the cache line in which `place` starts.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
            std::ptr::from_ref(place).cast(),
        );
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::Ordering::Relaxed;

    #[test]
    fn behaves_like_a_zeroed_vector() {
        let memory = CacheLines::zeroed(64 * 100 + 5);
        let mut plain = vec![0; 800];
        for at in (0..800).step_by(7) {
            memory.as_slice()[at / 8][at % 8].store(at as u64, Relaxed);
            plain[at] = at as u64;
        }
        let read: Vec<u64> = memory.as_slice().iter().flatten().map(|word| word.load(Relaxed)).collect();
        assert_eq!(read, plain);
    }
}
