//! The order of a match's games. A game keeps its number when the match grows.

use serde::{Deserialize, Serialize};

use crate::game::BySide;
use crate::jobs::Shard;

/// How far a match reached before engines were added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub engines: usize,
    pub rounds: u64,
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// From 1. An odd number and the next are a pair: one opening with both colours.
    pub number: u64,
    /// Places in the plan's list. Under an opening rule, the first side's engine begins.
    pub engines: BySide<usize>,
    /// From 0. It chooses the opening.
    pub round: u64,
}

/// Some rounds of some pairings, round by round.
struct Block {
    /// The pairs of games before it.
    start: u64,
    rounds: std::ops::Range<u64>,
    /// Sorted.
    pairings: Vec<[usize; 2]>,
}

impl Block {
    fn end(&self) -> u64 {
        self.start + (self.rounds.end - self.rounds.start) * self.pairings.len() as u64
    }
}

pub(crate) struct Schedule {
    blocks: Vec<Block>,
    /// For each pairing; `None` is without end.
    games: Option<u64>,
    pairings: u64,
    shard: Shard,
}

/// The first engine meets each other one in a gauntlet; otherwise all meet all.
pub(crate) fn pairings(engines: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let firsts = 0..if gauntlet { 1 } else { engines };
    firsts.flat_map(|one| (one + 1..engines).map(move |other| [one, other])).collect()
}

impl Schedule {
    /// New engines first catch up on the rounds that the others have played.
    pub fn new(earlier: &[Stage], engines: usize, gauntlet: bool, games: Option<u64>, shard: Shard) -> Self {
        const ENDLESS: u64 = 1 << 40;
        let now = Stage { engines, rounds: games.map_or(ENDLESS, |games| games.div_ceil(2)) };
        let mut blocks: Vec<Block> = Vec::new();
        let mut before = Stage { engines: 0, rounds: 0 };
        for &stage in earlier.iter().chain([&now]) {
            let all = pairings(stage.engines, gauntlet);
            let new = all.iter().copied().filter(|&[_, other]| other >= before.engines).collect();
            for (rounds, pairings) in [(0..before.rounds, new), (before.rounds..stage.rounds, all)] {
                if !rounds.is_empty() {
                    blocks.push(Block { start: blocks.last().map_or(0, Block::end), rounds, pairings });
                }
            }
            before = stage;
        }
        Self { blocks, games, pairings: pairings(engines, gauntlet).len() as u64, shard }
    }

    /// The game with this number, in any shard.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let pair = number.checked_sub(1)? / 2;
        let is_return = number.is_multiple_of(2);
        let block = self.blocks.get(self.blocks.partition_point(|block| block.end() <= pair))?;
        let count = block.pairings.len() as u64;
        let round = block.rounds.start + (pair - block.start) / count;
        let mut engines = BySide(block.pairings[((pair - block.start) % count) as usize]);
        if is_return {
            engines.swap();
        }
        self.games.is_none_or(|games| 2 * round + u64::from(is_return) < games).then_some(Fixture {
            number,
            engines,
            round,
        })
    }

    /// The number that this schedule has for another schedule's game.
    pub fn number_of(&self, fixture: Fixture) -> Option<u64> {
        let [one, other] = fixture.engines.0;
        let pair =
            self.blocks.iter().filter(|block| block.rounds.contains(&fixture.round)).find_map(|block| {
                let place = block.pairings.binary_search(&[one.min(other), one.max(other)]).ok()?;
                Some(
                    block.start
                        + (fixture.round - block.rounds.start) * block.pairings.len() as u64
                        + place as u64,
                )
            })?;
        Some(2 * pair + 1 + u64::from(one > other))
    }

    pub fn last_number(&self) -> u64 {
        2 * self.blocks.last().map_or(0, Block::end)
    }

    /// This shard's games, in order. A pair stays in one shard.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + '_ {
        let pairs = self.shard.places(self.last_number() / 2);
        pairs.flat_map(|pair| [2 * pair + 1, 2 * pair + 2]).filter_map(|number| self.fixture(number))
    }

    /// How many games this shard has, unless they are without end.
    pub fn len(&self) -> Option<u64> {
        let games = self.games?;
        if self.shard == Shard::WHOLE {
            return Some(games * self.pairings);
        }
        let is_alone = |&pair: &u64| self.shard.holds(pair) && self.fixture(2 * pair + 2).is_none();
        let last_rounds =
            self.blocks.iter().flat_map(|block| block.end() - block.pairings.len() as u64..block.end());
        Some(
            2 * self.shard.places(self.last_number() / 2).len() as u64
                - last_rounds.filter(is_alone).count() as u64,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_every_number_and_ends_with_the_games_of_one_run() {
        for gauntlet in [false, true] {
            let steps = [(2, 3), (2, 4), (4, 5), (4, 9), (5, 9)];
            let mut earlier = Vec::new();
            let mut known: Vec<Fixture> = Vec::new();
            let mut before = steps[0];
            for (engines, games) in steps {
                if engines > before.0 {
                    earlier.push(Stage { engines: before.0, rounds: u64::div_ceil(before.1, 2) });
                }
                let grown = Schedule::new(&earlier, engines, gauntlet, Some(games), Shard::WHOLE);
                assert!(known.iter().all(|&fixture| grown.fixture(fixture.number) == Some(fixture)));
                known = grown.fixtures().collect();

                let whole = Schedule::new(&[], engines, gauntlet, Some(games), Shard::WHOLE);
                let mut numbers: Vec<u64> =
                    known.iter().map(|&fixture| whole.number_of(fixture).unwrap()).collect();
                numbers.sort_unstable();
                assert_eq!(numbers, whole.fixtures().map(|fixture| fixture.number).collect::<Vec<_>>());
                for shard in ["1/1", "1/3", "3/3"] {
                    let part =
                        Schedule::new(&earlier, engines, gauntlet, Some(games), shard.parse().unwrap());
                    assert_eq!(part.len(), Some(part.fixtures().count() as u64));
                }
                before = (engines, games);
            }
        }
    }
}
