//! The steps of an opening rule, as a player types and reads them.

use anyhow::{Context, bail};

use crate::game::{Action, Due, Game};

/// Whose turn it is, and what to type.
pub(super) fn prompt(game: &Game, due: Due) -> String {
    let ways = [
        due.swap.then_some("swap"),
        (due.swap && !due.defer).then_some("stay"),
        due.defer.then_some("defer"),
        (due.stone || due.choose).then_some("a point"),
        due.declare.map(|_| "a number"),
        (due.offers > 0).then_some(if due.stone { "offer and its points" } else { "their points" }),
    ];
    let ways: Vec<&str> = ways.into_iter().flatten().collect();
    let declared =
        game.declared().filter(|_| due.swap).map(|number| format!(" ({number} fifth moves are declared)"));
    format!("Opening{}: {}. Type {}.", declared.unwrap_or_default(), due.describe(), ways.join(", or "))
}

/// What `line` does where `due` is due. Several steps may share a line.
pub(super) fn parse(game: &Game, due: Due, line: &str) -> anyhow::Result<Vec<Action>> {
    let mut offering = due.offers > 0 && !due.stone;
    let mut actions = Vec::new();
    for word in line.to_ascii_lowercase().split([' ', ':', ',']).filter(|word| !word.is_empty()) {
        match word {
            "offer" => offering = true,
            "declare" | "choose" | "keep" => {}
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                actions.push(Action::Declare(word.parse().ok().context("that number is too large")?));
            }
            _ => {
                let offered =
                    |action: Action| action.spot().filter(|_| offering).map_or(action, Action::Offer);
                actions.extend(game.setup().parse_actions(word)?.into_iter().map(offered));
            }
        }
    }
    if actions.is_empty() {
        bail!("the opening rule asks to {}", due.describe());
    }
    Ok(actions)
}

/// Such as `stays, plays g7 and declares 4`.
pub(super) fn describe(game: &Game, actions: &[Action]) -> String {
    let run = |run: &[Action]| {
        let points: Vec<String> =
            run.iter().filter_map(|action| Some(game.spot_name(action.spot()?))).collect();
        match run[0] {
            Action::Swap => "swaps".into(),
            Action::Stay => "does not swap".into(),
            Action::Defer => "leaves the choice to its opponent".into(),
            Action::Declare(number) => format!("declares {number}"),
            Action::Offer(_) => format!("offers {}", points.join(" ")),
            Action::Choose(_) => format!("keeps {}", points.join(" ")),
            Action::Move(_) => format!("plays {}", points.join(" ")),
        }
    };
    let runs = actions.chunk_by(|one, other| std::mem::discriminant(one) == std::mem::discriminant(other));
    runs.map(run).collect::<Vec<String>>().join(", and ")
}
