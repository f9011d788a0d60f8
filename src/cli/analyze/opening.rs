//! An opening's table and a balance search, as text.

use crate::analysis::{Advice, Balanced, Fourth, Preparation};
use crate::engine::Score;
use crate::game::{Game, OpeningRule};

fn percent(score: Score) -> String {
    match (score.win_in(), score.loss_in()) {
        (Some(_), _) => "win".into(),
        (_, Some(_)) => "loss".into(),
        _ => format!("{:.0}%", 100.0 * score.rounded_chance()),
    }
}

fn table_lines(game: &Game, table: &[Fourth]) -> Vec<String> {
    let most = table.iter().map(|row| row.fifths.len()).max().unwrap_or(0);
    let numbers: String = (1..=most).map(|number| format!("{:<9}", format!("N={number}"))).collect();
    let row = |row: &Fourth| {
        let cell = |fifth: &crate::Line<_>| {
            format!("{:<9}", format!("{} {}", game.name(fifth.moves[0]), percent(fifth.score)))
        };
        format!("{:>4}  {}", game.name(row.turn), row.fifths.iter().map(cell).collect::<String>().trim_end())
    };
    let heading = "Black's win chance with N fifth moves offered, of which white keeps the last:";
    [heading.into(), format!(" 4th  {}", numbers.trim_end())]
        .into_iter()
        .chain(table.iter().map(row))
        .collect()
}

fn swap_advice(game: &Game, rule: OpeningRule, advice: &Advice) -> Option<&'static str> {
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

pub(in crate::cli) fn text(game: &Game, preparation: &Preparation) -> Vec<String> {
    let rule = game.setup().opening_rule.unwrap_or(OpeningRule::Free);
    match preparation {
        Preparation::Colours(score) => {
            let advice = if score.points() > 0 { "swap, and take black" } else { "stay with white" };
            vec![format!("Black's win chance: {}. Advice under {rule}: {advice}.", percent(*score))]
        }
        Preparation::Openings(openings) => {
            let rows = openings.iter().map(|(opening, moves, advice)| {
                let (moves, chance, fourth) =
                    (game.names(moves).join(" "), percent(advice.score), game.name(advice.fourth));
                format!("{opening:<14} {moves:<11} {chance:>5}  {fourth:<4} {:>2}", advice.number)
            });
            let heading = [
                format!("Black's win chance under {rule}, with best play:"),
                format!("{:<26} black  4th   N", "Opening"),
            ];
            heading.into_iter().chain(rows).collect()
        }
        Preparation::Table(table, advice) => {
            let mut lines = table_lines(game, table);
            let (fourth, number, chance) = (game.name(advice.fourth), advice.number, percent(advice.score));
            lines.push(format!("Under {rule}: fourth move {fourth} and N={number} leave black {chance}."));
            lines.extend(
                swap_advice(game, rule, advice)
                    .map(|advice| format!("Advice for the player who may swap: {advice}.")),
            );
            lines
        }
    }
}

pub(super) fn balance_text(game: &Game, percent: u8, ways: &[Balanced]) -> Vec<String> {
    let way = |(way, rank): (&Balanced, usize)| {
        format!(
            "{rank:>2}. {:>5.1}%  {:>6}  {}",
            100.0 * way.score.win_chance(),
            way.score,
            game.names(&way.moves).join(" ")
        )
    };
    let heading = format!("Nearest to a win chance of {percent}% for {}:", game.mover_name());
    std::iter::once(heading).chain(ways.iter().zip(1..).map(way)).collect()
}
