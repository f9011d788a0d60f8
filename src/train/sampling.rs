//! How much of a game self-play searches, and what the game then stands for.

use super::data::{Finish, Playout, Turn};
use crate::engine::{Limits, value};

/// The searched moves of one side line.
pub(super) const SIDE_LINE_PLIES: usize = 6;
/// Most games that stay this level for this long are cut short; the rest teach what draws look like.
pub(super) const LEVEL_SCORE: i32 = 50;
pub(super) const LEVEL_PLIES: usize = 24;
/// One in so many is played to its end.
pub(super) const PLAYED_OUT: u32 = 3;

/// For a move of about `nodes` nodes.
pub(super) fn limits(nodes: u64) -> Limits {
    Limits { target_nodes: Some(nodes * 3 / 4), playing: true, ..Limits::default().nodes(3 * nodes) }
}

/// A game's file does not mark side lines, but hardly any other game is as short.
pub(super) fn is_side_line(game: &Playout) -> bool {
    game.turns.len() <= SIDE_LINE_PLIES
}

/// How many games the result of `game` stands for: one that was played out also stands for those that
/// were cut short, which have none. A side line is too short to end in a draw, so its wins would mislead.
pub(super) fn games_represented(game: &Playout) -> f32 {
    let is_level = |turn: &Turn| i32::from(turn.score).abs() <= LEVEL_SCORE;
    let has_result = match game.finish {
        Finish::Scored => game.turns.last().is_some_and(|turn| value::is_decided(turn.score.into())),
        Finish::Drawn => true,
        Finish::Truncated => false,
    };
    let stayed_level = game.turns.split(|turn| !is_level(turn)).any(|run| run.len() >= LEVEL_PLIES);
    match (has_result && !is_side_line(game), stayed_level) {
        (false, _) => 0.0,
        (true, false) => 1.0,
        (true, true) => PLAYED_OUT as f32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Point, Rule, Size};

    #[test]
    fn a_game_that_was_played_out_stands_for_those_that_were_cut() {
        let represented = |level: usize, last: i16, finish: Finish| {
            let turn = |score| Turn { played: Point::CORNER, best: Point::CORNER, score };
            let turns = std::iter::repeat_n(0, level).chain([last]).map(turn).collect();
            let (rule, size, opening) = (Rule::Renju, Size::STANDARD, Vec::new());
            games_represented(&Playout { number: 0, rule, size, finish, opening, turns })
        };
        assert_eq!(represented(10, 29_995, Finish::Scored), 1.0);
        assert_eq!([represented(23, 0, Finish::Scored), represented(5, 29_995, Finish::Scored)], [0.0; 2]);
        assert_eq!([represented(40, -29_996, Finish::Scored), represented(190, 0, Finish::Drawn)], [3.0; 2]);
        assert_eq!(represented(10, 29_995, Finish::Truncated), 0.0);
    }
}
