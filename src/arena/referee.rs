//! Plays one game between two engines, and judges it.

use super::engine::{Engine, Fault, info};
use super::entry::{Cause, Entry, Outcome, VERSION};
use super::plan::{Adjudication, Fixture, Plan};
use super::process::Log;
use crate::dosa;
use crate::game::{Board, Game, Move};
use crate::protocol::command::{Block, Command, Row};
use crate::protocol::reply::Reply;

/// How a game ended, and which side won.
struct Decision {
    winner: Option<usize>,
    cause: Cause,
    detail: String,
}

impl Fault {
    fn against(self, side: usize) -> Decision {
        Decision { winner: Some(1 - side), cause: self.cause, detail: self.detail }
    }
}

struct Referee<'a, 'b> {
    plan: &'a Plan,
    board: Board,
    game: Game,
    /// By side, with their places in the plan.
    engines: [(usize, &'b mut Engine<'a>); 2],
    moves: Vec<Move>,
    opening: usize,
    times: Vec<u32>,
    scores: Vec<Option<i32>>,
}

/// An engine that loses by a fault is ended, so that nothing it still says reaches another game.
pub(super) fn play<'a>(
    plan: &'a Plan,
    fixture: Fixture,
    [first, second]: [&mut Engine<'a>; 2],
    log: &Log,
) -> anyhow::Result<Entry> {
    let (board, game) = plan.opening(fixture.round)?;
    let (moves, engines) = (game.moves(), [(fixture.engines[0], first), (fixture.engines[1], second)]);
    let (opening, times, scores) = (moves.len(), vec![0; moves.len()], vec![None; moves.len()]);
    let mut referee = Referee { plan, board, game, engines, moves, opening, times, scores };
    let Err(mut decision) = referee.run(log);

    let Referee { board, game, engines, moves, opening, times, scores, .. } = referee;
    let mut memory = [None; 2];
    for (side, (_, engine)) in engines.iter().enumerate() {
        let fault;
        (memory[side], fault) = engine.measure();
        if let Some(fault) = fault.filter(|_| !decision.cause.is_forfeit()) {
            decision = fault.against(side);
        }
    }
    let culprit =
        decision.winner.filter(|_| decision.cause.is_forfeit()).map(|winner| &engines[1 - winner].1.process);
    culprit
        .filter(|_| decision.cause > Cause::DoubleThree)
        .map(|process| process.stop(std::time::Duration::ZERO));
    let (result, Decision { cause, detail, .. }) = (Outcome::won_by(decision.winner), decision);
    log.note("referee", "=", &format!("{result} {cause} {detail}"));
    Ok(Entry {
        version: VERSION,
        number: fixture.number,
        players: engines.each_ref().map(|&(at, _)| plan.engines[at].name.clone()),
        slowest: engines.each_ref().map(|(_, engine)| engine.slowest.as_millis() as u32),
        last_lines: culprit.map(|process| process.last_lines()).unwrap_or_default(),
        engines: engines.each_ref().map(|&(at, _)| at),
        moves: game.names(&moves),
        board,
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
    /// Every way out of a game is a decision.
    fn run(&mut self, log: &Log) -> Result<std::convert::Infallible, Decision> {
        for side in 0..2 {
            let rules = self.rules(side);
            self.engines[side]
                .1
                .start(self.game.extent(), &rules, log)
                .map_err(|fault| fault.against(side))?;
        }
        if self.plan.swap2 {
            self.swap2()?;
        }
        loop {
            if self.board.is_at_limit(self.moves.len()) {
                return Err(Decision { winner: None, cause: Cause::MoveLimit, detail: String::new() });
            }
            let side = self.game.side();
            let request = match self.moves.last() {
                None => Command::Begin,
                Some(_) if self.opening > 0 && self.moves.len() < self.opening + 2 => {
                    Command::Rows(Block::Board, rows(&self.game))
                }
                Some(&last) => Command::Turn(last),
            };
            let answer = self.engines[side].1.ask(request).map_err(|fault| fault.against(side))?;
            match &answer.reply {
                Reply::Moves(moves) if moves.len() == 1 => {
                    self.make(side, moves[0], answer.time.as_millis() as u32, answer.score)?
                }
                other => return Err(misplaced(other).against(side)),
            }
            self.adjudicate(side)?;
        }
    }

    /// The INFO lines that tell `side` the rules.
    fn rules(&self, side: usize) -> Vec<Command> {
        match self.board {
            Board::Renju { rule, size, limit } => {
                let unusual = (limit != rule.stone_limit(size)).then(|| info("max_plies", limit));
                [info("rule", rule.code())].into_iter().chain(unusual).collect()
            }
            Board::Dosa { layout, limit, .. } => {
                // An engine counts plies from the BOARD that first shows it the game.
                let unseen =
                    if self.opening == 0 { 0 } else { self.opening + usize::from(side != self.game.side()) };
                let left = if limit == 0 { 0 } else { limit.saturating_sub(unseen).max(1) };
                vec![info("color", dosa::Color::BOTH[side]), info("layout", layout), info("max_plies", left)]
            }
        }
    }

    /// Makes a move that the engine of `side` has named.
    fn make(&mut self, side: usize, turn: Move, time: u32, score: Option<i32>) -> Result<(), Decision> {
        let (width, height) = self.game.extent();
        let ending = self.game.play(turn).map_err(|error| {
            let cause = match (turn, &self.game) {
                (Move::Place((x, y)) | Move::Step(_, (x, y)), _) if x >= width || y >= height => {
                    Cause::OffBoard
                }
                (Move::Place(_), Game::Renju(_)) => Cause::Occupied,
                _ => Cause::IllegalMove,
            };
            Fault { cause, detail: format!("it played {turn}: {error}") }.against(side)
        })?;
        self.moves.push(turn);
        self.times.push(time);
        self.scores.push(score);
        ending.map_or(Ok(()), |ending| {
            Err(Decision { winner: ending.winner(), cause: ending.into(), detail: String::new() })
        })
    }

    /// The first engine lays three stones. The second takes black, plays on as white, or adds two
    /// stones and leaves that choice to the first.
    fn swap2(&mut self) -> Result<(), Decision> {
        loop {
            let stones = self.moves.len();
            // Whoever has the choice sits as white, who is to move.
            let side = usize::from(stones > 0);
            let rows = self
                .moves
                .iter()
                .filter_map(|turn| if let Move::Place((x, y)) = *turn { Some(vec![x, y]) } else { None });
            let answer = self.engines[side]
                .1
                .ask(Command::Rows(Block::Swap2Board, rows.collect()))
                .map_err(|fault| fault.against(side))?;
            let added = match (&answer.reply, stones) {
                (Reply::Swap, 3 | 5) => &[][..],
                (Reply::Moves(moves), _) if matches!((stones, moves.len()), (0, 3) | (3, 1 | 2) | (5, 1)) => {
                    moves
                }
                (other, _) => return Err(misplaced(other).against(side)),
            };
            added.iter().try_for_each(|&turn| self.make(side, turn, 0, None))?;
            self.opening = self.moves.len();
            if matches!(added.len(), 0 | 2) {
                self.engines.swap(0, 1);
            }
            if added.len() < 2 {
                return Ok(());
            }
        }
    }

    /// `mover` has just moved.
    fn adjudicate(&self, mover: usize) -> Result<(), Decision> {
        // The last scores of both engines, as the mover sees them.
        let agree = |rule: Option<Adjudication>, test: fn(i64, i64) -> bool| {
            rule.is_some_and(|rule| {
                let recent = self.scores.iter().rev().zip([1, -1].into_iter().cycle()).take(2 * rule.moves);
                recent
                    .filter(|&(score, sign)| {
                        score.is_some_and(|score| test(i64::from(score) * sign, rule.score.into()))
                    })
                    .count()
                    == 2 * rule.moves
            })
        };
        let winner = if agree(self.plan.resign, |score, limit| score >= limit) {
            Some(mover)
        } else if agree(self.plan.resign, |score, limit| score <= -limit) {
            Some(1 - mover)
        } else if agree(self.plan.draw, |score, limit| score.abs() <= limit) {
            None
        } else {
            return Ok(());
        };
        Err(Decision { winner, cause: Cause::Adjudication, detail: String::new() })
    }
}

fn misplaced(reply: &Reply) -> Fault {
    Fault {
        cause: Cause::IllegalMove,
        detail: format!(
            "\"{}\" is not an answer here",
            crate::protocol::lines::excerpt(&reply.to_string(), 80)
        ),
    }
}

/// The rows of BOARD for the side to move.
fn rows(game: &Game) -> Vec<Row> {
    match game {
        Game::Renju(position) => {
            let field = |point| if position.stone(point) == Some(position.to_move()) { 1 } else { 2 };
            position
                .stones()
                .iter()
                .map(|&point| vec![point.x() as u32, point.y() as u32, field(point)])
                .collect()
        }
        Game::Dosa(position) => {
            let side = |(color, field): (dosa::Color, u32)| {
                position
                    .stones(color)
                    .iter()
                    .zip(1..)
                    .map(move |(cell, number)| vec![cell.x() as u32, cell.y() as u32, field, number])
            };
            [(position.to_move(), 1), (!position.to_move(), 2)].into_iter().flat_map(side).collect()
        }
    }
}
