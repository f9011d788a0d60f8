//! Weaker play for people: less thought, a looser choice among good moves, and oversights.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Limits, Random, Report};

/// A playing strength from 1, which a child can beat, to 10, full strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

struct Handicap {
    depth: u32,
    nodes: u64,
    /// Any move within this many points of the best may be played.
    slack: i32,
    /// Moves in a hundred that are played without looking.
    careless: u32,
}

const HANDICAPS: [Handicap; 9] = [
    Handicap { depth: 1, nodes: 1000, slack: 600, careless: 65 },
    Handicap { depth: 1, nodes: 1000, slack: 500, careless: 35 },
    Handicap { depth: 1, nodes: 1000, slack: 400, careless: 15 },
    Handicap { depth: 2, nodes: 2000, slack: 300, careless: 5 },
    Handicap { depth: 2, nodes: 4000, slack: 200, careless: 0 },
    Handicap { depth: 3, nodes: 8000, slack: 120, careless: 0 },
    Handicap { depth: 5, nodes: 20_000, slack: 60, careless: 0 },
    Handicap { depth: 8, nodes: 60_000, slack: 30, careless: 0 },
    Handicap { depth: 12, nodes: 200_000, slack: 10, careless: 0 },
];

impl Level {
    /// Full strength.
    pub const FULL: Self = Self(10);

    /// The level with this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number))
    }

    /// From 1 to 10.
    pub fn number(self) -> u8 {
        self.0
    }

    fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }

    /// Narrows `limits` to this level's amount of thought.
    pub(crate) fn restrict(self, limits: Limits) -> Limits {
        self.handicap().map_or(limits, |handicap| limits.depth(handicap.depth).nodes(handicap.nodes).lines(4))
    }

    /// Picks the move to play from a search, or now and then one of the `casual` moves.
    pub(crate) fn choose<M: Copy>(
        self,
        report: &Report<M>,
        casual: impl FnOnce() -> Vec<M>,
        random: &mut Random,
    ) -> Option<M> {
        let best = report.lines.first()?;
        // Even a beginner finishes a line that lacks one stone.
        let Some(handicap) = self.handicap().filter(|_| best.score.win_in() != Some(1)) else {
            return report.best_move();
        };
        let choices = if random.random_ratio(handicap.careless, 100) {
            casual()
        } else {
            let slack = if best.score.win_in().is_some() { 0 } else { handicap.slack };
            let good = report.lines.iter().filter(|line| line.score.0 >= best.score.0 - slack);
            good.map(|line| line.moves[0]).collect()
        };
        choices.choose(random).copied().or(report.best_move())
    }
}
