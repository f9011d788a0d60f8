//! A game's review and the summary of many, as text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::{LossCause, LossSummary, Phase, ReviewReport, Summary};
use crate::cli::language::Language;
use crate::cli::output::printable;
use crate::text::one_line;

const OPENINGS_SHOWN: usize = 8;

/// `source` says which game it is.
pub(in crate::cli) fn review_text(source: &str, summary: &Summary, report: &ReviewReport) -> String {
    let is_named = report.players.0.iter().any(|name| !name.is_empty());
    let players = if is_named { format!(": {}", report.players.0.join(" - ")) } else { String::new() };
    let mut lines = vec![
        one_line(&format!("{source}{players}")),
        format!(
            "{}, {}, {}",
            report.title,
            Language::English.moves(report.review.moves.len()),
            report.verdict
        ),
    ];
    if summary.rule_assumed {
        lines.push("  Note: the file names no rule, so this one is assumed; --rule names it.".into());
    }
    lines.extend(summary.notes.iter().map(|note| format!("  Note: {note}.")));
    let known = report.review.moves.iter().take_while(|judged| judged.in_book).count();
    if known > 0 {
        lines.push(format!("  The game follows the book up to move {known}."));
    }
    for (judged, before) in report.review.moves.iter().zip(&report.review.games) {
        let Some(remark) = &judged.remark else { continue };
        lines.push(format!("{:>4}. {} {}: {remark}", judged.number, judged.side, judged.played));
        lines.extend(before.notation().map(|position| format!("      Before it: {position}")));
    }
    if report.review.moves.iter().all(|judged| judged.remark.is_none()) {
        lines.push("  No blunder was found.".into());
    }
    printable(&(lines.join("\n") + "\n"))
}

pub(in crate::cli) fn losses_text(summary: &LossSummary) -> String {
    let mut paragraphs = Vec::new();
    for player in &summary.players {
        let games = if player.games == 1 { "game" } else { "games" };
        let mut lines =
            vec![format!("{} lost {} of {} {games}", one_line(&player.name), player.lost, player.games)];
        if player.lost > 0 {
            let mut openings = rows(&player.by_opening, String::clone);
            if openings.len() > OPENINGS_SHOWN + 1 {
                let others = openings.split_off(OPENINGS_SHOWN);
                let losses = others.iter().map(|(count, _)| count).sum();
                openings.push((losses, format!("in {} other openings", others.len())));
            }
            let tables = [
                ("By cause", rows(&player.by_cause, cause_text)),
                ("By phase", rows(&player.by_phase, phase_text)),
                ("By colour", rows(&player.by_colour, ToString::to_string)),
                ("By opening", openings),
            ];
            for (title, rows) in tables {
                for (at, (count, label)) in rows.iter().enumerate() {
                    lines.push(format!("  {:10} {count:>4}  {label}", if at == 0 { title } else { "" }));
                }
            }
        }
        paragraphs.push(lines.join("\n"));
    }
    printable(&paragraphs.join("\n\n"))
}

/// The largest count first.
fn rows<K>(counts: &BTreeMap<K, u64>, label: fn(&K) -> String) -> Vec<(u64, String)> {
    let mut rows: Vec<(u64, String)> = counts.iter().map(|(key, &count)| (count, label(key))).collect();
    rows.sort_by_key(|&(count, _)| Reverse(count));
    rows
}

fn cause_text(cause: &LossCause) -> String {
    let text = match cause {
        LossCause::Forfeit(cause) => return format!("forfeited: {cause}"),
        LossCause::Foul => "played a foul",
        LossCause::OverlookedFour => "overlooked a win in one move, such as a four or a five",
        LossCause::AllowedForcedWin => "allowed a forced win",
        LossCause::MissedForcedWin => "had missed its own forced win",
        LossCause::Outplayed => "was slowly outplayed",
        LossCause::LostOpening => "was lost from the opening as given",
        LossCause::Unexplained => "was not yet lost on the board",
    };
    text.into()
}

fn phase_text(phase: &Phase) -> String {
    match phase {
        Phase::Opening => format!("opening (moves 1 to {})", Phase::OPENING_END),
        Phase::Middle => format!("middle game (moves {} to {})", Phase::OPENING_END + 1, Phase::MIDDLE_END),
        Phase::Late => format!("late (from move {})", Phase::MIDDLE_END + 1),
    }
}
