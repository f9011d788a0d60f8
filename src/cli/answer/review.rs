//! A game's review, as text.

use crate::analysis::{ReviewReport, Summary};
use crate::cli::language::Language;
use crate::cli::output::printable;
use crate::text::one_line;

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
