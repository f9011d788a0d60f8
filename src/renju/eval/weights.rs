//! The shape of the network, and its weights in memory.
//!
//! Each empty point sums a row for the pattern on each of its four lines. For the value, the
//! clipped sums are pooled over nine regions and pass through three small layers, beside some facts
//! about the whole board. For the policy, each point's sum is shifted by the state of its region
//! and of the board, clipped, and weighted.
//!
//! Points also hear each other. Each empty point shows its first value channels as signals. A point
//! adds up the signals within four steps on each of its lines, and the gates of that line's pair of
//! shapes turn them into a term of its policy sum. The clipped policy sums of the active points add
//! up to the front, which the hidden layers read too.

use bytemuck::{Pod, Zeroable};

use crate::renju::Rule;
use crate::renju::pattern::LAYOUTS;

// The six widths. Within the limits below, nothing else has to change with them, and
// a narrower network still loads.
pub const VALUE_CHANNELS: usize = width(64, 32);
pub const POLICY_CHANNELS: usize = width(32, 16);
pub const REGION_OUTPUTS: usize = width(16, 16);
/// The units of the value's hidden layer.
pub const HIDDEN: usize = width(64, 32);
/// The units of the layer that follows it. The value reads both.
pub const SECOND_HIDDEN: usize = width(32, 0);
/// The units of the outlook: another hidden layer, for the draw, the doubt and the policy.
pub const OUTLOOK_HIDDEN: usize = width(32, 32);

// The rows must fill the widest vectors, and the value's do so in pairs.
const _: () = assert!(VALUE_CHANNELS.is_multiple_of(64) && POLICY_CHANNELS.is_multiple_of(32));

/// A width must fill whole vectors, and hold the networks of version 2.
const fn width(width: usize, in_version_2: usize) -> usize {
    assert!(width.is_multiple_of(16) && in_version_2 <= width && width <= 128);
    width
}

/// The value's channels, then the policy's with black to move, then with white to move.
pub const CHANNELS: usize = VALUE_CHANNELS + 2 * POLICY_CHANNELS;
pub const REGIONS: usize = 9;
/// Whether each region is a corner, an edge or the centre. Regions of a kind share weights.
pub const REGION_KINDS: [usize; REGIONS] = [0, 1, 0, 1, 2, 1, 0, 1, 0];
pub const KINDS: usize = 3;
/// The hidden layers read each kind's summed outputs, and from here on the whole board's channels.
pub const WHOLE: usize = KINDS * REGION_OUTPUTS;
/// Where the front starts among those inputs.
pub const FRONT: usize = WHOLE + VALUE_CHANNELS;
/// Where the facts start.
pub const FACTS_START: usize = FRONT + POLICY_CHANNELS;
/// The kinds of threat that each colour has, then steps that rise as the stones run out.
pub const FACTS: usize = 32;
pub const INPUTS: usize = FACTS_START + FACTS;
/// Renju, gomoku and caro.
pub const FAMILIES: usize = 3;
/// The layouts have one set of rows for renju, and one for all other rules.
pub const ROW_SETS: usize = 2;
/// The pairs of black's and white's shape on a line.
pub const SHAPES: usize = 256;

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
/// The value channels that a point shows. Policy channel `o` hears the pair with number `o % 16`.
pub const SIGNALS: usize = 32;
/// A point hears those up to so many steps away on its lines.
pub const EARSHOT: usize = 4;
/// 1.0 in a signal and in a gate.
pub const SIGNAL_ONE: i16 = 32;
/// The signals of one line fit a byte together.
pub const LARGEST_SIGNAL: i16 = SIGNAL_ONE - 1;
/// Two products of a gate and a line's signals fit 16 bits together.
pub const LARGEST_GATE: i16 = 63;
/// Turns a sum of value rows into a signal.
pub const SIGNAL_SHIFT: i32 = (ROW_ONE / SIGNAL_ONE).ilog2() as i32;
/// Turns a product of a gate and a signal into the units of a row.
pub const GATE_SHIFT: i32 = (SIGNAL_ONE * SIGNAL_ONE / ROW_ONE).ilog2() as i32;
/// The policy score that makes a move twice as likely.
pub const BIT: i32 = 128;

/// The engine's head and the trainer's have the same fields in the same places.
macro_rules! head {
    ($name:ident, $number:ty) => {
        /// All that follows the rows, for one family of rules and one side to move. A layer's
        /// weights are by input, then by output.
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C, align(16))]
        pub struct $name {
            pub region_weights: [[[$number; REGION_OUTPUTS]; VALUE_CHANNELS]; KINDS],
            pub hidden_weights: [[$number; HIDDEN]; INPUTS],
            pub second_weights: [[$number; SECOND_HIDDEN]; HIDDEN],
            pub outlook_weights: [[$number; OUTLOOK_HIDDEN]; INPUTS],
            /// From here on the trainer uses another optimiser.
            pub hidden_biases: [$number; HIDDEN],
            pub output: [$number; HIDDEN],
            pub second_biases: [$number; SECOND_HIDDEN],
            pub second_output: [$number; SECOND_HIDDEN],
            pub outlook_biases: [$number; OUTLOOK_HIDDEN],
            pub draw: [$number; OUTLOOK_HIDDEN],
            /// How far a search is likely to move the value.
            pub doubt: [$number; OUTLOOK_HIDDEN],
            /// Shifts of the policy's sums.
            pub steering_shifts: [[$number; POLICY_CHANNELS]; OUTLOOK_HIDDEN],
            /// Changes to the policy's weights.
            pub steering_weights: [[$number; POLICY_CHANNELS]; OUTLOOK_HIDDEN],
            /// Further shifts, from the outputs of a point's own region.
            pub region_steering: [[$number; POLICY_CHANNELS]; REGION_OUTPUTS],
            pub policy: [[$number; POLICY_CHANNELS]; CONTEXTS],
            /// Policy terms for the distance from the last move, and from the one before.
            pub offsets: [[[$number; OFFSETS]; 2]; CONTEXTS],
            /// By a line's pair of shapes: the weights of the two signals that each channel hears.
            pub gates: [[[$number; 2]; POLICY_CHANNELS]; SHAPES],
            /// Last, since it would leave the fields after it astride two cache lines.
            pub region_biases: [[$number; REGION_OUTPUTS]; KINDS],
        }
    };
}

head!(Head, i16);
#[cfg(feature = "cli")]
head!(FloatHead, f32);

/// How the scores of one rule are corrected before a search reports them. All zeros change nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Calibration {
    /// The percentages of a lead that count early in a game and late in one. If both are 0,
    /// scores are not corrected.
    pub early_worth: i16,
    pub late_worth: i16,
    /// The points by which the side to move is overrated early: the best of many noisy scores is too high.
    pub movers_excess: i16,
    /// A lead beyond this is seldom given away.
    pub clear_lead: i16,
    /// The percentage that is added to the part beyond it.
    pub clear_bonus: i16,
    /// Between these numbers of stones, early turns into late.
    pub turning_first: i16,
    pub turning_last: i16,
    /// Added to the log-odds of a draw, as points.
    pub draws_lack: i16,
}

/// In the order of [`Rule::ALL`].
pub type Calibrations = [Calibration; Rule::ALL.len()];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// These come first here and in the trainer's model, so that their tensors have the same places.
    pub heads: [[Head; 2]; FAMILIES],
    /// A pattern's row is that of its layout plus that of its pair of shapes.
    pub layouts: [[[i16; CHANNELS]; LAYOUTS]; ROW_SETS],
    pub shapes: [[[i16; CHANNELS]; SHAPES]; FAMILIES],
    pub calibration: Calibrations,
}

impl Weights {
    #[cfg(feature = "cli")]
    pub fn numbers(&self) -> &[i16] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [i16] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueRow(pub [i16; VALUE_CHANNELS]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct PolicyRow(pub [i16; POLICY_CHANNELS]);

/// A point's signals, as two unsigned bytes in each number.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Signals(pub [i16; SIGNALS / 2]);

/// The gates of one pair of shapes. Each policy channel has two.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct GateRow {
    /// As two signed bytes in each number.
    pub bytes: [i16; POLICY_CHANNELS],
    /// For vectors that multiply no bytes: what a pair of signals is multiplied by as one number, and what its
    /// high byte is. The second product takes back what the high byte adds to the first.
    pub factors: [[i16; POLICY_CHANNELS]; 2],
}

/// The clipped sums of the empty points, added up by region.
pub type Pooled = [ValueRow; REGIONS];
