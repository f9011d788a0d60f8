//! Plays one game between two engines, and judges it.

use std::convert::Infallible;
use std::time::Duration;

use super::engine::{Engine, Fault, info, needs_board, rule_lines};
use super::plan::{Adjudication, Plan};
use super::process::Log;
use super::schedule::Fixture;
use crate::dosa;
use crate::engine::scramble;
use crate::game::{
    Action, BySide, Cause, Game, Illegal, OpeningRule, Position, ResultCode, Side, Spot, Stone,
};
use crate::protocol::command::{Block, Command, Row};
use crate::protocol::reply::Reply;
use crate::protocol::swap2;
use crate::record::journal::Entry;
use crate::record::saved::{self, VERSION};
use crate::text::excerpt;

/// How a game ended, and which side won.
struct Ruling {
    winner: Option<Side>,
    cause: Cause,
    detail: String,
}

impl Fault {
    fn against(self, side: Side) -> Ruling {
        Ruling { winner: Some(!side), cause: self.cause, detail: self.detail }
    }
}

struct Referee<'a, 'b> {
    plan: &'a Plan,
    game: Game,
    /// By the colours that they hold now.
    engines: BySide<&'b mut Engine<'a>>,
    /// The same engines' places in the plan.
    places: BySide<usize>,
    /// The moves that were imposed, or made under the opening rule.
    opening: usize,
    times: Vec<u32>,
    scores: Vec<Option<i32>>,
}

/// An engine that loses by a fault is ended, so that nothing it still says reaches another game.
pub(super) fn play<'a>(
    plan: &'a Plan,
    fixture: Fixture,
    engines: BySide<&mut Engine<'a>>,
    log: &Log,
) -> anyhow::Result<Entry> {
    let game = plan.opening(fixture.round)?;
    let opening = game.moves().len();
    let mut referee = Referee {
        plan,
        game,
        engines,
        places: fixture.engines,
        opening,
        times: vec![0; opening],
        scores: vec![None; opening],
    };
    let Err(mut ruling) = referee.run(fixture.round, log);

    let Referee { game, engines, places, opening, times, scores, .. } = referee;
    let mut memory = BySide::default();
    for side in Side::BOTH {
        let (peak, fault) = engines[side].measure();
        memory[side] = peak;
        if let Some(fault) = fault.filter(|_| !ruling.cause.is_forfeit()) {
            ruling = fault.against(side);
        }
    }
    let Ruling { winner, cause, detail } = ruling;
    let culprit = winner.filter(|_| cause.is_forfeit()).map(|winner| &engines[!winner].process);
    // A foul is a move like any other, and leaves nothing unsaid.
    if let Some(process) = culprit.filter(|_| game.ending().is_none() || cause == Cause::Memory) {
        process.stop(Duration::ZERO);
    }
    let result = ResultCode::won_by(winner);
    log.note("referee", "=", &format!("{result} {cause} {detail}"));
    Ok(Entry {
        version: VERSION,
        number: fixture.number,
        board: game.setup().into(),
        players: BySide::from_fn(|side| plan.engines[places[side]].name.clone()),
        engines: places,
        moves: game.names(&game.moves()),
        slowest: BySide::from_fn(|side| engines[side].slowest.as_millis() as u32),
        opening_rule: Some(plan.opening_rule).filter(|&rule| rule != OpeningRule::Free),
        decisions: saved::Decision::all_of(&game),
        last_lines: culprit.map(|process| process.last_lines()).unwrap_or_default(),
        result,
        cause,
        opening,
        times,
        scores,
        memory,
        detail,
    })
}

impl Referee<'_, '_> {
    /// Every way out of a game is a ruling.
    fn run(&mut self, round: u64, log: &Log) -> Result<Infallible, Ruling> {
        for side in Side::BOTH {
            let mut rules = rule_lines(&self.game, side, self.opening);
            // Engines that lay their own openings would else repeat one game.
            let seed = scramble(scramble(self.plan.seed) ^ round) % 1_000_000_000;
            rules.extend((self.plan.opening_rule != OpeningRule::Free).then(|| info("seed", seed)));
            self.engines[side]
                .start(self.game.setup().extent(), &rules, log)
                .map_err(|fault| fault.against(side))?;
        }
        loop {
            if let Some(ending) = self.game.ending() {
                return Err(Ruling { winner: ending.winner(), cause: ending.cause(), detail: String::new() });
            }
            match self.game.due() {
                Some(_) => self.ask_for_opening()?,
                None => self.ask_for_move()?,
            }
        }
    }

    fn ask_for_move(&mut self) -> Result<(), Ruling> {
        let side = self.game.to_move();
        let made = self.times.len();
        let is_first_request = made < self.opening + 2;
        let request = match self.game.actions().last().and_then(|action| action.as_move()) {
            _ if is_first_request && needs_board(&self.game, self.opening) => {
                Command::Rows(Block::Board, rows(&self.game))
            }
            Some(last) => Command::Turn(last),
            None => Command::Begin,
        };
        let answer = self.engines[side].ask(request).map_err(|fault| fault.against(side))?;
        let mv = match answer.reply {
            Reply::Moves(moves) if moves.len() == 1 => moves[0],
            other => return Err(misplaced(&other).against(side)),
        };
        self.act(side, Action::Move(mv), answer.time.as_millis() as u32, answer.score)?;
        if self.game.ending().is_some() { Ok(()) } else { self.adjudicate(side) }
    }

    fn ask_for_opening(&mut self) -> Result<(), Ruling> {
        let side = self.game.side_to_act();
        let answer =
            self.engines[side].ask(opening_request(&self.game)).map_err(|fault| fault.against(side))?;
        let actions = opening_actions(&self.game, &answer.reply)
            .ok_or_else(|| misplaced(&answer.reply).against(side))?;
        let (actor, was_swapped) = (self.game.player_to_act(), self.game.is_swapped());
        // A faulty turn is void as a whole, so that no swap in it moves the blame.
        let before = (self.game.clone(), self.times.len());
        let taken = actions.into_iter().try_for_each(|action| match self.game.ending() {
            Some(_) => Ok(()),
            None if self.game.player_to_act() != actor => Err(misplaced(&answer.reply).against(side)),
            None => self.act(side, action, 0, None),
        });
        if taken.is_err() {
            self.game = before.0;
            self.times.truncate(before.1);
            self.scores.truncate(before.1);
        }
        taken?;
        self.opening = self.times.len();
        if self.game.is_swapped() != was_swapped {
            self.engines.swap();
            self.places.swap();
        }
        Ok(())
    }

    /// Takes an action that the engine of `side` has named.
    fn act(&mut self, side: Side, action: Action, time: u32, score: Option<i32>) -> Result<(), Ruling> {
        if let Err(illegal) = self.game.follow(action) {
            let cause = match illegal {
                Illegal::OffBoard(..) | Illegal::Dosa(dosa::Error::OffBoard(_)) => Cause::OffBoard,
                Illegal::Occupied(_) => Cause::Occupied,
                _ => Cause::IllegalMove,
            };
            let detail = match action.as_move() {
                Some(mv) => format!("it played {mv}: {illegal}"),
                None => illegal.to_string(),
            };
            return Err(Fault { cause, detail }.against(side));
        }
        if action.as_move().is_some() {
            self.times.push(time);
            self.scores.push(score);
        }
        Ok(())
    }

    /// `mover` has just moved.
    fn adjudicate(&self, mover: Side) -> Result<(), Ruling> {
        // Whether the last scores of both engines, as the mover sees them, all pass the test.
        let agree = |rule: Option<Adjudication>, test: fn(i64, i64) -> bool| {
            let Some(rule) = rule.filter(|rule| self.scores.len() >= 2 * rule.moves) else { return false };
            let mut recent = self.scores.iter().rev().zip([1, -1].into_iter().cycle()).take(2 * rule.moves);
            recent.all(|(score, sign)| {
                score.is_some_and(|score| test(i64::from(score) * sign, rule.score.into()))
            })
        };
        let winner = if agree(self.plan.resign, |score, limit| score >= limit) {
            Some(mover)
        } else if agree(self.plan.resign, |score, limit| score <= -limit) {
            Some(!mover)
        } else if agree(self.plan.draw, |score, limit| score.abs() <= limit) {
            None
        } else {
            return Ok(());
        };
        Err(Ruling { winner, cause: Cause::Adjudication, detail: String::new() })
    }
}

/// Asks for the turn that is due in `game`'s opening. Swap2 has a command that other engines know too.
pub(super) fn opening_request(game: &Game) -> Command {
    match game.setup().opening_rule {
        Some(rule) if rule.has_offers() => Command::Opening(rule, game.actions().to_vec()),
        _ => Command::Rows(Block::Swap2Board, swap2::rows(&game.moves())),
    }
}

pub(super) fn opening_actions(game: &Game, reply: &Reply) -> Option<Vec<Action>> {
    match reply {
        _ if game.setup().opening_rule == Some(OpeningRule::Swap2) => swap2::actions(game, reply),
        Reply::Opening(actions) => Some(actions.clone()),
        _ => None,
    }
}

pub(super) fn misplaced(reply: &Reply) -> Fault {
    Fault {
        cause: Cause::IllegalMove,
        detail: format!("\"{}\" is not an answer here", excerpt(&reply.to_string(), 80)),
    }
}

/// The rows of BOARD for the side to move.
pub(super) fn rows(game: &Game) -> Vec<Row> {
    let mover = game.to_move();
    let field = |side: Side| if side == mover { 1 } else { 2 };
    let mut stones = game.stones();
    match game.position() {
        Position::Renju(_) => stones
            .into_iter()
            .map(|Stone { spot: Spot { x, y }, side, .. }| vec![x, y, field(side)])
            .collect(),
        Position::Dosa(_) => {
            stones.sort_by_key(|stone| field(stone.side));
            stones
                .into_iter()
                .map(|Stone { spot: Spot { x, y }, side, number }| {
                    vec![x, y, field(side), number.unwrap_or(0) as u32]
                })
                .collect()
        }
    }
}
