//! A proof as a tree of variations.

use super::{GameRecord, NodeId, Note};
use crate::game::{Move, Side};
use crate::renju::Proof;

/// Past this many nodes, a position that other orders of moves reach too is written out only once.
const FULL_TREE: usize = 300_000;

impl GameRecord {
    /// Adds `attacker`'s whole `proof` after `parent`, the longest defence first. A pass stands for
    /// every defence that is not listed.
    pub fn add_proof(&mut self, parent: NodeId, attacker: Side, proof: &Proof) {
        let before = self.node_count();
        let mut written = vec![false; proof.attacks.len()];
        let mut pending = Vec::from_iter(proof.attacks.len().checked_sub(1).map(|first| (parent, first)));
        while let Some((parent, at)) = pending.pop() {
            let attack = &proof.attacks[at];
            let node = self.add_line(parent, attacker, &[attack.point.into()]);
            let is_repeat = std::mem::replace(&mut written[at], true);
            if is_repeat && self.node_count() - before > FULL_TREE && !attack.replies.is_empty() {
                self.add_note(node, Note::Comment("This position is proved in an earlier variation.".into()));
                continue;
            }
            let mut answers = Vec::new();
            for (reply, answer) in proof.replies(at) {
                answers.push((self.add_line(node, !attacker, &[reply.into()]), answer));
            }
            if let Some(answer) = attack.otherwise {
                let pass = self.add_line(node, !attacker, &[Move::Pass]);
                self.add_note(pass, Note::Comment("Any other move.".into()));
                answers.push((pass, answer));
            }
            pending.extend(answers.into_iter().rev());
        }
    }
}
