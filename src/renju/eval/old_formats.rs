//! Networks of versions 1 and 2, whose files have a fixed layout. The checkpoints of those versions
//! store their rows and heads in the same way.

use bytemuck::Pod;

use super::container::read_numbers;
use super::tensor_list::head_tensors;
use super::weights::{CHANNELS, Calibration, Calibrations, FAMILIES, POLICY_CHANNELS, SHAPES};
use super::weights::{VALUE_CHANNELS, Weights};
use crate::renju::Rule;
use crate::renju::pattern::LAYOUTS;

/// A row has 32 channels for the value, and 16 for the policy of each side.
pub const ROW: usize = 64;

/// A head's tensors in stored order. `steering` has the shifts and the weights side by side.
const HEAD: [(&str, &[usize]); 17] = [
    ("region_weights", &[3, 32, 16]),
    ("region_biases", &[3, 16]),
    ("hidden_kinds", &[3, 16, 32]),
    ("hidden_whole", &[32, 32]),
    ("hidden_biases", &[32]),
    ("output", &[32]),
    ("policy", &[3, 16]),
    ("offsets", &[3, 2, 64]),
    // Version 1 ends here.
    ("hidden_facts", &[32, 32]),
    ("outlook_kinds", &[3, 16, 32]),
    ("outlook_whole", &[32, 32]),
    ("outlook_facts", &[32, 32]),
    ("outlook_biases", &[32]),
    ("draw", &[32]),
    ("doubt", &[32]),
    ("steering", &[32, 32]),
    ("region_steering", &[16, 16]),
];

/// The calibration that was part of the program when networks had version 2.
pub fn calibration_of_version_2() -> Calibrations {
    let other = Calibration { draws_lack: 200, ..Calibration::default() };
    let renju = Calibration {
        early_worth: 130,
        late_worth: 30,
        movers_excess: 12,
        clear_lead: 150,
        clear_bonus: 70,
        turning_first: 20,
        turning_last: 60,
        ..other
    };
    Rule::ALL.map(|rule| if rule == Rule::Renju { renju } else { other })
}

#[derive(Clone, Copy)]
pub struct OldFormat {
    /// Version 1 has one family for gomoku and caro.
    families: usize,
    head: &'static [(&'static str, &'static [usize])],
}

impl OldFormat {
    pub fn of(version: u8) -> Option<Self> {
        match version {
            1 => Some(Self { families: 2, head: &HEAD[..8] }),
            2 => Some(Self { families: 3, head: &HEAD }),
            _ => None,
        }
    }

    fn head_length(self) -> usize {
        self.head.iter().map(|(_, shape)| shape.iter().product::<usize>()).sum()
    }

    /// The numbers of a file that has so many `rows` before its shapes and its heads.
    pub fn length(self, rows: usize) -> usize {
        rows * ROW + self.families * (SHAPES * ROW + 2 * self.head_length())
    }

    /// Weights that give the same outputs as the `body` of a network's file, whose length is right.
    pub(super) fn upgrade(self, body: &[u8]) -> Box<Weights> {
        let mut old = vec![0; self.length(LAYOUTS)];
        read_numbers(body, &mut old);
        let (layouts, rest) = old.split_at(LAYOUTS * ROW);
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        weights.layouts.iter_mut().for_each(|set| widen_rows(layouts, set));
        let heads = self.read_shapes(rest, weights.shapes.as_flattened_mut());
        self.read_heads(heads, true, weights.numbers_mut());
        // The scores of a network that knows no draws, such as one of version 1, were never corrected.
        if weights.heads.as_flattened().iter().flat_map(|head| &head.draw).any(|&weight| weight != 0) {
            weights.calibration = calibration_of_version_2();
        }
        weights
    }

    /// Fills the `shapes` of all families from the start of `old`, and returns the rest of it.
    pub fn read_shapes<'a, T: Pod>(self, old: &'a [T], shapes: &mut [[T; CHANNELS]]) -> &'a [T] {
        for (family, rows) in shapes.chunks_mut(SHAPES).enumerate() {
            widen_rows(&old[family.min(self.families - 1) * SHAPES * ROW..], rows);
        }
        &old[self.families * SHAPES * ROW..]
    }

    /// Puts the `old` heads in their places among `numbers`. With `paired`, the stored layers have
    /// the weights of each two inputs interleaved.
    pub fn read_heads<T: Pod>(self, old: &[T], paired: bool, numbers: &mut [T]) {
        let tensors = head_tensors();
        let named = |name| tensors.iter().find(|tensor| tensor.name == name).expect("the list has it");
        for (family, side) in (0..FAMILIES).flat_map(|family| [(family, 0), (family, 1)]) {
            let mut rest = &old[(2 * family.min(self.families - 1) + side) * self.head_length()..];
            for &(name, shape) in self.head {
                let stored;
                (stored, rest) = rest.split_at(shape.iter().product());
                let parts = match name {
                    "steering" => vec![named("steering_shifts"), named("steering_weights")],
                    _ => vec![named(name)],
                };
                let (outputs, mut shape) = (shape[shape.len() - 1], shape.to_vec());
                let plain = if paired && parts[0].is_layer { unpair(stored, outputs) } else { stored.into() };
                let width = outputs / parts.len();
                *shape.last_mut().expect("it has outputs") = width;
                for (at, tensor) in parts.iter().enumerate() {
                    for (run, row) in tensor.at(0, family).at(0, side).runs(&shape).zip(plain.chunks(outputs))
                    {
                        numbers[run].copy_from_slice(&row[at * width..][..width]);
                    }
                }
            }
        }
    }
}

/// Fills `rows` from the start of `old`. The added channels stay as they are.
pub fn widen_rows<T: Pod>(old: &[T], rows: &mut [[T; CHANNELS]]) {
    for (old, row) in old.chunks_exact(ROW).zip(rows) {
        row[..32].copy_from_slice(&old[..32]);
        row[VALUE_CHANNELS..][..16].copy_from_slice(&old[32..48]);
        row[VALUE_CHANNELS + POLICY_CHANNELS..][..16].copy_from_slice(&old[48..]);
    }
}

/// A layer by input and then by output, from one whose inputs are interleaved in pairs.
fn unpair<T: Copy>(paired: &[T], outputs: usize) -> Vec<T> {
    let rows = paired.chunks(2 * outputs).flat_map(|pair| [pair, &pair[1..]]);
    rows.flat_map(|row| row.iter().step_by(2)).copied().collect()
}

/// The bytes of a stored file that the tests keep under gzip.
#[cfg(all(test, feature = "cli"))]
pub fn unpacked(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(packed), &mut bytes).unwrap();
    bytes
}
