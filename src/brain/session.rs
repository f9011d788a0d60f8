//! The brain's loop: one request in, its answer out.

use std::time::Instant;

use anyhow::Context;

use super::core::Brain;
use super::manager::{Manager, Piskvork};
use super::reader::Request;
use super::state::NOT_STARTED;
use super::yixin::{self, YixinBoard};
use crate::game::{Action, OpeningRule};
use crate::protocol::command::{Block, Command, Row, stones};
use crate::protocol::info::Info;
use crate::protocol::reply::Reply;
use crate::protocol::swap2;

/// Serves until END, the end of input or a closed output.
pub(super) fn run(mut brain: Brain) {
    let mut manager: &dyn Manager = &Piskvork;
    let mut answered = Instant::now();
    while !brain.connection.broken
        && let Some(received) = brain.connection.inbox.next()
    {
        brain.asked = received.time.max(answered);
        brain.may_ponder &= leaves_the_game_alone(&received.request);
        let reply = match received.request {
            Request::Piskvork(Command::End) => return,
            Request::Piskvork(command) => attempt(&mut brain, |brain| obey(brain, manager, command)),
            Request::Yixin(command) => {
                // Only Yixin-Board sends this, and it knows no DOSA.
                if command == yixin::Command::ShowInfo && !brain.state.is_dosa() {
                    manager = &YixinBoard;
                }
                attempt(&mut brain, |brain| yixin::obey(brain, manager, command))
            }
            Request::Info { text, meaning } => {
                set(&mut brain, manager, &text, meaning);
                None
            }
            Request::Malformed(cause) => Some(Reply::Error(cause)),
            Request::Unknown(line) => Some(Reply::Unknown(format!("command: {line}"))),
        };
        if let Some(reply) = reply {
            brain.connection.send(&reply);
            // Some managers send START with the first request, and charge both to that move.
            if reply != Reply::Ok {
                answered = Instant::now();
            }
        }
        brain.ponder();
    }
}

/// Whether pondering may go on after `request`.
fn leaves_the_game_alone(request: &Request) -> bool {
    match request {
        Request::Piskvork(command) => matches!(command, Command::Info { .. } | Command::About),
        Request::Yixin(command) => command.leaves_the_game_alone(),
        Request::Info { .. } | Request::Malformed(_) | Request::Unknown(_) => true,
    }
}

/// A command that fails gets `ERROR`, and leaves the game as it was.
fn attempt(
    brain: &mut Brain,
    obey: impl FnOnce(&mut Brain) -> anyhow::Result<Option<Reply>>,
) -> Option<Reply> {
    let before = brain.state.copy();
    obey(brain).unwrap_or_else(|error| {
        brain.state = before;
        Some(Reply::Error(format!("{error:#}")))
    })
}

fn set(brain: &mut Brain, manager: &dyn Manager, text: &str, meaning: Result<Info, String>) {
    let result = meaning.map_err(anyhow::Error::msg).and_then(|info| manager.set(brain, info));
    if let Err(error) = result {
        brain.complaint.get_or_insert(format!("{text} was ignored: {error:#}"));
    }
}

fn obey(brain: &mut Brain, manager: &dyn Manager, command: Command) -> anyhow::Result<Option<Reply>> {
    let reply = match command {
        Command::Start { width, height } => {
            manager.start(brain, width as usize, height as usize)?;
            Reply::Ok
        }
        Command::Restart => {
            let (width, height) = brain.state.extent().context(NOT_STARTED)?;
            manager.start(brain, width, height)?;
            Reply::Ok
        }
        Command::Begin => {
            brain.state.begin()?;
            manager.think(brain, 1)?
        }
        Command::Turn(mv) => {
            brain.state.play(mv, false)?;
            manager.think(brain, 1)?
        }
        Command::Rows(Block::Board, rows) => {
            brain.state.load(&rows, true)?;
            manager.think(brain, 1)?
        }
        Command::Play(mv) => {
            brain.state.play(mv, true)?;
            Reply::Moves(vec![mv])
        }
        Command::Takeback(mv) => {
            brain.state.take_back(mv)?;
            Reply::Ok
        }
        Command::Rows(Block::Swap2Board, rows) => swap2_turn(brain, &rows)?,
        Command::Opening(rule, actions) => opening_turn(brain, rule, &actions)?,
        Command::About => Reply::Other(match &brain.bot {
            Some(bot) => format!("name=\"{}\"", bot.name),
            None => format!(
                "name=\"Stoneline\", version=\"{}\", author=\"The Stoneline project\"",
                env!("CARGO_PKG_VERSION")
            ),
        }),
        // The keys that the brain knows have come as `Request::Info`.
        Command::Info { .. } | Command::End => return Ok(None),
    };
    Ok(Some(reply))
}

fn swap2_turn(brain: &mut Brain, rows: &[Row]) -> anyhow::Result<Reply> {
    brain.state.renju()?;
    let stones = stones(rows)?;
    brain.state.load_in_turn(&stones)?;
    let game = swap2::game_after(brain.state.game()?.setup(), &stones)?;
    Ok(swap2::reply(&brain.decide(&game, None)?))
}

fn opening_turn(brain: &mut Brain, rule: OpeningRule, actions: &[Action]) -> anyhow::Result<Reply> {
    let mut game = brain.state.new_opening(rule)?;
    for (&action, row) in actions.iter().zip(1..) {
        game.follow(action).with_context(|| format!("row {row}"))?;
    }
    Ok(Reply::Opening(brain.decide(&game, None)?))
}
