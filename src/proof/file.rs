//! A proof's file: a claim, and then records that each have a checksum, so that it can grow by appending.

use anyhow::{Context, bail, ensure};

use super::claim::Claim;

pub(crate) const MAGIC: &[u8] = b"stoneline-proof ";
const VERSION: &[u8] = b"1\n";
pub(super) const CHECKSUM_BYTES: usize = 4;
const CLAIM: u8 = 0;
const LEMMA: u8 = 1;
const PLAN: u8 = 2;

/// A position's key, and what follows it in the record.
#[derive(Clone, Copy)]
pub(crate) enum Record<'a> {
    Lemma {
        key: &'a [u8],
        attacks: &'a [u8],
    },
    /// A note of the prover's, which proves nothing.
    Plan {
        key: &'a [u8],
        note: &'a [u8],
    },
}

/// The records after the claim, each with all of its bytes.
pub(crate) struct Records<'a> {
    file: &'a [u8],
    /// The length of what has been read and is whole.
    pub offset: usize,
}

fn framed(kind: u8, body: &[u8]) -> Vec<u8> {
    let mut bytes = postcard::to_allocvec(&(kind, body)).expect("bytes can be written");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The record of a lemma, or else of a plan. Its `body` starts with a key.
pub(crate) fn frame(is_lemma: bool, body: &[u8]) -> Vec<u8> {
    framed(if is_lemma { LEMMA } else { PLAN }, body)
}

pub(crate) fn start_of_file(claim: &Claim) -> Vec<u8> {
    [MAGIC, VERSION, &framed(CLAIM, &claim.encode())].concat()
}

impl<'a> Records<'a> {
    pub fn of(file: &'a [u8]) -> anyhow::Result<(Claim, Self)> {
        let rest = file.strip_prefix(MAGIC).context("it is no proof of Stoneline's")?;
        ensure!(rest.starts_with(VERSION), "its format is not version 1, which this program reads");
        let mut records = Self { file, offset: MAGIC.len() + VERSION.len() };
        let Some((CLAIM, claim)) = records.take_whole() else { bail!("its claim is cut short or damaged") };
        Ok((Claim::decode(claim)?, records))
    }

    /// Whether more follows than has been read, as when a write was cut short.
    pub fn is_torn(&self) -> bool {
        self.offset < self.file.len()
    }

    /// Fails if a whole record lies in what is left, which is then no mere torn end.
    pub fn ensure_only_torn(&self) -> anyhow::Result<()> {
        let starts_record =
            |offset: usize| matches!(Self { file: self.file, offset }.take_whole(), Some((LEMMA | PLAN, _)));
        ensure!(
            !(self.offset + 1..self.file.len()).any(starts_record),
            "it is damaged at byte {}",
            self.offset
        );
        Ok(())
    }

    /// The next kind and body, if a whole record comes next.
    fn take_whole(&mut self) -> Option<(u8, &'a [u8])> {
        let bytes = &self.file[self.offset..];
        let ((kind, body), rest): ((u8, &[u8]), _) = postcard::take_from_bytes(bytes).ok()?;
        let length = bytes.len() - rest.len();
        if kind > PLAN || crc32fast::hash(&bytes[..length]) != u32::from_le_bytes(*rest.first_chunk()?) {
            return None;
        }
        self.offset += length + CHECKSUM_BYTES;
        Some((kind, body))
    }

    pub fn next(&mut self) -> anyhow::Result<Option<(Record<'a>, &'a [u8])>> {
        let start = self.offset;
        let Some((kind, body)) = self.take_whole() else { return Ok(None) };
        let record = match (kind, postcard::take_from_bytes(body)) {
            (LEMMA, Ok((key, attacks))) => Record::Lemma { key, attacks },
            (PLAN, Ok((key, note))) => Record::Plan { key, note },
            _ => bail!("it has a record of no known kind at byte {start}"),
        };
        Ok(Some((record, &self.file[start..self.offset])))
    }
}
