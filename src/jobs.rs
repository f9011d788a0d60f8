//! Numbered jobs, shared out among machines and threads.

use std::fmt;
use std::str::FromStr;
use std::sync::{Mutex, mpsc};

use rayon::ThreadPoolBuilder;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::engine::STACK_BYTES;
pub(crate) use crate::engine::lock;

/// A fixed slice of a schedule: every `count`th job, from the `index`th on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// This slice of the places below `end`.
    pub fn places(self, end: u64) -> impl ExactSizeIterator<Item = u64> {
        let count = (end + self.count - self.index) / self.count;
        (0..count as usize).map(move |at| at as u64 * self.count + self.index - 1)
    }

    /// Whether the job at `place`, counted from 0, is in this slice.
    pub fn holds(self, place: u64) -> bool {
        place % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, such as 2/4".into())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// Runs `jobs` on `threads` workers, each made by `worker`, and gives the results to `collect` on
/// this thread as they come. Once `collect` fails, no more jobs start.
pub(crate) fn run<J, R: Send, W: FnMut(J) -> R>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    worker: impl Fn() -> W + Sync,
    collect: impl FnMut(R) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // Each idle thread of rayon searches all the others for work, so hundreds of spare ones cost seconds.
    let most_jobs = jobs.size_hint().1.unwrap_or(usize::MAX);
    let threads = threads.min(most_jobs).max(1);
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
    let jobs = Mutex::new(jobs);
    let next_job = || lock(&jobs).next();
    pool.in_place_scope(|scope| {
        let (sender, results) = mpsc::sync_channel(64);
        let work_through = move |mut work: W| {
            while let Some(job) = next_job() {
                if sender.send(work(job)).is_err() {
                    break;
                }
            }
        };
        // A broadcast occupies every thread, which a parallel iterator does not promise for jobs that block.
        let worker = &worker;
        scope.spawn_broadcast(move |_, _| work_through(worker()));
        results.into_iter().try_for_each(collect)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_thread_works_at_once_and_each_job_is_done_once() {
        let all_busy = std::sync::Barrier::new(7);
        let worker = || {
            |job: u32| {
                all_busy.wait();
                job
            }
        };
        let mut done = Vec::new();
        run(7, 0..21, worker, |job| {
            done.push(job);
            Ok(())
        })
        .unwrap();
        done.sort_unstable();
        assert_eq!(done, Vec::from_iter(0..21));
    }

    #[test]
    fn a_failure_to_collect_ends_endless_jobs() {
        let failure = run(3, 0_u64.., || |job| job, |_| anyhow::bail!("the disk is full"));
        assert_eq!(failure.unwrap_err().to_string(), "the disk is full");
    }

    #[test]
    fn shards_share_out_every_job_once() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        assert!((0..50).all(|place| shards.iter().filter(|shard| shard.holds(place)).count() == 1));
        for bad in ["0/3", "4/3", "1/0", "1", "a/b", "-1/2"] {
            assert!(bad.parse::<Shard>().is_err(), "{bad}");
        }
    }
}
