use rand::Rng;
use rand::seq::IndexedRandom;
use stoneline::Limits;
use stoneline::renju::{Answer, Color, Engine, Method, Outcome, Position, Rule, Size, Solver};

use crate::support::*;

fn first_move(position: &Position, method: Method) -> Option<String> {
    match Solver::new(method).shortest(true).solve(position).unwrap() {
        Answer::Win(proof) => {
            proof.verify(position).map(|()| Some(position.size().name(proof.line()[0]))).unwrap()
        }
        Answer::None => None,
        Answer::Unknown => panic!("there is no time limit"),
    }
}

/// Positions from quick, careless self-play.
fn positions(count: usize) -> Vec<Position> {
    let (mut engine, mut positions, random) = (Engine::new(), Vec::new(), &mut random(7));
    while positions.len() < count {
        let mut position = Position::new(
            *[Rule::Renju, Rule::Renju, Rule::Renju, Rule::Freestyle, Rule::Exact].choose(random).unwrap(),
            Size::STANDARD,
        );
        loop {
            let lines = engine.search(&position, Limits::default().nodes(600).lines(3)).lines;
            let line = &lines[if random.random_ratio(1, 4) { lines.len() - 1 } else { 0 }];
            let point = if position.stones().len() < 3 {
                *position.legal_moves().choose(random).unwrap()
            } else {
                line.moves[0]
            };
            if position.play(point).unwrap().is_some() || position.stones().len() > 90 {
                break;
            }
            positions.extend((position.stones().len() > 8).then(|| position.clone()));
        }
    }
    positions.truncate(count);
    positions
}

/// Returns the number of proofs checked, for each method.
fn check_proofs(count: usize) -> [usize; 2] {
    let positions = positions(count);
    [Method::Vcf, Method::Vct].map(|method| {
        let proved = |position: &&Position| match Solver::new(method).nodes(5000).solve(position).unwrap() {
            Answer::Win(proof) => {
                proof.verify(position).map(|()| true).unwrap_or_else(|flaw| panic!("{position:?}: {flaw}"))
            }
            _ => false,
        };
        positions.iter().filter(proved).count()
    })
}

#[test]
fn proofs_of_self_play_positions_pass_the_checker() {
    assert!(check_proofs(600).iter().all(|&proofs| proofs > 20));
}

#[test]
#[ignore = "takes minutes"]
fn proofs_of_ten_thousand_positions_pass_the_checker() {
    let proofs = check_proofs(10_000);
    println!("VCF and VCT proofs: {proofs:?}");
    assert!(proofs.iter().all(|&proofs| proofs > 400));
}

/// Whether fours win in `moves`, found by trying every point.
fn plain_vcf(position: &mut Position, moves: usize) -> bool {
    let makes_five =
        |position: &Position, point| matches!(position.clone().play(point), Ok(Some(Outcome::Five(_))));
    let near = |position: &Position| {
        let close = |point: &stoneline::renju::Point| {
            position
                .stones()
                .iter()
                .any(|stone| stone.x().abs_diff(point.x()).max(stone.y().abs_diff(point.y())) <= 2)
        };
        position.legal_moves().into_iter().filter(close).collect::<Vec<_>>()
    };
    let candidates = near(position);
    candidates.iter().any(|&point| makes_five(position, point))
        || (moves > 0
            && candidates.into_iter().any(|point| {
                position.play(point).unwrap();
                let wins = position.legal_moves().into_iter().rev().all(|reply| {
                    let holds = position.play(reply).unwrap().is_some()
                        || !(plain_vcf(position, 0) || is_block(position) && plain_vcf(position, moves - 1));
                    position.undo();
                    !holds
                });
                position.undo();
                wins
            }))
}

/// Whether the last stone stands where the opponent could have made five.
fn is_block(position: &Position) -> bool {
    let stones = |color| {
        position.stones()[..position.stones().len() - 1]
            .iter()
            .copied()
            .filter(|&point| position.stone(point) == Some(color))
            .collect::<Vec<_>>()
    };
    let mut before = Position::from_stones(
        position.rule(),
        position.size(),
        &stones(Color::Black),
        &stones(Color::White),
        position.to_move(),
    )
    .unwrap();
    matches!(before.play(*position.stones().last().unwrap()), Ok(Some(Outcome::Five(_))))
}

#[test]
fn the_shortest_vcf_equals_a_plain_search() {
    let mut lengths = [0; 3];
    for mut position in positions(900).into_iter().step_by(9) {
        let length = match Solver::new(Method::Vcf).shortest(true).solve(&position).unwrap() {
            Answer::Win(proof) if proof.is_shortest() => proof.length().min(3),
            _ => 3,
        };
        assert_eq!(
            (1..=2).find(|&moves| plain_vcf(&mut position, moves)).unwrap_or(3),
            length,
            "{position:?}"
        );
        lengths[length - 1] += 1;
    }
    assert!(lengths.iter().all(|&count| count > 0), "{lengths:?}");
}

#[test]
fn fouls_are_a_weapon_and_an_obstacle() {
    assert_eq!(
        first_move(&diagram("e8 f8 g8 i8 j8 h13", "h10 h11 h12", Color::White), Method::Vcf).as_deref(),
        Some("h9")
    );
    let moves = "c8 a1 f8 o1 g8 a15 k8 o15 h9 f1 h10 k15 h11 h12";
    assert!(first_move(&game(Rule::Freestyle, moves), Method::Vcf).is_some());
    assert_eq!(first_move(&game(Rule::Renju, moves), Method::Vcf), None);
}

#[test]
fn a_counter_four_breaks_an_attack() {
    assert_eq!(
        first_move(&diagram("h8 i8 j8 k9 k10", "g8", Color::Black), Method::Vcf).as_deref(),
        Some("k8")
    );
    assert_eq!(first_move(&diagram("h8 i8 j8 k9 k10", "g8 l5 l6 l7", Color::Black), Method::Vcf), None);
}

#[test]
fn threes_win_where_fours_do_not_and_a_bare_board_has_no_win() {
    let position = diagram("a1 o1 a15 o15", "f8 g8 h6 h7", Color::White);
    assert_eq!(
        [Method::Vcf, Method::Vct].map(|method| first_move(&position, method).is_some()),
        [false, true]
    );
    assert_eq!(first_move(&game(Rule::Renju, "h8 h9"), Method::Vct), None);
}

#[test]
fn the_published_vcfs_and_a_sample_of_the_vcts_are_proved() {
    let Some(path) = test_data("renju/puzzles.tsv") else { return };
    let (vcfs, vcts): (Vec<_>, Vec<_>) = table(&path).into_iter().partition(|row| row["kind"] == "vcf");
    let solves = |row: &&std::collections::HashMap<String, String>| {
        let position = diagram(&row["black"], &row["white"], row["attacker"].parse().unwrap());
        let solver = if row["kind"] == "vcf" {
            Solver::new(Method::Vcf)
        } else {
            Solver::new(Method::Vct).nodes(1_500_000)
        };
        matches!(solver.solve(&position).unwrap(), Answer::Win(proof) if proof.verify(&position).map(|()| true).unwrap())
    };
    assert_eq!(vcfs.iter().filter(solves).count(), vcfs.len());
    assert!(vcts.iter().step_by(20).filter(solves).count() >= vcts.len() / 20 * 3 / 4);
}

#[test]
fn nodes_memory_and_a_length_each_limit_the_solver() {
    let position = game(Rule::Renju, "h8 a1 i9 a2 h9 o1");
    let solver = Solver::new(Method::Vct);
    assert!(matches!(solver.solve(&position), Ok(Answer::Win(_))));
    assert!(matches!(
        solver.nodes(1).shortest(true).solve(&game(Rule::Renju, "h8 i9 h9 h10 i8 g8")),
        Ok(Answer::Unknown)
    ));
    assert!(matches!(solver.memory(1000).solve(&position), Ok(Answer::Unknown)));
    assert!(matches!(solver.within(2).solve(&position), Ok(Answer::None)));
}
