//! A network laid out for the kernels, for one rule.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::features::{family, row_set, stoneless_layouts};
use super::tensor_list::tensors_of_one_head;
use super::weights::*;
use crate::renju::Rule;
use crate::renju::pattern::{MAX_PATTERNS, Patterns};

pub(super) const CACHE_LINE: usize = 64;

/// A row for each pattern id, from the start of a cache line.
///
/// It is aligned by hand because the allocator writes to all of an aligned block, while the pages
/// of a plain one cost nothing until they are used. No rule uses all the ids.
pub(super) struct RowTable<T> {
    memory: Vec<u8>,
    start: usize,
    row: PhantomData<T>,
}

impl<T: Pod> RowTable<T> {
    const BYTES: usize = MAX_PATTERNS * size_of::<T>();

    fn zeroed() -> Self {
        let memory = vec![0; Self::BYTES + CACHE_LINE];
        Self { start: memory.as_ptr().addr().wrapping_neg() % CACHE_LINE, memory, row: PhantomData }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[T; MAX_PATTERNS] {
        bytemuck::from_bytes(&self.memory[self.start..][..Self::BYTES])
    }

    fn rows_mut(&mut self) -> &mut [T; MAX_PATTERNS] {
        bytemuck::from_bytes_mut(&mut self.memory[self.start..][..Self::BYTES])
    }
}

/// In each layer the weights of every two inputs are interleaved, as vector multiplies want them.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct PairedHead(pub Head);

/// By side to move, then by pair of shapes.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Gates(pub [[GateRow; SHAPES]; 2]);

pub(super) struct Tables {
    pub value: RowTable<ValueRow>,
    /// By pattern, then by side to move.
    pub policy: RowTable<[PolicyRow; 2]>,
    /// By side to move.
    pub heads: Box<[PairedHead; 2]>,
    pub gates: Box<Gates>,
    pub calibration: Calibration,
}

impl Tables {
    pub fn blank() -> Self {
        Self {
            value: RowTable::zeroed(),
            policy: RowTable::zeroed(),
            heads: bytemuck::zeroed_box(),
            gates: bytemuck::zeroed_box(),
            calibration: Calibration::default(),
        }
    }

    /// Replaces whatever the tables held.
    pub fn lay_out(&mut self, weights: &Weights, rule: Rule) {
        let family = family(rule);
        let stoneless = stoneless_layouts();
        let rows = self.value.rows_mut().iter_mut().zip(self.policy.rows_mut());
        for ((value, policy), (layout, shapes)) in rows.zip(Patterns::of(rule).all()) {
            let parts =
                [&weights.layouts[row_set(family)][layout], &weights.shapes[family][usize::from(shapes)]];
            let row: [i16; CHANNELS] = std::array::from_fn(|at| parts[0][at].wrapping_add(parts[1][at]));
            let ceiling = if stoneless[layout] { 0 } else { i16::MAX };
            value.0 = std::array::from_fn(|at| row[at].min(ceiling));
            bytemuck::cast_slice_mut(policy).copy_from_slice(&row[VALUE_CHANNELS..]);
        }
        for (PairedHead(paired), head) in self.heads.iter_mut().zip(&weights.heads[family]) {
            *paired = *head;
            pair_inputs(paired);
        }
        for (rows, head) in self.gates.0.iter_mut().zip(&weights.heads[family]) {
            for (row, gates) in rows.iter_mut().zip(&head.gates) {
                for (channel, pair) in gates.iter().enumerate() {
                    let [low, high] = pair.map(|gate| gate.clamp(-LARGEST_GATE, LARGEST_GATE));
                    row.bytes[channel] = bytemuck::cast([low as i8, high as i8]);
                    (row.factors[0][channel], row.factors[1][channel]) = (low, high - 256 * low);
                }
            }
        }
        self.calibration = weights.calibration[rule as usize];
    }
}

fn pair_inputs(head: &mut Head) {
    let numbers: &mut [i16] = bytemuck::cast_slice_mut(std::slice::from_mut(head));
    for layer in tensors_of_one_head().iter().filter(|tensor| tensor.is_layer) {
        for first in layer.runs(&layer.shape()).step_by(2) {
            let both = &mut numbers[first.start..][..2 * first.len()];
            let (one, other) = both.split_at(first.len());
            let pairs: Vec<[i16; 2]> = one.iter().zip(other).map(|(&one, &other)| [one, other]).collect();
            both.copy_from_slice(pairs.as_flattened());
        }
    }
}
