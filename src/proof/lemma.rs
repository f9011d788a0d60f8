//! A lemma: how the winner goes on from one position.

use super::key::{Key, number, point};
use crate::renju::{Point, Size};

/// A defender's stone, or with `None` a pass.
pub(crate) type Reply = Option<Point>;

/// One of the winner's moves and what follows it. Other attacks are named by their places in the lemma, and
/// come before it. A lemma starts with its last attack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attack {
    /// `None` only at the start of a proof in which the defender moves first.
    pub point: Option<Point>,
    /// Each wins if the defender passes.
    pub threats: Vec<u32>,
    pub replies: Vec<(Point, u32)>,
}

impl Attack {
    pub(super) fn turned(&self, turn: impl Fn(Point) -> Point) -> Self {
        let replies = self.replies.iter().map(|&(reply, next)| (turn(reply), next)).collect();
        Self { point: self.point.map(turn), threats: self.threats.clone(), replies }
    }

    pub(super) fn listed(&self, reply: Point) -> Option<u32> {
        self.replies.iter().find(|listed| listed.0 == reply).map(|listed| listed.1)
    }

    /// What is played against a `reply` that may spoil every threat. Unless it is listed, the first threat is tried.
    pub(super) fn answer(&self, reply: Point) -> Option<u32> {
        self.listed(reply).or(self.threats.first().copied())
    }
}

/// A point's number plus one or 0, and then how far back each attack lies.
type StoredAttack = (u16, Vec<u32>, Vec<(u16, u32)>);

/// A lemma's record. `attacks` lie as the position does that `key` was made from.
pub(crate) fn encode_lemma(key: &Key, attacks: &[Attack], size: Size) -> Vec<u8> {
    let stored = |(place, attack): (u32, &Attack)| -> StoredAttack {
        let Attack { point, threats, replies } = attack.turned(|point| key.stored(point));
        (
            point.map_or(0, |point| number(size, point) + 1),
            threats.into_iter().map(|threat| place - threat).collect(),
            replies.into_iter().map(|(reply, next)| (number(size, reply), place - next)).collect(),
        )
    };
    let attacks: Vec<StoredAttack> = (0..).zip(attacks).map(stored).collect();
    postcard::to_allocvec(&(&key.bytes, attacks)).expect("numbers can be written")
}

/// The attacks that follow a lemma's key. Nothing unless there is one and each is well formed.
pub(super) fn decode_attacks(bytes: &[u8], size: Size) -> Option<Vec<Attack>> {
    let (stored, rest): (Vec<StoredAttack>, _) = postcard::take_from_bytes(bytes).ok()?;
    let mut attacks = Vec::new();
    for (place, (number, threats, replies)) in (0_u32..).zip(stored) {
        if replies.len() > size.area() {
            return None;
        }
        let earlier = |distance: u32| place.checked_sub(distance).filter(|_| distance > 0);
        let reply = |(number, distance): (u16, u32)| point(size, number).zip(earlier(distance));
        attacks.push(Attack {
            point: if number == 0 { None } else { Some(point(size, number - 1)?) },
            threats: threats.into_iter().map(earlier).collect::<Option<_>>()?,
            replies: replies.into_iter().map(reply).collect::<Option<_>>()?,
        });
    }
    Some(attacks).filter(|attacks| rest.is_empty() && !attacks.is_empty())
}
