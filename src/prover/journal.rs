//! The file of a proof under way. Lemmas are appended after those that they rest on, so any start of it is sound.

use anyhow::{Context, ensure};
use fxhash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::proof::{Attack, Claim, Key, Record, Records, encode_lemma, frame, start_of_file};
use crate::renju::{Point, Size};

/// With the spare room of their tables.
const BYTES_PER_LEMMA: usize = 40;
const BYTES_PER_PLAN: usize = 100;

/// A move that was chosen in a position, and its score.
pub(super) type Plan = (Point, i32);

/// Where a proof under way is kept. Its errors say which file they are about.
pub(crate) trait ProofFile {
    /// All of it.
    fn read(&mut self) -> anyhow::Result<Vec<u8>>;

    fn truncate(&mut self, length: usize) -> anyhow::Result<()>;

    fn append(&mut self, bytes: &[u8]) -> anyhow::Result<()>;
}

impl ProofFile for Vec<u8> {
    fn read(&mut self) -> anyhow::Result<Vec<u8>> {
        Ok(self.clone())
    }

    fn truncate(&mut self, length: usize) -> anyhow::Result<()> {
        Vec::truncate(self, length);
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.extend_from_slice(bytes);
        Ok(())
    }
}

pub(crate) struct Journal {
    /// The records that the file does not have yet.
    unsaved: Vec<u8>,
    /// The length of the file with them.
    length: usize,
    size: Size,
    /// By the digests of their keys. The checker compares whole keys.
    proved: FxHashSet<u128>,
    /// Those of earlier runs, which lead this one back to their lemmas.
    plans: FxHashMap<u128, Vec<Plan>>,
}

impl Journal {
    /// Starts an empty `file`, or goes on with the proof of the same `claim` that it holds.
    pub fn open(file: &mut dyn ProofFile, claim: &Claim) -> anyhow::Result<Self> {
        let bytes = file.read()?;
        let mut journal = Self {
            unsaved: Vec::new(),
            length: 0,
            size: claim.position.size(),
            proved: FxHashSet::default(),
            plans: FxHashMap::default(),
        };
        let start = start_of_file(claim);
        if start.starts_with(&bytes) {
            file.truncate(0)?;
            journal.append(&start);
        } else {
            journal.length = journal.take(&bytes, claim, false)?;
            file.truncate(journal.length)?;
        }
        file.append(&journal.take_unsaved())?;
        Ok(journal)
    }

    /// Adds the work of another `file` on the same `claim`.
    pub fn merge(&mut self, file: &[u8], claim: &Claim) -> anyhow::Result<()> {
        self.take(file, claim, true).map(drop)
    }

    /// Learns the records of a file, and with `is_foreign` copies the new ones. Returns how much of it is whole.
    fn take(&mut self, file: &[u8], claim: &Claim, is_foreign: bool) -> anyhow::Result<usize> {
        let (theirs, mut records) = Records::of(file)?;
        ensure!(theirs.is_like(claim), "it is about another position, rule or winner");
        while let Some((record, bytes)) = records.next()? {
            let is_new = match record {
                Record::Lemma { key, attacks } => {
                    // One false lemma would spoil this file for good.
                    let is_sound =
                        !is_foreign || self.has(key) || claim.supports(key, attacks, |key| self.has(key));
                    ensure!(is_sound, "its lemma before byte {} does not hold", records.offset);
                    self.proved.insert(xxh3_128(key))
                }
                Record::Plan { key, note } => {
                    let (x, y, score): (u8, u8, i32) = postcard::from_bytes(note)?;
                    let point = self.size.point(x.into(), y.into()).context("it has a move off the board")?;
                    let plans = self.plans.entry(xxh3_128(key)).or_default();
                    let is_new = plans.iter().all(|plan| plan.0 != point);
                    plans.extend(is_new.then_some((point, score)));
                    is_new
                }
            };
            if is_new && is_foreign {
                self.append(bytes);
            }
        }
        records.ensure_only_torn()?;
        Ok(records.offset)
    }

    fn append(&mut self, bytes: &[u8]) {
        self.unsaved.extend_from_slice(bytes);
        self.length += bytes.len();
    }

    /// What is to be appended to the file.
    pub(super) fn take_unsaved(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.unsaved)
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    pub fn lemmas(&self) -> usize {
        self.proved.len()
    }

    pub(super) fn bytes_in_memory(&self) -> usize {
        self.proved.len() * BYTES_PER_LEMMA + self.plans.len() * BYTES_PER_PLAN
    }

    pub(super) fn has(&self, key: &[u8]) -> bool {
        self.proved.contains(&xxh3_128(key))
    }

    /// `attacks` lie as the position does that `key` was made from.
    pub(super) fn add_lemma(&mut self, key: &Key, attacks: &[Attack]) {
        if self.proved.insert(xxh3_128(&key.bytes)) {
            self.append(&frame(true, &encode_lemma(key, attacks, self.size)));
        }
    }

    /// `plan` lies as the key's own image does.
    pub(super) fn add_plan(&mut self, key: &[u8], (point, score): Plan) {
        let note = (key, point.x() as u8, point.y() as u8, score);
        self.append(&frame(false, &postcard::to_allocvec(&note).expect("numbers can be written")));
    }

    pub(super) fn plans(&self, key: &[u8]) -> &[Plan] {
        self.plans.get(&xxh3_128(key)).map_or(&[], Vec::as_slice)
    }
}
