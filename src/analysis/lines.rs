//! The best lines of a position.

use serde::{Deserialize, Serialize};

use super::error::{ensure_unfinished, ensure_within};
use super::observer::Relay;
use super::{Analyst, Error, Observer, ScoredLine, Search, Tactics, Words};
use crate::engine::{Limits, Line, Report};
use crate::game::{Choices, Game, Move, Named};
use crate::renju::Color;

/// Of lines, of ways to balance a position, and of fourth moves.
pub(super) const MAX_LINES: usize = 1000;
/// A line is searched on until it has as many moves as the search had depth, or this many.
const WHOLE_LINE: usize = 12;
/// Each such search gets this share of the first one's nodes, within these bounds.
const COMPLETION_SHARE: u64 = 100;
const COMPLETION_NODES: std::ops::RangeInclusive<u64> = 500..=20_000;

/// Asks for the best lines.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct LinesRequest {
    /// How many. Mirror images count once.
    pub lines: usize,
    /// First moves to leave out.
    pub exclude: Words,
    /// A move to search as well, however bad it is.
    #[serde(rename = "move")]
    pub asked: Option<String>,
}

impl Default for LinesRequest {
    fn default() -> Self {
        Self { lines: 3, exclude: Words::default(), asked: None }
    }
}

/// The answer to a [`LinesRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Lines {
    /// The lines, of which there is at least one.
    #[serde(flatten)]
    pub search: Search,
    /// What came of the move that was asked about.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub asked: Option<Asked>,
    /// The forbidden point on which alone black could block a four, if it has lost in that way.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub forbidden_block: Option<Named<Move>>,
    /// DOSA's short wins.
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub tactics: Option<Tactics>,
    /// The search and the moves that it left out, in the form that a book takes.
    #[serde(skip)]
    pub(crate) report: Report<Move>,
    #[serde(skip)]
    pub(crate) excluded: Vec<Move>,
}

/// The verdict on one move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Asked {
    /// It is a foul.
    Forbidden {
        /// The move.
        #[serde(rename = "move")]
        played: Named<Move>,
        /// Always 0, since a foul loses.
        chance: f64,
        /// Why it is one.
        forbidden: String,
    },
    /// The play that follows it.
    Searched(ScoredLine),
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
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Lines, Error> {
        let limits = limits.lines(ensure_within("lines", request.lines, 1..=MAX_LINES)?);
        let exclude = request.exclude.moves(game, "exclude")?;
        ensure_unfinished(game)?;
        let asked = request.asked.as_deref().map(|name| game.parse_legal_move(name));
        let asked = asked.transpose().map_err(|error| error.in_field("move"))?;

        let report = self.best_lines(game, exclude.clone(), limits, observer)?;
        let asked =
            asked.map(|asked| self.search_asked(game, asked, &report, limits, observer)).transpose()?;
        Ok(Lines {
            search: Search::of(game, &report),
            asked,
            forbidden_block: forbidden_block(game).map(|block| game.named(block)),
            tactics: self.tactics(game, observer),
            report,
            excluded: exclude,
        })
    }

    /// As many whole lines as `limits` ask for, of which none starts with a move in `exclude`.
    pub(crate) fn best_lines(
        &mut self,
        game: &Game,
        exclude: Vec<Move>,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Report<Move>, Error> {
        ensure_unfinished(game)?;
        let choices = Choices { blocked: exclude, ..Choices::ALL };
        let mut report = self.player.search(game, &choices, limits, &mut Relay::showing(observer, game));
        if report.best_move().is_none_or(|best| !choices.allow(best)) {
            return Err(Error::no_answer("every move is excluded"));
        }
        let completion = Completion::of(&report);
        for line in &mut report.lines {
            self.complete(game, line, completion, observer);
        }
        Ok(report)
    }

    fn search_asked(
        &mut self,
        game: &Game,
        asked: Move,
        best: &Report<Move>,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Asked, Error> {
        if let Some(forbidden) = game.foul_reason(asked) {
            return Ok(Asked::Forbidden { played: game.named(asked), chance: 0.0, forbidden });
        }
        if let Some(listed) = best.lines.iter().find(|line| line.moves[0] == asked) {
            return Ok(Asked::Searched(ScoredLine::searched(game, best, listed)));
        }
        let only = Choices { only: vec![asked], ..Choices::ALL };
        let mut report = self.search(game, &only, limits.lines(1), observer);
        let line = report.lines.pop().filter(|line| line.moves[0] == asked);
        let mut line =
            line.ok_or_else(|| Error::NoAnswer(format!("{} cannot be searched", game.name(asked))))?;
        self.complete(game, &mut line, Completion::of(&report), observer);
        Ok(Asked::Searched(ScoredLine::searched(game, best, &line)))
    }

    /// A search leaves a line short where it stopped early or saw a plain win. This plays it on.
    pub(super) fn complete(
        &mut self,
        game: &Game,
        line: &mut Line<Move>,
        completion: Completion,
        observer: &mut dyn Observer,
    ) {
        let forced = line.score.win_in().or(line.score.loss_in());
        let wanted = forced.map_or(completion.length, |plies| plies as usize);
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
                let limits = Limits::default().nodes(completion.nodes).depth((wanted - played) as u32);
                let rest = self.search(&game, &Choices::ALL, limits, observer).lines.into_iter().next();
                line.moves.extend(rest.into_iter().flat_map(|rest| rest.moves).take(wanted - played));
            }
        }
    }
}

fn forbidden_block(game: &Game) -> Option<Move> {
    let position = game.renju().filter(|position| position.to_move() == Color::Black)?;
    let block = position.five_points(Color::White).next()?;
    (position.five_points(Color::Black).next().is_none() && position.foul(block).is_some())
        .then_some(block.into())
}

/// How far, and with how many nodes a step, the lines of a search are played on.
#[derive(Clone, Copy)]
pub(super) struct Completion {
    length: usize,
    nodes: u64,
}

impl Completion {
    pub fn of(report: &Report<Move>) -> Self {
        Self {
            length: WHOLE_LINE.min(report.depth as usize),
            nodes: (report.nodes / COMPLETION_SHARE)
                .clamp(*COMPLETION_NODES.start(), *COMPLETION_NODES.end()),
        }
    }
}
