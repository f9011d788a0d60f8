//! The INFO keys that both games share, and the limits that follow from them.

use std::time::Duration;

use crate::engine::{Limits, MAX_THREADS};
use crate::protocol::info::{Info, MessageForm};

const MIB: u64 = 1 << 20;
/// When the manager sets no limit of any kind.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// `timeout_turn 0` gets about a millisecond, and the same move on every machine.
const INSTANT_NODES: u64 = 2000;
const UNLIMITED_CLOCK: i64 = i32::MAX as i64;
/// The program, the network with one rule's rows, and the patterns of every rule or size that it may meet.
const BASE_MEMORY: u64 = 24 * MIB;
const THREAD_MEMORY: u64 = 2 * MIB;
/// The largest `hash_size` is 2 to this power in KiB.
pub(super) const MAX_HASH_POWER: u32 = if usize::BITS < 64 { 20 } else { 25 };

/// Zero is no limit, unless a field says otherwise.
#[derive(Clone, Default)]
pub(super) struct Settings {
    /// Zero is at once.
    turn: Option<Duration>,
    whole_game: Option<Duration>,
    /// What the manager said about the clock since the last move.
    told_left: Option<i64>,
    /// Our own count, for managers that say nothing.
    spent: Duration,
    increment: Duration,
    memory: u64,
    table_kib: u64,
    nodes: u64,
    depth: u64,
    threads: u64,
    pub pondering: bool,
    pub detail: i64,
    pub form: MessageForm,
    pub is_book_off: bool,
    pub is_book_read_only: bool,
}

impl Settings {
    /// Ignores what is not one of these settings.
    pub fn set(&mut self, info: Info) {
        match info {
            Info::TimeoutTurn(time) => self.turn = Some(time),
            Info::TimeoutMatch(time) => self.whole_game = Some(time),
            Info::TimeLeft(milliseconds) => self.told_left = Some(milliseconds),
            Info::TimeIncrement(time) => self.increment = time,
            Info::MaxMemory(bytes) => self.memory = bytes,
            Info::HashSize(kib) => self.table_kib = kib.min(1 << MAX_HASH_POWER),
            Info::MaxNode(nodes) => self.nodes = nodes,
            Info::MaxDepth(depth) => self.depth = depth,
            Info::ThreadNum(threads) => self.threads = threads,
            Info::Pondering(is_on) => self.pondering = is_on,
            Info::ShowDetail(detail) => self.detail = detail,
            Info::Messages(form) => self.form = form,
            Info::UseDatabase(is_on) => self.is_book_off = !is_on,
            Info::DatabaseReadOnly(is_on) => self.is_book_read_only = is_on,
            _ => {}
        }
    }

    pub fn new_game(&mut self) {
        self.spent = Duration::ZERO;
    }

    /// Notes a move that took `time`.
    pub fn charge(&mut self, time: Duration) {
        if let (Some(left), Some(whole)) = (self.clock(), self.whole_game) {
            self.spent = whole.saturating_sub(left + self.increment);
        }
        self.spent += time;
        self.told_left = None;
    }

    fn clock(&self) -> Option<Duration> {
        match self.told_left {
            Some(UNLIMITED_CLOCK..) => None,
            Some(..=0) if self.whole_game == Some(Duration::ZERO) => None,
            Some(left) => Some(Duration::from_millis(left.max(0) as u64)),
            None => {
                self.whole_game.filter(|whole| !whole.is_zero()).map(|whole| whole.saturating_sub(self.spent))
            }
        }
    }

    /// For a move that was asked for `waited` ago, with up to `moves` to make in this game.
    pub fn limits(&self, waited: Duration, moves: u32) -> Limits {
        let mut limits = Limits { playing: true, ..Limits::default() };
        if self.nodes > 0 {
            limits = limits.nodes(self.nodes);
        }
        if self.depth > 0 {
            limits = limits.depth(self.depth.min(u32::MAX.into()) as u32);
        }
        if let Some(left) = self.clock() {
            limits = limits.within_clock(left.saturating_sub(waited), self.increment, moves);
        }
        match self.turn {
            Some(Duration::ZERO) => limits.nodes(INSTANT_NODES),
            Some(turn) => limits.within_turn(turn.saturating_sub(waited)),
            None if self.nodes == 0 && self.depth == 0 && self.clock().is_none() => {
                limits.within_turn(DEFAULT_TURN)
            }
            None => limits,
        }
    }

    pub fn threads(&self) -> usize {
        let affordable = if self.memory == 0 {
            u64::MAX
        } else {
            self.memory.saturating_sub(BASE_MEMORY) / (2 * THREAD_MEMORY)
        };
        self.threads.min(affordable).clamp(1, MAX_THREADS as u64) as usize
    }

    /// As much as a move can use, since a table that fits the processor's cache is faster. The
    /// clock's present state does not count, as each new size empties the table.
    pub fn table_bytes(&self) -> usize {
        let by_game = self.whole_game.filter(|whole| !whole.is_zero()).map(|whole| whole / 20);
        let by_nodes = (self.nodes > 0).then(|| Duration::from_micros(self.nodes / 2));
        let thought = by_nodes.or([self.turn, by_game].into_iter().flatten().min()).unwrap_or(DEFAULT_TURN);
        let wanted = match thought.as_millis() * self.threads() as u128 {
            _ if self.table_kib > 0 => self.table_kib << 10,
            ..=10 => 2 * MIB,
            11..=1000 => 16 * MIB,
            1001..=10_000 => 64 * MIB,
            _ => 256 * MIB,
        };
        let spare = self.memory.saturating_sub(BASE_MEMORY + THREAD_MEMORY * self.threads() as u64);
        let allowed = if self.memory == 0 { u64::MAX } else { (spare / 8 * 7).max(MIB / 4) };
        wanted.min(allowed) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(pairs: &[(&str, &str)]) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in pairs {
            settings.set(Info::parse(key, value).unwrap().unwrap());
        }
        settings
    }

    fn longest(settings: &Settings) -> Option<u128> {
        settings.limits(Duration::ZERO, 50).time.map(|time| time.as_millis())
    }

    #[test]
    fn the_tightest_clock_decides() {
        assert!(longest(&settings(&[])).is_some_and(|time| (4500..5000).contains(&time)));
        assert_eq!(longest(&settings(&[("max_node", "1000"), ("time_left", "2147483647")])), None);
        assert_eq!(longest(&settings(&[("timeout_turn", "9000"), ("time_left", "-20")])), Some(0));
        assert!(
            longest(&settings(&[("timeout_turn", "9000"), ("timeout_match", "0"), ("time_left", "0")]))
                > Some(8000)
        );
        assert!(longest(&settings(&[("timeout_turn", "9000"), ("time_left", "900")])) < Some(300));
        assert_eq!(settings(&[("timeout_turn", "0")]).limits(Duration::ZERO, 50).nodes, Some(INSTANT_NODES));
    }

    #[test]
    fn without_time_left_the_brain_keeps_its_own_clock() {
        let mut settings = settings(&[("timeout_match", "10000")]);
        let fresh = longest(&settings);
        settings.charge(Duration::from_secs(5));
        settings.charge(Duration::from_secs(4));
        assert_eq!(settings.clock(), Some(Duration::from_secs(1)));
        settings.new_game();
        assert_eq!(longest(&settings), fresh);
    }

    #[test]
    fn the_memory_limit_outranks_hash_size_and_threads() {
        let tight = settings(&[("hash_size", "1000000"), ("thread_num", "64"), ("max_memory", "32000000")]);
        assert_eq!(tight.threads(), 1);
        assert!(tight.table_bytes() < 6_000_000);
        assert_eq!(settings(&[("hash_size", "65536")]).table_bytes(), 64 << 20);
    }
}
