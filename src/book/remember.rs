//! Keeps what a search or a proof has found.

use super::claim::Claim;
use super::key::Stones;
use super::values::Rest;
use super::writing::Writing;
use crate::analysis::book::{Basis, Forced, Value};
use crate::engine::{Report, Score, value};
use crate::game::{Game, Move};
use crate::renju::Proof;

/// Below this depth, a search that is cut short can call a move lost before it has tried the others.
const LEAST_DEPTH_OF_A_LOSS: u32 = 4;
/// The rest of the moves, when a search has found none that is worth a look.
const NO_MORE: Value = Value::Forced(Forced::Loss(Some(0)), Basis::Found);

/// What `report` says of the moves that it has neither named nor been told to leave out.
fn rest_of(report: &Report<Move>, wanted: usize) -> Option<Value> {
    match report.lines.last() {
        Some(last) if report.lines.len() >= wanted => match Value::of(last.score) {
            // That the last line wins says nothing of the others.
            value if value.is_win() => None,
            value if value.is_loss() && report.depth < LEAST_DEPTH_OF_A_LOSS => {
                Some(Value::of(Score(-value::MAX_EVAL)))
            }
            value => Some(value),
        },
        _ => Some(NO_MORE),
    }
}

impl Writing {
    /// Keeps the lines of a search for the `wanted` best moves that are not `excluded`.
    pub fn remember(
        &mut self,
        game: &Game,
        report: &Report<Move>,
        wanted: usize,
        excluded: &[Move],
    ) -> anyhow::Result<()> {
        let stones = self.link(game)?;
        if report.depth == 0 && !report.lines.is_empty() {
            return Ok(());
        }
        let claim = |value: Value, depth: u32, nodes: u64| Claim {
            depth: depth as u8,
            nodes: nodes.max(1),
            ..Claim::of(value)
        };
        let share = report.nodes / report.lines.len().max(1) as u64;
        let is_covered = self.covering_rest(&stones)?.is_some();
        let legal = game.legal_moves();
        let mut named: Vec<Move> = excluded.iter().copied().filter(|mv| legal.contains(mv)).collect();
        let is_of_all_moves = named.is_empty();
        for &mv in &named {
            // Another order of moves may have given it its value.
            if let Some(next) = stones.after(mv)
                && self.find(&next)?.1.is_some()
            {
                self.list(&stones, mv)?;
            }
        }
        for line in report.lines.iter().filter(|line| legal.contains(&line.moves[0])) {
            let Some(next) = stones.after(line.moves[0]) else { continue };
            self.list(&stones, line.moves[0])?;
            let found = claim(Value::of(line.score).turned(-1), report.depth - 1, share);
            self.update_values(&next, |values| values.take(found))?;
            named.push(line.moves[0]);
        }

        let key = stones.key();
        let mut except: Vec<_> = named.into_iter().filter_map(|mv| key.least_of(mv)).collect();
        except.sort_unstable();
        except.dedup();
        self.update_values(&stones, |values| {
            let earlier = values.rest.as_ref().map_or(0, |rest| rest.claim.nodes);
            // An estimate of the rest is of no use while a move that it left out has no value.
            if !is_covered {
                values.rest.take_if(|rest| rest.claim.value.forced().is_none());
            }
            if let Some(value) = rest_of(report, wanted) {
                let nodes = if is_of_all_moves { share } else { earlier + share };
                values.take_rest(Rest { claim: claim(value, report.depth, nodes), except });
            }
            // A forced result stays with the move, where a correction can reach it.
            let own =
                report.score().map(Value::of).filter(|value| is_of_all_moves && value.forced().is_none());
            values.take(claim(own?, report.depth, report.nodes))
        })
    }

    /// Keeps the main line of a `proof` that the checker has passed.
    pub fn remember_proof(&mut self, game: &Game, proof: &Proof) -> anyhow::Result<()> {
        let line: Vec<Move> = proof.line().into_iter().map(Move::from).collect();
        // A reply and the five follow the last move, unless that is the five.
        let is_five = proof.length() == 1 && game.after(&line).is_none();
        let plies = if is_five { 1 } else { 2 * proof.length() as u16 + 1 };
        let mut stones = self.link(game)?;
        let mut value = Value::Forced(Forced::Win(Some(plies)), Basis::Proved);
        self.update_values(&stones, |values| values.take(Claim::of(value)))?;
        for mv in line {
            let Some(next) = stones.after(mv) else { break };
            self.list(&stones, mv)?;
            value = value.turned(-1);
            self.update_values(&next, |values| values.take(Claim::of(value)))?;
            stones = next;
        }
        Ok(())
    }

    /// Keeps the result of a position in which the game is over.
    pub(super) fn remember_ending(&mut self, stones: &Stones, result: Forced) -> anyhow::Result<()> {
        self.update_values(stones, |values| values.take(Claim::of(Value::Forced(result, Basis::Proved))))
    }
}
