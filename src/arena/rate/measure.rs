//! Measures the ladder by a match between each rung and the one below it.

use std::path::Path;

use super::estimate::Tally;
use super::ladder::{LADDER, Rung, home_setup};
use super::pairs::{add_ladder, count, play_pair};
use crate::arena::plan::Plan;
use crate::arena::runner::{Table, Watchdog};
use crate::jobs;

pub(crate) struct Measurement<'a> {
    /// For each step of the ladder.
    pub games: u64,
    pub seed: u64,
    pub concurrency: usize,
    /// A `pbrain-stoneline` that plays in place of this program's own brain.
    pub brain: Option<&'a Path>,
}

impl Measurement<'_> {
    /// Gives `report` each rung, its rating, and its games against the rung below.
    pub fn run(
        &self,
        watchdog: &Watchdog,
        mut report: impl FnMut(Rung, i32, Tally) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut plan = Plan { seed: self.seed, ..Plan::plain(&home_setup(), Vec::new(), 0) };
        add_ladder(&mut plan, self.games, self.brain)?;
        let mut rating = 0.0;
        report(LADDER[0].0, 0, Tally::default())?;
        for (place, &(rung, _)) in LADDER.iter().enumerate().skip(1) {
            let worker = || {
                let mut table = Table::new(&plan, watchdog);
                move |round: u64| play_pair(&mut table, [place, place - 1], round, self.games)
            };
            let mut tally = Tally::default();
            jobs::run(self.concurrency, 0..self.games.div_ceil(2), worker, |pair| {
                for entry in pair? {
                    count(&mut tally, &entry, place);
                }
                Ok(())
            })?;
            // One more draw keeps the step finite.
            let odds = (tally.points() + 0.5) / (f64::from(tally.games()) - tally.points() + 0.5);
            rating += 400.0 * odds.log10();
            report(rung, rating.round() as i32, tally)?;
        }
        Ok(())
    }
}
