//! Asks the solver for a forced win, with a part of the move's time and nodes.

use crate::dosa::board::Step;
use crate::dosa::solve::Prover;
use crate::dosa::{Move, Position};
use crate::engine::{Budget, Control, Exhausted};

/// The most moves of a win.
const LONGEST: usize = 8;
/// Wins of up to so many moves are cheap to rule out, so they may take these nodes whatever the share of nodes.
const SHORT: usize = 3;
const NODES_FOR_SHORT: u64 = 2000;
/// One position gets this part of a move's time and nodes.
pub(super) const SHARE: u32 = 32;
/// Most wins show as an attack first.
pub(super) const SHARE_IN_ATTACK: u32 = 4;
/// A move with more nodes than this, or with no limit, counts as having so many.
const NODES_OF_LONGEST_MOVE: u64 = 2_000_000;
const BYTES: usize = 2 << 20;

/// Both sides' moves in the shortest win for the side to move, if it ends within `plies` and is found in time.
pub(super) fn forced_win(
    position: &Position,
    plies: usize,
    share: u32,
    control: &mut Control<'_, Move>,
) -> Option<Vec<Step>> {
    let limits = control.limits();
    let time = limits.target_time.or(limits.time).map(|time| time / share);
    let nodes = limits.nodes.unwrap_or(u64::MAX).min(NODES_OF_LONGEST_MOVE) / u64::from(share);
    let mut counted = 0;
    let mut count = |total: u64| {
        control.count(total - std::mem::replace(&mut counted, total));
        control.stopped()
    };
    let budget = Budget::new(time, Some(nodes.max(NODES_FOR_SHORT)), &mut count);
    let mut prover = Prover::new(position, budget, BYTES, false);
    let steps = shortest_win(&mut prover, plies.div_ceil(2).min(LONGEST), nodes);
    let total = prover.budget.nodes();
    count(total);
    steps.ok().flatten()
}

fn shortest_win(prover: &mut Prover<'_>, most: usize, nodes: u64) -> Result<Option<Vec<Step>>, Exhausted> {
    let mut moves = prover.shortest(most.min(SHORT))?;
    if moves.is_none() && prover.budget.nodes() < nodes {
        prover.budget.allow(nodes - prover.budget.nodes());
        moves = prover.shortest(most)?;
    }
    // The line takes a little more search, and a win must not be dropped for that.
    prover.budget.allow(nodes.max(NODES_FOR_SHORT));
    moves.map(|moves| prover.steps(moves)).transpose()
}
