//! The best lines of a position, and a move to play.

use super::{Analyst, Error, Observer, Relay, ensure_unfinished};
use crate::engine::{Level, Limits, Line, Report};
use crate::game::{Choices, Game, Move, Strength};

/// A line is searched on until it has as many moves as the search had depth, or this many.
const WHOLE_LINE: usize = 12;
/// Each such search gets this share of the first one's nodes, within these bounds.
const COMPLETION_SHARE: u64 = 100;
const COMPLETION_NODES: std::ops::RangeInclusive<u64> = 500..=20_000;

/// Asks for the best lines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinesRequest {
    /// With [`Limits::lines`], how many. Mirror images count once.
    pub limits: Limits,
    /// First moves to leave out.
    pub exclude: Vec<Move>,
    /// A move to search as well, however bad it is.
    pub asked: Option<Move>,
}

impl LinesRequest {
    /// Every move counts.
    pub fn new(limits: Limits) -> Self {
        Self { limits, exclude: Vec::new(), asked: None }
    }
}

/// The answer to a [`LinesRequest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lines {
    /// The lines, best first. There is at least one.
    pub report: Report<Move>,
    /// What came of the move that was asked about.
    pub asked: Option<Asked>,
}

/// The verdict on one move.
#[derive(Clone, Debug)]
pub enum Asked {
    /// It is a foul, for this reason.
    Forbidden(String),
    /// The play that follows it.
    Searched(Line<Move>),
}

/// Asks for a move to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChoiceRequest {
    /// A level may think less.
    pub limits: Limits,
    /// How well to play.
    pub level: Level,
    /// With the position, it decides each random choice.
    pub seed: u64,
}

impl ChoiceRequest {
    /// At `level`, with seed 0.
    pub fn new(limits: Limits, level: Level) -> Self {
        Self { limits, level, seed: 0 }
    }
}

impl Analyst {
    /// Searches `game`'s position.
    ///
    /// # Errors
    /// If the game is over, no move is left, or the asked move cannot be made.
    pub fn lines(
        &mut self,
        game: &Game,
        request: &LinesRequest,
        observer: &mut dyn Observer,
    ) -> Result<Lines, Error> {
        ensure_unfinished(game)?;
        if let Some(asked) = request.asked {
            game.clone().play(asked)?;
        }
        let choices = Choices { only: Vec::new(), blocked: request.exclude.clone() };
        let mut report =
            self.player.search(game, &choices, request.limits, &mut Relay { observer, shows_lines: true });
        if report.best_move().is_none_or(|best| request.exclude.contains(&best)) {
            return Err(Error::Request("every move is excluded".into()));
        }
        let effort = Effort::of(&report);
        for line in &mut report.lines {
            self.complete(game, line, effort, observer);
        }
        let asked = request
            .asked
            .map(|asked| self.ask(game, asked, &report, request.limits, observer))
            .transpose()?;
        Ok(Lines { report, asked })
    }

    fn ask(
        &mut self,
        game: &Game,
        asked: Move,
        best: &Report<Move>,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Asked, Error> {
        if let Some(reason) = game.foul_reason(asked) {
            return Ok(Asked::Forbidden(reason));
        }
        if let Some(listed) = best.lines.iter().find(|line| line.moves[0] == asked) {
            return Ok(Asked::Searched(listed.clone()));
        }
        let only = Choices { only: vec![asked], blocked: Vec::new() };
        let mut report = self.search(game, &only, limits.lines(1), observer);
        let line = report.lines.pop().filter(|line| line.moves[0] == asked);
        let mut line =
            line.ok_or_else(|| Error::Request(format!("{} cannot be searched", game.name(asked))))?;
        self.complete(game, &mut line, Effort::of(&report), observer);
        Ok(Asked::Searched(line))
    }

    /// A search leaves a line short where it stopped early or saw a plain win. This plays it on.
    pub(super) fn complete(
        &mut self,
        game: &Game,
        line: &mut Line<Move>,
        effort: Effort,
        observer: &mut dyn Observer,
    ) {
        let forced = line.score.win_in().or(line.score.loss_in());
        let wanted = forced.map_or(effort.length, |plies| plies as usize);
        let mut game = game.clone();
        let mut played = 0;
        while played < line.moves.len() {
            if game.ending().is_some() || game.play(line.moves[played]).is_err() {
                return line.moves.truncate(played.max(1));
            }
            played += 1;
            if played == line.moves.len()
                && played < wanted
                && game.ending().is_none()
                && !observer.should_stop()
            {
                let limits = Limits::default().nodes(effort.nodes).depth((wanted - played) as u32);
                let rest = self.search(&game, &Choices::ALL, limits, observer).lines.into_iter().next();
                line.moves.extend(rest.into_iter().flat_map(|rest| rest.moves).take(wanted - played));
            }
        }
    }

    /// The move that `request`'s level plays.
    ///
    /// # Errors
    /// If the game is over.
    pub fn choose(
        &mut self,
        game: &Game,
        request: &ChoiceRequest,
        observer: &mut dyn Observer,
    ) -> Result<Move, Error> {
        ensure_unfinished(game)?;
        self.player.strength = Strength::Level(request.level);
        self.player.seed = request.seed;
        let limits = Limits { playing: true, ..request.limits };
        let choice =
            self.player.choose(game, &Choices::ALL, limits, &mut Relay { observer, shows_lines: true });
        choice.map(|(turn, _)| turn).ok_or_else(|| Error::Request("there is no move to make".into()))
    }
}

/// How far, and with how many nodes a step, the lines of a search are played on.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    length: usize,
    nodes: u64,
}

impl Effort {
    pub fn of(report: &Report<Move>) -> Self {
        Self {
            length: WHOLE_LINE.min(report.depth as usize),
            nodes: (report.nodes / COMPLETION_SHARE)
                .clamp(*COMPLETION_NODES.start(), *COMPLETION_NODES.end()),
        }
    }
}
