//! What a search tells its caller.

use std::time::Duration;

use super::Score;

/// A move with the play expected to follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<M> {
    /// The score for the side that plays the first move.
    pub score: Score,
    /// Both sides' moves in turn; never empty.
    pub moves: Vec<M>,
}

/// The state or the result of a search over moves of type `M`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<M> {
    /// The last depth searched.
    pub depth: u32,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// The best lines, best first; empty only if there is no move to make.
    pub lines: Vec<Line<M>>,
    /// The log-odds of a draw in points, were the position level.
    pub(crate) drawishness: Option<i32>,
}

impl<M: Copy> Report<M> {
    /// Of a search that has no move to make.
    #[cfg(feature = "cli")]
    pub(crate) fn empty() -> Self {
        Self { depth: 0, nodes: 0, elapsed: Duration::ZERO, lines: Vec::new(), drawishness: None }
    }

    /// The move to play.
    pub fn best_move(&self) -> Option<M> {
        self.lines.first().map(|line| line.moves[0])
    }

    /// The score of the best move.
    pub fn score(&self) -> Option<Score> {
        self.lines.first().map(|line| line.score)
    }

    /// The chance of a draw after the first move of `line`, from 0 to 1. Its [`Score::win_chance`] counts
    /// half of this. `None` in DOSA, and with a network that has not learned draws.
    pub fn draw_chance(&self, line: &Line<M>) -> Option<f32> {
        let chance = line.score.win_chance();
        Some(Score(self.drawishness?).win_chance() * 2.0 * chance.min(1.0 - chance))
    }

    /// Nodes a second.
    pub fn speed(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }

    /// The same report with its moves in another form.
    pub(crate) fn map<N>(&self, convert: impl Fn(M) -> N) -> Report<N> {
        let line = |line: &Line<M>| Line {
            score: line.score,
            moves: line.moves.iter().map(|&m| convert(m)).collect(),
        };
        Report {
            depth: self.depth,
            nodes: self.nodes,
            elapsed: self.elapsed,
            lines: self.lines.iter().map(line).collect(),
            drawishness: self.drawishness,
        }
    }
}

/// Watches a search, on the thread that started it.
pub trait Monitor<M> {
    /// Asked about once a millisecond; `true` ends the search with its best move so far.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Called after each completed depth.
    fn progress(&mut self, _report: &Report<M>) {}
}

/// Lets a search run to its limits in silence.
pub(crate) struct Unwatched;

impl<M> Monitor<M> for Unwatched {}
