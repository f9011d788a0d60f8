//! A search's lines as MESSAGE lines.

use std::time::Duration;

use super::connection::Connection;
use super::settings::Settings;
use crate::engine::{Line, Report};
use crate::game::{Move, Spot};
use crate::protocol::info::MessageForm;

/// Managers read lines into small buffers.
pub(super) const MOVES_SHOWN: usize = 24;
/// A shorter search reports only its end, unless details were asked for.
const QUIET_TIME: Duration = Duration::from_millis(250);

/// Shows searches in the way that a manager's user reads them.
pub(super) trait Reporter {
    fn name(&self, mv: Move) -> String;

    /// Whether to show a depth that ended at `elapsed`, if the last one shown ended at `previous`.
    fn is_due(&self, elapsed: Duration, previous: Option<Duration>) -> bool;

    fn report(&self, connection: &mut Connection, report: &Report<Move>);

    /// The first of `moves`.
    fn names(&self, moves: &[Move]) -> String {
        moves.iter().take(MOVES_SHOWN).map(|&mv| self.name(mv)).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn column_letter(column: u32) -> char {
    char::from(b'A' + column.min(25) as u8)
}

/// Marks the best move and its score on a board that shows them live.
pub(super) fn show_best(connection: &mut Connection, best: &Line<Move>) {
    connection.say(format!("REALTIME BEST {}", best.moves[0]));
    connection.say(format!("REALTIME VAL {}", best.score.points()));
}

/// The lines that programs parse.
pub(super) struct Messages {
    form: MessageForm,
    is_detailed: bool,
}

impl Messages {
    pub fn new(settings: &Settings) -> Self {
        Self { form: settings.form, is_detailed: settings.detail != 0 }
    }

    /// The line of `report` that has `rank`, from 1.
    pub fn describe(&self, report: &Report<Move>, line: &Line<Move>, rank: usize) -> String {
        let Report { depth, nodes, .. } = *report;
        let speed = report.speed();
        let time = report.elapsed.as_millis();
        let score = line.score;
        let moves = self.names(&line.moves);
        let ranked =
            |word: &str| if report.lines.len() > 1 { format!("{word} {rank} ") } else { String::new() };
        match self.form {
            MessageForm::Plain => {
                let rank = ranked("rank");
                format!(
                    "{rank}depth {depth} score {score} nodes {nodes} speed {speed} time {time} line {moves}"
                )
            }
            MessageForm::Pygomo => {
                let rank = ranked("multipv");
                let longest = line.moves.len().max(depth as usize);
                let speed = speed / 1000;
                format!(
                    "depth {depth}-{longest} {rank}ev {score} n {nodes} n/ms {speed} tm {time} pv {moves}"
                )
            }
        }
    }
}

impl Reporter for Messages {
    fn name(&self, mv: Move) -> String {
        match (self.form, mv) {
            (MessageForm::Pygomo, Move::Place(Spot { x, y })) => format!("{}{}", column_letter(x), y + 1),
            _ => mv.to_string(),
        }
    }

    fn is_due(&self, elapsed: Duration, _previous: Option<Duration>) -> bool {
        self.is_detailed || elapsed >= QUIET_TIME
    }

    fn report(&self, connection: &mut Connection, report: &Report<Move>) {
        for (line, rank) in report.lines.iter().zip(1..) {
            connection.say(self.describe(report, line, rank));
        }
        if self.is_detailed
            && let Some(best) = report.lines.first()
        {
            show_best(connection, best);
        }
    }
}
