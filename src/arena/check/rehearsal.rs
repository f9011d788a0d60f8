//! A few whole games under a league's conditions, which show faults that no short check does.

use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use serde::Serialize;

use crate::arena::league::{self, League};
use crate::arena::openings::{self, NEWEST_SET};
use crate::arena::plan::{Allowance, Entrant, Plan};
use crate::arena::program::{self, OWN_BRAIN};
use crate::arena::runner::{Table, Watchdog};
use crate::arena::tally::Results;
use crate::game::{Cause, Side};
use crate::record::journal::Entry;

/// It moves at once, and still blocks most threats, so the games last a while.
pub(crate) const OPPONENT_LEVEL: u8 = 3;
const SEED: u64 = 1;

/// How a brain fared.
#[derive(Default, Serialize)]
pub(crate) struct Rehearsal {
    pub games: u64,
    #[serde(flatten)]
    pub results: Results,
    pub slowest_ms: u32,
    pub peak_memory: Option<u64>,
    pub forfeits: Vec<Forfeit>,
}

/// A game that the brain lost by its own fault.
#[derive(Serialize)]
pub(crate) struct Forfeit {
    pub game: u64,
    pub cause: Cause,
    pub detail: String,
    pub moves: Vec<String>,
    pub last_lines: Vec<String>,
}

impl Rehearsal {
    /// Lets `brain` play so many `games`. Its own turn time counts if it is shorter than the league's.
    pub fn play(
        brain: &Entrant,
        league: League,
        games: u64,
        stall: Duration,
        watchdog: &Watchdog,
    ) -> anyhow::Result<Self> {
        let plan = plan(brain, league, games, stall)?;
        let mut table = Table::new(&plan, watchdog);
        let mut rehearsal = Self::default();
        for fixture in plan.schedule().fixtures() {
            let (entry, _) = table.play(fixture, false)?.context("interrupted")?;
            rehearsal.add(entry);
        }
        Ok(rehearsal)
    }

    fn add(&mut self, entry: Entry) {
        let side = if entry.engines[Side::First] == 0 { Side::First } else { Side::Second };
        self.games += 1;
        self.results.add(entry.result.half_points(side));
        self.slowest_ms = self.slowest_ms.max(entry.slowest[side]);
        self.peak_memory = self.peak_memory.max(entry.memory[side]);
        if entry.cause.is_forfeit() && entry.result.winner() == Some(!side) {
            let Entry { number, cause, detail, moves, last_lines, .. } = entry;
            self.forfeits.push(Forfeit { game: number, cause, detail, moves, last_lines });
        }
    }
}

fn plan(brain: &Entrant, league: League, games: u64, stall: Duration) -> anyhow::Result<Plan> {
    let mut brain = brain.clone();
    let limits = &mut brain.limits;
    limits.turn_time = Some(limits.turn_time.map_or(league.turn_time, |own| own.min(league.turn_time)));
    limits.game_time = Some(league.game_time);
    limits.memory.get_or_insert(league::MEMORY);

    let command = format!("{OWN_BRAIN} --level {OPPONENT_LEVEL}");
    let (file, arguments) = program::locate(&command, Vec::new(), None, Path::new("."), false)?;
    let limits = Allowance { turn_time: Some(league.turn_time), ..Allowance::default() };
    let opponent = Entrant { name: format!("level {OPPONENT_LEVEL}"), arguments, limits, file };

    let set = openings::set_named(NEWEST_SET).context("there are no built-in openings")?;
    Ok(Plan {
        games: Some(games),
        opening_moves: openings::built_in(set, league.board(), games.div_ceil(2) as usize, SEED, &[])?,
        // As in Gomocup.
        restart: true,
        stall: Some(stall.as_millis() as u64),
        ..Plan::plain(&league.setup(), vec![brain, opponent], league::TOLERANCE)
    })
}
