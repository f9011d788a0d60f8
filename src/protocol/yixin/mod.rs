//! The brain as Yixin-Board's engine. Its pairs are the row and then the column, which matters only
//! where a point is named.

#[cfg(feature = "book")]
mod database;
mod dialogues;
mod request;

use std::time::Instant;

use anyhow::Context;
pub(crate) use request::{Database, Follows, Request, Word};

use super::brain::{Brain, renju_position, spots};
use super::command::{Block, Command};
use super::reply::Reply;
use super::seat::Seat;
use super::settings::{MAX_HASH_POWER, number};
use super::watcher::Watcher;
use crate::engine::{MAX_THREADS, Monitor, Score, value};
use crate::game::opener::Thinker;
use crate::game::{Game, Move};
use crate::renju::{Color, Size};

/// A balance search starts with so many nodes, and takes four times as many for each new answer.
const FIRST_BALANCE_NODES: u64 = 1_000_000;
/// The board's "block all but one" sends a path for every point.
const MAX_BLOCKED_PATHS: usize = 4000;

impl<S: Seat> Brain<S> {
    pub(super) fn obey_yixin(&mut self, seat: &mut S, command: Command) -> anyhow::Result<Option<Reply>> {
        match command {
            Command::Yixin(request) => return self.obey_request(seat, &request),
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
                self.wire.say(format!("INFO MAX_THREAD_NUM {MAX_THREADS}"));
                self.wire.say(format!("INFO MAX_HASH_SIZE {MAX_HASH_POWER}"));
                let (threads, table) = (self.settings.threads(), self.settings.table_bytes() >> 10);
                self.wire.say(format!("Stoneline uses thread_num {threads} and hash_size {table}"));
            }
            // A stop has already ended the search that it was meant for.
            _ => {}
        }
        Ok(None)
    }

    fn obey_request(&mut self, seat: &mut S, request: &Request) -> anyhow::Result<Option<Reply>> {
        match request.word() {
            Word::Defend => return self.think(seat, Size::MAX * Size::MAX).map(Some),
            Word::Balance(count) => return self.balance(seat, count, &request.text).map(Some),
            word @ (Word::BlockPath | Word::UnblockPath) => {
                let path = spots(&request.rows)?;
                self.blocked_paths.retain(|other| *other != path);
                anyhow::ensure!(
                    self.blocked_paths.len() < MAX_BLOCKED_PATHS,
                    "at most {MAX_BLOCKED_PATHS} paths can be blocked"
                );
                self.blocked_paths.extend((word == Word::BlockPath).then_some(path));
            }
            Word::ResetPaths => self.blocked_paths.clear(),
            Word::Swap2Step(step) => self.swap2_step(seat, step)?,
            Word::SoosyrvStep(step) => self.soosyrv_step(seat, step, request)?,
            #[cfg(feature = "book")]
            Word::Database(order) => self.obey_database(seat, order, request)?,
            #[cfg(not(feature = "book"))]
            Word::Database(Database::Moves | Database::MovesAndComment) => {}
            #[cfg(not(feature = "book"))]
            Word::Database(_) => self.wire.say("This build of Stoneline has no book.".into()),
            Word::Foreign => {
                self.wire.say(format!("Stoneline has no use for {}.", request.name().to_lowercase()))
            }
        }
        Ok(None)
    }

    /// The last move of each blocked path that leads through `game`'s position.
    pub(super) fn ends_of_blocked_paths(&self, game: &Game) -> Vec<Move> {
        let history = game.position().history();
        let end = |path: &Vec<Move>| {
            path.split_last().filter(|(_, before)| *before == history).map(|(&last, _)| last)
        };
        self.blocked_paths.iter().filter_map(end).collect()
    }

    /// Gives better answers as it goes, since a person may stop it at any time.
    fn balance(&mut self, seat: &mut S, count: usize, bias: &str) -> anyhow::Result<Reply> {
        renju_position(seat)?;
        let bias = if bias.is_empty() { 0 } else { number(bias).context("the bias is a score")? };
        let target = Score(bias.clamp((-value::MAX_EVAL).into(), value::MAX_EVAL.into()) as i32);
        let game = seat.game()?;
        let whole = self.prepare(seat);
        let time = whole.target_time.into_iter().chain(whole.time).min();
        let start = Instant::now();
        let mut best = None;
        for nodes in std::iter::successors(Some(FIRST_BALANCE_NODES), |nodes| nodes.checked_mul(4)) {
            let limits =
                time.map_or(whole, |time| whole.time(time.saturating_sub(start.elapsed()))).nodes(nodes);
            let mut watcher = Watcher::new(&mut self.wire, start);
            let found = Thinker::new(&mut self.player, limits, &mut watcher).balance(
                &game,
                &self.choices,
                (count, 1),
                target,
                1.0,
            );
            let is_stopped = watcher.should_stop();
            if let Some(found) = found.into_iter().next().filter(|_| best.is_none() || !is_stopped) {
                let (chance, names) = (100.0 * found.score.win_chance(), self.wire.names(&found.moves));
                self.wire.say(format!("balance {names} score {} ({chance:.0}%)", found.score));
                best = Some(found.moves);
            }
            // The next round would take four times as long as all before it.
            let is_late = time.is_some_and(|time| start.elapsed() > time / 4);
            if is_stopped || is_late || whole.nodes.map_or(time.is_none(), |most| nodes >= most / 4) {
                break;
            }
        }
        let moves = best.context("there is no move to make")?;
        for &turn in &moves {
            seat.take_turn();
            seat.play(turn, true)?;
        }
        self.settings.charge(self.asked.elapsed());
        Ok(Reply::Moves(moves))
    }
}
