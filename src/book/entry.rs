//! What is stored for one position. Points are in the orientation of its key.

use serde::{Deserialize, Serialize};
use serde_with::{FromInto, serde_as};

use super::key::{Key, Place, place};
use crate::analysis::book::{Facts, Proved, Value};
use crate::game::Move;

/// Of one position. With its labels, that still fits a record of Rapfi's.
pub(super) const MAX_COMMENT_BYTES: usize = 50_000;
pub(super) const MAX_LABEL_BYTES: usize = 10_000;

/// A [`Proved`] in the file. In this type and the next two, the order of the variants is the format.
#[derive(Serialize, Deserialize)]
enum StoredResult {
    Win(Option<u16>),
    Loss(Option<u16>),
    Draw,
}

/// A [`Value`] in the file.
#[derive(Serialize, Deserialize)]
enum StoredValue {
    Estimate(i16),
    Proved(StoredResult),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Bound {
    Exact,
    AtMost,
    AtLeast,
}

impl From<Proved> for StoredResult {
    fn from(result: Proved) -> Self {
        match result {
            Proved::Win(plies) => Self::Win(plies),
            Proved::Loss(plies) => Self::Loss(plies),
            Proved::Draw => Self::Draw,
        }
    }
}

impl From<StoredResult> for Proved {
    fn from(stored: StoredResult) -> Self {
        match stored {
            StoredResult::Win(plies) => Self::Win(plies),
            StoredResult::Loss(plies) => Self::Loss(plies),
            StoredResult::Draw => Self::Draw,
        }
    }
}

impl From<Value> for StoredValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Estimate(points) => Self::Estimate(points),
            Value::Proved(result) => Self::Proved(result.into()),
        }
    }
}

impl From<StoredValue> for Value {
    fn from(stored: StoredValue) -> Self {
        match stored {
            StoredValue::Estimate(points) => Self::Estimate(points),
            StoredValue::Proved(result) => Self::Proved(result.into()),
        }
    }
}

/// A search's score for the side to move, and the effort behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Estimate {
    pub points: i16,
    /// Only Rapfi's databases have inexact ones.
    pub bound: Bound,
    pub depth: u8,
    /// 0 if unknown.
    pub nodes: u64,
}

impl Estimate {
    pub fn outranks(self, other: Option<Self>) -> bool {
        other.is_none_or(|other| {
            let by_nodes = self.nodes > 0 && other.nodes > 0;
            let rank =
                |one: Self| (one.bound == Bound::Exact, if by_nodes { one.nodes } else { one.depth.into() });
            rank(self) > rank(other)
        })
    }
}

/// The order of the fields is the format.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// In the order in which they came; `None` is a pass. Of mirror images, only the first.
    pub moves: Vec<Option<Place>>,
    #[serde_as(as = "Option<FromInto<StoredResult>>")]
    pub proved: Option<Proved>,
    pub estimate: Option<Estimate>,
    /// After a search of this position: no move without a value is better than this.
    #[serde_as(as = "Option<FromInto<StoredValue>>")]
    pub rest: Option<Value>,
    /// What follows from the values of its moves.
    #[serde_as(as = "Option<FromInto<StoredValue>>")]
    pub backed: Option<Value>,
    pub mark: Option<u8>,
    pub comment: String,
    pub labels: Vec<(Place, String)>,
    pub games: [u32; 3],
}

impl Entry {
    pub fn value(&self) -> Option<Value> {
        let exact = self.estimate.filter(|estimate| estimate.bound == Bound::Exact);
        self.proved
            .map(Value::Proved)
            .or(self.backed)
            .or(exact.map(|estimate| Value::Estimate(estimate.points)))
    }

    pub fn facts(&self) -> Facts {
        Facts {
            value: self.value(),
            is_backed_up: self.proved.is_none() && self.backed.is_some(),
            depth: self.estimate.map_or(0, |estimate| estimate.depth),
            nodes: self.estimate.map_or(0, |estimate| estimate.nodes),
            mark: self.mark,
            comment: self.comment.clone(),
            games: self.games,
        }
    }

    pub fn add_move(&mut self, key: &Key, mv: Move) {
        if !self.moves.iter().any(|&stored| key.is_like(stored, mv)) {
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

    /// Takes what `other` knows of the same position, but not its games. Returns how many texts had no
    /// room, and whether the two have opposite results, of which its own stays.
    pub fn absorb(&mut self, key: &Key, other: Self) -> (usize, bool) {
        for stored in other.moves {
            self.add_move(key, key.shown_move(stored));
        }
        if other.estimate.is_some_and(|estimate| estimate.outranks(self.estimate)) {
            self.estimate = other.estimate;
            self.rest = other.rest.or(self.rest);
        }
        self.rest = self.rest.or(other.rest);
        self.mark = self.mark.or(other.mark);
        let kind = |proved: Proved| std::mem::discriminant(&proved);
        let is_conflict =
            self.proved.zip(other.proved).is_some_and(|(own, theirs)| kind(own) != kind(theirs));
        if !is_conflict {
            let results = self.proved.into_iter().chain(other.proved);
            self.proved = results.max_by_key(|&proved| Value::Proved(proved).score().points().abs());
        }
        let lost = other.labels.iter().filter(|(stored, text)| !self.add_label(*stored, text)).count();
        (lost + usize::from(!self.add_comment(&other.comment)), is_conflict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_keeps_its_bytes() {
        let results =
            [(Proved::Win(Some(7)), &[0, 1, 7][..]), (Proved::Loss(None), &[1, 0]), (Proved::Draw, &[2])];
        for (result, stored) in results {
            let entry = Entry {
                proved: Some(result),
                rest: Some(Value::Estimate(-3)),
                backed: Some(Value::Proved(result)),
                ..Entry::default()
            };
            let bytes = [&[0, 1], stored, &[0, 1, 0, 5, 1, 1], stored, &[0; 6]].concat();
            assert_eq!(postcard::to_allocvec(&entry).unwrap(), bytes);
            assert_eq!(postcard::from_bytes::<Entry>(&bytes).unwrap(), entry);
        }
    }
}
