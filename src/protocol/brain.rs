//! The brain's loop: one command in, its answer out.

use std::time::Instant;

use anyhow::{Context, bail};

use super::command::{Block, Command, Refusal, Row};
use super::reply::Reply;
use super::seat::{NOT_STARTED, Seat};
use super::settings::{MAX_HASH_POWER, Settings, number};
use super::swap2;
use super::watcher::{Ponderer, Watcher, Wire};
use crate::dosa;
use crate::engine::{Level, Limits, MAX_THREADS, lot};
use crate::game::{self, Choices, Game, Move, Player, Strength, opener};
use crate::renju::{Color, Position};

pub(super) struct Brain<S> {
    seat: S,
    player: Player,
    choices: Choices,
    settings: Settings,
    wire: Wire,
    /// When the manager's clock started for the command in hand.
    asked: Instant,
    /// INFO has no answer, so its first bad value waits for the next request for a move.
    complaint: Option<String>,
    /// The brain has just moved, and may think on.
    moved: bool,
}

impl<S: Seat> Brain<S> {
    pub fn new(seat: S, player: Player, wire: Wire) -> Self {
        Self {
            seat,
            player,
            choices: Choices::ALL,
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
            let reply = match letter.content {
                Ok(Command::End) => return,
                Ok(command) => {
                    self.obey(command).unwrap_or_else(|error| Some(Reply::Error(format!("{error:#}"))))
                }
                Err(Refusal::Malformed(cause)) => Some(Reply::Error(cause)),
                Err(Refusal::Unknown(text)) => Some(Reply::Unknown(format!("command: {text}"))),
            };
            if let Some(reply) = reply {
                self.wire.send(&reply);
                // Some managers send START with the first request, and charge both to that move.
                if reply != Reply::Ok {
                    answered = Instant::now();
                }
            }
            if std::mem::take(&mut self.moved) && self.settings.pondering {
                self.ponder();
            }
        }
    }

    /// The command works on a copy of the seat, so a failure leaves the game as it was.
    fn obey(&mut self, command: Command) -> anyhow::Result<Option<Reply>> {
        if let Command::Info { key, value } = command {
            if let Err(error) = self.set(&key, &value) {
                self.complaint.get_or_insert(format!("INFO {key} {value} was ignored: {error}"));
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
            other => self.obey_yixin(&mut seat, other)?,
        };
        self.seat = seat;
        Ok(reply)
    }

    fn obey_yixin(&mut self, seat: &mut S, command: Command) -> anyhow::Result<Option<Reply>> {
        match command {
            Command::Rows(Block::YxBoard, rows) => seat.load(&rows, false)?,
            Command::Rows(block, rows) => {
                let (size, spots) = (renju_position(seat)?.size(), spots(&rows)?);
                spots.iter().try_for_each(|spot| spot.point(size).map(drop))?;
                self.choices.blocked.retain(|spot| !spots.contains(spot));
                self.choices.blocked.extend(spots.into_iter().filter(|_| block == Block::Exclude));
            }
            Command::BlockReset => self.choices.blocked.clear(),
            Command::HashClear => self.player.clear(),
            Command::ShowForbid => {
                let position = renju_position(seat)?;
                let fouls = position.fouls().into_iter().filter(|_| position.to_move() == Color::Black);
                let points: String =
                    fouls.map(|(point, _)| format!("{:02}{:02}", point.x(), point.y())).collect();
                return Ok(Some(Reply::Other(format!("FORBID {points}."))));
            }
            Command::ShowInfo => {
                seat.meet_yixin();
                self.wire.send(&Reply::Message(format!("INFO MAX_THREAD_NUM {MAX_THREADS}")));
                self.wire.send(&Reply::Message(format!("INFO MAX_HASH_SIZE {MAX_HASH_POWER}")));
                let (threads, table) = (self.settings.threads(), self.settings.table_bytes() >> 10);
                self.wire.send(&Reply::Message(format!(
                    "Stoneline uses thread_num {threads} and hash_size {table}"
                )));
            }
            // A stop has already ended the search that it was meant for.
            _ => {}
        }
        Ok(None)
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
        }
        Ok(Reply::Ok)
    }

    /// Readies the player, and gives the limits of the move that is due.
    fn prepare(&mut self, seat: &S) -> Limits {
        if let Some(complaint) = self.complaint.take() {
            self.wire.send(&Reply::Error(complaint));
        }
        self.player.configure(self.settings.threads(), self.settings.table_bytes());
        self.settings.limits(self.asked.elapsed(), seat.moves_left())
    }

    fn think(&mut self, seat: &mut S, lines: usize) -> anyhow::Result<Reply> {
        let game = seat.game()?;
        ensure_playable(&game)?;
        let limits = self.prepare(seat).lines(lines);
        let mut watcher =
            Watcher { wire: &mut self.wire, start: Instant::now(), detailed: self.settings.show_detail };
        let (turn, report) = self
            .player
            .choose(&game, &self.choices, limits, &mut watcher)
            .context("there is no move to make")?;
        seat.take_turn();
        seat.play(turn, true)?;
        report.inspect(|report| self.wire.send_report(report));
        self.settings.charge(self.asked.elapsed());
        self.moved = true;
        Ok(Reply::Moves(vec![turn]))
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
        let mut stones = spots(rows)?;
        seat.load(&rows_in_turn(&stones), false)?;
        let game = swap2::game_after(seat.game()?.setup(), &stones)?;
        let limits = self.prepare(seat);
        let mut watcher = Watcher { wire: &mut self.wire, start: Instant::now(), detailed: false };
        let actions =
            opener::decide(&mut self.player, &game, limits, &mut watcher).context("the board is full")?;
        stones.extend(actions.iter().filter_map(|action| action.turn()));
        seat.load(&rows_in_turn(&stones), false)?;
        self.settings.charge(self.asked.elapsed());
        Ok(swap2::reply(&actions))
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

fn renju_position(seat: &impl Seat) -> anyhow::Result<Position> {
    seat.game()?.renju().cloned().context("this command has no meaning in DOSA")
}

/// Some managers add a third field, which says nothing new.
fn spots(rows: &[Row]) -> anyhow::Result<Vec<Move>> {
    let spot = |row: &Row| if let [x, y] | [x, y, _] = row[..] { Some(Move::Place((x, y))) } else { None };
    rows.iter().map(spot).collect::<Option<_>>().context("each row must be x,y")
}
