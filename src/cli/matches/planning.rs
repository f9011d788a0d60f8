//! Turns the options into a plan.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::arguments::Match;
use super::entrants::Entrants;
use super::values::{Bytes, Millis};
use crate::analysis::Subject;
use crate::arena::league;
use crate::arena::opening::Opening;
use crate::arena::openings;
use crate::arena::plan::{DEFAULT_TOLERANCE, Entrant, History, Plan, VERSION};
use crate::arena::statistics::{Model, Sprt};
use crate::cli::games::open_argument;
use crate::cli::output::{Usage, warn};
use crate::game::{BoardSize, Game, MoveLimit, OpeningRule, Setup};
use crate::jobs::Shard;
use crate::record::{self, GameRecord, ReadOptions};
use crate::store;

const DEFAULT_GAMES: u64 = 10;
const DEFAULT_OPENING_PLIES: u32 = 2;
const DEFAULT_SEED: u64 = 1;
const FROM_A_FILE: &str = "a file";

fn usage(text: &str) -> Usage {
    Usage(text.into())
}

/// The plan that `options` describe. `stored` is the one already in the folder, and `begun` is the
/// same if it has games.
pub(super) fn plan(options: &Match, stored: Option<&Plan>, begun: Option<&Plan>) -> anyhow::Result<Plan> {
    let mut board = options.board.clone();
    let mut limits = options.limits.clone();
    let dosa = board.is_dosa();
    if let Some(league) = options.league {
        ensure!(!dosa, usage("Gomocup has no DOSA league"));
        board.rule.get_or_insert(league.rule);
        board.size.get_or_insert(BoardSize::square(league.side));
        limits.turn_time.get_or_insert(Millis(league.turn_time));
        limits.game_time.get_or_insert(Millis(league.game_time));
        limits.memory.get_or_insert(Bytes(league::MEMORY));
    }
    ensure!(dosa || options.opening_plies.is_none(), usage("--opening-plies is for DOSA"));
    ensure!(!dosa || options.opening_rule.is_none(), usage("DOSA has no opening rule"));
    let openings_file = options.openings_source().map(std::path::absolute).transpose()?;
    ensure!(dosa || options.after.is_none(), usage("--after is for DOSA"));
    let positions = match options.openings_source().filter(|_| dosa) {
        Some(source) => dosa_positions(source, options)?,
        None => Vec::new(),
    };
    if let Some(first) = positions.first() {
        let (size, _) = first.setup().extent();
        board.size.get_or_insert(BoardSize::square(size as usize));
    }
    let openings = match &openings_file {
        Some(_) => FROM_A_FILE,
        None if options.openings.is_some()
            || dosa
            || options.opening_rule.is_some_and(|rule| rule != OpeningRule::Free) =>
        {
            "none"
        }
        None => stored
            .map(|stored| stored.openings.as_str())
            .filter(|name| openings::set_named(name).is_some())
            .unwrap_or(openings::NEWEST_SET),
    };
    let opening_rule = options.opening_rule.unwrap_or(OpeningRule::Free);
    opening_rule.ensure_fits(&board.setup()?).map_err(|error| Usage(error.to_string()))?;
    let entrants = Entrants::gather(options, &limits, begun)?;
    let mut plan = Plan {
        version: VERSION,
        board: (&board.setup()?).into(),
        engines: entrants.found,
        gauntlet: options.gauntlet,
        games: options.games.map(|games| games.0).or(options.sprt.is_none().then_some(DEFAULT_GAMES)),
        sprt: sprt(options)?,
        seed: options.seed.unwrap_or(DEFAULT_SEED),
        openings: openings.into(),
        openings_file,
        opening_moves: Vec::new(),
        opening_plies: match options.opening_plies {
            Some(plies) => plies.0 as u32,
            None if dosa && options.openings.is_none() => DEFAULT_OPENING_PLIES,
            None => 0,
        },
        opening_rule,
        tolerance: tolerance(options, begun),
        stall: options.stall.map(|stall| stall.0),
        restart: options.restart,
        resign: options.resign,
        draw: options.draw,
        shard: options.shard.unwrap_or(Shard::WHOLE),
        anchor: options.anchor.clone(),
        history: History {
            left_out: entrants.left_out,
            any_order: options.bots.is_some(),
            ..History::default()
        },
    };
    ensure_it_ends(&plan)?;
    for (at, entrant) in plan.engines.iter_mut().enumerate() {
        let known = stored.map_or(&[][..], |stored| &stored.engines);
        // Engines may have come or gone, so the one in its place is only the first guess.
        if let Some(old) =
            known.get(at).into_iter().chain(known).find(|old| old.arguments == entrant.arguments)
        {
            return_to_folder(entrant, old);
        }
    }
    plan.opening_moves =
        if dosa { position_openings(&positions, &plan)? } else { opening_moves(options, &plan, stored)? };
    Ok(plan)
}

fn tolerance(options: &Match, stored: Option<&Plan>) -> u64 {
    match (options.tolerance, options.league) {
        (Some(given), _) => given.0,
        // A league's match goes on with the tolerance that it began with.
        (None, Some(_)) => stored.map_or(league::TOLERANCE, |stored| stored.tolerance),
        (None, None) => DEFAULT_TOLERANCE,
    }
}

/// The position that `source` is, or that each of its games leads to.
fn dosa_positions(source: &Path, options: &Match) -> anyhow::Result<Vec<Game>> {
    let file = open_argument(source, &ReadOptions { encoding: options.encoding, ..ReadOptions::default() })?;
    file.cautions().iter().for_each(|caution| warn(&format!("{}: {caution}", source.display())));
    let position = |record: Result<GameRecord, record::Error>| {
        let record = record?;
        ensure!(
            record.setup.is_dosa(),
            "it is not DOSA: start each line with a position, or the file with \"# dosa\""
        );
        let game = Subject::of_branch(record.clone(), record.end(), options.after)?.game;
        game.ending()
            .map_or(Ok(game), |ending| Err(anyhow!("the game is over: {ending}; --after stops earlier")))
    };
    let numbered = file.games().map(|game| game.record).zip(1..);
    numbered
        .map(|(record, number)| {
            position(record).with_context(|| format!("{}, opening {number}", source.display()))
        })
        .collect()
}

/// All of them, so that the match can grow without its source.
fn position_openings(positions: &[Game], plan: &Plan) -> anyhow::Result<Vec<Opening>> {
    let board = plan.setup();
    if let Some(other) = positions.iter().find(|game| game.setup().extent() != board.extent()) {
        bail!("an opening is for {}, and the match is {}", other.setup().title(), board.title());
    }
    Ok(positions.iter().filter_map(Game::dosa).map(Opening::of_position).collect())
}

/// The `stored` plan, with as many games and such an SPRT as `options` ask for.
pub(super) fn continued(options: &Match, stored: &Plan) -> anyhow::Result<Plan> {
    let mut plan = stored.clone();
    plan.games = options.games.map(|games| games.0).or(plan.games);
    plan.sprt = sprt(options)?.or(plan.sprt);
    plan.anchor.clone_from(&options.anchor);
    // Those that have a place are tried again.
    plan.history.left_out.retain(|left_out| stored.engines.iter().all(|engine| engine.name != left_out.name));
    ensure_it_ends(&plan)?;
    if plan.games > stored.games && stored.games.is_some() && !plan.setup().is_dosa() {
        ensure!(
            plan.openings != FROM_A_FILE || plan.openings_file.is_some(),
            usage("more games need the openings' file: give the whole command")
        );
        plan.opening_moves = opening_moves(options, &plan, Some(stored))?;
    }
    for entrant in &mut plan.engines {
        // Its folder may be gone, if it was only that from which the match was started.
        if !entrant.file.dir.is_dir() {
            entrant.file.dir = std::env::current_dir()?;
        }
    }
    Ok(plan)
}

fn sprt(options: &Match) -> anyhow::Result<Option<Sprt>> {
    let Some(sprt) = options.sprt else { return Ok(None) };
    let model = options.sprt_model.unwrap_or_default();
    let is_in_range = model == Model::Logistic || sprt.elo0.abs().max(sprt.elo1.abs()) <= Sprt::MAX_NELO;
    ensure!(is_in_range, Usage(format!("normalised bounds must lie within {} of 0", Sprt::MAX_NELO)));
    Ok(Some(Sprt { model, ..sprt }))
}

fn ensure_it_ends(plan: &Plan) -> anyhow::Result<()> {
    ensure!(
        plan.games.is_some() || plan.shard == Shard::WHOLE,
        usage("a shard cannot know when an SPRT ends: add --games")
    );
    ensure!(plan.sprt.is_none() || plan.engines.len() <= 2, usage("an SPRT compares two engines"));
    Ok(())
}

/// The same command from another working folder means the files that it meant in the first one,
/// unless they are here too.
fn return_to_folder(entrant: &mut Entrant, old: &Entrant) {
    let is_only_there = |argument: &String| {
        old.file.file_named(argument).is_some() && entrant.file.file_named(argument).is_none()
    };
    if entrant.file.runs_where_started && entrant.arguments.iter().any(is_only_there) {
        entrant.file.dir.clone_from(&old.file.dir);
    }
}

/// As many openings as the match needs.
fn opening_moves(options: &Match, plan: &Plan, stored: Option<&Plan>) -> anyhow::Result<Vec<Opening>> {
    let setup = plan.setup();
    // A match that had no end keeps all of its openings.
    let is_endless = stored.is_some_and(|stored| stored.games.is_none());
    let rounds = plan.games.filter(|_| !is_endless).map_or(usize::MAX, |games| games.div_ceil(2) as usize);
    if let (Some(set), Some(board)) = (openings::set_named(&plan.openings), setup.rule_and_size()) {
        let is_same = |stored: &&Plan| {
            stored.openings == plan.openings && stored.board == plan.board && stored.seed == plan.seed
        };
        let known = stored.filter(is_same).map_or(&[][..], |stored| &stored.opening_moves);
        return Ok(openings::built_in(set, board, rounds, plan.seed, known)?);
    }
    let Some(path) = plan.openings_file.as_deref() else { return Ok(Vec::new()) };
    let name = options.openings.as_deref().unwrap_or(path);
    let file = store::load_text(name, options.encoding)?;
    file.doubt.inspect(|doubt| warn(&format!("{}: {doubt}", name.display())));
    let start = Game::new(Setup { limit: MoveLimit::Never, ..setup.clone() })?;
    let all = record::openings::read(&file.text, &start)
        .with_context(|| format!("cannot read {}", name.display()))?;
    if !options.json && plan.shard == Shard::WHOLE {
        crate::cli::output::say!("{} openings in {}", all.len(), name.display())?;
    }
    Ok(all.into_iter().take(rounds).map(|moves| Opening::of_moves(moves, &setup)).collect())
}
