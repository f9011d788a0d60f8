//! All that a book knows of a position and its moves.

use std::cmp::Reverse;

use fxhash::FxHashMap;

use super::entry::Entry;
use super::key::{Stones, place, spot};
use super::reading::Reading;
use crate::analysis::book::{BookPosition, Facts, KnownMove, Mark, Value};
use crate::game::{Move, spot_of_point};

impl Reading {
    /// Every point is tried, so a position that came by another order of moves shows too.
    pub fn look_up(&self, stones: &Stones) -> anyhow::Result<BookPosition> {
        let (key, entry) = self.find(stones)?;
        let facts = |entry: &Entry| entry.facts(stones.limit);
        let here = entry.as_ref().map(facts);
        let entry = entry.unwrap_or_default();
        // Of mirror images, the one that was entered comes first.
        let listed = entry.moves.iter().map(|&stored| key.shown_move(stored));
        let labelled = entry.labels.iter().map(|label| Move::Place(spot(key.shown(label.0))));
        let all = stones.size.points().map(|point| Move::Place(spot_of_point(point)));
        let mut candidates = Vec::new();
        for mv in listed.chain(labelled).chain(all) {
            if !candidates.contains(&mv) {
                candidates.push(mv);
            }
        }

        let mut seen: FxHashMap<Vec<u8>, Option<Facts>> = FxHashMap::default();
        let mut moves = Vec::new();
        for mv in candidates {
            let labels = entry.labels.iter().filter(|label| key.is_like(Some(label.0), mv));
            let label = labels.map(|label| label.1.as_str()).collect::<Vec<_>>().join("/");
            let (mut after, is_twin) = match stones.after(mv) {
                Some(next) => {
                    let next_key = next.key().bytes;
                    let twin = seen.get(&next_key).cloned();
                    let is_twin = twin.is_some();
                    let found =
                        twin.map_or_else(|| anyhow::Ok(self.find(&next)?.1.as_ref().map(facts)), Ok)?;
                    seen.insert(next_key, found.clone());
                    (found, is_twin)
                }
                // A label on a stone.
                None => (None, false),
            };
            if let Some(after) = after.as_mut().filter(|after| after.value.is_some() && stones.is_foul(mv)) {
                *after = Facts { comment: after.comment.clone(), games: after.games, ..Facts::default() };
            }
            // Two moves that are no mirror images can still give one position, and each has its own label.
            let is_mirrored =
                |other: &KnownMove| key.is_like(other.mv.spot().map(|at| key.stored(place(at))), mv);
            let is_twin = if label.is_empty() { is_twin } else { moves.iter().any(is_mirrored) };
            if after.is_some() || !label.is_empty() {
                moves.push(KnownMove { mv, facts: after, label, is_twin });
            }
        }
        sort(&mut moves);
        Ok(BookPosition { here, moves })
    }
}

/// The best first, and then the most played.
pub(super) fn sort(moves: &mut [KnownMove]) {
    moves.sort_by_key(|known| {
        let value = known.value();
        let games = known.facts.as_ref().map(|facts| facts.games.total());
        let win = value.filter(|value| value.is_win()).and_then(Value::basis);
        let is_lost = value.is_some_and(Value::is_loss);
        Reverse((known.is_marked(Mark::Best), !is_lost, win, value.map(Value::score), games))
    });
}
