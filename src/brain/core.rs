//! What the brain can do for any manager: keep a game, choose moves and decide openings.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use super::blocked::Blocked;
use super::book::BrainBook;
use super::bot::Bot;
use super::connection::Connection;
use super::reporter::Reporter;
use super::settings::Settings;
use super::state::GameState;
use super::watcher::{Ponderer, Watcher};
use crate::dosa;
use crate::engine::{Level, Limits, Report, lot};
use crate::game::opener::Thinker;
use crate::game::{self, Action, Choices, Game, Move, Player, Strength, Trust};
use crate::protocol::info::Info;
use crate::protocol::reply::Reply;

pub(super) struct Brain {
    pub state: Box<dyn GameState>,
    pub player: Player,
    /// It chooses the moves in place of the player.
    pub bot: Option<Bot>,
    pub book: BrainBook,
    pub blocked: Blocked,
    pub settings: Settings,
    pub connection: Connection,
    /// When the manager's clock started for the command in hand.
    pub asked: Instant,
    /// INFO has no answer, so its first bad value waits for the next request for a move.
    pub complaint: Option<String>,
    /// The brain has moved, and since then has only been asked questions.
    pub may_ponder: bool,
}

/// A search, and the moves that it has left out.
pub(super) struct Search {
    pub report: Report<Move>,
    pub excluded: Vec<Move>,
}

impl Brain {
    pub fn new(state: Box<dyn GameState>, player: Player, book: BrainBook, connection: Connection) -> Self {
        Self {
            state,
            player,
            bot: None,
            book,
            blocked: Blocked::default(),
            settings: Settings::default(),
            connection,
            asked: Instant::now(),
            complaint: None,
            may_ponder: false,
        }
    }

    pub fn set(&mut self, info: Info) -> anyhow::Result<()> {
        match info {
            Info::Level(level) => {
                if let Strength::Level(old) = &mut self.player.strength {
                    *old = level;
                }
            }
            Info::Book(path) => self.book.open(&path)?,
            Info::RandomOpening(is_random) => self.player.opens_at_random = is_random,
            Info::Seed(seed) => self.player.seed = seed,
            // A person should not meet the same game every time.
            Info::HumanOpponent if self.player.seed == 0 => self.player.seed = lot(),
            Info::Param(name, value) => self.player.renju.params.set(&name, value),
            Info::Rule(_) | Info::Color(_) | Info::Layout(_) | Info::MaxPlies(_) => self.state.set(info)?,
            _ => self.settings.set(info),
        }
        Ok(())
    }

    /// Empties the board and resets the clock.
    pub fn start(&mut self, width: usize, height: usize) -> anyhow::Result<()> {
        self.state.start(width, height)?;
        self.settings.new_game();
        Ok(())
    }

    /// Of the move that is due.
    pub fn limits(&self) -> Limits {
        self.settings.limits(self.asked.elapsed(), self.state.moves_left())
    }

    /// Readies the player, and gives its limits.
    pub fn prepare(&mut self) -> Limits {
        if let Some(complaint) = self.complaint.take() {
            self.connection.send(&Reply::Error(complaint));
        }
        self.player.configure(self.settings.threads(), self.settings.table_bytes());
        self.limits()
    }

    fn is_at_full_strength(&self) -> bool {
        self.player.strength == Strength::Level(Level::FULL)
    }

    pub fn uses_book(&self) -> bool {
        !self.settings.is_book_off && self.is_at_full_strength()
    }

    /// Passes on what the book has to say.
    pub fn tell_book_notes(&mut self) {
        for note in self.book.take_notes() {
            self.connection.note(&anyhow::Error::msg(note));
        }
    }

    /// The move to play, and the search for the best `lines` behind it if there was one.
    pub fn choose(
        &mut self,
        lines: usize,
        trust: Trust,
        reporter: &dyn Reporter,
    ) -> anyhow::Result<(Move, Option<Search>)> {
        let game = self.state.game()?;
        ensure_playable(&game)?;
        let limits = self.prepare();
        if let Some(bot) = &mut self.bot {
            return Ok(((bot.choose)(&game, limits)?, None));
        }
        let mut choices = self.blocked.choices(&game);
        if self.uses_book() && lines == 1 {
            let known = self.book.consult(&game, &mut choices, trust, limits.time);
            self.tell_book_notes();
            if let Some((mv, reason)) = known {
                self.connection.say(format!("book move {}, {reason}", reporter.name(mv)));
                return Ok((mv, None));
            }
        }
        // The book has taken some of the time.
        let limits = self.limits().lines(lines);
        let mut watcher = Watcher::new(&mut self.connection, Some(reporter));
        let (mv, report) =
            self.player.choose(&game, &choices, limits, &mut watcher).context("there is no move to make")?;
        if let Some(report) = &report {
            reporter.report(&mut self.connection, report);
        }
        Ok((mv, report.map(|report| Search { report, excluded: choices.blocked })))
    }

    /// Makes `moves`, whichever side is to move, and stops the clock.
    pub fn play(&mut self, moves: Vec<Move>) -> anyhow::Result<Reply> {
        for &mv in &moves {
            self.state.take_turn();
            self.state.play(mv, true)?;
        }
        self.settings.charge(self.asked.elapsed());
        Ok(Reply::Moves(moves))
    }

    /// Makes the brain's move in a game, after which the opponent thinks.
    pub fn answer(&mut self, mv: Move) -> anyhow::Result<Reply> {
        let reply = self.play(vec![mv])?;
        self.may_ponder = true;
        Ok(reply)
    }

    /// Thinks until anything arrives, if the manager allows it.
    pub fn ponder(&mut self) {
        if self.may_ponder
            && self.settings.pondering
            && self.is_at_full_strength()
            && !self.connection.inbox.has_news()
            && let Ok(game) = self.state.game()
        {
            let choices = Choices { blocked: self.blocked.moves.clone(), ..Choices::ALL };
            self.player.search(&game, &choices, Limits::default(), &mut Ponderer(&mut self.connection.inbox));
        }
    }

    /// The brain's turn in `game`'s opening, after which its board has that game's stones.
    pub fn decide(&mut self, game: &Game, longest: Option<Duration>) -> anyhow::Result<Vec<Action>> {
        let mut stones = game.moves();
        self.state.load_in_turn(&stones)?;
        let mut limits = self.prepare();
        if let Some(time) = longest {
            limits = limits.time(time);
        }
        let mut watcher = Watcher::new(&mut self.connection, None);
        let actions = Thinker::new(&mut self.player, limits, &mut watcher).decide(game);
        let actions = actions.context("the opening is over: go on with BOARD")?;
        stones.extend(actions.iter().filter_map(|action| action.as_move()));
        self.state.load_in_turn(&stones)?;
        self.settings.charge(self.asked.elapsed());
        Ok(actions)
    }
}

/// Fails if the side to move has no move to make.
fn ensure_playable(game: &Game) -> anyhow::Result<()> {
    match game.position() {
        game::Position::Renju(position) if position.is_full() => bail!("the board is full"),
        game::Position::Renju(_) => Ok(()),
        game::Position::Dosa(position) => match position.winner() {
            Some(winner) => Err(dosa::Error::Won(winner).into()),
            None => Ok(()),
        },
    }
}
