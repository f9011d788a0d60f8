//! The shape of the network, and its weights as integers.
//!
//! Each empty point sums a row for the pattern on each of its four lines. For the value, the
//! clipped sums are pooled over nine regions and pass through two small layers, beside some facts
//! about the whole board. For the policy, each point's sum is shifted by the state of its region
//! and of the board, clipped, and weighted.

use bytemuck::{Pod, Zeroable};

use crate::renju::pattern::LAYOUTS;

pub const VALUE_CHANNELS: usize = 32;
pub const POLICY_CHANNELS: usize = 16;
/// The value's channels, then the policy's with black to move, then with white to move.
pub const CHANNELS: usize = VALUE_CHANNELS + 2 * POLICY_CHANNELS;
pub const REGIONS: usize = 9;
/// Whether each region is a corner, an edge or the centre. Regions of a kind share weights.
pub const REGION_KINDS: [usize; REGIONS] = [0, 1, 0, 1, 2, 1, 0, 1, 0];
pub const KINDS: usize = 3;
pub const REGION_OUTPUTS: usize = 16;
/// Each kind's summed outputs, then the whole board's channels.
pub const JOINED: usize = KINDS * REGION_OUTPUTS + VALUE_CHANNELS;
/// The kinds of threat that each colour has, then steps that rise as the stones run out.
pub const FACTS: usize = 32;
pub const INPUTS: usize = JOINED + FACTS;
pub const HIDDEN: usize = 32;
/// Renju, gomoku and caro.
pub const FAMILIES: usize = 3;
pub const FAMILIES_IN_VERSION_1: usize = 2;

/// Version 1 has one family for gomoku and caro.
pub fn family_in_version_1(family: usize) -> usize {
    family.min(FAMILIES_IN_VERSION_1 - 1)
}

/// The opponent threatens nothing, a four-three or an open four.
pub const CONTEXTS: usize = 3;
/// Distances from a recent move: up to 7 across by up to 7 down.
pub const OFFSETS: usize = 64;

/// 1.0 in a row.
pub const ROW_ONE: i16 = 256;
pub const VALUE_CLIP: i16 = ROW_ONE;
pub const POLICY_CLIP: i16 = 4 * ROW_ONE;
/// The fraction bits of the layers' weights, inputs and outputs.
pub const LAYER_SHIFT: i32 = 10;
pub const LAYER_ONE: i16 = 1 << LAYER_SHIFT;
/// Four outputs can be added without overflow.
pub const LAYER_CLIP: i16 = i16::MAX / 4;

/// A layer's weights. Those of each pair of inputs lie together, as vector multiplies want them.
pub type Layer<const PAIRS: usize, const OUTPUTS: usize> = [[[i16; 2]; OUTPUTS]; PAIRS];

/// All that follows the rows, for one family of rules and one side to move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Head {
    pub core: Core,
    pub outlook: Outlook,
}

/// The value and the policy of the lines alone.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Core {
    pub region_weights: [Layer<{ VALUE_CHANNELS / 2 }, REGION_OUTPUTS>; KINDS],
    pub region_biases: [[i16; REGION_OUTPUTS]; KINDS],
    pub hidden_weights: Layer<{ JOINED / 2 }, HIDDEN>,
    pub hidden_biases: [i16; HIDDEN],
    pub output: [i16; HIDDEN],
    pub policy: [[i16; POLICY_CHANNELS]; CONTEXTS],
    /// Policy terms for the distance from the last move, and from the one before.
    pub offsets: [[[i16; OFFSETS]; 2]; CONTEXTS],
}

/// What the whole board adds. All zeros leave the core's outputs as they are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Outlook {
    /// Into the core's hidden layer.
    pub fact_weights: Layer<{ FACTS / 2 }, HIDDEN>,
    /// A second hidden layer, which feeds the fields below.
    pub hidden_weights: Layer<{ INPUTS / 2 }, HIDDEN>,
    pub hidden_biases: [i16; HIDDEN],
    pub draw: [i16; HIDDEN],
    /// How far a search is likely to move the value.
    pub doubt: [i16; HIDDEN],
    /// Shifts of the policy's sums, then changes to its weights.
    pub steering: Layer<{ HIDDEN / 2 }, { 2 * POLICY_CHANNELS }>,
    /// Further shifts, from the outputs of a point's own region.
    pub region_steering: Layer<{ REGION_OUTPUTS / 2 }, POLICY_CHANNELS>,
}

/// A pattern's row is that of its layout plus that of its pair of shapes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub layouts: [[i16; CHANNELS]; LAYOUTS],
    pub shapes: [[[i16; CHANNELS]; 256]; FAMILIES],
    pub heads: [[Head; 2]; FAMILIES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct WeightsVersion1 {
    layouts: [[i16; CHANNELS]; LAYOUTS],
    shapes: [[[i16; CHANNELS]; 256]; FAMILIES_IN_VERSION_1],
    cores: [[Core; 2]; FAMILIES_IN_VERSION_1],
}

impl WeightsVersion1 {
    /// Weights that give the same outputs.
    pub fn upgraded(&self) -> Box<Weights> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        weights.layouts.copy_from_slice(&self.layouts);
        for (family, (shapes, heads)) in weights.shapes.iter_mut().zip(&mut weights.heads).enumerate() {
            let family = family_in_version_1(family);
            shapes.copy_from_slice(&self.shapes[family]);
            heads.iter_mut().zip(&self.cores[family]).for_each(|(head, core)| head.core = *core);
        }
        weights
    }
}

/// One pattern's value channels: a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueRow(pub [i16; VALUE_CHANNELS]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct PolicyRow(pub [i16; POLICY_CHANNELS]);

/// One pattern's rows for each side to move: a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct PolicyRows(pub [PolicyRow; 2]);

/// The clipped sums of the empty points, added up by region.
pub type Pooled = [ValueRow; REGIONS];
