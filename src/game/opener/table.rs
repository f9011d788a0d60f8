//! A renju opening's table: its fourth moves with their best fifth moves, the advice that follows from
//! them, and the search that could change that advice most. Searches and books fill it alike.

use std::cmp::Reverse;

use fxhash::FxHashSet;

use super::terms::{Goal, Terms, points};
use crate::engine::{Line, Score, value};
use crate::game::{Game, Move, OpeningRule, Spot};

/// A cell that must move by so many points to change the advice gets a quarter of the nodes.
const GAP_POINTS: f64 = 60.0;
/// Any one level row will do, so the rivals of the best one count as so many times as far behind.
const LEVEL_FOCUS: i32 = 4;
/// About how far a deeper search moves the score of one with the usual nodes.
const USUAL_ERROR: f64 = 36.0;
const USUAL_NODES: f64 = 100_000.0;
/// A cell is steady if its last search has moved its win chance by no more.
const STEADY_CHANCE: f32 = 0.03;

/// A fifth move, with the effort behind its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// It starts with the fifth move, and its score is black's.
    pub line: Line<Move>,
    pub depth: u32,
    pub nodes: u64,
    /// Its score before the last search, if that is known.
    pub previous: Option<Score>,
}

/// A fourth move and what black has after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fourth {
    pub mv: Move,
    /// The best first, and no two alike. With N to be offered, white keeps the Nth.
    pub fifths: Vec<Cell>,
    /// No other fifth move is better than this, by searches of so many nodes. `None` if none is left.
    pub rest: Option<(Score, u64)>,
}

/// Best play from a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Advice {
    pub fourth: Move,
    /// The number of fifth moves.
    pub number: usize,
    /// The one of them that stays on the board.
    pub fifth: Move,
    /// For black after it.
    pub score: Score,
    /// Whether the player who may swap now should; `None` if nobody may.
    pub swap: Option<bool>,
    /// For the player who acts next, with every swap that may follow.
    pub value: Score,
    /// Whether the score is forced or has held under more thought, if that is known.
    pub is_steady: Option<bool>,
}

/// A search that a table needs. Each names a row by its fourth move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    /// So many more of the best fifth moves.
    Widen(Move, usize),
    /// More thought for this fifth move.
    Deepen(Move, Move),
}

/// A fourth and a fifth move that play may come to, and the points that this gives away.
#[derive(Clone, Copy)]
struct Play {
    row: usize,
    rank: usize,
    regret: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(super) terms: Terms,
    /// Every fourth move that the table is to have. A row with too few fifth moves is yet to be searched.
    pub rows: Vec<Fourth>,
    /// The fourth moves that the rule allows. Mirror images count once.
    pub allowed: usize,
}

impl Cell {
    pub fn fifth(&self) -> Move {
        self.line.moves[0]
    }

    fn is_forced(&self) -> bool {
        value::is_decided(self.line.score.0)
    }

    /// How far from level it may be expected to prove.
    fn tilt(&self) -> i32 {
        let error = USUAL_ERROR * (USUAL_NODES / self.nodes.max(1) as f64).sqrt().sqrt();
        let points = f64::from(points(self.line.score));
        (points * points + error * error).sqrt() as i32
    }

    fn is_steady(&self) -> Option<bool> {
        let moved = |previous: Score| (previous.win_chance() - self.line.score.win_chance()).abs();
        self.is_forced().then_some(true).or(self.previous.map(|previous| moved(previous) <= STEADY_CHANCE))
    }
}

impl Fourth {
    pub fn unsearched(mv: Move) -> Self {
        Self { mv, fifths: Vec::new(), rest: Some((Score::default(), 0)) }
    }

    /// Puts the best first, and drops each fifth move of `game` that is like a better one.
    pub fn sort(&mut self, game: &Game) {
        self.fifths.sort_by_key(|cell| Reverse(cell.line.score));
        let mut taken: Vec<Spot> = Vec::new();
        self.fifths.retain(|cell| {
            let spot = cell.fifth().spot().filter(|spot| !taken.contains(spot));
            taken.extend(spot.map(|spot| game.twins(spot)).unwrap_or_default());
            spot.is_some()
        });
    }
}

impl Table {
    /// The empty table of `game`, if that has three or four stones under a rule with offers, and
    /// its limit allows a sixth.
    pub fn of(game: &Game) -> Option<Self> {
        let terms = Terms::of(game)
            .filter(|_| game.stones_left().is_none_or(|left| game.moves().len() + left > 5))?;
        if let Some(&mv) = game.moves().get(3) {
            return Some(Self { terms, rows: vec![Fourth::unsearched(mv)], allowed: 1 });
        }
        let mut seen = FxHashSet::default();
        let mut allowed = game.points_near(u32::MAX);
        allowed.retain(|&spot| {
            let next = game.after(&[Move::Place(spot)]).filter(|next| next.ensure_in_zones().is_ok());
            next.is_some_and(|next| seen.insert(next.renju().map(|position| position.identity())))
        });
        // Taraguchi's zone is small enough to take whole.
        let near = game.points_near(2);
        let is_taken =
            |spot: &Spot| game.setup().opening_rule == Some(OpeningRule::Taraguchi10) || near.contains(spot);
        let rows =
            allowed.iter().copied().filter(is_taken).map(Move::Place).map(Fourth::unsearched).collect();
        Some(Self { terms, rows, allowed: allowed.len() })
    }

    /// How many fifth moves a row needs.
    pub fn count(&self) -> usize {
        self.terms.count()
    }

    /// The best first.
    fn plays(&self) -> Vec<Play> {
        let mut plays = Vec::new();
        for (row, fourth) in self.rows.iter().enumerate() {
            let fifths: Vec<_> = fourth.fifths.iter().map(|cell| (cell.fifth(), cell.line.score)).collect();
            for rank in self.terms.ranks(&fifths) {
                let regret = match self.terms.goal {
                    Goal::Lowest | Goal::Declaration => points(fifths[rank].1),
                    Goal::Level | Goal::TenOrOne | Goal::One => LEVEL_FOCUS * fourth.fifths[rank].tilt(),
                };
                plays.push(Play { row, rank, regret });
            }
        }
        if self.terms.goal == Goal::Declaration {
            for rank in 0..self.count() {
                let column = plays.iter().filter(|play| play.rank == rank);
                let lowest = column.map(|play| play.regret).min().unwrap_or(0);
                for play in plays.iter_mut().filter(|play| play.rank == rank) {
                    play.regret += lowest.abs() - lowest;
                }
            }
        }
        plays.sort_by_key(|play| play.regret);
        let least = plays.first().map_or(0, |play| play.regret);
        plays.into_iter().map(|play| Play { regret: play.regret - least, ..play }).collect()
    }

    /// The best play of each row that has been searched, with the best row first.
    fn best_plays(&self) -> Vec<Play> {
        let mut plays = self.plays();
        // Under Yamaguchi the number is declared before the fourth move is chosen.
        if let Some(best) = plays.first().copied().filter(|_| self.terms.goal == Goal::Declaration) {
            plays.retain(|play| play.rank == best.rank);
        }
        let mut seen = FxHashSet::default();
        plays.retain(|play| seen.insert(play.row));
        plays
    }

    /// The rows that have been searched, the best first, with the fifth moves that count. Each comes with
    /// its value for the player who makes that fourth move.
    pub fn ranked(&self) -> Vec<(Fourth, Score)> {
        let ranked = |Play { row, rank, .. }: Play| {
            let mut row = self.rows[row].clone();
            let value = self.terms.for_fourth_mover(row.fifths[rank].line.score);
            row.fifths.truncate(self.count().max(rank + 1));
            (row, value)
        };
        self.best_plays().into_iter().map(ranked).collect()
    }

    /// Best play and its row, once a row has been searched.
    pub fn advice(&self) -> Option<(Advice, &Fourth)> {
        let &Play { row, rank, .. } = self.plays().first()?;
        let row = &self.rows[row];
        let cell = &row.fifths[rank];
        let score = cell.line.score;
        let number = self.terms.number(rank, score);
        let (swap, value) = self.terms.decision(number, score);
        let is_steady = cell.is_steady();
        Some((Advice { fourth: row.mv, number, fifth: cell.fifth(), score, swap, value, is_steady }, row))
    }

    /// The first row that has too few fifth moves, and how many to add.
    pub fn gap(&self) -> Option<Task> {
        let has_more = |row: &&Fourth| row.rest.is_some_and(|(rest, _)| rest.loss_in() != Some(0));
        for row in self.rows.iter().filter(has_more) {
            let is_above_level = row.fifths.last().is_some_and(|cell| cell.line.score.points() > 0);
            let missing = match self.count().saturating_sub(row.fifths.len()) {
                0 if self.terms.goal == Goal::One && is_above_level => self.count(),
                0 => continue,
                missing => missing,
            };
            // One more than is needed tells how far behind the rest are.
            return Some(Task::Widen(row.mv, missing + 1));
        }
        None
    }

    /// The possible searches. The first has had the fewest nodes for how near it is to changing the advice, or one
    /// of the `leaders` best rows. Without `rivals`, no other row is searched.
    pub fn tasks(&self, leaders: usize, rivals: bool) -> Vec<Task> {
        let best = self.best_plays();
        let slack = best.iter().take(leaders).next_back().map_or(0, |play| play.regret);
        let mut tasks = Vec::new();
        for play in self.plays().into_iter().filter(|play| rivals || play.regret <= slack) {
            let row = &self.rows[play.row];
            let deciding = points(row.fifths[play.rank].line.score);
            let mut add = |task: Task, distance: i32, nodes: u64| {
                let weight = 1.0 + f64::from((play.regret - slack).max(0) + distance.max(0)) / GAP_POINTS;
                tasks.push((weight * weight * nodes.max(1) as f64, task));
            };
            for cell in row.fifths.iter().filter(|cell| !cell.is_forced()) {
                let score = points(cell.line.score);
                // A score that has just moved may move as far again.
                let swing = cell.previous.map_or(0, |previous| (points(previous) - score).abs());
                add(Task::Deepen(row.mv, cell.fifth()), (score - deciding).abs() - swing, cell.nodes);
            }
            if let Some((rest, nodes)) = row.rest.filter(|(rest, _)| rest.loss_in().is_none()) {
                add(Task::Widen(row.mv, 1), deciding - points(rest), nodes);
            }
        }
        tasks.sort_by(|one, other| one.0.total_cmp(&other.0));
        tasks.into_iter().map(|(_, task)| task).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Setup;
    use crate::renju::{Rule, Size};

    /// The table after `steps` whose first rows have these scores, each from `nodes`.
    fn table(rule: OpeningRule, steps: &str, rows: &[&[i32]]) -> Table {
        let setup = Setup { opening_rule: Some(rule), ..Setup::renju(Rule::Renju, Size::STANDARD) };
        let mut game = Game::new(setup.clone()).unwrap();
        for action in setup.parse_actions(steps).unwrap() {
            game.act(action).unwrap();
        }
        let mut table = Table::of(&game).unwrap();
        table.rows.truncate(rows.len());
        for (row, scores) in table.rows.iter_mut().zip(rows) {
            let cell = |(at, &score): (u32, &i32)| Cell {
                line: Line {
                    score: Score(score),
                    moves: vec![Move::Place(Spot { x: 3 + at / 2, y: 3 + at % 2 })],
                },
                depth: 9,
                nodes: 100_000,
                previous: None,
            };
            row.fifths = (0..).zip(*scores).map(cell).collect();
            row.rest = Some((Score(-2000), 100_000));
        }
        table
    }

    fn advised(table: &Table) -> (usize, usize, i32, Option<bool>, i32) {
        let (advice, _) = table.advice().unwrap();
        let row = table.rows.iter().position(|row| row.mv == advice.fourth).unwrap();
        (row, advice.number, advice.score.points(), advice.swap, advice.value.points())
    }

    const ALL_GOOD: [i32; 10] = [900, 800, 700, 600, 500, 400, 300, 250, 200, 150];
    const ONE_LEVEL: [i32; 10] = [500, 40, -300, -400, -500, -600, -700, -800, -900, -950];
    const ALL_BAD: [i32; 10] = [-90, -200, -300, -400, -500, -600, -700, -800, -900, -950];

    #[test]
    fn taraguchis_black_offers_ten_good_moves_and_else_swaps() {
        let after = |steps: &str, rows: &[&[i32]]| advised(&table(OpeningRule::Taraguchi10, steps, rows));
        assert_eq!(after("h8 h9 i9 g7", &[&ALL_GOOD]), (0, 10, 150, Some(false), 150));
        assert_eq!(after("h8 h9 i9 g7", &[&ONE_LEVEL]), (0, 1, 40, Some(true), 40));
        assert_eq!(after("h8 h9 i9 g7", &[&ALL_BAD]), (0, 1, -90, Some(true), 90));
        assert_eq!(after("h8 h9 i9 g7 stay", &[&ALL_BAD]), (0, 1, -90, None, -90));
        assert_eq!(after("h8 h9 i9 g7 swap", &[&ALL_GOOD]), (0, 1, 150, None, -150));
        // The fourth move that is worst for black is not the best, since black may swap.
        assert_eq!(after("h8 h9 i9", &[&ALL_BAD, &ONE_LEVEL, &ALL_GOOD]), (1, 1, 40, Some(true), 40));
    }

    #[test]
    fn each_rule_has_its_own_best_row() {
        let after = |rule: OpeningRule, steps: &str| advised(&table(rule, steps, &[&ALL_BAD, &ONE_LEVEL]));
        assert_eq!(after(OpeningRule::Rif, "h8 h9 i9"), (0, 2, -200, Some(false), 200));
        assert_eq!(after(OpeningRule::Yamaguchi, "h8 h9 i9"), (0, 1, -90, Some(false), -90));
        assert_eq!(after(OpeningRule::Yamaguchi, "h8 h9 i9 declare:3").1, 3);
        assert_eq!(after(OpeningRule::Soosyrv8, "h8 h9 i9"), (1, 2, 40, Some(true), 40));
        assert_eq!(after(OpeningRule::Soosyrv8, "h8 h9 i9 stay"), (1, 2, 40, None, -40));
    }

    #[test]
    fn the_deciding_cell_is_searched_until_its_nearest_rival_is_due() {
        let mut table = table(OpeningRule::Rif, "h8 h9 i9", &[&[900, 100], &[900, 60], &[900, 800]]);
        let task =
            |table: &Table, row: usize| Task::Deepen(table.rows[row].mv, table.rows[row].fifths[1].fifth());
        assert_eq!(table.tasks(1, true)[0], task(&table, 1));
        table.rows[1].fifths[1].nodes *= 10;
        assert_eq!(table.tasks(1, true)[0], task(&table, 0));
        assert_eq!(table.tasks(1, false)[0], task(&table, 1));
    }
}
