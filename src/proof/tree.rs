//! A proof as a tree of variations.

use fxhash::FxHashMap;

use super::check::zone_of;
use super::key::Key;
use super::lemma::{Attack, Reply};
use super::verify::{Proof, Verified, after};
use crate::game::Move;
use crate::record::{GameRecord, NodeId, Note};
use crate::renju::Position;

/// The tree of a proof with more moves gets only the first of each lemma, so that it stays a record.
const MAX_MOVES: u64 = 400_000;
const MAX_NODES: usize = 3_000_000;

struct Builder {
    record: GameRecord,
    /// Where each attack of the present lemma is written out.
    written: FxHashMap<u32, NodeId>,
}

impl Builder {
    fn add(&mut self, parent: NodeId, position: &mut Position, mv: Reply) -> NodeId {
        let node =
            self.record.add_line(parent, position.to_move().into(), &[mv.map_or(Move::Pass, Move::from)]);
        *position = after(position, mv);
        node
    }

    fn note_repeat(&mut self, node: NodeId, earlier: NodeId) {
        let record = &self.record;
        let path = std::iter::successors(Some(earlier), |&node| record.parent(node));
        let mut line: Vec<String> = path
            .filter_map(|node| record.action(node))
            .map(|action| record.setup.action_name(action))
            .collect();
        line.reverse();
        self.record.add_note(node, Note::Comment(format!("The win goes on as after {}.", line.join(" "))));
    }

    /// Adds the replies that attack number `at` names, with all that follows them. Its own move is made.
    fn add_replies(&mut self, parent: NodeId, position: &Position, attacks: &[Attack], at: u32) {
        let attack = &attacks[at as usize];
        let replies = attack.replies.iter().map(|&(reply, next)| (Some(reply), next));
        for (reply, next) in replies.chain(attack.threats.iter().map(|&threat| (None, threat))) {
            let answer = &attacks[next as usize];
            let point = answer.point;
            let mut position = position.clone();
            if self.record.node_count() > MAX_NODES || reply.is_some_and(|reply| !position.is_legal(reply)) {
                continue;
            }
            // The checker has passed over a listed reply that lies outside a zone, so its answer may be false.
            if reply.is_some() && zone_of(&after(&position, reply), &attacks[..=next as usize]).is_none() {
                continue;
            }
            let replied = self.add(parent, &mut position, reply);
            if reply.is_none() {
                self.record.add_note(
                    replied,
                    Note::Comment("Any move that is not listed and does not spoil this.".into()),
                );
            }
            let node = self.add(replied, &mut position, point);
            // Runs of fours are short, and easier to read whole.
            let first = *self.written.entry(next).or_insert(node);
            if answer.threats.is_empty() || first == node {
                self.add_replies(node, &position, attacks, next);
            } else {
                self.note_repeat(node, first);
            }
        }
    }
}

impl Proof {
    /// The tree of a proof that has passed, and whether it has the moves within the lemmas too.
    pub fn tree(&self, verified: &Verified) -> (GameRecord, bool) {
        let whole = (verified.attacks <= MAX_MOVES).then(|| self.build(verified, true));
        match whole.filter(|record| record.node_count() <= MAX_NODES) {
            Some(record) => (record, true),
            None => (self.build(verified, false), false),
        }
    }

    fn build(&self, verified: &Verified, is_whole: bool) -> GameRecord {
        let record = GameRecord::of(&self.claim.game());
        let open_replies: FxHashMap<&[u8], &[Reply]> =
            verified.lemmas.iter().map(|lemma| (lemma.key, &lemma.open[..])).collect();
        let mut starts = FxHashMap::default();
        let mut pending = vec![(record.end(), self.claim.position.clone())];
        let mut builder = Builder { record, written: FxHashMap::default() };
        while let Some((mut node, mut position)) = pending.pop() {
            let key = Key::of(&position);
            let first = *starts.entry(key.bytes.clone()).or_insert(node);
            if first != node {
                builder.note_repeat(node, first);
                continue;
            }
            let Some((&open, (_, attacks))) = open_replies.get(&key.bytes[..]).zip(self.lemma(&key.bytes))
            else {
                continue;
            };
            let last = attacks.len() as u32 - 1;
            if let Some(first) = attacks[last as usize].point {
                node = builder.add(node, &mut position, Some(key.shown(first)));
            }
            let before = pending.len();
            for reply in open {
                let mut replied = position.clone();
                let next = builder.add(node, &mut replied, reply.map(|point| key.shown(point)));
                pending.push((next, replied));
            }
            pending[before..].reverse();
            if is_whole {
                builder.written.clear();
                let shown: Vec<Attack> =
                    attacks.iter().map(|attack| attack.turned(|point| key.shown(point))).collect();
                builder.add_replies(node, &position, &shown, last);
            }
        }
        builder.record
    }
}
