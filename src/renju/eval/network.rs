//! A network: its file format, and its rows laid out for each rule.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytemuck::Pod;

use super::features::{family, stoneless_layouts};
use super::weights::{CHANNELS, Head, PolicyRows, VALUE_CHANNELS, ValueRow, Weights, WeightsVersion1};
use crate::renju::pattern::{MAX_PATTERNS, Patterns};
use crate::renju::{Error, Rule};

pub(crate) const MAGIC: &[u8] = b"stoneline-net";
const VERSION: u8 = 2;
/// Each rule's tables take 3 MB, and all five would not fit the smallest memory limit.
const RULES_KEPT: usize = 2;

const fn file_length<W>() -> usize {
    MAGIC.len() + 1 + size_of::<W>() + size_of::<u32>()
}

/// The weights in the `bytes` of a whole file, and their checksum.
fn decode<W: Pod>(bytes: &[u8]) -> Result<(Box<W>, u32), Error> {
    if bytes.len() != file_length::<W>() {
        return Err(Error::Network(format!("it is damaged: its length is not {} bytes", file_length::<W>())));
    }
    let (body, stored) = bytes[MAGIC.len() + 1..].split_at(size_of::<W>());
    let checksum = crc32fast::hash(body);
    if checksum.to_le_bytes() != stored {
        return Err(Error::Network("it is damaged: its checksum is wrong".into()));
    }
    let mut weights: Box<W> = bytemuck::zeroed_box();
    let numbers: &mut [i16] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *weights));
    for (number, &pair) in numbers.iter_mut().zip(body.as_chunks().0) {
        *number = i16::from_le_bytes(pair);
    }
    Ok((weights, checksum))
}

fn encode(weights: &Weights) -> Vec<u8> {
    let numbers: &[i16] = bytemuck::cast_slice(std::slice::from_ref(weights));
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// The rows of one rule, by pattern.
pub(super) struct Tables {
    pub value: Box<[ValueRow; MAX_PATTERNS]>,
    pub policy: Box<[PolicyRows; MAX_PATTERNS]>,
    pub heads: Box<[Head; 2]>,
}

/// Trained weights, ready for any rule. Engines share one through an [`Arc`].
pub struct Network {
    weights: Box<Weights>,
    /// That of its file, which tells networks apart.
    checksum: u32,
    /// Of the rules used last, the latest first.
    tables: Mutex<Vec<(Rule, Arc<Tables>)>>,
}

impl Network {
    /// No network file is longer.
    pub const MAX_BYTES: usize = file_length::<Weights>();

    pub(crate) fn new(weights: Box<Weights>) -> Arc<Self> {
        Arc::new(Self { checksum: crc32fast::hash(&encode(&weights)), weights, tables: Default::default() })
    }

    /// The network inside the program.
    pub fn embedded() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        let read =
            || Self::from_bytes(include_bytes!("../../../nets/stoneline.net")).expect("a test reads it");
        NETWORK.get_or_init(read).clone()
    }

    /// Reads a file that `stoneline train` wrote.
    ///
    /// # Errors
    /// If the bytes are no network, are damaged, or are of a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Arc<Self>, Error> {
        let refuse = |cause: String| Err(Error::Network(cause));
        let (weights, checksum) = match bytes.strip_prefix(MAGIC).and_then(<[u8]>::first) {
            Some(&VERSION) => decode(bytes)?,
            Some(1) => decode::<WeightsVersion1>(bytes).map(|(old, checksum)| (old.upgraded(), checksum))?,
            Some(version) => {
                return refuse(format!(
                    "its format is version {version}, and this program reads up to version {VERSION}"
                ));
            }
            None => return refuse("it is not a Stoneline network".into()),
        };
        Ok(Arc::new(Self { weights, checksum, tables: Default::default() }))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let body = encode(&self.weights);
        [MAGIC, &[VERSION], &body, &crc32fast::hash(&body).to_le_bytes()].concat()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }

    #[cfg(feature = "cli")]
    pub(crate) fn checksum(&self) -> u32 {
        self.checksum
    }

    pub(super) fn tables(&self, rule: Rule) -> Arc<Tables> {
        let mut kept = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().position(|(known, _)| *known == rule).map(|at| kept.remove(at).1);
        kept.truncate(RULES_KEPT - 1);
        let tables = found.unwrap_or_else(|| Arc::new(self.lay_out(rule)));
        kept.insert(0, (rule, tables.clone()));
        tables
    }

    fn lay_out(&self, rule: Rule) -> Tables {
        let mut tables = Tables {
            value: bytemuck::zeroed_box(),
            policy: bytemuck::zeroed_box(),
            heads: Box::new(self.weights.heads[family(rule)]),
        };
        let stoneless = stoneless_layouts();
        for (id, (layout, shapes)) in Patterns::of(rule).all().enumerate() {
            let parts =
                [&self.weights.layouts[layout], &self.weights.shapes[family(rule)][usize::from(shapes)]];
            let row: [i16; CHANNELS] = std::array::from_fn(|at| parts[0][at].wrapping_add(parts[1][at]));
            let ceiling = if stoneless[layout] { 0 } else { i16::MAX };
            tables.value[id] = ValueRow(std::array::from_fn(|at| row[at].min(ceiling)));
            bytemuck::cast_slice_mut(&mut tables.policy[id].0).copy_from_slice(&row[VALUE_CHANNELS..]);
        }
        tables
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_round_trips_and_damage_is_named() {
        let bytes = Network::embedded().to_bytes();
        assert!(bytes == include_bytes!("../../../nets/stoneline.net"));
        let error = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
        let with = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        assert!(error(b"").contains("not a Stoneline network"));
        assert!(error(&bytes[..5000]).contains("length"));
        assert!(error(&with(MAGIC.len(), 9)).contains("version 9"));
        assert!(error(&with(5000, !bytes[5000])).contains("checksum"));
    }
}
