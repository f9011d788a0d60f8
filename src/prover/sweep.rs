//! Tries every reply to one move, and closes those that lose to continuous threats.

use fxhash::{FxHashMap, FxHashSet};

use super::tree::Swept;
use super::worker::Worker;
use crate::engine::lock;
use crate::proof::{Attack, Key, Reply, after, open_replies, zone_of};
use crate::renju::{self, Answer, Method, Point, Position, Solver};

/// The solver's nodes for the win after a pass, which spares most replies, and for that after one reply.
const THREAT_NODES: u64 = 5000;
const REPLY_NODES: u64 = 1000;

/// The attacks of one lemma, of which no two are the same.
#[derive(Default)]
struct Attacks {
    list: Vec<Attack>,
    places: FxHashMap<Attack, u32>,
}

impl Attacks {
    /// Adds `attacks`, and returns the place of the last.
    fn add(&mut self, attacks: impl IntoIterator<Item = Attack>) -> u32 {
        let mut moved: Vec<u32> = Vec::new();
        for mut attack in attacks {
            attack.threats.iter_mut().for_each(|threat| *threat = moved[*threat as usize]);
            attack.replies.iter_mut().for_each(|(_, next)| *next = moved[*next as usize]);
            // The checker tries the first threat against a reply that is not listed.
            attack.replies.retain(|(_, next)| Some(next) != attack.threats.first());
            attack.replies.sort_unstable();
            moved.push(*self.places.entry(attack).or_insert_with_key(|attack| {
                self.list.push(attack.clone());
                self.list.len() as u32 - 1
            }));
        }
        moved.last().copied().unwrap_or(0)
    }

    fn of(proof: &renju::Proof) -> Vec<Attack> {
        let mut attacks = Self::default();
        let last = attacks.add(proof.attacks.iter().map(|attack| Attack {
            point: Some(attack.point),
            threats: attack.otherwise.iter().map(|&threat| threat as u32).collect(),
            replies: attack.replies.iter().map(|&(reply, next)| (reply, next as u32)).collect(),
        }));
        attacks.list.truncate(last as usize + 1);
        attacks.list
    }
}

impl Worker<'_> {
    /// A win by continuous threats for the side to move, which the checker has passed.
    pub fn solve(&self, position: &Position, nodes: u64) -> Option<Vec<Attack>> {
        let solver = Solver::new(Method::Vct).nodes(nodes);
        let (Answer::Win(proof), _) = solver.solve_with(position, self.network, &mut |_| false).ok()? else {
            return None;
        };
        Some(Attacks::of(&proof)).filter(|attacks| zone_of(position, attacks).is_some())
    }

    /// Nothing if the move fails at once or the run is stopped. Without a `point`, the defender is to move.
    pub fn sweep(&self, position: &Position, point: Option<Point>) -> Option<Swept> {
        let moved = if point.is_some() { after(position, point) } else { position.clone() };
        let passed = after(&moved, None);
        let mut lemma = Attacks::default();
        let mut first = Attack { point, threats: Vec::new(), replies: Vec::new() };
        let open_with = |lemma: &Attacks, first: &Attack| {
            let attacks = [&lemma.list[..], std::slice::from_ref(first)].concat();
            open_replies(position, self.winner, &attacks).ok().map(|checked| checked.open)
        };
        let mut replies = open_with(&lemma, &first)?;
        if replies.contains(&None)
            && let Some(threat) = self.solve(&passed, THREAT_NODES)
        {
            first.threats.push(lemma.add(threat));
            replies = open_with(&lemma, &first)?;
        }

        // The win after a distant reply often works against other replies too, so those are taken first.
        let distance = |reply: Point| {
            let gaps = moved
                .stones()
                .iter()
                .map(|stone| stone.x().abs_diff(reply.x()).max(stone.y().abs_diff(reply.y())));
            gaps.min()
        };
        replies.sort_by_cached_key(|reply| reply.map(distance));
        let mut open: Vec<(Reply, Vec<u8>)> = Vec::new();
        while let Some(reply) = replies.pop() {
            if self.is_stopped() {
                return None;
            }
            let replied = after(&moved, reply);
            let key = Key::of(&replied);
            if lock(self.journal).has(&key.bytes) {
                continue;
            }
            // A mirror image of an open reply stays in the list, since a zone may take in only one of the two.
            let is_twin = open.iter().any(|(_, other)| *other == key.bytes);
            let Some(win) = (!is_twin).then(|| self.solve(&replied, REPLY_NODES)).flatten() else {
                open.push((reply, key.bytes));
                continue;
            };
            let zone = zone_of(&passed, &win);
            let is_beaten =
                |reply: &Reply| zone.is_some_and(|zone| reply.is_none_or(|point| !zone.contains(point)));
            if replies.iter().chain(open.iter().map(|(reply, _)| reply)).any(is_beaten) {
                first.threats.push(lemma.add(win.clone()));
                replies.retain(|reply| !is_beaten(reply));
                open.retain(|(reply, _)| !is_beaten(reply));
                if is_beaten(&reply) {
                    continue;
                }
            }
            lock(self.journal).add_lemma(&key, &win);
        }
        let mut seen = FxHashSet::default();
        open.retain(|(_, key)| seen.insert(key.clone()));
        lemma.list.push(first);
        Some(Swept { attacks: lemma.list, open })
    }
}
