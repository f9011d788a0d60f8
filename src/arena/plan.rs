//! Everything that decides a match's games. It is stored with them, so that a run can be resumed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::statistics::Sprt;
use crate::engine::random;
use crate::game::{BySide, Game, OpeningRule, Setup, Side, Variant};
use crate::jobs::Shard;
use crate::record::saved::StoredSetup;
use crate::store;

pub(crate) const VERSION: u32 = 1;

/// What one engine may use. Times are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Allowance {
    pub turn_time: Option<u64>,
    pub game_time: Option<u64>,
    pub increment: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    /// In bytes.
    pub memory: Option<u64>,
    pub threads: Option<u64>,
    /// How long the engine is left alone after its move.
    pub settle: Option<u64>,
    pub info: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub name: String,
    pub arguments: Vec<String>,
    pub limits: Allowance,
    pub file: Installation,
}

/// Where an engine is on this machine. Shards of one match may differ in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Installation {
    pub path: PathBuf,
    pub dir: PathBuf,
    /// CRC-32, in hexadecimal.
    pub checksum: String,
    /// Its answer to ABOUT.
    pub about: String,
}

/// Ends a game once both engines have agreed on a score for this many moves each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    pub score: i32,
    pub moves: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Plan {
    pub version: u32,
    pub board: StoredSetup,
    pub engines: Vec<Entrant>,
    /// The first engine meets each other one; otherwise all meet all.
    pub gauntlet: bool,
    /// For each pairing. Without a number, the SPRT ends the match.
    pub games: Option<u64>,
    pub sprt: Option<Sprt>,
    pub seed: u64,
    /// Names the source of `opening_moves`.
    pub openings: String,
    pub opening_moves: Vec<String>,
    /// Random plies that start a DOSA game.
    pub opening_plies: u32,
    #[serde(flatten, with = "stored_opening_rule")]
    pub opening_rule: OpeningRule,
    pub tolerance: u64,
    /// How long an engine with no clock may be silent, and one with any clock take to start.
    pub stall: Option<u64>,
    /// Each game gets new processes.
    pub restart: bool,
    pub resign: Option<Adjudication>,
    pub draw: Option<Adjudication>,
    pub shard: Shard,
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// From 1. An odd number and the next are a pair: one opening with both colours.
    pub number: u64,
    /// Places in the plan's list. Under an opening rule, the first side's engine begins.
    pub engines: BySide<usize>,
    pub round: u64,
}

impl Plan {
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        (0..if self.gauntlet { 1 } else { count })
            .flat_map(|one| (one + 1..count).map(move |other| [one, other]))
            .collect()
    }

    /// The game with this number, if the schedule has it.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let (pairings, place) = (self.pairings(), number.checked_sub(1)?);
        let (pair, second) = (place / 2, place % 2);
        let (round, mut engines) =
            (pair / pairings.len() as u64, pairings[(pair % pairings.len() as u64) as usize]);
        engines.rotate_left(second as usize);
        self.games.is_none_or(|games| 2 * round + second < games).then_some(Fixture {
            number,
            engines: BySide(engines),
            round,
        })
    }

    /// This shard's games, in order. A pair stays in one shard.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + '_ {
        let last =
            self.games.map_or(u64::MAX, |games| games.next_multiple_of(2) * self.pairings().len() as u64);
        (1..=last)
            .filter(|number| self.shard.holds((number - 1) / 2))
            .filter_map(|number| self.fixture(number))
    }

    /// With DOSA's lot still open, unless the match fixes it.
    pub fn setup(&self) -> Setup {
        self.board.setup(Some(self.opening_rule))
    }

    /// The game of `round` after its imposed moves.
    pub fn opening(&self, round: u64) -> anyhow::Result<Game> {
        let mut setup = self.setup();
        let random = &mut random(self.seed, round);
        if let Variant::Dosa { first, .. } = &mut setup.variant {
            first.get_or_insert(if random.random() { Side::Second } else { Side::First }.into());
        }
        let mut game = Game::new(setup)?;
        if let Some(moves) = self.opening_moves.get(round as usize % self.opening_moves.len().max(1)) {
            for turn in game.parse_moves(moves)? {
                if game.play(turn)?.is_some() {
                    break;
                }
            }
        }
        for _ in 0..self.opening_plies {
            let mut moves = game.legal_moves();
            moves.retain(|&turn| game.clone().play(turn) == Ok(None));
            let Some(&turn) = moves.choose(random) else { break };
            game.play(turn)?;
        }
        Ok(game)
    }

    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let plan: Self = store::load_json(path, VERSION)?;
        plan.check().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(plan)
    }

    fn check(&self) -> anyhow::Result<()> {
        ensure!(self.engines.len() >= 2, "it has fewer than two engines");
        ensure!(
            self.games.is_some_and(|games| games <= u32::MAX.into()) || self.sprt.is_some(),
            "its number of games is out of range"
        );
        Game::new(self.setup())?;
        Ok(())
    }

    /// Fails, naming the first setting in which `other` differs, leaving out those called `ignored`.
    pub fn ensure_same(&self, other: &Self, ignored: &[&str]) -> anyhow::Result<()> {
        compare(&serde_json::to_value(self)?, &serde_json::to_value(other)?, "", ignored)
    }
}

/// match.json says whether the rule is Swap2.
mod stored_opening_rule {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::game::OpeningRule;

    #[derive(Serialize, Deserialize)]
    struct Fields {
        swap2: bool,
    }

    pub fn serialize<S: Serializer>(rule: &OpeningRule, serializer: S) -> Result<S::Ok, S::Error> {
        Fields { swap2: *rule == OpeningRule::Swap2 }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<OpeningRule, D::Error> {
        Ok(if Fields::deserialize(deserializer)?.swap2 { OpeningRule::Swap2 } else { OpeningRule::Free })
    }
}

fn compare(old: &Value, new: &Value, path: &str, ignored: &[&str]) -> anyhow::Result<()> {
    let show = |value: &Value| if value.is_null() { "not set".into() } else { value.to_string() };
    match (old, new) {
        (Value::Object(one), Value::Object(other)) if one.get("game") == other.get("game") => {
            let mut keys = one.keys().chain(other.keys()).filter(|key| !ignored.contains(&key.as_str()));
            keys.try_for_each(|key| compare(&old[key], &new[key], &format!("{path} {key}"), ignored))
        }
        (Value::Array(one), Value::Array(other)) if path == " engines" => {
            ensure!(
                one.len() == other.len(),
                "the number of engines was {}, and is now {}",
                one.len(),
                other.len()
            );
            one.iter()
                .zip(other)
                .zip(1..)
                .try_for_each(|((old, new), at)| compare(old, new, &format!("engine {at}"), ignored))
        }
        _ if old == new => Ok(()),
        (Value::Array(_), _) if path == " opening-moves" => bail!("the openings differ"),
        _ => bail!("{} was {}, and is now {}", path.trim(), show(old), show(new)),
    }
}
