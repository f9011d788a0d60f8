//! Reads the tables of a redb database, in which books of version 1 are kept.
//!
//! Each page's checksum stands in the page that points to it, so every row is checked on the way to it.

use std::fs::{File, TryLockError};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use crate::book::fault::Fault;

const HEADER_BYTES: usize = 320;
const FLAGS: usize = 9;
const SECOND_COMMIT_IS_CURRENT: u8 = 1;
const WAS_INTERRUPTED: u8 = 2;
const COMMITS: [Range<usize>; 2] = [64..192, 192..320];
const LEAF: u8 = 1;
/// Far above a page with the longest entry.
const MAX_PAGE_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 32;

/// A page's number and its checksum.
#[derive(Clone, Copy)]
struct Link(u64, u128);

#[derive(Clone, Copy)]
pub(super) struct Table {
    root: Option<Link>,
    pub rows: u64,
}

enum Node<'a> {
    Leaf(Vec<(&'a [u8], &'a [u8])>),
    /// A key is the greatest one below the link at its place.
    Branch {
        keys: Vec<&'a [u8]>,
        links: Vec<Link>,
    },
}

pub(super) struct Pages {
    file: File,
    page_bytes: u64,
    region_header_pages: u64,
    region_pages: u64,
    /// The table of tables.
    catalogue: Table,
    /// Damaged pages are passed over.
    is_salvaging: bool,
}

fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

impl Table {
    fn at(bytes: &[u8], has_root: usize, root: usize) -> Option<Self> {
        let link =
            Link(u64::from_le_bytes(array(bytes, root)?), u128::from_le_bytes(array(bytes, root + 8)?));
        let root_rows = u64::from_le_bytes(array(bytes, root + 24)?);
        Some(if bytes[has_root] == 0 {
            Self { root: None, rows: 0 }
        } else {
            Self { root: Some(link), rows: root_rows }
        })
    }
}

/// A whole commit's number and its table of tables.
fn commit(bytes: &[u8]) -> Option<(u64, Table)> {
    let (fields, checksum) = bytes.split_last_chunk()?;
    let number = u64::from_le_bytes(array(fields, 104)?);
    Some((number, Table::at(fields, 1, 8)?)).filter(|_| xxh3_128(fields) == u128::from_le_bytes(*checksum))
}

/// The `count` strings of `page` whose ends are listed from `at` on, with the end of the last.
fn strings(page: &[u8], at: usize, count: usize) -> Option<(Vec<&[u8]>, usize)> {
    let mut start = at + 4 * count;
    let mut strings = Vec::new();
    for place in 0..count {
        let end = u32::from_le_bytes(array(page, at + 4 * place)?) as usize;
        strings.push(page.get(start..end)?);
        start = end;
    }
    Some((strings, start))
}

fn node(page: &[u8], checksum: u128) -> Option<Node<'_>> {
    let count = usize::from(u16::from_le_bytes(array(page, 2)?));
    let (node, end) = if page[0] == LEAF {
        let (strings, end) = strings(page, 4, 2 * count)?;
        let (keys, values) = strings.split_at(count);
        (Node::Leaf(keys.iter().copied().zip(values.iter().copied()).collect()), end)
    } else {
        let numbers = 8 + 16 * (count + 1);
        let link = |at: usize| {
            let number = u64::from_le_bytes(array(page, numbers + 8 * at)?);
            Some(Link(number, u128::from_le_bytes(array(page, 8 + 16 * at)?)))
        };
        let (keys, end) = strings(page, numbers + 8 * (count + 1), count)?;
        (Node::Branch { keys, links: (0..=count).map(link).collect::<Option<_>>()? }, end)
    };
    Some(node).filter(|_| page.get(..end).is_some_and(|used| xxh3_128(used) == checksum))
}

impl Pages {
    pub fn open(path: &Path, is_salvaging: bool) -> anyhow::Result<Self> {
        let mut file = File::open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock_shared() {
            return Err(Fault::Busy.into());
        }
        let mut header = [[0; 4]; HEADER_BYTES / 4];
        file.read_exact(header.as_flattened_mut()).or(Err(Fault::Damaged))?;
        let [_, _, _, page_bytes, region_header_pages, region_pages, ..] =
            header.map(|field| u64::from(u32::from_le_bytes(field)));
        let header = header.as_flattened();
        let mut commits = COMMITS.map(|range| commit(&header[range]));
        commits.rotate_left((header[FLAGS] & SECOND_COMMIT_IS_CURRENT).into());
        let (_, catalogue) = match commits {
            // The flag has no checksum. Unless a writer was killed, the later commit is the current one.
            [Some(current), Some(other)] if other.0 > current.0 && header[FLAGS] & WAS_INTERRUPTED == 0 => {
                other
            }
            [Some(current), _] => current,
            [None, Some(other)] if is_salvaging => other,
            [None, _] => return Err(Fault::Damaged.into()),
        };
        Ok(Self { file, page_bytes, region_header_pages, region_pages, catalogue, is_salvaging })
    }

    pub fn is_salvaging(&self) -> bool {
        self.is_salvaging
    }

    fn page(&self, number: u64) -> Option<Vec<u8>> {
        let order = number >> 59;
        let index = (number & (0xF_FFFF >> order)) << order;
        let region = (number >> 20) & 0xF_FFFF;
        let before =
            1 + region * (self.region_header_pages + self.region_pages) + self.region_header_pages + index;
        let mut page =
            vec![0; Some(self.page_bytes << order).filter(|&bytes| bytes <= MAX_PAGE_BYTES)? as usize];
        (&self.file).seek(SeekFrom::Start(before.checked_mul(self.page_bytes)?)).ok()?;
        (&self.file).read_exact(&mut page).ok().map(|()| page)
    }

    pub fn table(&self, name: &str) -> Result<Table, Fault> {
        let definition = self.get(self.catalogue, name.as_bytes())?.ok_or(Fault::Foreign)?;
        Table::at(&definition, 9, 10).ok_or(Fault::Damaged)
    }

    pub fn get(&self, table: Table, key: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        let Some(mut link) = table.root else { return Ok(None) };
        for _ in 0..MAX_DEPTH {
            let page = self.page(link.0).ok_or(Fault::Damaged)?;
            match node(&page, link.1).ok_or(Fault::Damaged)? {
                Node::Leaf(rows) => {
                    return Ok(rows.iter().find(|row| row.0 == key).map(|row| row.1.to_vec()));
                }
                Node::Branch { keys, links } => {
                    link = links[keys.partition_point(|greatest| *greatest < key)]
                }
            }
        }
        Err(Fault::Damaged)
    }

    /// Gives `visit` each key and value, in order.
    pub fn scan(
        &self,
        table: Table,
        mut visit: impl FnMut(&[u8], &[u8]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut pending = Vec::from_iter(table.root);
        while let Some(Link(number, checksum)) = pending.pop() {
            let page = self.page(number).unwrap_or_default();
            match node(&page, checksum) {
                Some(Node::Leaf(rows)) => rows.into_iter().try_for_each(|(key, value)| visit(key, value))?,
                Some(Node::Branch { links, .. }) => pending.extend(links.into_iter().rev()),
                None if self.is_salvaging => {}
                None => return Err(Fault::Damaged.into()),
            }
        }
        Ok(())
    }
}
