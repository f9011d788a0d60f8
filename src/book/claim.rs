//! A value with its effort, and the one rule by which two values of a position combine.

use serde::{Deserialize, Serialize};

use super::key::Stones;
use crate::analysis::book::{Basis, Bound, Forced, Value};
use crate::engine::{Score, value};
use crate::renju::Color;

/// Rapfi's score for a win of unknown length. Greater ones give the length.
const FOREIGN_WIN: i32 = 29_500;

/// The order of the fields is the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Claim {
    /// For the side to move.
    pub value: Value,
    /// Only other programs' estimates are inexact.
    pub bound: Bound,
    pub depth: u8,
    /// 0 if unknown.
    pub nodes: u64,
}

/// Two forced results that cannot both be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Conflict {
    pub kept: Value,
    pub overruled: Value,
}

impl Conflict {
    /// In words, for the position of `stones`.
    pub fn at(self, stones: &Stones) -> String {
        let side = Color::from(stones.to_move);
        let [kept, overruled] = [self.kept, self.overruled].map(Value::with_basis);
        format!("conflict at {stones}: \"{side} {kept}\" stands, and \"{side} {overruled}\" does not")
    }
}

impl Claim {
    /// With no effort behind it.
    pub fn of(value: Value) -> Self {
        Self { value, bound: Bound::Exact, depth: 0, nodes: 0 }
    }

    /// What follows from a position's moves has seen more than any estimate of the position itself.
    pub fn backed_up(value: Value) -> Self {
        Self { depth: u8::MAX, nodes: u64::MAX, ..Self::of(value) }
    }

    /// A score of Rapfi's or Yixin-Board's.
    pub fn of_foreign_score(points: i16, bound: Bound, depth: u8) -> Self {
        let score = i32::from(points).clamp(-value::WIN, value::WIN);
        let plies = (score.abs() > FOREIGN_WIN).then_some((value::WIN - score.abs()) as u16);
        let value = match score {
            FOREIGN_WIN.. if bound != Bound::AtMost => Value::Forced(Forced::Win(plies), Basis::Asserted),
            _ if score <= -FOREIGN_WIN && bound != Bound::AtLeast => {
                Value::Forced(Forced::Loss(plies), Basis::Asserted)
            }
            _ => {
                return Self {
                    value: Value::of(Score(score.clamp(1 - value::PROVEN, value::PROVEN - 1))),
                    bound,
                    depth,
                    nodes: 0,
                };
            }
        };
        Self { depth, ..Self::of(value) }
    }

    /// Nodes are the fairer measure, but other programs state only a depth.
    pub fn has_more_effort_than(self, other: Self) -> bool {
        let by_nodes = self.nodes > 0 && other.nodes > 0;
        let rank =
            |one: Self| (one.bound == Bound::Exact, if by_nodes { one.nodes } else { one.depth.into() });
        rank(self) > rank(other)
    }
}

/// The claim that stands when `new` meets `held`. A forced result outranks an estimate, the firmer basis
/// outranks the other, and then the shorter result or the greater effort does. Otherwise `held` stays.
pub(super) fn combine(held: Claim, new: Claim) -> (Claim, Option<Conflict>) {
    let choose = |is_new: bool| if is_new { (new, held) } else { (held, new) };
    match (held.value, new.value) {
        (Value::Forced(one, basis), Value::Forced(other, new_basis)) if !one.agrees_with(other) => {
            let (kept, overruled) = choose(new_basis > basis);
            (kept, Some(Conflict { kept: kept.value, overruled: overruled.value }))
        }
        (Value::Forced(_, basis), Value::Forced(_, new_basis)) => {
            let brevity = |claim: Claim| claim.value.score().points().abs();
            (choose((new_basis, brevity(new)) > (basis, brevity(held))).0, None)
        }
        (Value::Forced(..), Value::Estimate(_)) => (held, None),
        (Value::Estimate(_), Value::Forced(..)) => (new, None),
        (Value::Estimate(_), Value::Estimate(_)) => (choose(new.has_more_effort_than(held)).0, None),
    }
}
