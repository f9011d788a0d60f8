//! One process of the examined brain, and the game that it should have in mind.

use std::time::{Duration, Instant};

use anyhow::Context;

use super::finding::Failure;
use super::finding::Manager::{self, GomokuCli, Piskvork, QPiskvork};
use crate::arena::engine::{rule_lines, usual_settle};
use crate::arena::league;
use crate::arena::plan::Entrant;
use crate::arena::process::{Log, Process};
use crate::arena::referee::rows;
use crate::arena::watchdog::{Reason, Watchdog, lock};
use crate::game::{Action, Game, Move, Setup, Spot};
use crate::protocol::command::{Block, Command};
use crate::protocol::reply::Reply;
use crate::text::excerpt;

/// Piskvork and Gomocup's referee let a move be this late.
pub(super) const TOLERANCE: Duration = Duration::from_millis(league::TOLERANCE);
/// A late move is awaited this much longer, so that the finding can say how late it was.
const LATE_GRACE: Duration = Duration::from_secs(2);
/// The first and the last lines of a long exchange.
const LINES_KEPT: [usize; 2] = [16, 14];

/// The conditions of an examination.
pub(crate) struct Exam<'a> {
    pub entrant: &'a Entrant,
    pub setup: Setup,
    pub turn: Duration,
    /// How late `stoneline match` would let a move be.
    pub own_tolerance: Duration,
    pub memory: u64,
    /// How long an answer that no clock covers may take.
    pub patience: Duration,
    pub watchdog: &'a Watchdog,
}

/// One thing that is examined, in a process of its own.
pub(super) struct Probe {
    pub name: &'static str,
    /// Those whose games this is a part of.
    pub managers: &'static [Manager],
    pub run: fn(&mut Session) -> Result<(), Failure>,
}

pub(super) struct Session<'a> {
    pub exam: &'a Exam<'a>,
    pub process: Process,
    pub game: Game,
    pub line_end: &'static str,
    /// How long the brain is left alone after its move.
    pub settle: Duration,
    /// Lines that were no answer, no message and not blank.
    pub strays: Vec<String>,
    /// Of the last move.
    pub time: Duration,
    log: Log,
}

impl<'a> Session<'a> {
    pub fn new(exam: &'a Exam<'a>) -> anyhow::Result<Self> {
        let path = exam.entrant.file.path.display();
        let mut process =
            Process::spawn(exam.entrant, exam.watchdog).with_context(|| format!("cannot start {path}"))?;
        let log = Log::new(true);
        process.attach(&log);
        Ok(Self {
            game: Game::new(exam.setup.clone())?,
            line_end: exam.entrant.line_end(),
            settle: exam
                .entrant
                .limits
                .settle
                .map_or(usual_settle(Duration::MAX) * 10, Duration::from_millis),
            strays: Vec::new(),
            time: Duration::ZERO,
            exam,
            process,
            log,
        })
    }

    pub fn transcript(&self) -> Vec<String> {
        let mut lines: Vec<String> =
            self.log.text().unwrap_or_default().lines().map(|line| excerpt(line.trim(), 160)).collect();
        let [first, last] = LINES_KEPT;
        if lines.len() > first + last + 1 {
            let skipped = lines.len() - first - last;
            lines.splice(first..first + skipped, [format!("({skipped} more lines)")]);
        }
        lines
    }

    pub fn send(&mut self, lines: &str) {
        self.process.allow(Some(self.exam.patience));
        self.process.send_raw(&format!("{lines}\n").replace('\n', self.line_end));
    }

    /// The next line that `wanted` takes, as it was sent. Others that are no message are strays.
    pub fn await_line(
        &mut self,
        what: &str,
        wanted: impl Fn(&Reply) -> bool,
    ) -> Result<(Reply, String), Failure> {
        let start = Instant::now();
        while let Some(line) = self.process.receive() {
            match Reply::parse(&line) {
                reply if wanted(&reply) => return Ok((reply, line)),
                Reply::Message(_) => {}
                _ if self.strays.len() < LINES_KEPT[0] => self.strays.push(line),
                _ => {}
            }
        }
        let status = self.process.stop(Duration::from_millis(200));
        let cause = match lock(&self.process.ward).ended {
            Some(Reason::Deadline) => format!("no {what} within {:.1} s", start.elapsed().as_secs_f64()),
            _ if self.process.has_flooded() => format!("it flooded its output, and gave no {what}"),
            _ => format!("it ended with no {what} ({status})"),
        };
        let said =
            self.strays.last().map(|line| format!("; it said \"{}\"", excerpt(line, 80))).unwrap_or_default();
        Err(Failure::new(cause + &said, Manager::ALL))
    }

    pub fn await_ok(&mut self) -> Result<String, Failure> {
        match self.await_line("OK", |reply| matches!(reply, Reply::Ok | Reply::Error(_)))? {
            (Reply::Ok, line) => Ok(line),
            (_, line) => {
                Err(Failure::new(format!("it said \"{}\" in place of OK", excerpt(&line, 120)), Manager::ALL))
            }
        }
    }

    pub fn start_line(&self) -> String {
        let (width, height) = self.exam.setup.extent();
        Command::Start { width, height }.to_string()
    }

    /// An INFO line for each of `keys`, with this examination's values.
    pub fn info(&self, keys: &[&str]) -> String {
        let rules = || {
            rule_lines(&self.game, self.game.to_move(), 0)
                .iter()
                .map(Command::to_string)
                .collect::<Vec<_>>()
                .join("\n")
        };
        let line = |&key: &&str| match key {
            "rule" => rules(),
            "timeout_turn" => format!("INFO {key} {}", self.exam.turn.as_millis()),
            "timeout_match" | "time_left" => format!("INFO {key} {}", self.exam.turn.as_millis() * 1000),
            "max_memory" => format!("INFO {key} {}", self.exam.memory),
            "folder" => format!("INFO {key} {}", std::env::temp_dir().display()),
            with_value => format!("INFO {with_value}"),
        };
        let own = self.exam.entrant.limits.info.iter().map(|(key, value)| format!("INFO {key} {value}"));
        keys.iter().map(line).chain(own).collect::<Vec<_>>().join("\n")
    }

    /// A new game in the plainest way, in which `moves` have been made before the brain's first.
    pub fn start(&mut self, moves: &[Move]) -> Result<(), Failure> {
        self.send(&self.start_line());
        self.await_ok()?;
        self.set_game(moves)?;
        self.send(&self.info(&["rule", "timeout_turn", "timeout_match", "max_memory", "time_left"]));
        Ok(())
    }

    pub fn set_game(&mut self, moves: &[Move]) -> Result<(), Failure> {
        let unplayable = |error: crate::game::Error| {
            Failure::new(format!("this board has no room for the test: {error}"), &[])
        };
        self.game = Game::new(self.exam.setup.clone()).map_err(unplayable)?;
        moves.iter().try_for_each(|&turn| self.game.play(turn).map(drop).map_err(unplayable))
    }

    /// Some moves from the start that decide nothing: in renju they lie a knight's move apart.
    pub fn quiet_moves(&self, count: usize) -> Vec<Move> {
        let Ok(mut game) = Game::new(self.exam.setup.clone()) else { return Vec::new() };
        for _ in 0..count {
            quiet_move(&game).map(|turn| game.play(turn));
        }
        game.moves()
    }

    pub fn board(&self) -> String {
        Command::Rows(Block::Board, rows(&self.game)).to_string()
    }

    /// Makes a move for the opponent, and asks for the answer to it.
    pub fn turn(&mut self) -> Result<(), Failure> {
        let Some(turn) = quiet_move(&self.game) else { return Ok(()) };
        if self.game.play(turn) != Ok(None) {
            return Ok(());
        }
        self.ask(&format!("{}\n{}", self.info(&["time_left"]), Command::Turn(turn)))
    }

    /// Sends `request`, and makes the move that comes back. Only the clocks' own probes mind a late one.
    pub fn ask(&mut self, request: &str) -> Result<(), Failure> {
        self.ask_within(request, self.exam.turn + self.exam.patience)
    }

    pub fn ask_within(&mut self, request: &str, limit: Duration) -> Result<(), Failure> {
        self.send(request);
        self.process.allow(Some(limit + TOLERANCE + LATE_GRACE));
        let sent = Instant::now();
        let is_move = |reply: &Reply| matches!(reply, Reply::Moves(_) | Reply::Suggest(_));
        let (mut reply, mut line) = self.await_line("move", is_move)?;
        if let Reply::Suggest(turn) = reply {
            self.strays.push(line);
            self.send(&Command::Play(turn).to_string());
            (reply, line) = self.await_line("move", |reply| matches!(reply, Reply::Moves(_)))?;
        }
        self.time = sent.elapsed();
        self.process.allow(None);
        let illegal = |cause: &dyn std::fmt::Display| {
            Failure::new(format!("it played {}: {cause}", excerpt(&line, 40)), Manager::ALL)
        };
        let action = match reply {
            Reply::Moves(moves) if moves.len() == 1 => Action::Move(moves[0]),
            _ => return Err(illegal(&"that is not one move")),
        };
        let ending = self
            .game
            .ensure_due(action)
            .and_then(|()| self.game.act(action))
            .map_err(|cause| illegal(&cause))?;
        std::thread::sleep(self.settle);
        match ending.and_then(|ending| ending.cause().foul()) {
            Some(foul) => {
                Err(illegal(&format!("that is a foul, a {foul}").replace("a overline", "an overline")))
            }
            _ => Ok(()),
        }
    }

    /// Fails if any line so far was out of place for a manager that minds.
    pub fn ensure_no_strays(&self) -> Result<(), Failure> {
        if let Some(line) = self.process.first_complaint() {
            let cause =
                format!("it wrote \"{}\" to stderr, which Piskvork reads as its output", excerpt(&line, 80));
            return Err(Failure::new(cause, &[Piskvork]));
        }
        let Some(line) = self.strays.first() else { return Ok(()) };
        if matches!(Reply::parse(line), Reply::Suggest(_)) {
            let cause = "it answers with SUGGEST, which few managers follow up";
            return Err(Failure::new(cause, &[GomokuCli, Manager::GomocupJudge, QPiskvork]));
        }
        let ends_game = self.strays.iter().any(|line| line.starts_with(['E', 'R', 'U', 'N', 'W']));
        let cause =
            format!("\"{}\" is no answer, and starts with neither MESSAGE nor DEBUG", excerpt(line, 80));
        Err(Failure::new(cause, if ends_game { &[Piskvork, QPiskvork] } else { &[Piskvork] }))
    }
}

fn quiet_move(game: &Game) -> Option<Move> {
    let moves = game.legal_moves();
    let (width, height) = game.setup().extent();
    let remoteness = |turn: &Move| match *turn {
        Move::Place(Spot { x, y }) => (
            (x + 2 * y) % 5 != (width / 2 + height / 2 * 2) % 5,
            x.abs_diff(width / 2) + y.abs_diff(height / 2),
        ),
        _ => (false, 0),
    };
    moves.into_iter().min_by_key(remoteness)
}
