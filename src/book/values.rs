//! All that is known of one position's value under one move limit.

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Conflict, combine};
use super::key::Place;
use crate::analysis::book::{Basis, Bound, Forced, Value};

/// What a search says of the moves that it has not named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Rest {
    /// None of them is better than this.
    pub claim: Claim,
    /// The moves that it has named or was told to leave out, each as its least mirror image. The position
    /// has a value from this search only while all of them have values.
    pub except: Vec<Place>,
}

/// The order of the fields is the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Values {
    /// The number of stones at which the game is drawn.
    pub limit: u16,
    /// The forced result and the estimate of the position itself.
    pub result: Option<Claim>,
    pub estimate: Option<Claim>,
    pub rest: Option<Rest>,
    /// What follows from its firmest winning move, or failing that from its firmest drawing one.
    pub at_least: Option<Value>,
    /// What follows from all of its moves, if a search has covered them and none wins.
    pub backed: Option<Value>,
    /// The nodes behind the values of its moves.
    pub nodes_below: u64,
}

/// A position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Verdict {
    pub value: Value,
    pub is_backed_up: bool,
    /// A result that is still in the book, though it cannot be true as well.
    pub conflict: Option<Conflict>,
}

impl Values {
    pub fn under(limit: u16) -> Self {
        Self { limit, result: None, estimate: None, rest: None, at_least: None, backed: None, nodes_below: 0 }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let estimate = self.estimate.filter(|estimate| estimate.bound == Bound::Exact);
        let from_moves = [self.backed, self.at_least.filter(|value| value.is_win())]
            .map(|value| value.map(Claim::backed_up));
        let mut claims = [self.result, estimate].into_iter().chain(from_moves).flatten();
        let mut held = claims.next()?;
        let mut conflict = None;
        for claim in claims {
            let (kept, found) = combine(held, claim);
            held = kept;
            conflict = found.or(conflict);
        }
        // A drawing move says only that the position is not lost.
        if let Some(draw) = self.at_least.filter(|_| held.value.is_loss()) {
            let (kept, found) = combine(held, Claim::backed_up(draw));
            if kept != held {
                return Some(Verdict { value: Value::Estimate(0), is_backed_up: true, conflict: found });
            }
            conflict = found;
        }
        Some(Verdict { value: held.value, is_backed_up: from_moves.contains(&Some(held)), conflict })
    }

    pub fn value(&self) -> Option<Value> {
        Some(self.verdict()?.value)
    }

    pub fn is_won(&self) -> bool {
        self.at_least.is_some_and(Value::is_win)
    }

    /// Whether a change to it must be weighed against its moves.
    pub fn rests_on_moves(&self) -> bool {
        self.rest.is_some() || self.at_least.is_some()
    }

    /// The depth and the nodes of its own search.
    pub fn effort(&self) -> (u8, u64) {
        let searched = self.result.filter(|result| result.depth > 0).or(self.estimate);
        searched.map_or((0, 0), |claim| (claim.depth, claim.nodes))
    }

    /// All the nodes behind its value. Its own search has shared its nodes out among its moves.
    pub fn nodes(&self) -> u64 {
        self.effort().1.max(self.nodes_below)
    }

    /// Takes a claim about the position itself.
    pub fn take(&mut self, claim: Claim) -> Option<Conflict> {
        let slot = if claim.value.forced().is_some() { &mut self.result } else { &mut self.estimate };
        let (kept, conflict) = slot.map_or((claim, None), |held| combine(held, claim));
        *slot = Some(kept);
        conflict
    }

    pub fn take_rest(&mut self, mut new: Rest) {
        if let Some(held) = &self.rest {
            let goes_further = new.except.len() > held.except.len()
                && held.except.iter().all(|place| new.except.contains(place));
            match (held.claim.value, new.claim.value) {
                // Every move that either search has found to lose does lose.
                (Value::Forced(..), Value::Forced(..)) => {
                    new.except.retain(|place| held.except.contains(place));
                    new.claim = std::cmp::max_by_key(held.claim, new.claim, |claim| claim.value.score());
                }
                (Value::Estimate(_), Value::Estimate(_)) if goes_further => {}
                _ if combine(held.claim, new.claim).0 == held.claim => return,
                _ => {}
            }
        }
        self.rest = Some(new);
    }

    /// Works out what follows from the `moves` that have values, each as its least mirror image. One winning
    /// move is enough for a win. Any other value needs a search that has seen the rest.
    pub fn back_up(&mut self, moves: &[(Place, Self)]) {
        self.nodes_below = moves.iter().fold(0, |sum: u64, (_, next)| sum.saturating_add(next.nodes()));
        let moves: Vec<(Place, Value)> =
            moves.iter().filter_map(|(place, next)| Some((*place, next.value()?.turned(1)))).collect();
        let firmest = |result: Forced| {
            let claims = moves.iter().map(|&(_, value)| Claim::of(value));
            let alike =
                claims.filter(|claim| claim.value.forced().is_some_and(|forced| forced.agrees_with(result)));
            alike.reduce(|held, new| combine(held, new).0).map(|claim| claim.value)
        };
        self.at_least = firmest(Forced::Win(None)).or_else(|| firmest(Forced::Draw));
        self.backed = self.rest.as_ref().and_then(|rest| best_of_all(rest, &moves));
    }

    /// Drops its own result if its moves show a firmer one, and names the conflict that there is.
    pub fn resolve(&mut self) -> Option<Conflict> {
        let verdict = self.verdict()?;
        let overruled = verdict.conflict?.overruled;
        self.result.take_if(|own| own.value == overruled);
        verdict.conflict
    }
}

/// The value of the best move, unless it wins or a move has none.
fn best_of_all(rest: &Rest, moves: &[(Place, Value)]) -> Option<Value> {
    let value_of = |place: &Place| Some(moves.iter().find(|(other, _)| other == place)?.1);
    let mut values: Vec<Value> = rest.except.iter().map(value_of).collect::<Option<_>>()?;
    // Where a search has found the rest to lose, only a winning move can say otherwise.
    if rest.claim.value.forced().is_none() {
        values.extend(moves.iter().map(|&(_, value)| value));
    }
    values.push(rest.claim.value);
    let best = values.iter().copied().max_by_key(|value| value.score()).filter(|best| !best.is_win())?;
    let Some(forced) = best.forced() else { return Some(best) };
    // The result rests on every move, so it is as firm as the weakest of them.
    let bases: Option<Vec<Basis>> = values.iter().map(|value| value.basis()).collect();
    Some(
        bases
            .and_then(|bases| bases.into_iter().min())
            .map_or(Value::Estimate(0), |basis| Value::Forced(forced, basis)),
    )
}
