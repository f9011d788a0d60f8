//! A match's summary as text.

use std::collections::BTreeMap;

use crate::arena::summary::{Standing, State, Summary, Test};
use crate::arena::tally::Results;
use crate::game::Cause;

/// More engines than this would make the cross table wider than a terminal.
const MAX_CROSSED: usize = 12;
const RUNS_SHOWN: usize = 30;

pub(super) fn summary_text(summary: &Summary) -> String {
    let state = match (summary.state, summary.planned) {
        (State::Running, Some(planned)) => format!(" of {planned} so far, and running"),
        (State::Running, None) => " so far, and running".into(),
        _ => String::new(),
    };
    let mut lines = vec![format!(
        "{}, {} games{state}; endings: {}\n",
        summary.title,
        summary.games,
        counts(&summary.endings)
    )];
    if summary.engines.len() == 2 {
        lines.extend(duel(summary));
    }
    if summary.engines.len() > 2 || summary.anchor.is_some() {
        lines.extend(ratings(summary));
    }
    lines.extend(summary.sprt.as_ref().map(test));
    lines.push(String::new());
    lines.extend(conduct(summary));
    let warnings = summary.warnings.iter().map(|warning| format!("Warning: {warning}."));
    lines.extend(warnings.chain(repeats(summary)).chain(missing(summary)).map(|note| format!("\n{note}")));
    lines.extend(summary.left_out.iter().map(|left_out| format!("\n{left_out}")));
    lines.join("\n")
}

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// A bound that the games do not give is left out.
pub(super) fn interval_text(bounds: [Option<f64>; 2]) -> String {
    match bounds {
        [Some(low), Some(high)] => format!("{low:+.0} to {high:+.0}"),
        [Some(low), None] => format!("above {low:+.0}"),
        [None, Some(high)] => format!("below {high:+.0}"),
        [None, None] => "no bounds".into(),
    }
}

fn counts(counts: &BTreeMap<Cause, u64>) -> String {
    let parts: Vec<String> = counts.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}

fn results(results: &Results) -> String {
    format!("{} won, {} drawn, {} lost", results.wins, results.draws, results.losses)
}

fn name_width(summary: &Summary) -> usize {
    summary.engines.iter().map(|engine| engine.name.chars().count()).fold("Engine".len(), usize::max)
}

fn duel(summary: &Summary) -> Vec<String> {
    let figures = &summary.pairings[0].figures;
    let mut lines = vec![format!(
        "{} against {}: {}",
        summary.engines[0].name,
        summary.engines[1].name,
        results(&figures.results)
    )];
    lines.extend(figures.by_color.iter().map(|(color, own)| format!("  as {color}: {}", results(own))));
    let score = percent(figures.score);
    let Some(interval) = figures.score_interval else {
        let elo = figures.elo.map(|elo| format!(", Elo {elo:+.0}")).unwrap_or_default();
        lines.push(format!("Score {score}{elo}; too little data, or too one-sided, for an interval"));
        return lines;
    };
    let [low, high] = interval.map(|bound| percent(Some(bound)));
    lines.push(format!("Score {score} (95%: {low} to {high}), pairs {:?}", figures.pairs.0));
    let elo = figures.elo.map_or("unknown".into(), |elo| format!("{elo:+.0}"));
    lines.push(format!(
        "Elo {elo} (95%: {}), likelihood of superiority {}",
        interval_text(figures.elo_interval),
        percent(figures.los)
    ));
    if let Some((nelo, interval)) = figures.nelo.zip(figures.nelo_interval) {
        lines.push(format!("nElo {nelo:+.0} (95%: {})", interval_text(interval.map(Some))));
    }
    lines
}

fn ratings(summary: &Summary) -> Vec<String> {
    let mut order: Vec<usize> = (0..summary.engines.len()).collect();
    order.sort_by(|&one, &other| summary.engines[other].rating.total_cmp(&summary.engines[one].rating));
    let crossed = if (3..=MAX_CROSSED).contains(&order.len()) { &order[..] } else { &[] };
    let width = name_width(summary);
    let ranks: String = (1..=crossed.len()).map(|rank| format!("{rank:>8}")).collect();
    let mut lines = vec![format!("  #  {:width$}  Rating   +/-   Score  Games{ranks}", "Engine")];
    for (&at, rank) in order.iter().zip(1..) {
        let Standing { name, rating, rating_interval, figures, .. } = &summary.engines[at];
        // Adding zero turns -0 into 0.
        let rating = rating.round() + 0.0;
        let rating = if summary.anchor.is_some() { format!("{rating:.0}") } else { format!("{rating:+.0}") };
        let margin = rating_interval.map_or("-".into(), |[low, high]| format!("{:.0}", (high - low) / 2.0));
        let scores: String = crossed
            .iter()
            .map(|&other| format!("{:>8}", percent(score_against(summary, at, other))))
            .collect();
        lines.push(format!(
            "{rank:>3}  {name:width$}  {rating:>6} {margin:>5} {:>7} {:>6}{scores}",
            percent(figures.score),
            figures.results.games()
        ));
    }
    lines
}

fn score_against(summary: &Summary, one: usize, other: usize) -> Option<f64> {
    let pairing =
        summary.pairings.iter().find(|pairing| pairing.engines == [one.min(other), one.max(other)])?;
    pairing.figures.score.map(|score| if one < other { score } else { 1.0 - score })
}

fn test(Test { sprt, llr, bounds: [lower, upper], pairs, accepted }: &Test) -> String {
    let verdict = accepted.map_or("no verdict yet".into(), |hypothesis| format!("{hypothesis:?} accepted"));
    format!("SPRT {sprt}: LLR {llr:.2} ({lower:.2} to {upper:.2}) after {pairs} pairs, {verdict}")
}

fn conduct(summary: &Summary) -> Vec<String> {
    let width = name_width(summary);
    let mut lines = vec![format!("{:width$}  Slowest move  Peak memory  Forfeits", "Engine")];
    for Standing { name, conduct, .. } in &summary.engines {
        let memory = conduct.peak_memory.map_or("-".into(), |bytes| format!("{:.1} MB", bytes as f64 / 1e6));
        lines.push(format!(
            "{name:width$}  {:>9} ms  {memory:>11}  {}",
            conduct.slowest_ms,
            counts(&conduct.forfeits)
        ));
    }
    lines
}

fn repeats(summary: &Summary) -> Option<String> {
    let count = summary.repeats;
    (count > 0).then(|| {
        format!(
            "{count} games repeat an earlier one move for move, so the result is less sure than it looks."
        )
    })
}

fn missing(summary: &Summary) -> Option<String> {
    if summary.missing.is_empty() || summary.state == State::Running {
        return None;
    }
    let run =
        |&[first, last]: &[u64; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
    let runs: Vec<String> = summary.missing.iter().take(RUNS_SHOWN).map(run).collect();
    let more = if summary.missing.len() > RUNS_SHOWN { " and more (--json lists them)" } else { "" };
    Some(format!(
        "{} games are missing: {}{more}",
        summary.planned?.saturating_sub(summary.games),
        runs.join(", ")
    ))
}
