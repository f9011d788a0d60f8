//! The shape of the network, and its weights as integers.
//!
//! Each empty point sums a row for the pattern on each of its four lines. For the value, the
//! clipped sums are pooled over nine regions and pass through two small layers. For the policy,
//! each point's clipped sum gives its own score.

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
pub const HIDDEN: usize = 32;
/// Renju, and the rules without fouls.
pub const FAMILIES: usize = 2;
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
/// Four outputs can be added without overflow.
pub const LAYER_CLIP: i16 = i16::MAX / 4;

/// All that follows the rows, for one family of rules and one side to move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Head {
    pub region_weights: [[[[i16; 2]; REGION_OUTPUTS]; VALUE_CHANNELS / 2]; KINDS],
    pub region_biases: [[i16; REGION_OUTPUTS]; KINDS],
    /// The weights of each pair of inputs lie together, as vector multiplies want them.
    pub hidden_weights: [[[i16; 2]; HIDDEN]; JOINED / 2],
    pub hidden_biases: [i16; HIDDEN],
    pub output: [i16; HIDDEN],
    pub policy: [[i16; POLICY_CHANNELS]; CONTEXTS],
    /// Policy terms for the distance from the last move, and from the one before.
    pub offsets: [[[i16; OFFSETS]; 2]; CONTEXTS],
}

/// A pattern's row is that of its layout plus that of its pair of shapes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub layouts: [[i16; CHANNELS]; LAYOUTS],
    pub shapes: [[[i16; CHANNELS]; 256]; FAMILIES],
    pub heads: [[Head; 2]; FAMILIES],
}

/// One pattern's value channels: a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueRow(pub [i16; VALUE_CHANNELS]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct PolicyRow(pub [i16; POLICY_CHANNELS]);

/// The clipped sums of the empty points, added up by region.
pub type Pooled = [ValueRow; REGIONS];
