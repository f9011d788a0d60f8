//! Asks the solver for a forced win, with a part of the move's time and nodes.

use crate::dosa::board::Step;
use crate::dosa::solve::Prover;
use crate::dosa::{Move, Position};
use crate::engine::{Budget, Control};

/// The most moves of a win.
const LONGEST: usize = 8;
/// The solver gets this part of a move's time and nodes. Most wins show as an attack first.
const SHARE: u32 = 32;
const SHARE_IN_ATTACK: u32 = 4;
/// A move with more nodes than this, or with no limit, counts as having so many.
const MOST_NODES: u64 = 2_000_000;
const BYTES: usize = 2 << 20;

/// Both sides' moves in the shortest win for the side to move, if it ends within `plies` and is found in time.
pub(super) fn forced_win(
    position: &Position,
    plies: usize,
    is_attacking: bool,
    control: &mut Control<'_, Move>,
) -> Option<Vec<Step>> {
    let (limits, share) = (control.limits(), if is_attacking { SHARE_IN_ATTACK } else { SHARE });
    let time = limits.target_time.or(limits.time).map(|time| time / share);
    let nodes = limits.nodes.map_or(MOST_NODES, |nodes| nodes.min(MOST_NODES)) / u64::from(share);
    let mut counted = 0;
    let mut count = |total: u64| {
        control.count(total - std::mem::replace(&mut counted, total));
        control.stopped()
    };
    let mut prover = Prover::new(position, Budget::new(time, Some(nodes), &mut count), BYTES, false);
    let moves = prover.shortest(plies.div_ceil(2).min(LONGEST)).ok().flatten();
    // The line takes a little more search, and a win must not be dropped for that.
    prover.budget.allow(nodes);
    let steps = moves.and_then(|moves| prover.steps(moves).ok());
    let total = prover.budget.nodes();
    count(total);
    steps
}
