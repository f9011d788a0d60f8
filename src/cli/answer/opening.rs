//! An opening's table and a balance search, as text.

use super::lines::line_text;
use crate::analysis::{Balance, OpeningAdvice, Preparation, TableCell, TableRow, ValuedOpening};
use crate::cli::columns::columns;
use crate::engine::Score;
use crate::game::{Game, Move, Named, OpeningRule, spaced};

fn percent(score: Score) -> String {
    match (score.win_in(), score.loss_in()) {
        (Some(_), _) => "win".into(),
        (_, Some(_)) => "loss".into(),
        _ => format!("{:.0}%", 100.0 * score.rounded_chance()),
    }
}

fn table_lines(rule: OpeningRule, table: &[TableRow]) -> Vec<String> {
    let most = table.iter().map(|row| row.fifths.len()).max().unwrap_or(0);
    let numbers = (1..=most).map(|number| format!("N={number}"));
    let mut rows = vec![["4th".into(), "Value".into()].into_iter().chain(numbers).collect()];
    for row in table {
        let cell = |TableCell { line, depth, .. }: &TableCell| {
            format!("{} {}/{depth}", line.first, percent(line.score))
        };
        let start = [row.fourth.to_string(), percent(row.value)];
        rows.push(start.into_iter().chain(row.fifths.iter().map(cell)).collect());
    }
    let heading = [
        format!("Each fourth move's value for its player under {rule}, and black's Nth best fifth move"),
        "with black's win chance and the depth of its search:".into(),
    ];
    heading.into_iter().chain(columns(&rows)).collect()
}

fn omissions(left_out: usize, unsearched: &[Named<Move>]) -> Option<String> {
    let moves = if left_out == 1 { "move is" } else { "moves are" };
    match unsearched {
        _ if left_out == 0 => None,
        [] => Some(format!("{left_out} other fourth {moves} left out.")),
        _ => Some(format!(
            "{left_out} other fourth {moves} left out. Not searched yet: {}.",
            spaced(unsearched)
        )),
    }
}

fn best_play(rule: OpeningRule, advice: &OpeningAdvice) -> String {
    let OpeningAdvice { fourth, number, fifth, score, steady, .. } = *advice;
    let fifths = match (rule, number) {
        (OpeningRule::Taraguchi10, 1) => format!("the one fifth move {fifth}"),
        _ => format!("N={number}"),
    };
    let doubt = if steady == Some(false) {
        " That score was still moving; more time may change the advice."
    } else {
        ""
    };
    format!("Under {rule}: fourth move {fourth} and {fifths} leave black {}.{doubt}", percent(score))
}

fn swap_advice(game: &Game, rule: OpeningRule, advice: &OpeningAdvice) -> Option<&'static str> {
    let is_levelled = matches!(rule, OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10);
    Some(match (game.moves().len(), advice.swap?) {
        (3, true) if is_levelled => "swap, since no fourth move quite levels the game",
        (3, true) => "swap, and take black",
        (3, false) => "stay with white",
        (_, true) if rule == OpeningRule::Soosyrv8 => "swap, and take white",
        (_, true) => "swap, and choose a colour after the opponent's fifth move",
        (_, false) if rule == OpeningRule::Soosyrv8 => "stay with black",
        (_, false) if advice.number > 1 => "stay with black, and offer ten fifth moves",
        (_, false) => "do not offer ten; play the level fifth move, or swap",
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
        Preparation::Table { table, advice, left_out, unsearched } => {
            let mut lines = table_lines(rule, table);
            lines.extend(omissions(*left_out, unsearched));
            lines.push(best_play(rule, advice));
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
