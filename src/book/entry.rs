//! What is stored for one position. Points are in the orientation of its key.

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Conflict};
use super::fault::Fault;
use super::key::{Key, Place, Stones, place, spot};
use super::values::Values;
use crate::analysis::book::{Basis, Facts, GameCounts, Mark, Value};
use crate::game::Move;

/// Of one position. With its labels, that still fits a record of Rapfi's.
pub(super) const MAX_COMMENT_BYTES: usize = 50_000;
pub(super) const MAX_LABEL_BYTES: usize = 10_000;

/// The order of the fields is the format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// In the order in which they came; `None` is a pass. Of mirror images, only the first.
    pub moves: Vec<Option<Place>>,
    /// For each move limit under which it has any.
    pub values: Vec<Values>,
    pub mark: Option<Mark>,
    pub comment: String,
    pub labels: Vec<(Place, String)>,
    pub games: GameCounts,
}

impl Entry {
    pub fn decode(stones: &Stones, bytes: &[u8]) -> Result<Self, Fault> {
        let entry: Self = postcard::from_bytes(bytes)?;
        entry.ensure_on_board(stones).map(|()| entry)
    }

    pub fn ensure_on_board(&self, stones: &Stones) -> Result<(), Fault> {
        let mut places = self.moves.iter().flatten().chain(self.labels.iter().map(|label| &label.0));
        if places.all(|&place| stones.is_on_board(spot(place))) { Ok(()) } else { Err(Fault::Damaged) }
    }

    pub fn values(&self, limit: u16) -> Option<&Values> {
        self.values.iter().find(|values| values.limit == limit)
    }

    pub fn value(&self, limit: u16) -> Option<Value> {
        self.values(limit)?.value()
    }

    pub fn change_values<R>(&mut self, limit: u16, change: impl FnOnce(&mut Values) -> R) -> R {
        let at = self.values.iter().position(|values| values.limit == limit).unwrap_or_else(|| {
            self.values.push(Values::under(limit));
            self.values.len() - 1
        });
        let result = change(&mut self.values[at]);
        self.values.retain(|values| *values != Values::under(values.limit));
        result
    }

    pub fn facts(&self, limit: u16) -> Facts {
        let values = self.values(limit);
        let verdict = values.and_then(Values::verdict);
        let (depth, nodes) = values.map_or((0, 0), Values::effort);
        let estimate = values.and_then(|values| values.estimate);
        Facts {
            value: verdict.map(|verdict| verdict.value),
            is_backed_up: verdict.is_some_and(|verdict| verdict.is_backed_up),
            overruled: verdict.and_then(|verdict| verdict.conflict).map(|conflict| conflict.overruled),
            estimate: estimate.map(|claim| (claim.value.score(), claim.bound)),
            depth,
            nodes,
            mark: self.mark,
            comment: self.comment.clone(),
            games: self.games,
        }
    }

    pub fn lists(&self, key: &Key, mv: Move) -> bool {
        self.moves.iter().any(|&stored| key.is_like(stored, mv))
    }

    pub fn add_move(&mut self, key: &Key, mv: Move) {
        if !self.lists(key, mv) {
            self.moves.push(mv.spot().map(|spot| key.stored(place(spot))));
        }
    }

    /// Joins `text` to the comment, unless it is there. False if there is no room.
    pub fn add_comment(&mut self, text: &str) -> bool {
        let holds = |whole: &str, part: &str| {
            part.is_empty() || format!("\n{whole}\n").contains(&format!("\n{part}\n"))
        };
        let joined = match &self.comment {
            own if holds(own, text) => return true,
            own if holds(text, own) => text.to_owned(),
            own => format!("{own}\n{text}"),
        };
        let fits = joined.len() <= MAX_COMMENT_BYTES;
        if fits {
            self.comment = joined;
        }
        fits
    }

    /// False if there is no room.
    pub fn add_label(&mut self, stored: Place, text: &str) -> bool {
        if self.labels.iter().any(|label| label.0 == stored && label.1 == text) {
            return true;
        }
        let used: usize = self.labels.iter().map(|label| label.1.len() + 3).sum();
        let fits = used + text.len() <= MAX_LABEL_BYTES;
        if fits {
            self.labels.push((stored, text.to_owned()));
        }
        fits
    }

    /// Takes what `other` claims and says of the same position, but not its games or what it has backed up.
    /// Each conflict comes with its limit. Returns how many texts had no room.
    pub fn absorb(&mut self, key: &Key, other: Self, conflicts: &mut Vec<(u16, Conflict)>) -> usize {
        for stored in other.moves {
            self.add_move(key, key.shown_move(stored));
        }
        for theirs in other.values {
            self.change_values(theirs.limit, |own| {
                // A .db gives a backed-up result back as an assertion, which would outlive what it rests on.
                let backed = own
                    .verdict()
                    .filter(|verdict| verdict.is_backed_up)
                    .and_then(|verdict| verdict.value.forced());
                let is_echo = |claim: &Claim| match (claim.value, backed) {
                    (Value::Forced(forced, Basis::Asserted), Some(backed)) => forced.agrees_with(backed),
                    _ => false,
                };
                for claim in
                    [theirs.result, theirs.estimate].into_iter().flatten().filter(|claim| !is_echo(claim))
                {
                    conflicts.extend(own.take(claim).map(|conflict| (theirs.limit, conflict)));
                }
                if let Some(rest) = theirs.rest {
                    own.take_rest(rest);
                }
            });
        }
        self.mark = self.mark.or(other.mark);
        let lost = other.labels.iter().filter(|(stored, text)| !self.add_label(*stored, text)).count();
        lost + usize::from(!self.add_comment(&other.comment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::book::{Bound, Forced};
    use crate::book::values::Rest;

    #[test]
    fn every_kind_of_value_keeps_its_bytes() {
        let kinds = [
            (
                Value::Forced(Forced::Win(Some(7)), Basis::Asserted),
                Bound::Exact,
                Mark::Best,
                &[1, 0, 1, 7, 0][..],
                &[0][..],
            ),
            (
                Value::Forced(Forced::Loss(None), Basis::Found),
                Bound::AtMost,
                Mark::Avoid,
                &[1, 1, 0, 1],
                &[1],
            ),
            (
                Value::Forced(Forced::Draw, Basis::Proved),
                Bound::AtLeast,
                Mark::Letter(b'a'),
                &[1, 2, 2],
                &[2, b'a'],
            ),
        ];
        for ((value, bound, mark, stored, stored_mark), stored_bound) in kinds.into_iter().zip(0..) {
            let estimate = Claim { value: Value::Estimate(-3), bound, depth: 4, nodes: 6 };
            let values = Values {
                rest: Some(Rest { claim: estimate, except: vec![[8, 9]] }),
                at_least: Some(value),
                ..Values::under(100)
            };
            let games = GameCounts { black: 1, drawn: 2, white: 3 };
            let entry = Entry { values: vec![values], mark: Some(mark), games, ..Entry::default() };
            let start = [0, 1, 100, 0, 0, 1, 0, 5, stored_bound, 4, 6, 1, 8, 9, 1];
            let bytes = [&start, stored, &[0, 0, 1], stored_mark, &[0, 0, 1, 2, 3]].concat();
            assert_eq!(postcard::to_allocvec(&entry).unwrap(), bytes);
            assert_eq!(postcard::from_bytes::<Entry>(&bytes).unwrap(), entry);
        }
    }
}
