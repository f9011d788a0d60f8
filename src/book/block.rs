//! A run of sorted rows, with the range of keys that it answers for and a checksum over both.
//!
//! The ranges of a book's blocks tile all keys. One whole block therefore shows that a row is there or
//! that it is not, and no damage to the database around it can make a row vanish unseen.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 4] = b"\xF0SLB";
/// The magic, the checksum and the length.
const HEADER_BYTES: usize = 14;
/// A block is cut at about this size. With one more row it still lies within one of the database's pages.
const BLOCK_BYTES: usize = 900;

#[derive(Clone)]
struct Row {
    key: Range<usize>,
    value: Range<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    /// It grows with each change, and tells a block from an old copy of it.
    pub version: u64,
    /// The least key that it answers for.
    pub start: Vec<u8>,
    /// The start of the next block, if there is one.
    pub end: Option<Vec<u8>>,
    rows: Vec<Row>,
    bytes: Vec<u8>,
}

fn shared_bytes(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

impl Block {
    pub fn covers(&self, key: &[u8]) -> bool {
        self.start[..] <= *key && self.end.as_ref().is_none_or(|end| *key < end[..])
    }

    /// About the memory that it takes.
    pub fn weight(&self) -> usize {
        self.bytes.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.rows.iter().map(|row| (&self.bytes[row.key.clone()], &self.bytes[row.value.clone()]))
    }

    fn find(&self, key: &[u8]) -> Result<usize, usize> {
        self.rows.binary_search_by(|row| self.bytes[row.key.clone()].cmp(key))
    }

    pub fn get(&self, key: &[u8]) -> Option<&[u8]> {
        Some(&self.bytes[self.rows[self.find(key).ok()?].value.clone()])
    }

    fn keep(&mut self, bytes: &[u8]) -> Range<usize> {
        self.bytes.extend_from_slice(bytes);
        self.bytes.len() - bytes.len()..self.bytes.len()
    }

    /// Sets or removes a row, and returns the length of the value that it had.
    pub fn set(&mut self, key: &[u8], value: Option<&[u8]>) -> Option<usize> {
        let value = value.map(|value| self.keep(value));
        match (self.find(key), value) {
            (Ok(at), Some(value)) => Some(std::mem::replace(&mut self.rows[at].value, value).len()),
            (Ok(at), None) => Some(self.rows.remove(at).value.len()),
            (Err(at), Some(value)) => {
                let key = self.keep(key);
                self.rows.insert(at, Row { key, value });
                None
            }
            (Err(_), None) => None,
        }
    }

    /// Its next version as one or more stored blocks, each with its start.
    pub fn encode(&self) -> postcard::Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let mut previous: &[u8] = &[];
        let mut total = 0;
        for (key, value) in self.rows() {
            total += key.len() - shared_bytes(previous, key) + value.len() + 3;
            previous = key;
        }
        let target = total / total.div_ceil(BLOCK_BYTES).max(1);

        let mut blocks = Vec::new();
        let mut start = &self.start[..];
        let mut body = Vec::new();
        previous = start;
        for (key, value) in self.rows() {
            if total > BLOCK_BYTES && body.len() >= target {
                // The shortest key that parts the two rows.
                let end = &key[..=shared_bytes(previous, key)];
                blocks.push((start.to_vec(), self.seal(start, Some(end), &body)?));
                body.clear();
                start = end;
                previous = end;
            }
            let shared = shared_bytes(previous, key);
            body = postcard::to_extend(&(shared, &key[shared..], value), body)?;
            previous = key;
        }
        blocks.push((start.to_vec(), self.seal(start, self.end.as_deref(), &body)?));
        Ok(blocks)
    }

    fn seal(&self, start: &[u8], end: Option<&[u8]>, rows: &[u8]) -> postcard::Result<Vec<u8>> {
        let mut body = postcard::to_allocvec(&(self.version + 1, start, end))?;
        body.extend_from_slice(rows);
        Ok([MAGIC, &xxh3_64(&body).to_le_bytes()[..], &(body.len() as u16).to_le_bytes(), &body].concat())
    }

    /// The block at the start of `stored`, and its length there. Nothing unless it is whole.
    pub fn decode(stored: &[u8]) -> Option<(Self, usize)> {
        let (checksum, rest) = stored.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let body = rest.get(..u16::from_le_bytes(*length).into())?;
        if xxh3_64(body) != u64::from_le_bytes(*checksum) {
            return None;
        }
        let ((version, start, end), mut rest) =
            postcard::take_from_bytes::<(u64, &[u8], Option<&[u8]>)>(body).ok()?;
        let mut block = Self {
            version,
            start: start.to_vec(),
            end: end.map(<[u8]>::to_vec),
            rows: Vec::with_capacity(body.len() / 16),
            bytes: Vec::with_capacity(3 * body.len()),
        };
        let mut previous = block.keep(start);
        while !rest.is_empty() {
            let ((shared, suffix, value), after): ((usize, &[u8], &[u8]), _) =
                postcard::take_from_bytes(rest)
                    .ok()
                    .filter(|((shared, _, _), _)| *shared <= previous.len())?;
            let key_start = block.bytes.len();
            block.bytes.extend_from_within(previous.start..previous.start + shared);
            previous = key_start..block.keep(suffix).end;
            let value = block.keep(value);
            block.rows.push(Row { key: previous.clone(), value });
            rest = after;
        }
        Some((block, HEADER_BYTES + body.len()))
    }
}
