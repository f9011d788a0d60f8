//! Plays a strategy out against every defence. It has its own plain rules, and shares no code with the search.

use fxhash::FxHashMap;

use super::Strategy;
use crate::dosa::{Cell, Move, Position};

/// The winner's stones, then the loser's.
type Stones = Vec<Cell>;

struct Checker<'a> {
    size: usize,
    strategy: &'a Strategy,
    /// How often the game has seen each position, by whether the winner was to move.
    seen: FxHashMap<(Stones, bool), usize>,
    /// The fewest moves in which each position has been shown to be won.
    won: FxHashMap<Stones, usize>,
}

/// Fails, with the reason, unless `strategy` wins for the side to move in at most `moves`.
pub(crate) fn check(position: &Position, strategy: &Strategy, moves: usize) -> Result<(), &'static str> {
    if position.plies_left().is_some_and(|left| 2 * moves > left + 1) {
        return Err("the win comes after the move limit");
    }
    let winner = position.to_move();
    let stones = |position: &Position| [position.stones(winner), position.stones(!winner)].concat();
    let mut checker =
        Checker { size: position.size(), strategy, seen: FxHashMap::default(), won: FxHashMap::default() };
    let mut earlier = position.clone();
    while earlier.undo().is_some() {
        *checker.seen.entry((stones(&earlier), earlier.to_move() == winner)).or_default() += 1;
    }
    checker.attack(&mut stones(position), moves)
}

fn distance(one: Cell, other: Cell) -> usize {
    one.x().abs_diff(other.x()) + one.y().abs_diff(other.y())
}

fn is_line(stones: &[Cell]) -> bool {
    stones.iter().all(|cell| cell.x() == stones[0].x()) || stones.iter().all(|cell| cell.y() == stones[0].y())
}

impl Checker<'_> {
    /// Where the stone at `place` of `stones` can go.
    fn targets(&self, stones: &[Cell], place: usize) -> Vec<Cell> {
        let reaches =
            |cell: &Cell| distance(stones[place], *cell) == place % self.size + 1 && !stones.contains(cell);
        Cell::all(self.size).filter(reaches).collect()
    }

    fn can_finish(&self, stones: &[Cell]) -> bool {
        let own = &stones[..self.size];
        // All but one stone are on the line, and so one of the first two is.
        let rows = own[..2].iter().map(|cell| (None, Some(cell.y())));
        let columns = own[..2].iter().map(|cell| (Some(cell.x()), None));
        rows.chain(columns).any(|(x, y)| {
            let mut astray =
                (0..self.size).filter(|&stone| Some(own[stone].x()) != x && Some(own[stone].y()) != y);
            let (Some(last), None) = (astray.next(), astray.next()) else { return false };
            let mut cells =
                (0..self.size).filter_map(|along| Cell::new(x.unwrap_or(along), y.unwrap_or(along)));
            cells.any(|cell| distance(own[last], cell) == last + 1 && !stones.contains(&cell))
        })
    }

    fn ensure_no_draw(&self, stones: &[Cell], is_winners_move: bool) -> Result<(), &'static str> {
        let is_third =
            !self.seen.is_empty() && self.seen.get(&(stones.to_vec(), is_winners_move)) >= Some(&2);
        if is_third { Err("a position is repeated for the third time") } else { Ok(()) }
    }

    fn attack(&mut self, stones: &mut Stones, moves: usize) -> Result<(), &'static str> {
        if moves == 0 {
            return Err("the win takes longer than claimed");
        }
        if self.can_finish(stones) || self.won.get(stones).is_some_and(|&known| known <= moves) {
            return Ok(());
        }
        let mut after = stones.clone();
        match *self.strategy.get(&stones[..]).ok_or("a defence has no answer")? {
            Move::Step { from, to } => {
                let stone = stones[..self.size].iter().position(|&cell| cell == from);
                after[stone
                    .filter(|&stone| self.targets(stones, stone).contains(&to))
                    .ok_or("a move is illegal")?] = to;
            }
            Move::Pass if (0..self.size).all(|stone| self.targets(stones, stone).is_empty()) => {}
            Move::Pass => return Err("a pass is illegal"),
        }
        self.ensure_no_draw(&after, false)?;
        self.defend(&mut after, moves - 1)?;
        self.won.insert(stones.clone(), moves);
        Ok(())
    }

    fn defend(&mut self, stones: &mut Stones, moves: usize) -> Result<(), &'static str> {
        let mut must_pass = true;
        for place in self.size..2 * self.size {
            let from = stones[place];
            for to in self.targets(stones, place) {
                must_pass = false;
                stones[place] = to;
                if is_line(&stones[self.size..]) {
                    return Err("the defender finishes first");
                }
                self.ensure_no_draw(stones, true)?;
                self.attack(stones, moves)?;
            }
            stones[place] = from;
        }
        if must_pass {
            self.ensure_no_draw(stones, true)?;
            self.attack(stones, moves)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::dosa::Color;
    use crate::dosa::solve::Prover;
    use crate::engine::{Budget, random};

    #[test]
    fn a_proof_passes_and_fails_once_it_is_damaged() {
        let mut checked = 0;
        for seed in 0..400 {
            let mut cells = Cell::all(4).choose_multiple(&mut random(seed, 0), 8);
            rand::seq::SliceRandom::shuffle(&mut cells[..], &mut random(seed, 1));
            let position = Position::from_stones(&cells[..4], &cells[4..], Color::Red).unwrap();
            let mut never = |_| false;
            let mut prover = Prover::new(&position, Budget::new(None, None, &mut never), 1 << 24, false);
            let Ok(Some(moves @ 3..)) = prover.shortest(if position.outcome().is_none() { 6 } else { 0 })
            else {
                continue;
            };
            let Ok(strategy) = prover.strategy(moves) else { panic!("it has no limit") };
            assert_eq!(check(&position, &strategy, moves), Ok(()));
            assert!(check(&position, &strategy, moves - 1).is_err());
            for stones in strategy.keys().take(5) {
                let mut damaged = strategy.clone();
                damaged.remove(stones);
                assert_eq!(check(&position, &damaged, moves), Err("a defence has no answer"));
                damaged.insert(stones.clone(), Move::Step { from: stones[0], to: stones[1] });
                assert_eq!(check(&position, &damaged, moves), Err("a move is illegal"));
            }
            checked += 1;
        }
        assert!(checked > 5, "{checked}");
    }
}
