//! An opening's table and a balance search, as text.

use super::lines::line_text;
use crate::analysis::{Balance, OpeningAdvice, Preparation, ScoredLine, TableRow, ValuedOpening};
use crate::engine::Score;
use crate::game::{Game, OpeningRule, spaced};

fn percent(score: Score) -> String {
    match (score.win_in(), score.loss_in()) {
        (Some(_), _) => "win".into(),
        (_, Some(_)) => "loss".into(),
        _ => format!("{:.0}%", 100.0 * score.rounded_chance()),
    }
}

fn table_lines(table: &[TableRow]) -> Vec<String> {
    let most = table.iter().map(|row| row.fifths.len()).max().unwrap_or(0);
    let numbers: String = (1..=most).map(|number| format!("{:<9}", format!("N={number}"))).collect();
    let mut lines = vec![
        "Black's win chance with N fifth moves offered, of which white keeps the last:".into(),
        format!(" 4th  {}", numbers.trim_end()),
    ];
    for row in table {
        let cell = |fifth: &ScoredLine| format!("{:<9}", format!("{} {}", fifth.first, percent(fifth.score)));
        let cells: String = row.fifths.iter().map(cell).collect();
        lines.push(format!("{:>4}  {}", row.fourth, cells.trim_end()));
    }
    lines
}

fn swap_advice(game: &Game, rule: OpeningRule, advice: &OpeningAdvice) -> Option<&'static str> {
    let is_levelled = matches!(rule, OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10);
    Some(match (game.moves().len(), advice.swap?) {
        (3, true) if is_levelled => "swap, since no fourth move levels the game",
        (3, true) => "swap, and take black",
        (3, false) => "stay with white",
        (_, true) => "swap, and take white",
        (_, false) if rule == OpeningRule::Soosyrv8 => "stay with black",
        (_, false) if advice.score.points() > 0 => "stay with black, and offer ten fifth moves",
        (_, false) => "do not offer ten; a level fifth move is to be had (--balance 1)",
    })
}

pub(super) fn preparation_text(game: &Game, preparation: &Preparation) -> Vec<String> {
    let rule = game.setup().opening_rule.unwrap_or(OpeningRule::Free);
    match preparation {
        Preparation::Colours { advice } => {
            let choice = if advice.swap { "swap, and take black" } else { "stay with white" };
            vec![format!("Black's win chance: {}. Advice under {rule}: {choice}.", percent(advice.score))]
        }
        Preparation::Openings { openings } => {
            let mut lines = vec![
                format!("Black's win chance under {rule}, with best play:"),
                format!("{:<26} black  4th   N", "Opening"),
            ];
            for ValuedOpening { opening, moves, advice } in openings {
                let OpeningAdvice { fourth, number, score, .. } = *advice;
                lines.push(format!(
                    "{opening:<14} {:<11} {:>5}  {fourth:<4} {number:>2}",
                    spaced(moves),
                    percent(score)
                ));
            }
            lines
        }
        Preparation::Table { table, advice } => {
            let mut lines = table_lines(table);
            let OpeningAdvice { fourth, number, score, .. } = *advice;
            lines.push(format!(
                "Under {rule}: fourth move {fourth} and N={number} leave black {}.",
                percent(score)
            ));
            if let Some(advice) = swap_advice(game, rule, advice) {
                lines.push(format!("Advice for the player who may swap: {advice}."));
            }
            lines
        }
    }
}

pub(super) fn balance_text(game: &Game, found: &Balance) -> Vec<String> {
    let heading =
        format!("Nearest to a win chance of {:.0}% for {}:", 100.0 * found.chance, game.mover_name());
    let ways =
        found.balance.iter().zip(1..).map(|(way, rank)| format!("{rank:>2}. {}", line_text(game, way)));
    std::iter::once(heading).chain(ways).collect()
}
