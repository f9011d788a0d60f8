//! Turns the options into a plan.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::arguments::{League, Match};
use super::entrants::entrants;
use crate::arena::openings;
use crate::arena::plan::{Plan, VERSION};
use crate::cli::output::{Usage, warn};
use crate::game::{Game, OpeningRule, Setup};
use crate::jobs::Shard;
use crate::record;
use crate::record::saved::StoredSetup;
use crate::renju::Rule;
use crate::store;

const DEFAULT_GAMES: u64 = 10;
const DEFAULT_OPENING_PLIES: u32 = 2;
const BUILT_IN: &str = "built-in";
const GOMOCUP_MEMORY: u64 = 350 << 20;

impl League {
    /// The rule, the board's side, and the seconds for a move and for a game.
    fn conditions(self) -> (Rule, usize, [u64; 2]) {
        match self {
            Self::Renju => (Rule::Renju, 15, [300, 1000]),
            Self::Freestyle15 => (Rule::Freestyle, 15, [300, 1000]),
            Self::Freestyle20 => (Rule::Freestyle, 20, [300, 1000]),
            Self::Standard => (Rule::Exact, 15, [300, 1000]),
            Self::Caro => (Rule::CaroExact, 15, [300, 1000]),
            Self::Fastgame => (Rule::Freestyle, 20, [5, 120]),
        }
    }
}

fn usage(text: &str) -> Usage {
    Usage(text.into())
}

/// `stored` is the plan already in the folder, whose built-in openings hold for the whole match.
pub(super) fn plan(options: &Match, stored: Option<&Plan>) -> anyhow::Result<Plan> {
    let (mut board, mut limits, dosa) =
        (options.board.clone(), options.limits.clone(), options.board.is_dosa());
    if let Some((rule, side, [turn, game])) = options.league.map(League::conditions) {
        ensure!(!dosa, usage("Gomocup has no DOSA league"));
        board.rule.get_or_insert(rule);
        board.size.get_or_insert((side, side));
        limits.turn_time.get_or_insert(Duration::from_secs(turn));
        limits.game_time.get_or_insert(Duration::from_secs(game));
        limits.memory.get_or_insert(GOMOCUP_MEMORY);
    }
    let setup = board.setup()?;
    let games = options.games.or(options.sprt.is_none().then_some(DEFAULT_GAMES));
    ensure!(
        games.is_some() || options.shard == Shard::WHOLE,
        usage("a shard cannot know when an SPRT ends: add --games")
    );
    ensure!(options.sprt.is_none() || options.engines.0.len() <= 2, usage("an SPRT compares two engines"));
    ensure!(dosa || options.opening_plies.is_none(), usage("--opening-plies is for DOSA"));
    let (source, opening_moves) = opening_moves(options, &setup, games, stored)?;
    Ok(Plan {
        version: VERSION,
        engines: entrants(&options.engines.0, &limits, dosa)?,
        gauntlet: options.gauntlet,
        sprt: options.sprt,
        seed: options.seed,
        opening_plies: options.opening_plies.unwrap_or(if dosa && options.openings.is_none() {
            DEFAULT_OPENING_PLIES
        } else {
            0
        }),
        openings: source,
        opening_rule: options.opening_rule.map_or(OpeningRule::Free, |_| OpeningRule::Swap2),
        tolerance: options.tolerance.as_millis() as u64,
        stall: options.stall.map(|stall| stall.as_millis() as u64),
        restart: options.restart,
        resign: options.resign,
        draw: options.draw,
        shard: options.shard,
        board: (&setup).into(),
        games,
        opening_moves,
    })
}

/// The name of the openings' source, and as many as the match needs.
fn opening_moves(
    options: &Match,
    setup: &Setup,
    games: Option<u64>,
    stored: Option<&Plan>,
) -> anyhow::Result<(String, Vec<String>)> {
    let (none, rounds) = (
        options.openings.as_deref() == Some(Path::new("none")),
        games.map_or(usize::MAX, |games| games.div_ceil(2) as usize),
    );
    let Some((rule, size)) = setup.rule_and_size() else {
        ensure!(
            options.opening_rule.is_none() && (none || options.openings.is_none()),
            usage("DOSA's openings come from --seed and --opening-plies")
        );
        return Ok(("none".into(), Vec::new()));
    };
    if none || options.opening_rule.is_some() {
        return Ok(("none".into(), Vec::new()));
    }
    let Some(path) = &options.openings else {
        let same = |plan: &&Plan| {
            (plan.openings.as_str(), &plan.board, plan.games, plan.seed)
                == (BUILT_IN, &StoredSetup::from(setup), games, options.seed)
        };
        let kept = stored.filter(same).map(|plan| plan.opening_moves.clone());
        return Ok((
            BUILT_IN.into(),
            kept.unwrap_or_else(|| openings::built_in(rule, size, rounds, options.seed)),
        ));
    };
    let file = store::load_text(path, options.encoding)?;
    file.doubt.inspect(|doubt| warn(&format!("{}: {doubt}", path.display())));
    let all = record::openings::read(&file.text, &Game::new(Setup::renju(rule, size))?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    if !options.json && options.shard == Shard::WHOLE {
        crate::cli::output::say!("{} openings in {}", all.len(), path.display())?;
    }
    Ok(("a file".into(), all.into_iter().take(rounds).collect()))
}
