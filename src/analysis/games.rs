//! The games of a book that reached a position.

use serde::{Deserialize, Serialize};

use super::book::{GameCounts, GameQuery, KnownGame};
use super::error::ensure_within;
use super::{Analyst, Error, Subject};
use crate::game::{Cause, Game, Move, Named, NamedOpening, ResultCode, Side};
use crate::record::{self, Format, GameFacts, GameFilter};
use crate::renju::Size;

/// Of one answer. More are to be had with `skip`.
const MAX_GAMES: usize = 1_000_000;

/// Asks for the book's games that reached a position, in any order of moves and any mirror image.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct GamesRequest {
    /// Which of them.
    pub filter: GameFilter,
    /// The most that are listed.
    pub limit: usize,
    /// So many of the first ones are passed over.
    pub skip: usize,
    /// Each comes with its record.
    pub sgf: bool,
}

impl Default for GamesRequest {
    fn default() -> Self {
        Self { filter: GameFilter::default(), limit: 100, skip: 0, sgf: false }
    }
}

/// The answer to a [`GamesRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Games {
    /// How many games pass the filter.
    pub total: usize,
    /// Those of them that have a result.
    pub results: GameCounts,
    /// The latest first.
    pub games: Vec<BookGame>,
}

/// A game of a book. What its record does not state is empty.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BookGame {
    /// Its number in the book.
    pub number: u32,
    /// Who had black.
    pub black: String,
    /// Who had white.
    pub white: String,
    /// As the record writes it.
    pub date: String,
    /// The tournament.
    pub event: String,
    /// The round.
    pub round: String,
    /// Who won.
    pub result: Option<ResultCode>,
    /// Why the game ended.
    pub cause: Option<Cause>,
    /// The opening that its first three moves make.
    pub opening: Option<NamedOpening>,
    /// Its moves, as they were played.
    pub moves: Vec<Named<Move>>,
    /// After how many of them it reached the position.
    pub reached: Option<usize>,
    /// Its move in that position, turned to the board that was asked about.
    pub next: Option<Named<Move>>,
    /// Its record, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub sgf: Option<String>,
}

impl BookGame {
    fn of(
        asked: &Game,
        KnownGame { number, record, reached }: KnownGame,
        with_sgf: bool,
    ) -> Result<Self, Error> {
        let facts = GameFacts::of(&record);
        let sgf = with_sgf.then(|| record::write(&record, Format::Sgf)).transpose()?;
        Ok(Self {
            number,
            black: record.players[Side::First].clone(),
            white: record.players[Side::Second].clone(),
            date: record.event.date.clone(),
            event: record.event.name.clone(),
            round: record.event.round.clone(),
            result: facts.ending.map(|ending| ResultCode::won_by(ending.winner())),
            cause: facts.ending.map(|ending| ending.cause()),
            opening: facts.opening,
            moves: record.moves_to(record.end()).into_iter().map(|mv| record.setup.named(mv)).collect(),
            reached: reached.map(|(node, _)| record.moves_to(node).len()),
            next: reached.and_then(|(_, next)| next).map(|mv| asked.named(mv)),
            sgf: sgf.map(|written| String::from_utf8_lossy(&written.bytes).into_owned()),
        })
    }
}

impl Analyst {
    /// The book's games that reached `subject`'s position. The usual board, if it is empty and no rule is
    /// stated, stands for every game of the book.
    ///
    /// # Errors
    /// If there is no book, it cannot be read, or the game is DOSA.
    pub fn games(&self, subject: &Subject, request: &GamesRequest) -> Result<Games, Error> {
        let game = &subject.game;
        let (_, size) =
            game.setup().rule_and_size().ok_or_else(|| Error::no_answer("a book holds no DOSA"))?;
        request.filter.ensure_viewpoint().map_err(Error::invalid)?;
        let limit = ensure_within("limit", request.limit, 0..=MAX_GAMES)?;
        let is_unstated = subject.record.rule_assumed
            && size == Size::STANDARD
            && game.position().history().is_empty()
            && game.stones().is_empty();
        let query = GameQuery {
            position: Some(game).filter(|_| !is_unstated),
            filter: &request.filter,
            wanted: request.skip..request.skip.saturating_add(limit),
        };
        let found = self.book()?.games(&query).map_err(Error::Book)?;
        let games = found.wanted.into_iter().map(|known| BookGame::of(game, known, request.sgf));
        Ok(Games { total: found.total, results: found.counts, games: games.collect::<Result<_, _>>()? })
    }
}
