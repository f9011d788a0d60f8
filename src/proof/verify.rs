//! Follows a proof from its claim through every lemma that it needs.

use std::ops::Range;

use anyhow::{anyhow, ensure};
use fxhash::{FxHashMap, FxHashSet};

use super::check::{Flaw, UNANSWERED, open_replies};
use super::claim::Claim;
use super::file::{CHECKSUM_BYTES, Record, Records, start_of_file};
use super::key::Key;
use super::lemma::{Attack, Reply, decode_attacks};
use super::threads::Threads;
use crate::renju::{Point, Position};

/// A file's lemmas by their keys. None of them is checked yet.
pub(crate) struct Proof {
    pub claim: Claim,
    pub file: Vec<u8>,
    /// Where each one's record lies, and the length of the attacks that end it.
    lemmas: FxHashMap<Vec<u8>, (Range<usize>, usize)>,
}

/// A proof that has passed.
pub(crate) struct Verified<'a> {
    /// Those that it needs, from its start on.
    pub lemmas: Vec<Passed<'a>>,
    /// The winner's moves in all of them.
    pub attacks: u64,
    /// The most stones that are on the board with the winner's five.
    pub most_stones: usize,
}

/// A lemma that holds. Its moves lie as its key does.
pub(crate) struct Passed<'a> {
    pub key: &'a [u8],
    pub first: Option<Point>,
    /// The replies that other lemmas answer.
    pub open: Vec<Reply>,
    winners_stones: usize,
}

/// A lemma that is needed, and the two moves that lead to it from an earlier one, as they lie there.
struct Need<'a> {
    key: &'a [u8],
    from: Option<(usize, Option<Point>, Reply)>,
}

/// What the check of one lemma has found.
struct Step<K> {
    first: Option<Point>,
    next: Vec<(Reply, K)>,
    winners_stones: usize,
    attacks: usize,
    most_stones: usize,
}

/// `position` after the side to move has made `mv`, which is known to be on an empty point.
pub(crate) fn after(position: &Position, mv: Reply) -> Position {
    let (mut next, color) = (position.clone(), position.to_move());
    if let Some(point) = mv {
        let _ = next.place(point, Some(color));
    }
    next.set_to_move(!color);
    next
}

impl Claim {
    /// The position of a lemma and its attacks, if they are well formed.
    fn lemma(&self, key: &[u8], attacks: &[u8]) -> Option<(Position, Vec<Attack>)> {
        self.position_of(key).zip(decode_attacks(attacks, self.position.size()))
    }

    /// Checks one lemma. `find` gives the lemma of a key, if there is one.
    fn check<K>(
        &self,
        key: &[u8],
        attacks: &[u8],
        find: impl Fn(&[u8]) -> Option<K>,
    ) -> Result<Step<K>, Flaw> {
        let (position, attacks) =
            self.lemma(key, attacks).ok_or(Flaw { moves: Vec::new(), reason: "its lemma is malformed" })?;
        let checked = open_replies(&position, self.winner, &attacks)?;
        let stones = position.stones();
        let winners_stones =
            stones.iter().filter(|&&point| position.stone(point) == Some(self.winner)).count();
        let most_stones = stones.len() + checked.plies as usize;
        let first = attacks[attacks.len() - 1].point;
        let moved = if first.is_some() { after(&position, first) } else { position };
        let mut next = Vec::new();
        for reply in checked.open {
            let Some(lemma) = find(&Key::of(&after(&moved, reply)).bytes) else {
                return Err(Flaw {
                    moves: first.map(Some).into_iter().chain([reply]).collect(),
                    reason: UNANSWERED,
                });
            };
            next.push((reply, lemma));
        }
        Ok(Step { first, next, winners_stones, attacks: attacks.len(), most_stones })
    }

    /// Whether a lemma holds, if those do whose keys are `known`.
    pub fn supports(&self, key: &[u8], attacks: &[u8], known: impl Fn(&[u8]) -> bool) -> bool {
        self.check(key, attacks, |key| known(key).then_some(())).is_ok()
    }
}

impl Proof {
    pub fn read(file: Vec<u8>) -> anyhow::Result<Self> {
        let (claim, mut records) = Records::of(&file)?;
        let mut lemmas = FxHashMap::default();
        while let Some((record, bytes)) = records.next()? {
            if let Record::Lemma { key, attacks } = record {
                lemmas
                    .entry(key.to_vec())
                    .or_insert((records.offset - bytes.len()..records.offset, attacks.len()));
            }
        }
        ensure!(!records.is_torn(), "it is cut short or damaged at byte {}", records.offset);
        Ok(Self { claim, file, lemmas })
    }

    fn find(&self, key: &[u8]) -> Option<&[u8]> {
        self.lemmas.get_key_value(key).map(|(key, _)| &key[..])
    }

    /// The key of the claim's own lemma, which the prover writes last.
    pub fn first_lemma(&self) -> anyhow::Result<&[u8]> {
        let first = self.find(&Key::of(&self.claim.position).bytes);
        first.ok_or_else(|| anyhow!("the proof is not finished; `stoneline prove` goes on with it"))
    }

    /// Empty if `key` has no lemma.
    fn attacks(&self, key: &[u8]) -> &[u8] {
        let Some((record, length)) = self.lemmas.get(key) else { return &[] };
        let end = record.end - CHECKSUM_BYTES;
        &self.file[end - length..end]
    }

    /// The position of a `key` and its attacks, if it has a lemma that is well formed.
    pub(super) fn lemma(&self, key: &[u8]) -> Option<(Position, Vec<Attack>)> {
        self.claim.lemma(key, self.attacks(key))
    }

    /// The file that has only what `verified` needs. Each lemma comes after those that it rests on.
    pub fn compact(&self, mut verified: Verified) -> Vec<u8> {
        verified.lemmas.sort_by_key(|lemma| lemma.winners_stones);
        let mut file = start_of_file(&self.claim);
        for lemma in verified.lemmas.iter().rev() {
            file.extend_from_slice(&self.file[self.lemmas[lemma.key].0.clone()]);
        }
        file
    }

    /// The moves from the claim's position to the `flaw` in the lemma at `place`, in words.
    fn explain(&self, needs: &[Need], mut place: usize, flaw: Flaw) -> anyhow::Error {
        let mut parts = vec![flaw.moves];
        while let Some((earlier, first, reply)) = needs[place].from {
            parts.push(first.map(Some).into_iter().chain([reply]).collect());
            place = earlier;
        }
        let mut position = self.claim.position.clone();
        let size = position.size();
        let mut names = Vec::new();
        for moves in parts.into_iter().rev() {
            let key = Key::of(&position);
            for mv in moves.into_iter().map(|mv| mv.map(|point| key.shown(point))) {
                names.push(mv.map_or("pass".into(), |point| size.name(point)));
                position = after(&position, mv);
            }
        }
        let line =
            if names.is_empty() { "at its start".into() } else { format!("after {}", names.join(" ")) };
        anyhow!("the proof fails {line}: {}", flaw.reason)
    }

    /// Checks every lemma that the claim needs, on so many `threads`. `progress` gets their number so far.
    pub fn verify(&self, threads: usize, mut progress: impl FnMut(usize)) -> anyhow::Result<Verified<'_>> {
        let verified = self.verify_while(threads, |done| {
            progress(done);
            true
        })?;
        Ok(verified.expect("nothing stops it"))
    }

    /// As [`Self::verify`], but with nothing as soon as `goes_on` returns false.
    pub fn verify_while(
        &self,
        threads: usize,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> anyhow::Result<Option<Verified<'_>>> {
        let first = self.first_lemma()?;
        let threads = Threads::start(threads)?;
        let mut needs = vec![Need { key: first, from: None }];
        let mut seen = FxHashSet::from_iter([first]);
        let mut verified = Verified { lemmas: Vec::new(), attacks: 0, most_stones: 0 };
        // The winner has one more stone in each lemma than in the one before, so none can rest on itself.
        while verified.lemmas.len() < needs.len() {
            let done = verified.lemmas.len();
            let batch = &needs[done..needs.len().min(done + threads.batch())];
            let check =
                |need: &Need| self.claim.check(need.key, self.attacks(need.key), |key| self.find(key));
            let steps = threads.map(batch, check);
            for (place, step) in (done..).zip(steps) {
                let step = step.map_err(|flaw| self.explain(&needs, place, flaw))?;
                let open = step.next.iter().map(|&(reply, _)| reply).collect();
                verified.lemmas.push(Passed {
                    key: needs[place].key,
                    first: step.first,
                    open,
                    winners_stones: step.winners_stones,
                });
                verified.attacks += step.attacks as u64;
                verified.most_stones = verified.most_stones.max(step.most_stones);
                let new = step.next.into_iter().filter(|(_, key)| seen.insert(*key));
                needs.extend(new.map(|(reply, key)| Need { key, from: Some((place, step.first, reply)) }));
            }
            if !goes_on(verified.lemmas.len()) {
                return Ok(None);
            }
        }
        Ok(Some(verified))
    }
}
