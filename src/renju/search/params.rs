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
            /// Side lines that seem lost are proved so. That costs strength, but finds forced wins sooner.
            pub(super) proves_losses: bool,
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $value,)* calibrates: true, proves_losses: false }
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
    /// The percentage of the correction history that an evaluation takes. The history learns from scores
    /// that include it, so near 100 it confirms its own errors.
    correction_weight = 52 in 0..=150 by 12;
    /// The ten-thousandths of a miss that each term learns: a base, and more for each ply.
    correction_rate = 100 in 0..=1000 by 40;
    correction_rate_per_ply = 35 in 0..=200 by 15;
    /// A larger miss counts as this one.
    correction_miss = 370 in 0..=1000 by 70;
    /// An evaluation moves this percentage of the way to its parent's, as if that were at most so far.
    smoothing = 30 in 0..=90 by 10;
    smoothing_reach = 140 in 0..=1000 by 50;
    /// How far above beta an evaluation ends a node: a base, and more for each ply.
    futility_base = -1 in -100..=2000 by 25;
    futility_per_ply = 52 in 0..=500 by 15;
    futility_improving = 52 in 0..=300 by 20;
    /// Added when the opponent threatens something.
    futility_menace = 145 in 0..=2000 by 35;
    /// How far below alpha an evaluation leaves only a VCF to try.
    razor_base = 140 in -100..=2000 by 35;
    razor_per_ply = 95 in 0..=1000 by 20;
    /// The percentage that both margins gain for twice the usual doubt, and for a beta of 1000 points either way.
    margin_doubt = 82 in 0..=200 by 25;
    margin_tilt = 85 in 0..=400 by 40;
    /// How far above beta a stored score ends a node, for each ply that its search lacks and one more.
    shortfall_margin = 80 in 0..=1000 by 25;
    /// Depth taken from a node each time that a move raises alpha.
    raised_reduction = 55 in 0..=300 by 30;
    /// A reduced move that passes alpha by this much is searched again half a ply deeper.
    deeper_margin = 60 in 10..=2000 by 25;
    /// Depth taken from a node that has no table move.
    unknown_reduction = 100 in 0..=300 by 30;
    /// How much too shallow a stored search may be, and still end a node.
    table_slack = 45 in 0..=200 by 25;
    /// Below this depth, a quiet node rates only the moves near its stones.
    near_depth = 500 in 0..=2000 by 100;
    /// The surprise at which moves are dropped: a base, and more for each ply.
    surprise_limit_base = 315 in 0..=5000 by 90;
    surprise_limit_per_ply = 94 in 0..=1000 by 22;
    /// Taken from that, in percent of how far the evaluation lies below alpha.
    surprise_limit_lag = 90 in -300..=500 by 35;
    /// Added to the limit at a principal node, and at one where some move should reach beta.
    surprise_limit_principal = 170 in -300..=1000 by 80;
    surprise_limit_cut_node = 30 in -300..=1000 by 60;
    /// Added to it while all the moves tried lose.
    surprise_limit_lost = 30 in 0..=1000 by 60;
    /// The root's base.
    root_surprise_limit = 600 in 0..=5000 by 100;
    /// A reduction is the sum of these terms.
    reduce_base = -142 in -300..=300 by 25;
    reduce_late = 66 in 0..=200 by 10;
    reduce_surprise = 47 in 0..=100 by 6;
    reduce_cut_node = 45 in 0..=300 by 30;
    reduce_principal = -30 in -300..=0 by 30;
    reduce_root = 45 in -100..=300 by 30;
    reduce_worsening = 8 in 0..=200 by 20;
    reduce_four = 70 in -200..=300 by 30;
    reduce_defence = 8 in -300..=200 by 30;
    /// For each hundred points of lag, and of doubt beyond the usual.
    reduce_lag = 15 in -100..=200 by 10;
    reduce_doubt = -27 in -200..=200 by 15;
    /// Depth taken from a four that is tried first, away from the principal variation.
    first_four_reduction = 40 in 0..=100 by 25;
    /// Depth that the only block of a four costs.
    block_cost = -42 in -60..=100 by 18;
    /// Depth given back to the answer to an open three.
    defence_extension = 66 in 0..=90 by 15;
    /// A table move is singular if all others fall this far short for each ply.
    singular_margin = 9 in 1..=60 by 2;
    singular_depth = 1500 in 200..=20000 by 100;
    singular_extension = 85 in 0..=180 by 25;
    /// The most that a move's history adds to its policy score: by point, by setting, and as the last refutation.
    history_weight = 260 in 0..=1000 by 50;
    setting_weight = 270 in 0..=1000 by 50;
    counter_bonus = 140 in 0..=1000 by 50;
    /// Added to the policy score of a point once the opponent has refuted another move there.
    key_point_bonus = 220 in 0..=1000 by 60;
    /// The fours in a VCF at a leaf.
    leaf_fours = 10 in 0..=30 by 2;
}

impl Params {
    /// For the prover. It wants forced wins soon, and its estimates of work are fitted to the network's own scale.
    #[cfg(feature = "analysis")]
    pub fn for_proofs() -> Self {
        Self {
            calibrates: false,
            proves_losses: true,
            margin_tilt: 0,
            correction_weight: 0,
            smoothing: 0,
            ..Self::default()
        }
    }

    /// Sets the parameter called `name` as near to `value` as its range allows, if there is one.
    pub fn set(&mut self, name: &str, value: i32) {
        if let Some(tunable) = Self::TUNABLES.iter().find(|tunable| tunable.name == name) {
            *(tunable.field)(self) = value.clamp(*tunable.range.start(), *tunable.range.end());
        }
    }
}
