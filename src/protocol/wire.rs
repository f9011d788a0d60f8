//! The brain's output, and a search's lines in each manager's form.

use std::io::Write;
use std::str::FromStr;

use super::inbox::Inbox;
use super::reply::{Reply, spaced};
use crate::engine::{Line, Report};
use crate::game::Move;

/// Managers read lines into small buffers.
const MOVES_SHOWN: usize = 24;
/// A person reads Yixin-Board's log. Its board shows all lines.
const LINES_LOGGED: usize = 10;

/// The form of a search's MESSAGE line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Plain,
    Pygomo,
}

impl FromStr for Form {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "plain" => Ok(Self::Plain),
            "pygomo" => Ok(Self::Pygomo),
            _ => anyhow::bail!("the form of messages is plain or pygomo"),
        }
    }
}

/// Both directions of the line to the manager.
pub(super) struct Wire {
    pub inbox: Inbox,
    output: Box<dyn Write>,
    /// Nobody is reading any more.
    pub broken: bool,
    pub form: Form,
    /// `INFO show_detail`.
    pub detail: i64,
    pub yixin: bool,
    /// The rows of Yixin-Board's board, by which it names points.
    pub rows: u32,
}

fn letter(at: u32) -> char {
    char::from(b'A' + at.min(25) as u8)
}

impl Wire {
    pub fn new(inbox: Inbox, output: Box<dyn Write>) -> Self {
        Self { inbox, output, broken: false, form: Form::Plain, detail: 0, yixin: false, rows: 0 }
    }

    /// In one write, since some managers parse each read alone.
    pub fn send(&mut self, reply: &Reply) {
        self.broken |= self
            .output
            .write_all(format!("{reply}\n").as_bytes())
            .and_then(|()| self.output.flush())
            .is_err();
    }

    pub fn say(&mut self, text: String) {
        self.send(&Reply::Message(text));
    }

    /// Yixin-Board asks for details. A script that only borrows its commands keeps the usual lines.
    fn is_read_by_a_person(&self) -> bool {
        self.yixin && self.detail != 0
    }

    /// The first of `moves`, as the manager's user knows them.
    pub fn names(&self, moves: &[Move]) -> String {
        let name = |turn: &Move| match *turn {
            Move::Place((x, y)) if self.form == Form::Pygomo => format!("{}{}", letter(x), y + 1),
            Move::Place((row, column)) if self.is_read_by_a_person() => {
                format!("{}{}", letter(column), self.rows - row)
            }
            _ => turn.to_string(),
        };
        moves.iter().take(MOVES_SHOWN).map(name).collect::<Vec<_>>().join(" ")
    }

    pub fn send_report(&mut self, report: &Report<Move>) {
        let logged = if self.is_read_by_a_person() { LINES_LOGGED } else { usize::MAX };
        for (line, rank) in report.lines.iter().zip(1..).take(logged) {
            let text = self.describe(report, line, rank);
            self.say(text);
        }
        if let Some(best) = report.lines.first().filter(|_| self.detail != 0) {
            self.say(format!("REALTIME BEST {}", best.moves[0]));
            self.say(format!("REALTIME VAL {}", best.score.points()));
            if self.yixin {
                self.say(format!("REALTIME PV {}", self.names(&best.moves)));
                self.draw(report);
            }
        }
    }

    fn describe(&self, report: &Report<Move>, line: &Line<Move>, rank: usize) -> String {
        let (depth, nodes, speed, time) =
            (report.depth, report.nodes, report.speed(), report.elapsed.as_millis());
        let (score, moves) = (line.score, self.names(&line.moves));
        if self.form == Form::Pygomo {
            let rank = if report.lines.len() > 1 { format!("multipv {rank} ") } else { String::new() };
            let (longest, speed) = (line.moves.len().max(depth as usize), speed / 1000);
            return format!(
                "depth {depth}-{longest} {rank}ev {score} n {nodes} n/ms {speed} tm {time} pv {moves}"
            );
        }
        if self.is_read_by_a_person() {
            // The log is narrow, so the moves come early.
            let rank = if report.lines.len() > 1 { format!("#{rank} ") } else { String::new() };
            let effort = format!("{}k nodes, {:.1} s", nodes / 1000, report.elapsed.as_secs_f64());
            return format!(
                "{rank}[{depth}] {:.0}% ({score}) {moves} | {effort}",
                100.0 * score.win_chance()
            );
        }
        let rank = if report.lines.len() > 1 { format!("rank {rank} ") } else { String::new() };
        format!("{rank}depth {depth} score {score} nodes {nodes} speed {speed} time {time} line {moves}")
    }

    /// Marks the losing moves, and for version 3 puts a win rate on each point.
    fn draw(&mut self, report: &Report<Move>) {
        for (rank, line) in report.lines.iter().enumerate() {
            if line.score.loss_in().is_some() {
                self.say(format!("REALTIME LOSE {}", line.moves[0]));
            }
            // Version 2.1 asks for less detail, and would take these lines for moves.
            if self.detail < 2 {
                continue;
            }
            let fields = [
                format!("PV {rank}"),
                format!("NUMPV {}", report.lines.len()),
                format!("DEPTH {}", report.depth),
                format!("EVAL {}", line.score),
                format!("WINRATE {:.4}", line.score.win_chance()),
                format!("BESTLINE {}", spaced(&line.moves[..line.moves.len().min(MOVES_SHOWN)])),
                "PV DONE".into(),
            ];
            fields.into_iter().for_each(|field| self.send(&Reply::Other(format!("INFO {field}"))));
        }
    }
}
