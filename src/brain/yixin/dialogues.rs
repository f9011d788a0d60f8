//! Yixin-Board's dialogues for Swap2 and Soosyrv. Each step is answered by messages alone.

use std::time::Duration;

use anyhow::{Context, ensure};

use crate::brain::core::Brain;
use crate::game::{Action, Game, Move, OpeningRule, Spot};
use crate::protocol::command::{Row, stones};
use crate::protocol::swap2;

/// The board's usual limits are endless, and it has no button that ends a dialogue's step.
const LONGEST: Duration = Duration::from_secs(10);

fn points(actions: &[Action]) -> impl Iterator<Item = String> {
    actions.iter().filter_map(|action| action.spot()).map(|Spot { x, y }| format!("{x} {y}"))
}

fn yes_or_no(actions: &[Action]) -> &'static str {
    if actions == [Action::Swap] { "YES" } else { "NO" }
}

/// A person should not meet the same opening every time.
fn decide_for_a_person(brain: &mut Brain, game: &Game) -> anyhow::Result<Vec<Action>> {
    let seed = brain.player.seed;
    if seed == 0 {
        brain.player.seed = crate::engine::lot();
    }
    let actions = brain.decide(game, Some(LONGEST));
    brain.player.seed = seed;
    actions
}

fn numbered_stones(first_number: usize, actions: &[Action]) -> Vec<String> {
    points(actions).zip(first_number..).map(|(point, number)| format!("MOVE{number} {point}")).collect()
}

pub(super) fn swap2_step(brain: &mut Brain, step: u8) -> anyhow::Result<()> {
    brain.state.renju()?;
    let shown = brain.state.game()?;
    let stones = if step == 1 { Vec::new() } else { shown.position().history() };
    let actions = decide_for_a_person(brain, &swap2::game_after(shown.setup(), &stones)?)?;
    let answers = match (stones.len(), actions[0]) {
        (0, _) => numbered_stones(1, &actions),
        (3, Action::Defer) => numbered_stones(4, &actions),
        (3, _) => vec![format!("SWAP1 {}", yes_or_no(&actions))],
        _ => vec![format!("SWAP2 {}", yes_or_no(&actions))],
    };
    for answer in answers {
        brain.connection.say(format!("SWAP2 {answer}"));
    }
    Ok(())
}

/// What both players have done before `step`. At step 6, the offered fifth moves follow the four `stones`.
fn soosyrv_actions(step: u8, declared: Option<usize>, stones: &[Move]) -> anyhow::Result<Vec<Action>> {
    let laid = match step {
        1 => 0,
        2 | 3 => 3,
        _ => 4,
    };
    let fits = if step == 6 { stones.len() > laid } else { stones.len() == laid };
    ensure!(fits, "YXSOOSORVSTEP{step} does not fit {} stones", stones.len());
    let (laid, offers) = stones.split_at(laid);
    let mut actions: Vec<Action> = laid.iter().copied().map(Action::Move).collect();
    if step >= 4 {
        let number = if step == 6 { Some(offers.len()) } else { declared };
        let number =
            number.filter(|number| (1..=8).contains(number)).context("there are from 1 to 8 fifth moves")?;
        actions.push(Action::Declare(number as u8));
    }
    if step == 3 || step == 5 {
        actions.push(Action::Stay);
    }
    actions.extend(offers.iter().filter_map(|offer| offer.spot()).map(Action::Offer));
    Ok(actions)
}

pub(super) fn soosyrv_step(
    brain: &mut Brain,
    step: u8,
    declared: Option<usize>,
    rows: &[Row],
) -> anyhow::Result<()> {
    let mut game = brain.state.new_opening(OpeningRule::Soosyrv8)?;
    for action in soosyrv_actions(step, declared, &stones(rows)?)? {
        // The board lets a person offer mirror images, and waits for an answer all the same.
        if let Some(spot) = action.spot() {
            ensure!(
                game.legal_moves().contains(&Move::Place(spot)),
                "a stone is off the board or given twice"
            );
        }
        game.act(action)?;
    }
    let actions = decide_for_a_person(brain, &game)?;
    let point = points(&actions).next().unwrap_or_default();
    let answers = match (step, &actions[..]) {
        // With its rows first, the board then shows the opening the way that books do.
        (1, _) => {
            let spots = actions.iter().filter_map(|action| action.spot());
            let turned: Vec<Action> =
                spots.map(|Spot { x, y }| Action::Move(Move::Place(Spot { x: y, y: x }))).collect();
            numbered_stones(1, &turned)
        }
        (2 | 4, _) => vec![format!("SWAP{} {}", step / 2, yes_or_no(&actions))],
        (3, [_, Action::Declare(number)]) => vec![format!("MOVE4 {point} {number}")],
        (5, _) => {
            let mut answers = vec!["MOVE5 REFRESH".to_owned()];
            answers.extend(points(&actions).map(|point| format!("MOVE5 {point}")));
            answers.push("MOVE5 DONE".into());
            answers
        }
        _ => vec![format!("MOVE5C {point}")],
    };
    for answer in answers {
        brain.connection.say(format!("SOOSORV {answer}"));
    }
    Ok(())
}
