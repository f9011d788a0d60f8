//! `stoneline rate`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;

use super::matches::engines::{EngineOptions, entries};
use super::matches::limits::LimitOptions;
use super::matches::values::Settings;
use super::options::{BoardOptions, count, duration};
use super::output::{Usage, json_line, printable, progress_bar, say, warn};
use super::watch::watchdog;
use crate::arena::plan::Plan;
use crate::arena::rate::ladder::{LADDER, home_setup};
use crate::arena::rate::run::{Rating, Trial};
use crate::game::{BoardSize, GameKind, Setup};
use crate::renju::Rule;

/// Most leagues have 100 built-in openings. A bot that always plays alike would repeat its games after them.
const MAX_GAMES: u64 = 200;
const NO_DOSA: &str = "DOSA has no ladder: a bot that only blocks draws with weak and strong players alike, \
    so no one number describes it; use stoneline match against the built-in players";

/// Estimate a bot's strength at five in a row, in few games against a ladder of fixed levels
#[derive(Args)]
pub(super) struct Rate {
    /// The bot's command, then its own dir=DIR, info=KEY=VALUE or limits, as after `match --engine`
    #[arg(required = true, value_names = ["CMD", "KEY=VALUE"], num_args = 1..)]
    engine: Vec<String>,
    /// How many games, up to 200
    #[arg(long, default_value_t = 40, value_parser = count::<u64>(MAX_GAMES))]
    games: u64,
    /// Games played at once, up to an eighth of --games
    #[arg(long, default_value_t = 1, value_parser = count::<u64>(1024))]
    concurrency: u64,
    /// Chooses the openings, and the ladder's random moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print the rating as JSON
    #[arg(long)]
    json: bool,
    /// freestyle, renju, exact, caro or caro-exact
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
    /// Such as 15 or 20x15 [default: 15]
    #[arg(long)]
    size: Option<BoardSize>,
    /// Taken only so that DOSA is refused with its reason
    #[arg(long, hide = true)]
    game: Option<GameKind>,
    /// A pbrain-stoneline to play the rungs, in place of this program's own brain
    #[arg(long, value_name = "FILE", hide = true)]
    ladder_brain: Option<PathBuf>,

    #[command(flatten, next_help_heading = "The bot's limits")]
    limits: LimitOptions,
    /// How late a move may be
    #[arg(long, value_name = "TIME", default_value = "200ms", value_parser = duration)]
    tolerance: Duration,
    /// How long an engine may take to start [default: 20s], or be silent when it has no clock [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    stall: Option<Duration>,
}

impl Rate {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(self.game != Some(GameKind::Dosa), Usage(NO_DOSA.into()));
        let setup =
            BoardOptions { rule: Some(self.rule), size: self.size, ..BoardOptions::default() }.setup()?;
        let bot = EngineOptions::read(entries(&self.engine)?)?.entrant(&self.limits, false)?;
        let mut plan = Plan::plain(&setup, vec![bot], self.tolerance.as_millis() as u64);
        plan.seed = self.seed;
        plan.stall = self.stall.map(|stall| stall.as_millis() as u64);

        let watchdog = watchdog()?;
        let brain = self.ladder_brain.as_deref();
        let trial = Trial { plan, games: self.games, concurrency: self.concurrency, brain };
        let bar = progress_bar(0, self.games);
        let rating = trial.run(&watchdog, || bar.inc(1))?;
        drop(bar);

        let draws: u32 = rating.results.iter().map(|result| result.draws).sum();
        if 2 * draws > rating.games {
            warn("most games were drawn, so the rating says little; a larger board has fewer draws");
        }
        if self.json {
            return say!("{}", json_line(&rating)?);
        }
        say!("{}", printable(&text(&rating, &setup)))
    }
}

fn text(rating: &Rating, setup: &Setup) -> String {
    let interval = match (rating.low, rating.high) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("above {low}"),
        (None, Some(high)) => format!("below {high}"),
        (None, None) => "open at both ends".into(),
    };
    let games = if rating.games == 1 { "1 game".into() } else { format!("{} games", rating.games) };
    let mut lines =
        vec![format!("Rating {} (95%: {interval}), from {games} of {}", rating.rating, setup.title())];
    lines.extend(place(rating));

    lines.push(format!("\n{:<20} Rating  Won  Drawn  Lost", "Opponent"));
    for result in &rating.results {
        lines.push(format!(
            "{:<20} {:>6} {:>4} {:>6} {:>5}",
            result.opponent, result.rating, result.wins, result.draws, result.losses
        ));
    }

    lines.push(
        if rating.forfeits.is_empty() { "\nForfeits: none" } else { "\nForfeits, counted as losses:" }.into(),
    );
    for forfeits in &rating.forfeits {
        let example =
            if forfeits.detail.is_empty() { String::new() } else { format!(" ({})", forfeits.detail) };
        lines.push(format!("  {} {}{example}", forfeits.count, forfeits.cause));
    }

    lines.push(format!("\n{}.", rating.anchor));
    if setup.rule_and_size() != home_setup().rule_and_size() {
        lines.push(format!(
            "In {} the rungs keep those ratings, though their gaps may differ.",
            setup.title()
        ));
    }
    lines.push("The scale is not Gomocup's or any federation's.".into());
    lines.join("\n")
}

/// Where on the ladder the bot is, and why its interval is open if it is.
fn place(rating: &Rating) -> Vec<String> {
    let name = |(rung, rating): &(_, i32)| format!("{rung} ({rating})");
    let below = LADDER.iter().rfind(|rung| rung.1 <= rating.rating).map(name);
    let above = LADDER.iter().find(|rung| rung.1 > rating.rating).map(name);
    let mut lines = Vec::new();
    match (&below, &above) {
        (Some(below), Some(above)) => lines.push(format!("The bot lies between {below} and {above}.")),
        (Some(top), None) => lines.push(format!("The bot lies above the top rung, {top}.")),
        (None, Some(bottom)) => lines.push(format!("The bot lies below the bottom rung, {bottom}.")),
        (None, None) => {}
    }
    for (bound, next_rung, end) in [(rating.low, below, "below"), (rating.high, above, "above")] {
        if bound.is_none() {
            let reason =
                if next_rung.is_none() { "the bot is off the ladder" } else { "there were too few games" };
            lines.push(format!("The interval is open {end}, because {reason}."));
        }
    }
    lines
}
