//! A network and its file.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::container::{self, Fault};
use super::old_formats::OldFormat;
use super::tables::Tables;
use super::tensor_list::network_tensors;
use super::weights::Weights;
use crate::renju::pattern::LAYOUTS;
use crate::renju::{Error, Rule};

pub(crate) const MAGIC: &[u8] = b"stoneline-net";
const VERSION: u8 = 3;

/// The weights in the `bytes` of a whole file, and their checksum.
fn decode(bytes: &[u8]) -> Result<(Box<Weights>, u32), String> {
    const WRONG_CHECKSUM: &str = "it is damaged: its checksum is wrong";
    let (&version, rest) =
        bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first).ok_or("it is not a Stoneline network")?;
    let old_format = OldFormat::of(version);
    if version != VERSION && old_format.is_none() {
        return Err(format!(
            "its format is version {version}, and this program reads up to version {VERSION}"
        ));
    }
    if bytes.len() > Network::MAX_BYTES {
        return Err(format!("it is larger than {} MiB", Network::MAX_BYTES >> 20));
    }
    let (body, &stored) = rest.split_last_chunk().ok_or("it is damaged: it ends before its checksum")?;
    let checksum = crc32fast::hash(body);
    let is_intact = checksum == u32::from_le_bytes(stored);
    if let Some(format) = old_format {
        let length = bytes.len() - body.len() + format.length(LAYOUTS) * size_of::<i16>();
        if bytes.len() != length {
            return Err(format!("it is damaged: its length is not {length} bytes"));
        }
        return if is_intact { Ok((format.upgrade(body), checksum)) } else { Err(WRONG_CHECKSUM.into()) };
    }
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    match container::read(body, &network_tensors(), weights.numbers_mut()) {
        Ok(()) if is_intact => Ok((weights, checksum)),
        // A cut file has lost its checksum too. In any other damaged file, the fault would mislead.
        Err(fault) if is_intact || matches!(fault, Fault::Cut) => Err(fault.to_string()),
        _ => Err(WRONG_CHECKSUM.into()),
    }
}

#[cfg(feature = "cli")]
fn encode(weights: &Weights) -> Vec<u8> {
    let mut body = Vec::new();
    container::write(&network_tensors(), weights.numbers(), &mut body);
    body
}

/// Trained weights, ready for any rule. Engines share one through an [`Arc`].
pub struct Network {
    weights: Box<Weights>,
    /// That of its file, of whatever version, which tells networks apart.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only training tells networks apart"))]
    checksum: u32,
    /// Of the rules used so far.
    tables: Mutex<Vec<(Rule, Arc<Tables>)>>,
    keeps_one_rule: AtomicBool,
}

// What the program writes, it must be able to read. The names and dimensions take under 4 KiB.
const _: () = assert!(size_of::<Weights>() + 4096 <= Network::MAX_BYTES);

impl Network {
    /// No network file is longer.
    pub const MAX_BYTES: usize = 16 << 20;

    #[cfg(feature = "cli")]
    pub(crate) fn new(weights: Box<Weights>) -> Arc<Self> {
        let checksum = crc32fast::hash(&encode(&weights));
        Self::with_checksum(weights, checksum)
    }

    fn with_checksum(weights: Box<Weights>, checksum: u32) -> Arc<Self> {
        Arc::new(Self { weights, checksum, tables: Default::default(), keeps_one_rule: false.into() })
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
    /// If the bytes are no network, are damaged, are of a later version, or are of a network that
    /// is wider than this program's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Arc<Self>, Error> {
        let (weights, checksum) = decode(bytes).map_err(Error::Network)?;
        Ok(Self::with_checksum(weights, checksum))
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

    /// Made on the heap, since the weights would fill a stack.
    #[cfg(feature = "cli")]
    pub(crate) fn copy_of_weights(&self) -> Box<Weights> {
        let mut copy: Box<Weights> = bytemuck::zeroed_box();
        copy.numbers_mut().copy_from_slice(self.weights.numbers());
        copy
    }

    #[cfg(feature = "cli")]
    pub(crate) fn checksum(&self) -> u32 {
        self.checksum
    }

    /// From now on, each new rule's tables replace the last one's. They take several MB, so those
    /// of two rules would not fit a brain's smallest memory limit.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn keep_one_rule(&self) {
        self.keeps_one_rule.store(true, Relaxed);
    }

    pub(super) fn tables(&self, rule: Rule) -> Arc<Tables> {
        let mut kept = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tables)) = kept.iter().find(|(known, _)| *known == rule) {
            return tables.clone();
        }
        // Their memory is used again, since an allocator may hold on to what is freed.
        let replaced = kept.pop_if(|_| self.keeps_one_rule.load(Relaxed));
        let mut tables = replaced.and_then(|(_, old)| Arc::into_inner(old)).unwrap_or_else(Tables::blank);
        tables.lay_out(&self.weights, rule);
        let tables = Arc::new(tables);
        kept.push((rule, tables.clone()));
        tables
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {

    use super::*;
    use crate::renju::eval::old_formats::calibration_of_version_2;
    use crate::renju::eval::old_formats::unpacked;
    use crate::renju::eval::weights::{Calibrations, HIDDEN, POLICY_CHANNELS, VALUE_CHANNELS, WHOLE};

    fn error(bytes: &[u8]) -> String {
        Network::from_bytes(bytes).err().unwrap().to_string()
    }

    /// A file whose tensors count up from 1, modulo 30,000.
    fn file(tensors: &[(&str, &[usize])]) -> Vec<u8> {
        let mut body = Vec::new();
        for (name, shape) in tensors {
            body.extend([&[name.len() as u8], name.as_bytes(), &[shape.len() as u8]].concat());
            body.extend(shape.iter().flat_map(|&length| (length as u16).to_le_bytes()));
            body.extend(
                (1..=shape.iter().product()).flat_map(|at: usize| ((at % 30_000) as i16).to_le_bytes()),
            );
        }
        [b"stoneline-net\x03", &body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
    }

    #[test]
    fn a_file_round_trips_and_damage_is_named() {
        let bytes = Network::embedded().to_bytes();
        assert!(bytes == include_bytes!("../../../nets/stoneline.net"));
        let again = Network::from_bytes(&bytes).unwrap();
        assert!(again.weights().numbers() == Network::embedded().weights().numbers());
        assert_eq!(again.checksum().to_le_bytes(), bytes[bytes.len() - 4..]);
        let with = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        assert!(error(b"").contains("not a Stoneline network"));
        assert!(error(&bytes[..16]).contains("ends before its checksum"));
        assert!(error(&bytes[..5000]).contains("ends in the middle"));
        assert!(error(&with(MAGIC.len(), 9)).contains("version 9"));
        assert!(error(&with(5000, !bytes[5000])).contains("checksum"));
        assert!(error(&with(MAGIC.len() + 2, b'?')).contains("checksum"));
        assert!(error(&[bytes, vec![0; Network::MAX_BYTES]].concat()).contains("larger than 16 MiB"));
    }

    #[test]
    fn narrow_and_missing_tensors_are_padded_with_zeros() {
        let tensors: [(&str, &[usize]); 4] = [
            ("calibration", &[5, 8]),
            ("hidden_whole", &[3, 2, 2, 3]),
            ("policy_layouts", &[2, 7381, 2, 1]),
            ("draw", &[3, 2, 0]),
        ];
        let network = Network::from_bytes(&file(&tensors)).unwrap();
        let Weights { heads, layouts, calibration, .. } = network.weights();
        let whole = &heads[1][0].hidden_weights[WHOLE..];
        assert_eq!([0, 1, 2].map(|input| &whole[input][..4]), [[13, 14, 15, 0], [16, 17, 18, 0], [0; 4]]);
        let policy = &layouts[1][0][VALUE_CHANNELS..];
        assert_eq!([policy[0], policy[1], policy[POLICY_CHANNELS]], [14_763, 0, 14_764]);
        let renju = calibration[Rule::Renju as usize];
        assert_eq!([renju.early_worth, renju.turning_first, renju.draws_lack], [17, 22, 24]);
        let filled = network.weights().numbers().iter().filter(|&&number| number != 0).count();
        assert_eq!(filled, 40 + 36 + 4 * 7381);
    }

    #[test]
    fn gates_are_stored_by_pair_of_shapes_and_then_by_side() {
        let network = Network::from_bytes(&file(&[("gates", &[3, 256, 2, 2, 2])])).unwrap();
        let [black, white] = &network.weights().heads[0];
        assert_eq!(white.gates[0][..3], [[5, 6], [7, 8], [0, 0]]);
        assert_eq!(black.gates[1][0], [9, 10]);
    }

    #[test]
    fn a_tensor_that_does_not_fit_is_named() {
        let error = |tensors: &[(&str, &[usize])]| error(&file(tensors));
        assert!(error(&[("out\nput", &[1])]).contains("`out\\nput`, which this program does not know"));
        assert!(error(&[("output", &[3, 2, 1]), ("output", &[3, 2, 1])]).contains("`output` twice"));
        assert!(error(&[("output", &[])]).contains("has 0 dimensions, not 3"));
        assert!(error(&[("output", &[3, 2, HIDDEN + 1])]).contains(&format!("at most [3, 2, {HIDDEN}]")));
        assert!(error(&[("output", &[2, 2, 1])]).contains("a dimension of 2 that must be 3"));
    }

    #[test]
    fn an_old_file_keeps_its_checksum_and_its_calibration() {
        let first = unpacked(include_bytes!("../../../tests/product/stored/v1/small.net.gz"));
        let second = unpacked(include_bytes!("../../../tests/product/stored/v2/small.net.gz"));
        for (mut bytes, calibration) in
            [(first, Calibrations::default()), (second, calibration_of_version_2())]
        {
            let network = Network::from_bytes(&bytes).unwrap();
            assert_eq!(network.checksum().to_le_bytes(), bytes[bytes.len() - 4..]);
            assert_eq!(network.weights().calibration, calibration);
            assert!(error(&bytes[..5000]).contains(&format!("its length is not {} bytes", bytes.len())));
            bytes[5000] ^= 1;
            assert!(error(&bytes).contains("checksum"));
        }
    }
}
