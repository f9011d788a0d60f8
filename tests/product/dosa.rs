use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use stoneline::Limits;
use stoneline::dosa::{Cell, Color, Engine, Layout, Move, Outcome, Position};

use crate::plain;
use crate::support::*;

fn cells(text: &str) -> Vec<Cell> {
    let numbers: Vec<usize> = text.split([' ', ',']).map(|number| number.parse().unwrap()).collect();
    numbers.chunks(2).map(|pair| Cell::new(pair[0], pair[1]).unwrap()).collect()
}

fn step(text: &str) -> Move {
    if text == "PASS" { Move::Pass } else { Move::Step { from: cells(text)[0], to: cells(text)[1] } }
}

fn scattered(size: usize, seed: u64) -> Position {
    let mut all: Vec<Cell> = (0..size * size).map(|at| Cell::new(at % size, at / size).unwrap()).collect();
    all.shuffle(&mut random(seed));
    Position::from_stones(&all[..size], &all[size..2 * size], Color::Red).unwrap()
}

#[test]
fn moves_and_wins_equal_the_plain_rules_and_undo_restores() {
    let (mut passes, mut wins) = (0, 0);
    for seed in 0..400 {
        let random = &mut random(seed);
        let mut position = scattered(if seed % 4 == 0 { random.random_range(3..=20) } else { 3 }, seed);
        let start = format!("{position:?}");
        for _ in 0..40 {
            let in_line = |color| {
                let stones = position.stones(color);
                stones.iter().all(|cell| cell.x() == stones[0].x())
                    || stones.iter().all(|cell| cell.y() == stones[0].y())
            };
            assert_eq!(
                matches!(position.outcome(), Some(Outcome::Line(_))),
                in_line(Color::Red) || in_line(Color::White)
            );
            let Some(&turn) = position.legal_moves().choose(random) else {
                wins += 1;
                break;
            };
            assert_eq!(position.legal_moves(), plain::dosa_moves(&position));
            passes += usize::from(turn == Move::Pass);
            position.play(turn).unwrap();
        }
        while position.undo().is_some() {}
        assert_eq!(format!("{position:?}"), start);
    }
    assert!(passes > 5 && wins > 50, "{passes} passes, {wins} wins");
}

#[test]
fn the_third_occurrence_and_the_move_limit_draw() {
    let mut position = Position::new(8, Layout::Mirrored, Color::Red).unwrap();
    let shuffle = ["0,0,0,1", "0,7,0,6", "0,1,0,0", "0,6,0,7"].map(step);
    let outcomes: Vec<_> = shuffle.iter().cycle().take(8).map(|&turn| position.play(turn).unwrap()).collect();
    assert_eq!(outcomes, [[None; 7].as_slice(), &[Some(Outcome::Repetition)]].concat());
    position.set_max_plies(Some(9));
    assert_eq!(position.play(step("0,0,0,1")), Ok(Some(Outcome::Repetition)));
    position.undo();
    assert_eq!(position.play(step("2,0,2,3")), Ok(Some(Outcome::MoveLimit)));
}

#[test]
fn perft_equals_the_published_counts() {
    let Some(path) = test_data("dosa/perft.tsv") else { return };
    for row in table(&path) {
        let line = format!(
            "dosa perft --size {} --layout {} --first {} --depth {}",
            row["n"], row["layout"], row["first"], row["depth"]
        );
        assert_eq!(Desk::new().run(&line).text().trim(), row["count"], "{line}");
    }
}

#[test]
fn play_on_solved_boards_keeps_the_published_value() {
    let Some(path) = test_data("dosa/solved.tsv") else { return };
    for row in table(&path) {
        let position =
            Position::from_stones(&cells(&row["mover"]), &cells(&row["opponent"]), Color::Red).unwrap();
        let report = Engine::new().search(&position, Limits::default());
        assert!(
            row["keeping_moves"].split(' ').any(|turn| Some(step(turn)) == report.best_move()),
            "{row:?}"
        );
        assert_eq!(
            report.score().unwrap().win_in().map_or("draw".into(), |plies| format!("win {plies}")),
            row["value"]
        );
    }
}

#[test]
fn solve_prints_the_value_and_a_census_that_adds_up() {
    let census = Desk::new().run("dosa solve --size 3 --layout rotated --json").json();
    assert_eq!((&census["red_first"], &census["longest_win"]), (&"draw".into(), &15.into()));
    let decided: u64 =
        census["by_plies"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum();
    assert_eq!(census["positions"], decided + census["draws"].as_u64().unwrap());
    Desk::new().run("dosa solve --size 5").fails(2, "3..=4");
}

#[test]
fn announced_wins_come_true_without_repeating_into_a_draw() {
    let (mut engine, mut announced) = (Engine::new(), 0);
    for seed in 0..240 {
        let mut position = scattered(3 + seed as usize % 3, seed);
        let limits = Limits::default().nodes(4000);
        let Some(plies) = engine.search(&position, limits).score().and_then(|score| score.win_in()) else {
            continue;
        };
        for _ in 0..plies + 20 {
            engine.search(&position, limits).best_move().map(|turn| position.play(turn).unwrap());
        }
        assert_eq!(position.outcome(), Some(Outcome::Line(Color::Red)), "seed {seed}");
        announced += 1;
    }
    assert!(announced > 30, "{announced}");
}

#[test]
fn a_repetition_or_the_move_limit_saves_a_lost_game() {
    // White's stone 1 is one step from completing row 4, and red cannot reach 0,4.
    let (red, white) = (cells("4,0 3,0 0,0 2,1 1,1"), cells("0,3 1,4 2,4 3,4 4,4"));
    let mut position = Position::from_stones(&red, &white, Color::Red).unwrap();
    let search = |position: &Position| Engine::new().search(position, Limits::default().depth(4));
    assert_eq!(search(&position).score().unwrap().loss_in(), Some(2));
    let mut last_ply = position.clone();
    last_ply.set_max_plies(Some(1));
    assert_eq!(search(&last_ply).score().unwrap().points(), 0);
    // White dawdles, and the position after 4,0,4,1 occurs twice.
    for turn in ["4,0,4,1", "0,3,0,2", "4,1,4,0", "0,2,0,3"].iter().cycle().take(8) {
        position.play(step(turn)).unwrap();
    }
    let report = search(&position);
    assert_eq!((report.best_move(), report.score().unwrap().points()), (Some(step("4,0,4,1")), 0));
}

#[test]
fn the_engine_beats_the_baselines_and_its_weakest_level() {
    // Level 1 holds about one game in twenty to a draw.
    for (rival, size, games, least) in
        [("--player random", 12, 4, 4), ("--player racer", 12, 4, 4), ("--level 1", 8, 12, 10)]
    {
        let line = format!(
            "match --game dosa --size {size} --engine stoneline --engine 'stoneline {rival}' --nodes 5000 --games {games} --json"
        );
        let result = &Desk::new().run(&line).json()["pairings"][0];
        assert!(result["wins"].as_u64().unwrap() >= least && result["losses"] == 0, "{rival}: {result}");
    }
}
