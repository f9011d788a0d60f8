//! One thread that ends engines which overrun, so that games can use plain blocking reads.

use std::process::{Child, Command};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::os::Family;
pub(super) use crate::jobs::lock;

const TICK: Duration = Duration::from_millis(20);
const TICKS_PER_MEASUREMENT: u32 = 5;

/// Why the watchdog ended a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Deadline,
    Memory,
    /// It ended by itself; any children that held its pipes were ended too.
    Exit,
    Halt,
}

/// A running engine, as far as two threads must see it.
pub(super) struct Ward {
    child: Child,
    family: Family,
    pub deadline: Option<Instant>,
    memory_limit: Option<u64>,
    pub peak_memory: Option<u64>,
    pub ended: Option<Reason>,
}

impl Ward {
    pub fn measure(&mut self) {
        if self.ended.is_none() {
            self.peak_memory = self.peak_memory.max(self.family.peak_memory(&self.child));
            if self.memory_limit.is_some() && self.peak_memory > self.memory_limit {
                self.end(Reason::Memory);
            }
        }
    }

    pub fn has_exited(&mut self) -> bool {
        self.ended.is_some() || self.family.has_ended(&mut self.child)
    }

    /// Ends the process and its children, and tells how it ended.
    pub fn end(&mut self, reason: Reason) -> String {
        if self.ended.is_none() {
            self.ended = Some(reason);
            self.family.kill();
            let _ = self.child.kill();
        }
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }

    pub fn child(&mut self) -> &mut Child {
        &mut self.child
    }
}

#[derive(Default)]
pub(crate) struct Watchdog {
    wards: Mutex<Vec<Weak<Mutex<Ward>>>>,
    halted: AtomicBool,
}

impl Watchdog {
    /// Its thread runs for as long as the watchdog is held.
    pub fn start() -> std::io::Result<Arc<Self>> {
        let watchdog = Arc::new(Self::default());
        let weak = Arc::downgrade(&watchdog);
        std::thread::Builder::new().spawn(move || {
            for tick in (0..TICKS_PER_MEASUREMENT).cycle() {
                std::thread::sleep(TICK);
                let Some(watchdog) = weak.upgrade() else { break };
                watchdog.patrol(tick == 0);
            }
        })?;
        Ok(watchdog)
    }

    /// Ends every engine, now and from now on. Games cut short by this do not count.
    pub fn halt(&self) {
        self.halted.store(true, SeqCst);
    }

    pub fn is_halted(&self) -> bool {
        self.halted.load(SeqCst)
    }

    pub(super) fn spawn(
        &self,
        command: &mut Command,
        memory_limit: Option<u64>,
    ) -> std::io::Result<Arc<Mutex<Ward>>> {
        let (child, family) = Family::spawn(command)?;
        let ward = Arc::new(Mutex::new(Ward {
            child,
            family,
            deadline: None,
            memory_limit,
            peak_memory: None,
            ended: None,
        }));
        let mut wards = lock(&self.wards);
        wards.retain(|ward| ward.strong_count() > 0);
        wards.push(Arc::downgrade(&ward));
        Ok(ward)
    }

    fn patrol(&self, measuring: bool) {
        let wards: Vec<_> = lock(&self.wards).iter().filter_map(Weak::upgrade).collect();
        for mut ward in wards.iter().map(|ward| lock(ward)) {
            if self.is_halted() {
                ward.end(Reason::Halt);
            } else if ward.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                ward.end(Reason::Deadline);
            } else if measuring && ward.has_exited() {
                ward.end(Reason::Exit);
            } else if measuring {
                ward.measure();
            }
        }
    }
}
