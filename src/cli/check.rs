//! `stoneline check`

use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use clap::builder::PossibleValuesParser;
use serde::Serialize;

use super::matches::lone_entrant;
use super::options::{BoardOptions, bytes, count, duration};
use super::output::{json_line, printable, say};
use super::watch::watchdog;
use crate::arena::check::{Exam, Finding, OPPONENT_LEVEL, Rehearsal, Status};
use crate::arena::league::{self, LEAGUES, League};
use crate::arena::plan::{DEFAULT_TOLERANCE, Entrant};
use crate::arena::runner::Watchdog;
use crate::game::Setup;

/// The other limits of a match's engine are the examination's to set.
const ENGINE_KEYS: [&str; 4] = ["dir", "info", "settle", "line-end"];
const USUAL_TURN: Duration = Duration::from_millis(300);
const EVERY_LEAGUE: &str = "all";

/// Examine a brain before a tournament: its commands, each manager's habits, fouls, clocks and memory
#[derive(Args)]
pub(super) struct Check {
    /// The brain's command, then its own dir=DIR, info=KEY=VALUE, settle=TIME or line-end=crlf
    #[arg(required = true, value_names = ["CMD", "KEY=VALUE"], num_args = 1..)]
    engine: Vec<String>,
    /// Use the rule and the board of this Gomocup league, or of each in turn
    #[arg(long, ignore_case = true, value_parser = league_names())]
    #[arg(conflicts_with_all = ["game", "rule", "size", "layout", "first", "max_plies"])]
    league: Option<String>,
    /// Then play so many games in each league against a low level [default: 2]
    #[arg(long, value_name = "GAMES", requires = "league", value_parser = count::<u64>(1000))]
    #[arg(num_args = 0..=1, default_missing_value = "2")]
    rehearse: Option<u64>,
    /// Time for a move [default: 300ms, and in a rehearsal the league's]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    turn_time: Option<Duration>,
    /// The most memory
    #[arg(long, value_name = "BYTES", default_value = "350MB", value_parser = bytes)]
    memory: u64,
    /// How long to wait for any other answer
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = duration)]
    stall: Duration,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardOptions,
}

fn league_names() -> PossibleValuesParser {
    PossibleValuesParser::new(LEAGUES.iter().map(|league| league.name).chain([EVERY_LEAGUE]))
}

#[derive(Serialize)]
struct Verdict {
    title: String,
    passed: usize,
    warnings: usize,
    failed: usize,
    checks: Vec<Finding>,
}

#[derive(Serialize)]
struct LeagueVerdict {
    league: &'static str,
    #[serde(flatten)]
    verdict: Verdict,
    rehearsal: Option<Rehearsal>,
}

#[derive(Default, Serialize)]
struct LeaguesVerdict {
    failed: usize,
    forfeits: usize,
    leagues: Vec<LeagueVerdict>,
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let setup = self.board.setup()?;
        let mut entrant = lone_entrant(&self.engine, &ENGINE_KEYS, setup.is_dosa())?;
        entrant.name = "brain".into();
        let watchdog = watchdog()?;
        if let Some(name) = &self.league {
            let is_wanted = |league: &League| {
                [league.name, EVERY_LEAGUE].iter().any(|word| word.eq_ignore_ascii_case(name))
            };
            let leagues: Vec<League> = LEAGUES.into_iter().filter(is_wanted).collect();
            return self.run_leagues(&leagues, &entrant, &watchdog);
        }

        self.tell(&format!("{}, {}", command_of(&entrant), setup.title()))?;
        let verdict = self.examine(&entrant, setup, true, &watchdog)?;
        if self.json {
            say!("{}", json_line(&verdict)?)?;
        }
        ensure!(verdict.failed == 0, "it would lose games by {} of the checks", verdict.failed);
        Ok(())
    }

    fn run_leagues(&self, leagues: &[League], entrant: &Entrant, watchdog: &Watchdog) -> anyhow::Result<()> {
        let mut player = entrant.clone();
        player.limits.turn_time = self.turn_time.map(|time| time.as_millis() as u64);
        player.limits.memory = Some(self.memory);

        self.tell(&command_of(entrant))?;
        let mut whole = LeaguesVerdict::default();
        let mut unsafe_leagues = Vec::new();
        for &league in leagues {
            self.tell(&format!("\nLeague {}, {}", league.name, league.setup().title()))?;
            let verdict = self.examine(entrant, league.setup(), leagues.len() == 1, watchdog)?;
            let mut rehearsal = None;
            if let Some(games) = self.rehearse.filter(|_| !verdict.checks.iter().any(Finding::is_hopeless)) {
                let played = Rehearsal::play(&player, league, games, self.stall, watchdog)?;
                self.tell(&describe_rehearsal(&played))?;
                rehearsal = Some(played);
            }
            let forfeits = rehearsal.as_ref().map_or(0, |rehearsal| rehearsal.forfeits.len());
            if verdict.failed + forfeits > 0 {
                unsafe_leagues.push(league.name);
            }
            whole.failed += verdict.failed;
            whole.forfeits += forfeits;
            whole.leagues.push(LeagueVerdict { league: league.name, verdict, rehearsal });
        }
        if self.json {
            say!("{}", json_line(&whole)?)?;
        }
        ensure!(unsafe_leagues.is_empty(), "it would forfeit games in {}", unsafe_leagues.join(", "));
        self.tell("\nNothing would forfeit a game.")
    }

    fn examine(
        &self,
        entrant: &Entrant,
        setup: Setup,
        lists_passes: bool,
        watchdog: &Watchdog,
    ) -> anyhow::Result<Verdict> {
        let title = setup.title();
        let tolerance = if self.league.is_some() { league::TOLERANCE } else { DEFAULT_TOLERANCE };
        let exam = Exam {
            entrant,
            setup,
            turn: self.turn_time.unwrap_or(USUAL_TURN),
            own_tolerance: Duration::from_millis(tolerance),
            memory: self.memory,
            patience: self.stall,
            watchdog,
        };
        let mut findings = Vec::new();
        exam.run(|finding| {
            if lists_passes || finding.status != Status::Passed {
                self.tell(&describe(&finding))?;
            }
            findings.push(finding);
            Ok(())
        })?;

        let count = |status: Status| findings.iter().filter(|finding| finding.status == status).count();
        let [passed, warnings, failed] = [Status::Passed, Status::Warning, Status::Failed].map(count);
        let gap = if lists_passes { "\n" } else { "" };
        self.tell(&format!("{gap}Passed: {passed}. Warnings: {warnings}. Failed: {failed}."))?;
        Ok(Verdict { title, passed, warnings, failed, checks: findings })
    }

    /// Prints `text`, unless JSON is wanted.
    fn tell(&self, text: &str) -> anyhow::Result<()> {
        if self.json { Ok(()) } else { say!("{}", printable(text)) }
    }
}

fn command_of(entrant: &Entrant) -> String {
    [&[entrant.file.path.display().to_string()], &entrant.arguments[..]].concat().join(" ")
}

fn describe_rehearsal(rehearsal: &Rehearsal) -> String {
    let Rehearsal { results, slowest_ms, forfeits, .. } = rehearsal;
    let mut lines = vec![format!(
        "Against level {OPPONENT_LEVEL}: {} won, {} drawn, {} lost. Slowest move: {slowest_ms} ms. Forfeits: {}.",
        results.wins,
        results.draws,
        results.losses,
        forfeits.len()
    )];
    for forfeit in forfeits {
        let detail = if forfeit.detail.is_empty() { String::new() } else { format!(": {}", forfeit.detail) };
        lines.push(format!("FORFEIT game {}, {}{detail}", forfeit.game, forfeit.cause));
        lines.push(format!("        Moves: {}", forfeit.moves.join(" ")));
        lines.extend(forfeit.last_lines.iter().map(|line| format!("        | {line}")));
    }
    lines.join("\n")
}

fn describe(finding: &Finding) -> String {
    let label = match finding.status {
        Status::Passed => return format!("ok      {}", finding.name),
        Status::Warning => "warning",
        Status::Failed => "FAILED ",
    };
    let managers: Vec<String> = finding.forfeits.iter().map(ToString::to_string).collect();
    let effect = if managers.is_empty() {
        "No manager forfeits a game for this".into()
    } else {
        format!("Forfeits under: {}", managers.join(", "))
    };
    let mut lines = vec![
        format!("{label} {}: {}", finding.name, finding.cause.as_deref().unwrap_or_default()),
        format!("        {effect}"),
    ];
    lines.extend(finding.lines.iter().map(|line| format!("        | {line}")));
    lines.join("\n")
}
