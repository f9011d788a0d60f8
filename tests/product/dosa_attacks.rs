//! DOSA's engine finds and avoids forced wins that lie beyond its main search. The solver is the judge.

use stoneline::Limits;
use stoneline::dosa::{Cell, Color, Engine, Position};
use stoneline::game::MoveLimit;

use crate::dosa_solver::solve;

/// Every move of white's loses in three.
const LOST: &str = "d8f7h5g8b8a8f8a2/a3b4c2h2e2f2c5d2/white";
/// White threatens a win in three that begins with a stone that leaves the line.
const BEFORE_A_STONE_LEAVES: &str = "c11a12c10f11i11h11k11d11g11j11a11k12/b3c9b9b8b7b6b5b2b11b12b1b10/red";

fn position(word: &str) -> Position {
    let [red, white, to_move] = word.split('/').collect::<Vec<_>>()[..] else { panic!("{word}") };
    let [red, white] = [red, white].map(|names| {
        let columns = names.bytes().filter(u8::is_ascii_lowercase).map(|letter| usize::from(letter - b'a'));
        let rows: Vec<usize> = names.split(char::is_lowercase).filter_map(|row| row.parse().ok()).collect();
        columns.zip(&rows).map(|(x, row)| Cell::new(x, rows.len() - row).unwrap()).collect::<Vec<_>>()
    });
    Position::from_stones(&red, &white, if to_move == "red" { Color::Red } else { Color::White }).unwrap()
}

fn after_best_move(position: &Position, nodes: u64) -> Position {
    let report = Engine::new().search(position, Limits::default().nodes(nodes));
    assert!(report.nodes < nodes + 1000, "{} nodes", report.nodes);
    let mut after = position.clone();
    after.play(report.best_move().unwrap()).unwrap();
    after
}

fn assert_loses_in_three(position: &Position) {
    for defence in position.legal_moves() {
        let mut defended = position.clone();
        defended.play(defence).unwrap();
        assert!(solve(&defended, MoveLimit::Never, 3, false).is_some(), "{position:?} after {defence:?}");
    }
}

#[test]
fn the_chosen_move_allows_no_win_in_three() {
    for word in [
        "b3a2h2g2d2c2f2e2/b7e7h7c7f7b2d7h8/red",
        "b6b7d6e6f6e2h6h3/b3c1f3a3g7e3d3g3/white",
        "b2c2f2c8d2g2h2h7/a7d8g8c5h6f8g5h8/white",
        "b12c4b10b1b6b11b2b7b4g6b8b9/a3c7c8c9c12c3c10c5c6c1b3c11/white",
        "a3b3c3f7e3d3i3h3k3j3e12b5/a12b12f10d12g12c11i12f12k12j12c12l12/white",
        BEFORE_A_STONE_LEAVES,
    ] {
        for nodes in [1000, 5000] {
            let after = after_best_move(&position(word), nodes);
            assert_eq!(solve(&after, MoveLimit::Never, 3, false), None, "{word} at {nodes} nodes");
        }
    }
}

#[test]
fn a_game_that_outlasts_its_move_limit_is_still_defended() {
    let mut late = position(BEFORE_A_STONE_LEAVES);
    late.set_max_plies(Some(0));
    let mut after = after_best_move(&late, 5000);
    after.set_max_plies(None);
    assert_eq!(solve(&after, MoveLimit::Never, 3, false), None);
}

#[test]
fn a_win_in_four_survives_every_defence() {
    for word in [
        "a4h5f5d2b2e7a1f6/f8b6g5e4c8d8b7a8/white",
        "l9f5i1b1i5g5b9b2a1e4k8k5/b11k11h11j11c11h7h8h4e11g11a11a2/white",
        "c2a2g3f2c4g2l2j10h2i2d2b2/l10l6j12j7f12e12k12b10e8f4g8i1/red",
    ] {
        assert_loses_in_three(&after_best_move(&position(word), 5000));
    }
}

#[test]
fn the_solvers_win_is_played_and_claimed() {
    for (word, moves) in [
        ("b3d3a2d1b2/d4e1a4d2c3/red", 6),
        ("f6f7d7b6c1a6d6/d1a2b1e1c4c7g5/red", 4),
        ("b2d1b1b3c3/c4a3d5d3c1/white", 5),
    ] {
        let mut position = position(word);
        let report = Engine::new().search(&position, Limits::default().nodes(100_000));
        assert_eq!(report.score().unwrap().win_in(), Some(2 * moves - 1), "{word}");
        let ends: Vec<_> = report.lines[0].moves.iter().map(|&turn| position.play(turn).unwrap()).collect();
        assert_eq!(ends.iter().position(Option::is_some), Some(2 * moves as usize - 2), "{word}");
    }
}

#[test]
fn longer_thought_drops_an_attack_that_a_quiet_move_refutes() {
    let after = after_best_move(&position("g6g8f6g3g7g1b8g5/e2f2b7d4a3h6a8h4/red"), 200_000);
    assert_loses_in_three(&after);
}

#[test]
fn a_likely_loss_is_reported_without_being_claimed() {
    let score = Engine::new().search(&position(LOST), Limits::default().nodes(2000)).score().unwrap();
    assert_eq!((score.points(), score.loss_in()), (-400, None));
}

#[test]
fn an_attack_beyond_the_depth_or_the_move_limit_is_not_seen() {
    let points =
        |position: &Position, limits| Engine::new().search(position, limits).score().unwrap().points();
    let mut lost = position(LOST);
    assert!(points(&lost, Limits::default().depth(3)) > -200);
    lost.set_max_plies(Some(5));
    assert_eq!(points(&lost, Limits::default().nodes(2000)), 0);
}
