//! A search in Yixin-Board's log and on its board.

use std::time::Duration;

use crate::brain::connection::Connection;
use crate::brain::reporter::{MOVES_SHOWN, Messages, Reporter, column_letter, show_best};
use crate::brain::settings::Settings;
use crate::engine::{Line, Report};
use crate::game::{Move, Spot};
use crate::protocol::info::MessageForm;
use crate::protocol::reply::{Reply, spaced};

/// A person reads the log. The board shows all lines.
const LINES_LOGGED: usize = 10;
/// The board draws every line that it gets, and falls behind if the first depths all come.
const DRAWING_TIME: Duration = Duration::from_millis(100);

/// Version 2.1 asks for less detail than version 3.
pub(super) fn is_version_3(settings: &Settings) -> bool {
    settings.detail >= 2
}

pub(super) struct Display {
    /// The board numbers its rows from the bottom.
    rows: u32,
    /// Version 2.1 would take those lines for moves.
    shows_win_rates: bool,
    /// The log's form, if the user has chosen pygomo's.
    pygomo: Option<Messages>,
}

impl Display {
    pub fn new(settings: &Settings, rows: u32) -> Self {
        let pygomo = (settings.form == MessageForm::Pygomo).then(|| Messages::new(settings));
        Self { rows, shows_win_rates: is_version_3(settings), pygomo }
    }

    /// The log is narrow, so the moves come early.
    fn describe(&self, report: &Report<Move>, line: &Line<Move>, rank: usize) -> String {
        if let Some(pygomo) = &self.pygomo {
            return pygomo.describe(report, line, rank);
        }
        let rank = if report.lines.len() > 1 { format!("#{rank} ") } else { String::new() };
        let chance = 100.0 * line.score.win_chance();
        let moves = self.names(&line.moves);
        let effort = format!("{}k nodes, {:.1} s", report.nodes / 1000, report.elapsed.as_secs_f64());
        format!("{rank}[{}] {chance:.0}% ({}) {moves} | {effort}", report.depth, line.score)
    }
}

impl Reporter for Display {
    fn name(&self, mv: Move) -> String {
        match (&self.pygomo, mv) {
            (Some(pygomo), _) => pygomo.name(mv),
            (None, Move::Place(Spot { x: row, y: column })) => {
                format!("{}{}", column_letter(column), self.rows - row)
            }
            (None, _) => mv.to_string(),
        }
    }

    fn is_due(&self, elapsed: Duration, previous: Option<Duration>) -> bool {
        previous.is_none_or(|previous| elapsed >= previous + DRAWING_TIME)
    }

    fn report(&self, connection: &mut Connection, report: &Report<Move>) {
        for (line, rank) in report.lines.iter().zip(1..).take(LINES_LOGGED) {
            connection.say(self.describe(report, line, rank));
        }
        let Some(best) = report.lines.first() else { return };
        show_best(connection, best);
        connection.say(format!("REALTIME PV {}", self.names(&best.moves)));
        for (index, line) in report.lines.iter().enumerate() {
            if line.score.loss_in().is_some() {
                connection.say(format!("REALTIME LOSE {}", line.moves[0]));
            }
            if self.shows_win_rates {
                show_win_rate(connection, report, index);
            }
        }
    }
}

fn show_win_rate(connection: &mut Connection, report: &Report<Move>, index: usize) {
    let line = &report.lines[index];
    let fields = [
        format!("PV {index}"),
        format!("NUMPV {}", report.lines.len()),
        format!("DEPTH {}", report.depth),
        format!("EVAL {}", line.score),
        format!("WINRATE {:.4}", line.score.win_chance()),
        format!("BESTLINE {}", spaced(&line.moves[..line.moves.len().min(MOVES_SHOWN)])),
        "PV DONE".into(),
    ];
    for field in fields {
        connection.send(&Reply::Other(format!("INFO {field}")));
    }
}
