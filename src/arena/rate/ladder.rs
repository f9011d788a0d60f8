//! The fixed players that a bot is rated against, and their ratings.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::arena::plan::{Allowance, Entrant};
use crate::arena::program::Installation;
use crate::engine::scramble;
use crate::game::Setup;
use crate::renju::{Rule, Size};

use Rung::{Full, Level, Novice, Random};

/// What the ratings rest on.
pub(crate) const ANCHOR: &str =
    "The random player is 0, on Stoneline's own ladder as measured in freestyle on 15x15";

/// Weakest first, each with its games against the one before. The ratings change with the network, the
/// search and the levels, and `stoneline ladder measure` prints these rows anew.
pub(crate) const LADDER: &[(Rung, i32)] = &[
    (Random, 0),
    (Novice(95), 299),  // +170 =0 -30
    (Novice(90), 384),  // +124 =0 -76
    (Novice(80), 547),  // +144 =0 -56
    (Novice(65), 750),  // +153 =0 -47
    (Novice(40), 1006), // +163 =0 -37
    (Level(1), 1299),   // +169 =0 -31
    (Level(2), 1642),   // +176 =0 -24
    (Level(3), 1860),   // +156 =0 -44
    (Level(4), 2122),   // +164 =0 -36
    (Level(5), 2377),   // +163 =0 -37
    (Level(6), 2642),   // +161 =7 -32
    (Full(300), 2989),  // +174 =5 -21
    (Level(7), 3003),   // +92 =24 -84
    (Full(1000), 3186), // +140 =17 -43
    (Full(3000), 3492), // +159 =24 -17
];

/// No level on the ladder uses more. Without a limit, a level would watch the clock.
const LEVEL_NODES: u64 = 20_000;

/// A player whose moves are the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rung {
    Random,
    /// Level 1, which makes this many moves in a hundred at random.
    Novice(u32),
    Level(u8),
    /// The engine at full strength, with this many nodes for a move.
    Full(u64),
}

impl fmt::Display for Rung {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Random => formatter.write_str("random"),
            Novice(percent) => write!(formatter, "level 1, {percent}% random"),
            Level(level) => write!(formatter, "level {level}"),
            Full(nodes) => write!(formatter, "{nodes} nodes"),
        }
    }
}

/// The game in which the ladder is measured.
pub(crate) fn home_setup() -> Setup {
    Setup::renju(Rule::Freestyle, Size::STANDARD)
}

impl Rung {
    /// `brain` is a `pbrain-stoneline` that plays in place of this program's own.
    pub(super) fn entrant(self, rule: Rule, seed: u64, brain: Option<&Path>) -> anyhow::Result<Entrant> {
        let (mut path, mut arguments): (PathBuf, _) = match brain {
            Some(brain) => (std::path::absolute(brain)?, String::new()),
            None => (std::env::current_exe()?, "brain".to_owned()),
        };
        let mut limits = Allowance { nodes: Some(LEVEL_NODES), ..Allowance::default() };
        // A book that lies beside the program must not play.
        limits.info.insert("usedatabase".into(), "0".into());
        match self {
            Random => arguments += " --player random",
            Novice(percent) => {
                path = std::env::current_exe()?;
                arguments = format!("ladder novice --rule {rule} --random {percent}");
            }
            Level(level) => arguments += &format!(" --level {level}"),
            Full(nodes) => limits.nodes = Some(nodes),
        }
        // Scrambled, since a bot that is one of our levels may have the same seed, and would mirror its twin.
        arguments += &format!(" --seed {}", scramble(seed));

        let mut file = Installation::default();
        file.path = path;
        file.dir = std::env::current_dir()?;
        let arguments = arguments.split_whitespace().map(String::from).collect();
        Ok(Entrant { name: self.to_string(), arguments, limits, file })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_rises_from_0_in_steps_that_the_weaker_side_can_win() {
        assert_eq!(LADDER[0], (Random, 0));
        for step in LADDER.windows(2) {
            assert!((1..=400).contains(&(step[1].1 - step[0].1)), "{step:?}");
        }
    }
}
