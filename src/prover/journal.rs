//! The file of a proof under way. Lemmas are appended after those that they rest on, so any start of it is sound.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fxhash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::proof::{Attack, Claim, Key, Record, Records, encode_lemma, frame, start_of_file};
use crate::renju::{Point, Size};
use crate::store;

/// With the spare room of their tables.
const BYTES_PER_LEMMA: usize = 40;
const BYTES_PER_PLAN: usize = 100;

/// A move that was chosen in a position, and its score.
pub(super) type Plan = (Point, i32);

pub(crate) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
    size: Size,
    /// By the digests of their keys. The checker compares whole keys.
    proved: FxHashSet<u128>,
    /// Those of earlier runs, which lead this one back to their lemmas.
    plans: FxHashMap<u128, Vec<Plan>>,
    /// The first write that has failed. Nothing is written after it.
    fault: Option<std::io::Error>,
}

impl Journal {
    /// Makes the file, or goes on with the proof of the same `claim` that it holds.
    pub fn open(path: &Path, claim: &Claim) -> anyhow::Result<Self> {
        let mut file = store::claim(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let mut journal = Self {
            path: path.to_owned(),
            file: BufWriter::with_capacity(1 << 16, file),
            size: claim.position.size(),
            proved: FxHashSet::default(),
            plans: FxHashMap::default(),
            fault: None,
        };
        let start = start_of_file(claim);
        let whole = if start.starts_with(&bytes) {
            0
        } else {
            journal
                .take(&bytes, claim, false)
                .with_context(|| format!("cannot go on with {}", path.display()))?
        };
        journal.file.get_ref().set_len(whole as u64)?;
        journal.file.seek(std::io::SeekFrom::End(0))?;
        if whole == 0 {
            journal.append(&start);
        }
        journal.save().map(|()| journal)
    }

    /// Adds the work of another file on the same `claim`.
    pub fn merge(&mut self, path: &Path, claim: &Claim) -> anyhow::Result<()> {
        let merged = std::fs::read(path).map_err(Into::into).and_then(|bytes| self.take(&bytes, claim, true));
        merged.with_context(|| format!("cannot merge {}", path.display()))?;
        self.save()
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
        if self.fault.is_none() {
            self.fault = self.file.write_all(bytes).err();
        }
    }

    /// Hands all that has been added to the system, where it outlives this process.
    pub fn save(&mut self) -> anyhow::Result<()> {
        let saved = match &self.fault {
            Some(fault) => Err(std::io::Error::new(fault.kind(), fault.to_string())),
            None => self.file.flush(),
        };
        saved.with_context(|| {
            format!(
                "cannot write {}; what is in it is kept, and the command goes on from there",
                self.path.display()
            )
        })
    }

    /// All of the file.
    pub fn read(&mut self) -> anyhow::Result<Vec<u8>> {
        self.save()?;
        let mut file = self.file.get_ref();
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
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
