//! A match's statistics, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::plan::Plan;
use super::ratings::ratings;
use super::statistics::{Hypothesis, Pairs, Sprt, elo};
use super::tally::{Conduct, Results, Showing, Tally};
use crate::game::Side;
use crate::record::journal::Cause;

/// A figure that the games do not support is `None`.
#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    results: Results,
    by_color: BTreeMap<&'static str, Results>,
    pairs: Pairs,
    score: Option<f64>,
    score_interval: Option<[f64; 2]>,
    elo: Option<f64>,
    elo_interval: [Option<f64>; 2],
    los: Option<f64>,
}

#[derive(Serialize)]
struct Standing {
    name: String,
    rating: f64,
    /// Against all its opponents together.
    #[serde(flatten)]
    figures: Figures,
    #[serde(flatten)]
    conduct: Conduct,
}

#[derive(Serialize)]
struct Pairing {
    /// Places in the list of engines. The figures are the first one's.
    engines: [usize; 2],
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Test {
    #[serde(flatten)]
    sprt: Sprt,
    llr: f64,
    bounds: [f64; 2],
    pairs: u64,
    accepted: Option<Hypothesis>,
}

#[derive(Serialize)]
pub(crate) struct Summary {
    version: u32,
    title: String,
    pub games: u64,
    /// Runs of game numbers that the schedule has and the journal lacks.
    missing: Vec<[u64; 2]>,
    repeats: u64,
    endings: BTreeMap<Cause, u64>,
    engines: Vec<Standing>,
    pairings: Vec<Pairing>,
    sprt: Option<Test>,
}

impl Figures {
    fn new(showing: &Showing, colors: [&'static str; 2]) -> Self {
        let score =
            Some(showing.total.points() / showing.total.games() as f64).filter(|score| score.is_finite());
        let score_interval = showing.pairs.interval();
        Self {
            results: showing.total,
            by_color: colors.into_iter().zip(showing.by_side.0).collect(),
            pairs: showing.pairs,
            elo: score.and_then(elo),
            elo_interval: score_interval.map_or([None; 2], |interval| interval.map(elo)),
            los: showing.pairs.superiority(),
            score,
            score_interval,
        }
    }
}

impl Summary {
    pub(super) fn new(plan: &Plan, tally: &Tally, missing: Vec<[u64; 2]>) -> anyhow::Result<Self> {
        let game = plan.setup();
        let figures = |one: usize, other: usize| {
            Figures::new(&tally.showings[one][other], Side::BOTH.map(|side| game.side_name(side)))
        };
        let points = |(one, row): (usize, &Vec<Showing>)| {
            row.iter()
                .enumerate()
                .map(|(other, showing)| if one == other { 0.0 } else { showing.total.points() })
                .collect()
        };
        let ratings = ratings(&tally.showings.iter().enumerate().map(points).collect::<Vec<_>>());
        let standing = |at: usize| Standing {
            name: plan.engines[at].name.clone(),
            rating: ratings[at],
            figures: figures(at, at),
            conduct: tally.conduct[at].clone(),
        };
        let pairs = tally.verdict.map_or(tally.showings[0][1].pairs, |verdict| verdict.1);
        let accepted = tally.verdict.map(|verdict| verdict.0);
        Ok(Self {
            version: 1,
            title: game.title(),
            games: tally.games,
            missing,
            repeats: tally.repeats,
            endings: tally.endings.clone(),
            engines: (0..plan.engines.len()).map(standing).collect(),
            pairings: plan
                .pairings()
                .into_iter()
                .map(|engines| Pairing { engines, figures: figures(engines[0], engines[1]) })
                .collect(),
            sprt: plan.sprt.map(|sprt| Test {
                sprt,
                llr: sprt.llr(&pairs),
                bounds: sprt.bounds(),
                pairs: pairs.count(),
                accepted,
            }),
        })
    }

    fn write_duel(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = &self.pairings[0].figures;
        writeln!(
            formatter,
            "{} against {}: {}",
            self.engines[0].name, self.engines[1].name, figures.results
        )?;
        for (color, results) in &figures.by_color {
            writeln!(formatter, "  as {color}: {results}")?;
        }
        let (score, signed) = (percent(figures.score), |elo: Option<f64>, beyond: &str| {
            elo.map_or(beyond.into(), |elo| format!("{elo:+.0}"))
        });
        let Some([low, high]) = figures.score_interval else {
            let elo = figures.elo.map(|elo| format!(", Elo {elo:+.0}")).unwrap_or_default();
            return writeln!(
                formatter,
                "Score {score}{elo}; too little data, or too one-sided, for an interval"
            );
        };
        writeln!(
            formatter,
            "Score {score} (95%: {} to {}), pairs {:?}",
            percent(Some(low)),
            percent(Some(high)),
            figures.pairs.0
        )?;
        let [low, high] = figures.elo_interval.map(|elo| signed(elo, "no bound"));
        writeln!(
            formatter,
            "Elo {} (95%: {low} to {high}), likelihood of superiority {}",
            signed(figures.elo, "unknown"),
            percent(figures.los)
        )
    }

    fn write_tournament(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut order: Vec<usize> = (0..self.engines.len()).collect();
        order.sort_by(|&one, &other| self.engines[other].rating.total_cmp(&self.engines[one].rating));
        let width = self.name_width();
        let ranks: String = (1..=order.len()).map(|rank| format!("{rank:>8}")).collect();
        writeln!(formatter, " #  {:width$}  Rating   +/-   Score  Games{ranks}", "Engine")?;
        for (&at, rank) in order.iter().zip(1..) {
            let Standing { name, rating, figures, .. } = &self.engines[at];
            let margin = figures.elo_interval[1]
                .zip(figures.elo_interval[0])
                .map_or("-".into(), |(high, low)| format!("{:.0}", (high - low) / 2.0));
            write!(
                formatter,
                "{rank:>2}  {name:width$}  {rating:>+6.0} {margin:>5} {:>7} {:>6}",
                percent(figures.score),
                figures.results.games()
            )?;
            for &other in &order {
                let met =
                    self.pairings.iter().find(|pairing| pairing.engines == [at.min(other), at.max(other)]);
                let score = met
                    .and_then(|pairing| pairing.figures.score)
                    .map(|score| if at < other { score } else { 1.0 - score });
                write!(formatter, "{:>8}", percent(score))?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }

    fn name_width(&self) -> usize {
        self.engines.iter().map(|engine| engine.name.chars().count()).fold("Engine".len(), usize::max)
    }
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

fn counts(counts: &BTreeMap<Cause, u64>) -> String {
    let parts: Vec<String> = counts.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}

impl fmt::Display for Results {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} won, {} drawn, {} lost", self.wins, self.draws, self.losses)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RUNS_SHOWN: usize = 30;
        writeln!(formatter, "{}, {} games; endings: {}\n", self.title, self.games, counts(&self.endings))?;
        if self.engines.len() == 2 { self.write_duel(formatter) } else { self.write_tournament(formatter) }?;
        if let Some(Test { sprt, llr, bounds: [lower, upper], pairs, accepted }) = &self.sprt {
            let verdict =
                accepted.map_or("no verdict yet".into(), |hypothesis| format!("{hypothesis:?} accepted"));
            writeln!(
                formatter,
                "SPRT {},{}: LLR {llr:.2} ({lower:.2} to {upper:.2}) after {pairs} pairs, {verdict}",
                sprt.elo0, sprt.elo1
            )?;
        }
        let width = self.name_width();
        write!(formatter, "\n{:width$}  Slowest move  Peak memory  Forfeits", "Engine")?;
        for Standing { name, conduct, .. } in &self.engines {
            let memory =
                conduct.peak_memory.map_or("-".into(), |bytes| format!("{:.1} MB", bytes as f64 / 1e6));
            write!(
                formatter,
                "\n{name:width$}  {:>9} ms  {memory:>11}  {}",
                conduct.slowest_ms,
                counts(&conduct.forfeits)
            )?;
        }
        if self.repeats > 0 {
            write!(
                formatter,
                "\n\n{} games repeat an earlier one move for move, so the result is less sure than it looks.",
                self.repeats
            )?;
        }
        if !self.missing.is_empty() {
            let run = |&[first, last]: &[u64; 2]| {
                if first == last { first.to_string() } else { format!("{first}-{last}") }
            };
            let runs: Vec<String> = self.missing.iter().take(RUNS_SHOWN).map(run).collect();
            let count: u64 = self.missing.iter().map(|[first, last]| last - first + 1).sum();
            let more = if self.missing.len() > RUNS_SHOWN { " and more (--json lists all)" } else { "" };
            write!(formatter, "\n\n{count} games are missing: {}{more}", runs.join(", "))?;
        }
        Ok(())
    }
}
