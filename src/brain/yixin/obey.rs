//! Carries out Yixin-Board's own commands. Any manager may send them.

use anyhow::{Context, ensure};

use super::command::Command;
use super::{database, dialogues};
use crate::brain::core::Brain;
use crate::brain::manager::Manager;
use crate::brain::reporter::Reporter;
use crate::brain::settings::MAX_HASH_POWER;
use crate::brain::watcher::Watcher;
use crate::engine::value::MAX_EVAL;
use crate::engine::{MAX_THREADS, Monitor, Report, Score};
use crate::game::opener::Thinker;
use crate::game::{Choices, Move};
use crate::protocol::command::{Row, stones};
use crate::protocol::reply::Reply;
use crate::renju::{Color, Size};

/// The board's "block all but one" sends a path for every point.
const MAX_BLOCKED_PATHS: usize = 4000;

pub(crate) fn obey(
    brain: &mut Brain,
    manager: &dyn Manager,
    command: Command,
) -> anyhow::Result<Option<Reply>> {
    match command {
        Command::BestLines(lines) => return manager.think(brain, lines as usize).map(Some),
        Command::Defend => return manager.think(brain, Size::MAX * Size::MAX).map(Some),
        Command::Balance { moves, bias } => return balance(brain, manager, moves, bias).map(Some),
        Command::ShowForbid => return forbidden_points(brain).map(Some),
        // It has already ended the search that it was meant for.
        Command::Stop => {}
        Command::ShowInfo => show_info(brain),
        Command::HashClear => brain.player.clear(),
        Command::Board(rows) => brain.state.load(&rows, false)?,
        Command::Block(rows) => {
            let moves = unblock(brain, &rows)?;
            brain.blocked.moves.extend(moves);
        }
        Command::Unblock(rows) => {
            unblock(brain, &rows)?;
        }
        Command::ResetBlocks => brain.blocked.moves.clear(),
        Command::BlockPath(rows) => {
            let path = unblock_path(brain, &rows)?;
            let paths = &mut brain.blocked.paths;
            ensure!(paths.len() < MAX_BLOCKED_PATHS, "at most {MAX_BLOCKED_PATHS} paths can be blocked");
            paths.push(path);
        }
        Command::UnblockPath(rows) => {
            unblock_path(brain, &rows)?;
        }
        Command::ResetPaths => brain.blocked.paths.clear(),
        Command::Swap2Step(step) => dialogues::swap2_step(brain, step)?,
        Command::SoosyrvStep { step, declared, rows } => {
            dialogues::soosyrv_step(brain, step, declared, &rows)?
        }
        Command::Foreign { name, .. } => brain.connection.say(format!("Stoneline has no use for {name}.")),
        Command::Database(command) => database::obey(brain, command)?,
    }
    Ok(None)
}

fn show_info(brain: &mut Brain) {
    let threads = brain.settings.threads();
    let table_kib = brain.settings.table_bytes() >> 10;
    brain.connection.say(format!("INFO MAX_THREAD_NUM {MAX_THREADS}"));
    brain.connection.say(format!("INFO MAX_HASH_SIZE {MAX_HASH_POWER}"));
    brain.connection.say(format!("Stoneline uses thread_num {threads} and hash_size {table_kib}"));
}

fn forbidden_points(brain: &Brain) -> anyhow::Result<Reply> {
    let position = brain.state.renju()?;
    let mut points = String::new();
    if position.to_move() == Color::Black {
        for (point, _) in position.fouls() {
            points += &format!("{:02}{:02}", point.x(), point.y());
        }
    }
    Ok(Reply::Other(format!("FORBID {points}.")))
}

/// Allows the moves of `rows` again, and returns them.
fn unblock(brain: &mut Brain, rows: &[Row]) -> anyhow::Result<Vec<Move>> {
    let size = brain.state.renju()?.size();
    let moves = stones(rows)?;
    for mv in &moves {
        mv.point(size)?;
    }
    brain.blocked.moves.retain(|mv| !moves.contains(mv));
    Ok(moves)
}

/// Allows the path of `rows` again, and returns it.
fn unblock_path(brain: &mut Brain, rows: &[Row]) -> anyhow::Result<Vec<Move>> {
    let path = stones(rows)?;
    brain.blocked.paths.retain(|other| *other != path);
    Ok(path)
}

/// Logs the answer of each round of a balance search.
struct BalanceLog<'a> {
    watcher: Watcher<'a>,
    reporter: &'a dyn Reporter,
}

impl Monitor<Move> for BalanceLog<'_> {
    fn should_stop(&mut self) -> bool {
        self.watcher.should_stop()
    }

    fn progress(&mut self, round: &Report<Move>) {
        for line in &round.lines {
            let names = self.reporter.names(&line.moves);
            let chance = 100.0 * line.score.win_chance();
            self.watcher.connection.say(format!("balance {names} score {} ({chance:.0}%)", line.score));
        }
    }
}

/// Plays the `count` moves that bring the score nearest to `bias`.
fn balance(brain: &mut Brain, manager: &dyn Manager, count: usize, bias: i64) -> anyhow::Result<Reply> {
    brain.state.renju()?;
    let game = brain.state.game()?;
    let target = Score(bias.clamp((-MAX_EVAL).into(), MAX_EVAL.into()) as i32);
    let choices = Choices { blocked: brain.blocked.moves.clone(), ..Choices::ALL };
    let reporter = manager.reporter(brain);
    let limits = brain.prepare();
    let mut log = BalanceLog { watcher: Watcher::new(&mut brain.connection, None), reporter: &*reporter };
    let ways =
        Thinker::new(&mut brain.player, limits, &mut log).balance(&game, &choices, (count, 1), target, 1.0);
    let best = ways.into_iter().next().context("there is no move to make")?;
    brain.play(best.moves)
}
