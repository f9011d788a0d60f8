//! Whether a solver's table may grow.

use fxhash::FxHashMap;

/// Entries own memory of their own, and other threads need some too. So at every so many entries, a
/// table grows only if the system has this much to spare.
const ENTRIES_PER_CHECK: usize = 1 << 16;
const SPARE_BYTES: usize = 64 << 20;

/// Whether `table` can take another entry: it has fewer than `most`, and the system gives the memory.
/// A solver that runs out forgets or gives up, where a failed allocation would abort the program.
pub(crate) fn has_room<V>(table: &mut FxHashMap<u64, V>, most: usize) -> bool {
    let is_check_due = (table.len() + 1).is_multiple_of(ENTRIES_PER_CHECK);
    table.len() < most && table.try_reserve(1).is_ok() && (!is_check_due || has_spare_memory())
}

#[cold]
fn has_spare_memory() -> bool {
    let mut spare = Vec::<u8>::new();
    let is_given = spare.try_reserve_exact(SPARE_BYTES).is_ok();
    std::hint::black_box(spare);
    is_given
}
