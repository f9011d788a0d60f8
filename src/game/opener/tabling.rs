//! Fills an opening's table by searches, within one decision's thought.

use super::table::{Cell, Fourth, Table, Task};
use super::thinker::Thinker;
use crate::engine::{Line, Score, value};
use crate::game::{Choices, Game, Move, Spot};

const LEAST_NODES_PER_FIFTH: u64 = 1000;
const LEAST_NODES_PER_TASK: u64 = 3000;
/// Of a table's thought, this much puts the fourth moves in a first order.
const FIRST_ORDER: f64 = 0.03;
/// This much gives each row its first fifth moves. With little thought it may take the greater share.
const FIRST_ROWS: f64 = 0.2;
const FIRST_ROWS_AT_MOST: f64 = 0.5;
/// After this much, only the best rows are searched, so that no late rival leads on a short search.
const RIVALS_UNTIL: f64 = 0.85;

impl Thinker<'_> {
    /// The table of `game`, which has three or four stones. Its `leaders` best rows get the most thought.
    pub fn table(&mut self, game: &Game, leaders: usize, share: f64) -> Option<Table> {
        Some(self.fill(game, Table::of(game)?, leaders, share))
    }

    /// The `count` best moves that could still be offered in `game`, which has four stones.
    pub fn fifths(&mut self, game: &Game, count: usize, share: f64) -> Option<Vec<Cell>> {
        let mut table = Table::of(game)?;
        table.terms = table.terms.offering(count, game.offers());
        let mut fifths = self.fill(game, table, 1, share).rows.pop()?.fifths;
        fifths.truncate(count);
        Some(fifths)
    }

    fn fill(&mut self, game: &Game, mut table: Table, leaders: usize, share: f64) -> Table {
        let allowance = self.allowance(share);
        let budget = self.expected_nodes() as f64 * share;
        let least_row_nodes = LEAST_NODES_PER_FIFTH * table.count() as u64;
        if table.rows.len() > 1 {
            self.order_rows(game, &mut table.rows, share * FIRST_ORDER);
        }
        let affordable = ((budget * FIRST_ROWS_AT_MOST) as u64 / least_row_nodes).max(1) as usize;
        let unsearched = table.rows.split_off(table.rows.len().min(affordable));
        let row_nodes = ((budget * FIRST_ROWS) as u64 / table.rows.len() as u64).max(least_row_nodes);

        // A search that a depth ends early counts in full, or it would be repeated for ever.
        let mut unused = 0;
        loop {
            let spent = self.spent_of(&allowance, unused);
            // Even with no time, a decision needs one row.
            if (spent >= 1.0 || self.is_spent()) && table.advice().is_some() {
                break;
            }
            let Some(task) =
                table.gap().or_else(|| table.tasks(leaders, spent < RIVALS_UNTIL).first().copied())
            else {
                break;
            };
            let (Task::Widen(fourth, _) | Task::Deepen(fourth, _)) = task;
            let Some(row) = table.rows.iter_mut().find(|row| row.mv == fourth) else { break };
            let Some(game) = game.with_fourth(fourth) else { break };
            // Each search doubles the effort behind what it looks at.
            let earlier = match task {
                Task::Widen(_, 1) => row.rest.map_or(0, |(_, nodes)| nodes),
                Task::Widen(..) => row_nodes,
                Task::Deepen(_, fifth) => row.cell(fifth).map_or(0, |cell| cell.nodes),
            };
            let nodes = earlier.min(self.nodes_left(&allowance)).max(LEAST_NODES_PER_TASK);
            let before = self.nodes_used;
            match task {
                Task::Widen(_, count) => self.widen(&game, row, &table.terms.offered, count, nodes),
                Task::Deepen(_, fifth) => self.deepen(&game, row, fifth, nodes),
            }
            unused += nodes.saturating_sub(self.nodes_used - before);
            row.sort(&game);
        }
        table.rows.extend(unsearched);
        table
    }

    /// The best fourth moves of free play come first, since they are the likeliest under any rule.
    fn order_rows(&mut self, game: &Game, rows: &mut [Fourth], share: f64) {
        let choices = Choices { only: rows.iter().map(|row| row.mv).collect(), ..Choices::ALL };
        let lines = self.search(game, &choices, rows.len(), share).lines;
        rows.sort_by_key(|row| lines.iter().position(|line| line.moves[0] == row.mv).unwrap_or(usize::MAX));
    }

    /// Adds the `count` best fifth moves that `row` lacks and that are not `offered`.
    fn widen(&mut self, game: &Game, row: &mut Fourth, offered: &[Spot], count: usize, nodes: u64) {
        let known = row.fifths.iter().filter_map(|cell| cell.fifth().spot()).chain(offered.iter().copied());
        let taken: Vec<_> = known.flat_map(|spot| game.twins(spot)).collect();
        let mut spots = game.points_near(u32::MAX);
        spots.retain(|spot| !taken.contains(spot) && !game.has_better_twin(*spot));
        // Far points only cost time, but enough must be left.
        spots.truncate(game.points_near(3).iter().filter(|spot| spots.contains(spot)).count().max(2 * count));
        if spots.is_empty() {
            row.rest = None;
            return;
        }
        let choices = Choices { only: spots.into_iter().map(Move::Place).collect(), ..Choices::ALL };
        let report = self.search_nodes(game, &choices, count, nodes);
        // A search that has finished no depth knows less than the row does.
        if report.depth == 0 && count == 1 {
            return;
        }
        let each = report.nodes / count as u64;
        let earlier = row.rest.map_or(0, |(_, nodes)| nodes);
        row.rest = report.lines.last().map(|last| (last.score, earlier + each));
        let cell = |line: Line<Move>| Cell { line, depth: report.depth, nodes: each, previous: None };
        row.fifths.extend(report.lines.iter().cloned().map(cell));
    }

    fn deepen(&mut self, game: &Game, row: &mut Fourth, fifth: Move, nodes: u64) {
        let Some((cell, next)) = row.cell(fifth).zip(game.after(&[fifth])) else { return };
        let report = self.search_nodes(&next, &Choices::ALL, 1, nodes);
        cell.nodes += report.nodes;
        let Some(answer) = report.lines.first() else { return };
        let found = -value::deepen(answer.score.0, 1);
        if report.depth + 1 < cell.depth && (report.depth < 4 || !value::is_decided(found)) {
            return;
        }
        // Scores swing from one depth to the next, so the last search keeps a share.
        let earlier = cell.line.score;
        let is_blended = cell.previous.is_some() && !value::is_decided(found);
        let score = Score(if is_blended { (2 * found + earlier.0) / 3 } else { found });
        cell.line = Line { score, moves: [&[fifth], &answer.moves[..]].concat() };
        cell.depth = cell.depth.max(report.depth + 1);
        cell.previous = Some(earlier);
    }
}

impl Fourth {
    fn cell(&mut self, fifth: Move) -> Option<&mut Cell> {
        self.fifths.iter_mut().find(|cell| cell.fifth() == fifth)
    }
}

impl Game {
    /// The game of a table's row: after `fourth`, unless that has been played.
    pub(crate) fn with_fourth(&self, fourth: Move) -> Option<Self> {
        if self.moves().len() == 3 { self.after(&[fourth]) } else { Some(self.clone()) }
    }
}
