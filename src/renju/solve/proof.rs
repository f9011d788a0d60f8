//! A forced win, with an answer to every defence.

use crate::renju::Point;

/// One of the attacker's moves. Later attacks are known by their numbers in the proof.
#[derive(Clone, Debug)]
pub(crate) struct Attack {
    pub point: Point,
    pub replies: Vec<(Point, usize)>,
    /// What follows any other reply, unless that allows a five at once.
    pub otherwise: Option<usize>,
}

/// A forced win, with an answer to every defence.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// Each comes after all that can follow it, so the last is the first move.
    pub(crate) attacks: Vec<Attack>,
    /// For each attack, the most attacking moves from it to the end.
    lengths: Vec<usize>,
    pub(super) shortest: bool,
}

impl Proof {
    pub(super) fn of_fours(line: &[Point]) -> Self {
        let mut proof = Self::default();
        proof.add_fours(line);
        proof
    }

    pub(super) fn add(&mut self, attack: Attack) -> usize {
        let later = attack.replies.iter().map(|reply| reply.1).chain(attack.otherwise);
        self.lengths.push(1 + later.map(|next| self.lengths[next]).max().unwrap_or(0));
        self.attacks.push(attack);
        self.attacks.len() - 1
    }

    pub(super) fn add_fours(&mut self, line: &[Point]) -> usize {
        for pair in line.chunks(2).rev() {
            let replies = pair.get(1).map(|&block| (block, self.attacks.len() - 1)).into_iter().collect();
            self.add(Attack { point: pair[0], replies, otherwise: None });
        }
        self.attacks.len() - 1
    }

    /// The replies to attack number `at`, the most stubborn first.
    pub(crate) fn replies(&self, at: usize) -> Vec<(Point, usize)> {
        let mut replies = self.attacks[at].replies.clone();
        replies.sort_by_key(|reply| std::cmp::Reverse(self.lengths[reply.1]));
        replies
    }

    /// Both sides' moves against the longest defence, up to the move that cannot be answered: a
    /// five, a straight or double four, or a four whose block is forbidden.
    pub fn line(&self) -> Vec<Point> {
        let mut at = self.attacks.len() - 1;
        let mut line = vec![self.attacks[at].point];
        while let Some(&(reply, next)) = self.replies(at).first() {
            line.extend([reply, self.attacks[next].point]);
            at = next;
        }
        line
    }

    /// The most moves that the attacker needs, up to the one that cannot be answered.
    pub fn length(&self) -> usize {
        self.lengths.last().copied().unwrap_or(0)
    }

    /// Whether it was proved that no win by the same method has a smaller [`Self::length`].
    pub fn is_shortest(&self) -> bool {
        self.shortest || self.length() == 1
    }
}
