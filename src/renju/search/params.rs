//! The numbers of the search that `stoneline tune` moves. Fixed ones are named where they are used.
//!
//! Depths are in hundredths of a ply, margins in points, and
//! a move's surprise is minus the logarithm of its policy probability, in `BIT`s.

/// One ply of depth.
pub(super) const PLY: i32 = 100;

/// A parameter's range, and the step by which tuning probes it.
pub(crate) struct Tunable {
    pub name: &'static str,
    pub range: std::ops::RangeInclusive<i32>,
    pub step: i32,
    pub field: fn(&mut Params) -> &mut i32,
}

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $least:literal..=$most:literal by $step:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) struct Params {
            $($(#[$doc])* pub(super) $name: i32,)*
            /// Reports are calibrated. Training wants the network's own scale.
            pub calibrates: bool,
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $value,)* calibrates: true }
            }
        }

        impl Params {
            pub const TUNABLES: &[Tunable] = &[$(Tunable {
                name: stringify!($name),
                range: $least..=$most,
                step: $step,
                field: |params| &mut params.$name,
            },)*];
        }
    };
}

params! {
    /// Half the width of the first window around the last score.
    aspiration = 17 in 5..=2000 by 10;
    /// How far above beta an evaluation ends a node: a base, and more for each ply.
    futility_base = -1 in -100..=2000 by 25;
    futility_per_ply = 92 in 0..=500 by 15;
    futility_improving = 45 in 0..=300 by 20;
    /// Added when the opponent threatens something.
    futility_menace = 177 in 0..=2000 by 35;
    /// How far below alpha an evaluation leaves only a VCF to try.
    razor_base = 130 in -100..=2000 by 35;
    razor_per_ply = 130 in 0..=1000 by 20;
    /// Depth taken from a node each time that a move raises alpha.
    raised_reduction = 30 in 0..=300 by 30;
    /// A reduced move that passes alpha by this much is searched again half a ply deeper.
    deeper_margin = 60 in 10..=2000 by 25;
    /// Depth taken from a node that has no table move.
    unknown_reduction = 90 in 0..=300 by 30;
    /// How much too shallow a stored search may be, and still end a node.
    table_slack = 40 in 0..=200 by 25;
    /// Below this depth, a quiet node rates only the moves near its stones.
    near_depth = 300 in 0..=2000 by 100;
    /// Moves tried: a base, and tenths more for each ply.
    move_limit_base = 5 in 1..=500 by 2;
    move_limit_per_ply = 32 in 0..=300 by 8;
    /// The surprise at which moves are dropped: a base, and more for each ply.
    surprise_limit_base = 330 in 0..=5000 by 90;
    surprise_limit_per_ply = 115 in 0..=1000 by 22;
    /// Taken from that, in percent of how far the evaluation lies below alpha.
    surprise_limit_lag = 60 in -300..=500 by 35;
    /// Added to the limit at a principal node, and at one where some move should reach beta.
    surprise_limit_principal = 150 in -300..=1000 by 80;
    surprise_limit_cut_node = 60 in -300..=1000 by 60;
    /// The root's base.
    root_surprise_limit = 600 in 0..=5000 by 100;
    /// A reduction is the sum of these terms.
    reduce_base = -118 in -300..=300 by 25;
    reduce_late = 66 in 0..=200 by 10;
    reduce_surprise = 35 in 0..=100 by 6;
    reduce_cut_node = 50 in 0..=300 by 30;
    reduce_principal = -30 in -300..=0 by 30;
    reduce_root = 60 in -100..=300 by 30;
    reduce_worsening = 8 in 0..=200 by 20;
    reduce_four = 55 in -200..=300 by 30;
    reduce_defence = 16 in -300..=200 by 30;
    /// For each hundred points of lag, and of doubt beyond the usual.
    reduce_lag = 23 in -100..=200 by 10;
    reduce_doubt = -33 in -200..=200 by 15;
    /// Depth that the only block of a four costs.
    block_cost = -50 in -60..=100 by 18;
    /// Depth given back to the answer to an open three.
    defence_extension = 45 in 0..=90 by 15;
    /// A table move is singular if all others fall this far short for each ply.
    singular_margin = 13 in 1..=60 by 2;
    singular_depth = 1500 in 200..=20000 by 100;
    singular_extension = 85 in 0..=180 by 25;
    /// The most that a move's history adds to its policy score: by point, by setting, and as the last refutation.
    history_weight = 260 in 0..=1000 by 50;
    setting_weight = 270 in 0..=1000 by 50;
    counter_bonus = 60 in 0..=1000 by 50;
    /// The fours in a VCF at a leaf.
    leaf_fours = 10 in 0..=30 by 2;
}

impl Params {
    /// Sets the parameter called `name` as near to `value` as its range allows, if there is one.
    pub fn set(&mut self, name: &str, value: i32) {
        if let Some(tunable) = Self::TUNABLES.iter().find(|tunable| tunable.name == name) {
            *(tunable.field)(self) = value.clamp(*tunable.range.start(), *tunable.range.end());
        }
    }
}
