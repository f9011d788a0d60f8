//! DOSA's solver, against solved positions and a plain search; and the engine against walls.

use rand::seq::SliceRandom;
use serde_json::json;
use stoneline::Limits;
use stoneline::analysis::{Analyst, Silent, SolveRequest, Verdict};
use stoneline::dosa::{Cell, Color, Move, Outcome, Position};
use stoneline::game::{self, Game, MoveLimit};

use crate::support::*;

/// Whether the side to move wins in `moves` after `turn`, by the public rules alone.
pub fn wins_by(position: &Position, turn: Move, moves: usize) -> bool {
    let mut after = position.clone();
    match after.play(turn).unwrap() {
        Some(outcome) => matches!(outcome, Outcome::Line(_)),
        None => moves > 1 && after.legal_moves().into_iter().all(|reply| loses_by(&after, reply, moves - 1)),
    }
}

/// Whether the opponent wins in `moves` after `turn`.
pub fn loses_by(position: &Position, turn: Move, moves: usize) -> bool {
    let mut after = position.clone();
    after.play(turn).unwrap().is_none()
        && after.legal_moves().into_iter().any(|next| wins_by(&after, next, moves))
}

/// The plies of the shortest win in at most `within` moves, which the checker has verified.
pub fn solve(position: &Position, limit: MoveLimit, within: usize, tables: bool) -> Option<usize> {
    let request = SolveRequest { within: Some(within), tables, verify: true, ..SolveRequest::default() };
    let mut game = Game::from_position(game::Position::Dosa(position.clone()), limit);
    let solution = Analyst::new().solve(&game, &request, Limits::default(), &mut Silent).unwrap();
    assert_ne!(solution.answer, Verdict::Unknown, "it has no limit");
    let (line, attacker) = (solution.win()?, game.to_move());
    assert!(line.iter().all(|&step| game.play(step).is_ok()));
    assert_eq!(game.ending().and_then(|ending| ending.winner()), Some(attacker));
    Some(line.len())
}

#[test]
fn solved_positions_get_their_exact_lengths_with_and_without_tables() {
    let Some(path) = test_data("dosa/solved.tsv") else { return };
    for row in table(&path) {
        let cell = |text: &str| {
            text.split_once(',').and_then(|(x, y)| Cell::new(x.parse().ok()?, y.parse().ok()?)).unwrap()
        };
        let [mover, other] =
            ["mover", "opponent"].map(|side| row[side].split(' ').map(cell).collect::<Vec<_>>());
        let position = Position::from_stones(&mover, &other, Color::Red).unwrap();
        let plies: Option<usize> = row["value"].strip_prefix("win ").map(|plies| plies.parse().unwrap());
        assert_eq!(
            solve(&position, MoveLimit::Never, 8, false),
            plies.filter(|&plies| plies <= 15),
            "{row:?}"
        );
        assert_eq!(solve(&position, MoveLimit::Never, 20, true), plies, "{row:?}");
    }
}

#[test]
fn the_solver_equals_a_plain_search_with_repetitions_and_limits() {
    let mut lengths = [0; 6];
    for seed in 0..1500 {
        let size = 3 + seed as usize % 2;
        let mut cells: Vec<Cell> =
            (0..size * size).filter_map(|at| Cell::new(at % size, at / size)).collect();
        cells.shuffle(&mut random(seed));
        let mut position = Position::from_stones(&cells[..size], &cells[size..2 * size], Color::Red).unwrap();
        // Out and back, and half as far again, so that some positions have been seen twice.
        let mut made: Vec<Move> = Vec::new();
        for ply in 0..seed as usize % 8 {
            let turn = match ply.checked_sub(2).map(|earlier| made[earlier]) {
                Some(Move::Step { from, to }) => Move::Step { from: to, to: from },
                _ => position.legal_moves().first().copied().unwrap_or(Move::Pass),
            };
            if position.outcome().is_some() || position.play(turn).is_err() {
                break;
            }
            made.push(turn);
        }
        let limit = made.len() + [3, 4, 50][seed as usize % 3];
        position.set_max_plies(Some(limit));
        if position.outcome().is_none() {
            let wins_in = |moves: &usize| {
                position.legal_moves().into_iter().any(|turn| wins_by(&position, turn, *moves))
            };
            let plies = (1..=3).find(wins_in).map(|moves| 2 * moves - 1);
            assert_eq!(solve(&position, MoveLimit::At(limit), 3, seed % 5 == 0), plies, "seed {seed}");
            lengths[plies.unwrap_or(0)] += 1;
        }
    }
    assert!([0, 1, 3, 5].iter().all(|&plies| lengths[plies] > 5), "{lengths:?}");
}

#[test]
fn the_command_answers_win_none_and_unknown_in_renjus_json() {
    let desk = Desk::new();
    let won = desk.run("solve b3e3f3f2a1d3/c5d5b6e6b1a6/red --verify --json").json();
    assert_eq!(
        ["answer", "moves", "shortest", "verified"].map(|field| &won[field]),
        [&json!("win"), &json!(3), &json!(true), &json!(true)]
    );
    for field in desk.run("solve h8 --nodes 100 --json").json().as_object().unwrap().keys() {
        assert!(won.get(field).is_some(), "{field}");
    }
    let by_stones = "solve --game dosa --red 'b3 e3 f3 f2 a1 d3' --white 'c5 d5 b6 e6 b1 a6' --to-move red";
    assert_eq!(desk.run(&format!("{by_stones} --json")).json()["line"], won["line"]);
    assert_has(
        &desk.run(&format!("{by_stones} --within 2")).text(),
        &["Position: b3e3f3f2a1d3/c5d5b6e6b1a6/red", "none: red has no forced win within 2"],
    );
    assert_eq!(desk.run(&format!("{by_stones} --max-plies 4 --json")).json()["answer"], "none");
    let open = desk.run("solve e4a3d5a5a4f5/e3d2f2d3b2c2/red --nodes 2000 --json").json();
    assert!(open["answer"] == "unknown" && open["none_within"].as_u64() >= Some(4), "{open}");
}

#[cfg(unix)]
#[test]
fn a_wall_stops_a_racer_and_falls_to_a_siege() {
    let desk = Desk::new();
    let against_wall = |engine: &str| {
        let line = format!(
            "match --game dosa --engine '{engine}' --engine 'stoneline --player wall' --nodes 2000 --games 10 --concurrency 2 --json"
        );
        let pairing = desk.run(&line).json()["pairings"][0].clone();
        ["wins", "losses"].map(|result| pairing[result].as_u64().unwrap())
    };
    assert!(matches!(against_wall("stoneline --player racer"), [0..=2, 0]));
    assert!(matches!(against_wall("stoneline"), [7..=10, 0]));
    desk.run("brain --game dosa --player wall-0").fails(2, "wall-1 to wall-20");
}
