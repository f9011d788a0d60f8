//! A proof as a tree of variations.

use super::{Node, Record, Turn};
use crate::renju::{Color, Proof};

/// Past this many nodes, a position that other orders of moves reach too is written out only once.
const FULL_TREE: usize = 300_000;

impl Record {
    /// Adds `attacker`'s whole `proof` after node `parent`, the longest defence first, and returns
    /// the node of its first move. A pass stands for every defence that is not listed.
    pub(crate) fn add_proof(&mut self, parent: usize, attacker: Color, proof: &Proof) -> usize {
        let (first, mut written) = (self.nodes.len(), vec![false; proof.attacks.len()]);
        let mut pending = vec![(parent, proof.attacks.len() - 1)];
        while let Some((parent, at)) = pending.pop() {
            let (attack, replies) = (&proof.attacks[at], proof.replies(at));
            let node = self.add_line(parent, attacker, &[attack.point]);
            if std::mem::replace(&mut written[at], true)
                && self.nodes.len() - first > FULL_TREE
                && !replies.is_empty()
            {
                self.nodes[node]
                    .notes
                    .push(("C".into(), "This position is proved in an earlier variation.".into()));
                continue;
            }
            let mut next: Vec<(usize, usize)> = replies
                .iter()
                .map(|&(reply, next)| (self.add_line(node, !attacker, &[reply]), next))
                .collect();
            if let Some(otherwise) = attack.otherwise {
                let turn = Some(Turn { color: !attacker, point: None, milliseconds: 0 });
                next.push((
                    self.add(
                        node,
                        Node { turn, notes: vec![("C".into(), "Any other move.".into())], ..Node::default() },
                    ),
                    otherwise,
                ));
            }
            pending.extend(next.into_iter().rev());
        }
        first
    }
}
