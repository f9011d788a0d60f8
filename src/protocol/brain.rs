//! The brain's loop: one command in, its answer out.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use super::command::{Block, Command, Refusal, Row};
use super::library::Library;
use super::reply::Reply;
use super::seat::{NOT_STARTED, Seat};
use super::settings::{Settings, number};
use super::swap2;
use super::watcher::{Ponderer, Watcher};
use super::wire::Wire;
use super::yixin::Word;
use crate::dosa;
use crate::engine::{Level, Limits, lot};
use crate::game::opener::Thinker;
use crate::game::{self, Action, Choices, Game, Move, OpeningRule, Player, Setup, Strength};
use crate::renju::Position;

pub(super) struct Brain<S> {
    seat: S,
    pub player: Player,
    pub choices: Choices,
    /// Lines from the empty board whose last move is left out.
    pub blocked_paths: Vec<Vec<Move>>,
    pub library: Library,
    pub settings: Settings,
    pub wire: Wire,
    /// When the manager's clock started for the command in hand.
    pub asked: Instant,
    /// INFO has no answer, so its first bad value waits for the next request for a move.
    complaint: Option<String>,
    /// The brain has moved, and since then has only been asked questions. It may think on.
    moved: bool,
}

impl<S: Seat> Brain<S> {
    pub fn new(seat: S, player: Player, library: Library, wire: Wire) -> Self {
        Self {
            seat,
            player,
            choices: Choices::ALL,
            blocked_paths: Vec::new(),
            library,
            settings: Settings::default(),
            wire,
            asked: Instant::now(),
            complaint: None,
            moved: false,
        }
    }

    /// Serves until END, the end of input or a closed output.
    pub fn run(mut self) {
        let mut answered = Instant::now();
        while !self.wire.broken
            && let Some(letter) = self.wire.inbox.next()
        {
            self.asked = letter.received.max(answered);
            self.moved &= letter.content.as_ref().map_or(true, leaves_the_game_alone);
            let reply = match letter.content {
                Ok(Command::End) => return,
                Ok(command) => {
                    self.obey(command).unwrap_or_else(|error| Some(Reply::Error(format!("{error:#}"))))
                }
                Err(Refusal::Malformed(cause)) => Some(Reply::Error(cause)),
                Err(unknown) => Some(Reply::Unknown(unknown.to_string())),
            };
            if let Some(reply) = reply {
                self.wire.send(&reply);
                // Some managers send START with the first request, and charge both to that move.
                if reply != Reply::Ok {
                    answered = Instant::now();
                }
            }
            if self.moved && self.settings.pondering && !self.wire.inbox.has_news() {
                self.ponder();
            }
        }
    }

    /// The command works on a copy of the seat, so a failure leaves the game as it was.
    fn obey(&mut self, command: Command) -> anyhow::Result<Option<Reply>> {
        if let Command::Info { key, value } = command {
            if let Err(error) = self.set(&key, &value) {
                self.complaint.get_or_insert(format!("INFO {key} {value} was ignored: {error:#}"));
            }
            return Ok(None);
        }
        let mut seat = self.seat.clone();
        let reply = match command {
            Command::Start { width, height } => {
                Some(self.start(&mut seat, width as usize, height as usize)?)
            }
            Command::Restart => {
                let (width, height) = seat.extent().context(NOT_STARTED)?;
                Some(self.start(&mut seat, width, height)?)
            }
            Command::Begin => Some(seat.begin().and_then(|()| self.think(&mut seat, 1))?),
            Command::Turn(turn) => Some(seat.play(turn, false).and_then(|()| self.think(&mut seat, 1))?),
            Command::Rows(Block::Board, rows) => {
                Some(seat.load(&rows, true).and_then(|()| self.think(&mut seat, 1))?)
            }
            Command::BestLines(lines) => Some(self.think(&mut seat, lines as usize)?),
            Command::Play(turn) => Some(seat.play(turn, true).map(|()| Reply::Moves(vec![turn]))?),
            Command::Takeback(turn) => Some(seat.take_back(turn).map(|()| Reply::Ok)?),
            Command::About => Some(Reply::Other(about())),
            Command::Rows(Block::Swap2Board, rows) => Some(self.swap2(&mut seat, &rows)?),
            Command::Opening(rule, actions) => Some(self.opening(&mut seat, rule, &actions)?),
            other => self.obey_yixin(&mut seat, other)?,
        };
        self.seat = seat;
        Ok(reply)
    }

    fn set(&mut self, key: &str, value: &str) -> anyhow::Result<()> {
        match key {
            "level" => {
                let level = u8::try_from(number(value)?)
                    .ok()
                    .and_then(Level::new)
                    .context("it must be from 1 to 10")?;
                if let Strength::Level(old) = &mut self.player.strength {
                    *old = level;
                }
            }
            "book" => self.library.open(Path::new(value))?,
            "messages" => self.wire.form = value.parse()?,
            "show_detail" => self.wire.detail = number(value)?,
            "random_opening" => self.player.opens_at_random = number(value)? != 0,
            "seed" => self.player.seed = number(value)? as u64,
            // A person should not meet the same game every time.
            "game_type" if value == "0" && self.player.seed == 0 => self.player.seed = lot(),
            _ => match key.strip_prefix("param_") {
                Some(name) => self
                    .player
                    .renju
                    .params
                    .set(name, number(value)?.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
                None => self.settings.set(key, value).and_then(|()| self.seat.set(key, value))?,
            },
        }
        Ok(())
    }

    fn start(&mut self, seat: &mut S, width: usize, height: usize) -> anyhow::Result<Reply> {
        seat.start(width, height)?;
        self.settings.new_game();
        // Yixin-Board sends START before every position, and clears the table by its own command.
        if !seat.is_yixin() {
            self.player.clear();
            self.choices.blocked.clear();
            self.blocked_paths.clear();
        }
        Ok(Reply::Ok)
    }

    /// Of the move that is due.
    fn limits(&self, seat: &S) -> Limits {
        self.settings.limits(self.asked.elapsed(), seat.moves_left())
    }

    /// Readies the player, and gives its limits.
    pub fn prepare(&mut self, seat: &S) -> Limits {
        self.wire.yixin = seat.is_yixin();
        self.wire.rows = seat.extent().map_or(0, |(rows, _)| rows as u32);
        if let Some(complaint) = self.complaint.take() {
            self.wire.send(&Reply::Error(complaint));
        }
        self.player.configure(self.settings.threads(), self.settings.table_bytes());
        self.limits(seat)
    }

    pub fn think(&mut self, seat: &mut S, lines: usize) -> anyhow::Result<Reply> {
        let game = seat.game()?;
        ensure_playable(&game)?;
        self.prepare(seat);
        let mut choices = self.choices.clone();
        choices.blocked.extend(self.ends_of_blocked_paths(&game));
        let turn = match self.book_move(&game, &mut choices, lines) {
            Some(turn) => turn,
            // The book has taken some of the time.
            None => self.search(&game, &choices, self.limits(seat).lines(lines))?,
        };
        seat.take_turn();
        seat.play(turn, true)?;
        self.settings.charge(self.asked.elapsed());
        self.moved = true;
        Ok(Reply::Moves(vec![turn]))
    }

    fn uses_book(&self) -> bool {
        !self.settings.is_book_off && self.player.strength == Strength::Level(Level::FULL)
    }

    /// A book that fails costs no game: the brain says so, and searches.
    fn book_move(&mut self, game: &Game, choices: &mut Choices, lines: usize) -> Option<Move> {
        if !self.uses_book() || lines > 1 {
            return None;
        }
        // At Yixin-Board a person asks again to get a deeper search.
        let found = self.library.consult(game, choices, !self.wire.yixin);
        let (turn, facts) = found.map_err(|error| self.say_fault(&error)).ok()??;
        self.wire.say(format!("book move {}, {facts}", self.wire.names(&[turn])));
        Some(turn)
    }

    fn say_fault(&mut self, error: &anyhow::Error) {
        self.wire.say(crate::text::excerpt(&format!("Note: {error:#}"), 400));
    }

    fn search(&mut self, game: &Game, choices: &Choices, limits: Limits) -> anyhow::Result<Move> {
        let mut watcher = Watcher::new(&mut self.wire, Instant::now());
        let (turn, report) =
            self.player.choose(game, choices, limits, &mut watcher).context("there is no move to make")?;
        let Some(report) = report else { return Ok(turn) };
        self.wire.send_report(&report);
        let is_whole = self.choices.blocked.is_empty() && self.blocked_paths.is_empty();
        if self.wire.yixin
            && self.uses_book()
            && !self.settings.is_book_read_only
            && is_whole
            && let Err(error) = self.library.remember(game, &report, limits.extra_lines + 1)
        {
            self.say_fault(&error);
        }
        Ok(turn)
    }

    fn ponder(&mut self) {
        if let Ok(game) = self.seat.game()
            && self.player.strength == Strength::Level(Level::FULL)
        {
            self.player.search(&game, &self.choices, Limits::default(), &mut Ponderer(&mut self.wire.inbox));
        }
    }

    fn swap2(&mut self, seat: &mut S, rows: &[Row]) -> anyhow::Result<Reply> {
        renju_position(seat)?;
        let stones = spots(rows)?;
        seat.load(&rows_in_turn(&stones), false)?;
        let game = swap2::game_after(seat.game()?.setup(), &stones)?;
        Ok(swap2::reply(&self.decide(seat, &game, None)?))
    }

    fn opening(&mut self, seat: &mut S, rule: OpeningRule, actions: &[Action]) -> anyhow::Result<Reply> {
        renju_position(seat)?;
        let mut game = Game::new(Setup { opening_rule: Some(rule), ..seat.game()?.setup().clone() })?;
        rule.ensure_fits(game.setup())?;
        for (&action, row) in actions.iter().zip(1..) {
            game.try_follow(action).with_context(|| format!("row {row}"))?;
        }
        self.decide(seat, &game, None).map(Reply::Opening)
    }

    /// The brain's turn in `game`'s opening, after which the seat has its stones.
    pub fn decide(
        &mut self,
        seat: &mut S,
        game: &Game,
        longest: Option<Duration>,
    ) -> anyhow::Result<Vec<Action>> {
        let mut stones = game.moves();
        seat.load(&rows_in_turn(&stones), false)?;
        let limits = self.prepare(seat);
        let limits = longest.map_or(limits, |time| limits.time(time));
        let mut watcher = Watcher::new(&mut self.wire, Instant::now());
        let actions = Thinker::new(&mut self.player, limits, &mut watcher).decide(game);
        let actions = actions.context("the opening is over: go on with BOARD")?;
        stones.extend(actions.iter().filter_map(|action| action.turn()));
        seat.load(&rows_in_turn(&stones), false)?;
        self.settings.charge(self.asked.elapsed());
        Ok(actions)
    }
}

/// Whether pondering may go on after `command`.
fn leaves_the_game_alone(command: &Command) -> bool {
    match command {
        Command::Yixin(request) => {
            matches!(request.word(), Word::Database(_) | Word::ResetPaths | Word::Foreign)
        }
        Command::Info { .. }
        | Command::About
        | Command::ShowForbid
        | Command::ShowInfo
        | Command::BlockReset => true,
        _ => false,
    }
}

/// Fails if the side to move has no move to make.
fn ensure_playable(game: &Game) -> anyhow::Result<()> {
    match game.position() {
        game::Position::Renju(position) if position.is_full() => bail!("the board is full"),
        game::Position::Renju(_) => Ok(()),
        game::Position::Dosa(position) => {
            position.winner().map_or(Ok(()), |winner| Err(dosa::Error::Won(winner).into()))
        }
    }
}

/// The rows of a BOARD whose stones came in turn.
fn rows_in_turn(stones: &[Move]) -> Vec<Row> {
    let mut rows = swap2::rows(stones);
    for (row, field) in rows.iter_mut().zip([1, 2].into_iter().cycle()) {
        row.push(field);
    }
    rows
}

fn about() -> String {
    format!("name=\"Stoneline\", version=\"{}\", author=\"The Stoneline project\"", env!("CARGO_PKG_VERSION"))
}

pub(super) fn renju_position(seat: &impl Seat) -> anyhow::Result<Position> {
    seat.game()?.renju().cloned().context("this command has no meaning in DOSA")
}

/// Some managers add a third field, which says nothing new.
pub(super) fn spots(rows: &[Row]) -> anyhow::Result<Vec<Move>> {
    let spot = |row: &Row| if let [x, y] | [x, y, _] = row[..] { Some(Move::Place((x, y))) } else { None };
    rows.iter().map(spot).collect::<Option<_>>().context("each row must be x,y")
}
