//! Makes puzzles from a seed, and finds those that players have missed in their games.

use super::fouls::{forbidden_points, fouls_puzzle, grown_fouls_puzzle};
use super::request::{Origin, Target};
use super::{MadePuzzle, PuzzleKind, PuzzleRequest, PuzzleSet};
use crate::analysis::{Analyst, Error, Observer, Progress, ReviewRequest};
use crate::engine::{Limits, random};
use crate::game::{Game, Move, Position, Setup, Side};
use crate::record::GameRecord;

/// After this many tries in a row with no new puzzle, there are taken to be no more.
const TRIES: usize = 2000;
/// The search for each move of a game in which missed wins are looked for.
const REVIEW_NODES: u64 = 20_000;
const TABLE_BYTES: usize = 8 << 20;

impl Analyst {
    /// Makes `count` distinct puzzles, for which `requests` take turns, and gives the easiest first.
    /// DOSA's come from random positions near a line, and renju's from quick games.
    ///
    /// # Errors
    /// If a request does not fit the game, too few such puzzles are found, or the observer stops the work.
    pub fn puzzles(
        &self,
        setup: &Setup,
        requests: &[PuzzleRequest],
        count: usize,
        observer: &mut dyn Observer,
    ) -> Result<Vec<MadePuzzle>, Error> {
        let targets = PuzzleRequest::targets(requests, setup, Origin::Seed)?;
        let mut maker = self.puzzle_maker();
        let mut set = PuzzleSet::new(count);
        let mut numbers = 0..;
        'targets: for (done, target) in targets.iter().cycle().take(count).enumerate() {
            observer.progress(Progress::Steps { done, total: count });
            for (tries, number) in numbers.by_ref().take(TRIES).enumerate() {
                if maker
                    .try_puzzle(setup, &target.after(tries), number, observer)?
                    .is_some_and(|made| set.add(made))
                {
                    continue 'targets;
                }
            }
            return Err(Error::NoAnswer(format!(
                "only {done} such puzzles were found; ask for fewer, for other lengths, or for another size"
            )));
        }
        Ok(set.into_sorted())
    }

    /// Adds to `set` a puzzle for each win, only defence or forbidden point that `sides` missed in `record`, which is
    /// called `name`. Where a win can start in several ways, the puzzle is the first position along it
    /// with only one.
    ///
    /// # Errors
    /// If a request or the set does not fit the game, or the record cannot be reviewed.
    pub fn add_missed_puzzles(
        &self,
        set: &mut PuzzleSet,
        record: &GameRecord,
        name: &str,
        sides: &[Side],
        requests: &[PuzzleRequest],
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        set.ensure_takes(&record.setup)?;
        let targets = PuzzleRequest::targets(requests, &record.setup, Origin::Game)?;
        let mut maker = self.puzzle_maker();
        let review =
            maker.review(record, &ReviewRequest::new(Limits::default().nodes(REVIEW_NODES)), observer)?;
        for (judged, before) in review.moves.iter().zip(&review.games) {
            if set.is_full() || !sides.contains(&before.to_move()) {
                continue;
            }
            for target in &targets {
                let line = match (target.kind, &judged.missed_win) {
                    (PuzzleKind::Hold, _) if judged.blunder && judged.score.loss_in().is_some() => Vec::new(),
                    (PuzzleKind::Fouls, _) if forbidden_points(before).contains(&judged.played.value) => {
                        Vec::new()
                    }
                    (PuzzleKind::Hold | PuzzleKind::Fouls, _) | (_, None) => continue,
                    (_, Some(win)) => win.line.iter().map(|named| named.value).collect(),
                };
                if let Some(made) = maker.puzzle_along(before.clone(), &line, target, observer)? {
                    set.add(MadePuzzle { source: format!("{name}, move {}", judged.number), ..made });
                    break;
                }
            }
        }
        Ok(())
    }

    /// Its puzzles depend on no thread count, table, book or earlier request of this analyst.
    fn puzzle_maker(&self) -> Self {
        let mut maker = Self::with_network(self.network.clone());
        maker.player.configure(1, TABLE_BYTES);
        maker
    }

    /// The puzzle with this `number`, unless the work that one try gets finds none.
    fn try_puzzle(
        &mut self,
        setup: &Setup,
        target: &Target,
        number: u64,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        let random = &mut random(target.seed, number);
        let made = match setup.rule_and_size() {
            None => self.random_dosa_puzzle(setup.extent().0 as usize, target, random, observer),
            Some((_, size)) if target.kind == PuzzleKind::Fouls => {
                Ok(grown_fouls_puzzle(&self.network, size, target, random))
            }
            Some((rule, size)) => self.played_renju_puzzle(rule, size, target, random, observer),
        };
        if observer.should_stop() {
            return Err(Error::Stopped);
        }
        Ok(made?.map(|made| MadePuzzle { source: format!("seed {}", target.seed), ..made }))
    }

    /// The first puzzle that the side to move meets along `line`.
    fn puzzle_along(
        &mut self,
        mut game: Game,
        line: &[Move],
        target: &Target,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        let mut pairs = line.chunks_exact(2);
        loop {
            let made = match game.position() {
                Position::Dosa(position) => self.dosa_puzzle(position, target, observer)?,
                Position::Renju(position) if target.kind == PuzzleKind::Fouls => {
                    fouls_puzzle(position, target)
                }
                Position::Renju(position) => self.renju_puzzle(position, target, observer)?,
            };
            match pairs.next().and_then(|pair| game.after(pair)) {
                Some(next) if made.is_none() => game = next,
                _ => return Ok(made),
            }
        }
    }
}
