use rand::Rng;
use rand::seq::IndexedRandom;
use stoneline::renju::{Color, Engine, Outcome, Position, Rule, Size};
use stoneline::{Limits, Score};

use crate::support::*;

fn best(position: &Position) -> (String, Score) {
    let report = Engine::new().search(position, Limits::default().nodes(50_000));
    (position.size().name(report.best_move().unwrap()), report.score().unwrap())
}

#[test]
fn black_whose_only_block_is_forbidden_plays_a_legal_move_and_knows_it_is_lost() {
    let position = diagram("e8 f8 g8 h5 h6 h7 m13", "d8 h4 i9 j10 k11 l12", Color::Black);
    let (name, score) = best(&position);
    assert_eq!((position.foul(points(&name)[0]), score.loss_in()), (None, Some(2)));
}

#[test]
fn white_wins_by_forcing_black_onto_a_forbidden_point() {
    let (name, score) = best(&diagram("e8 f8 g8 i8 j8 h13", "h10 h11 h12", Color::White));
    assert_eq!((name.as_str(), score.win_in()), ("h9", Some(3)));
}

#[test]
fn a_won_position_ends() {
    for (rule, opening) in
        [(Rule::Freestyle, "h8 i9 i7 k11"), (Rule::Renju, "h8 h9 i9 e10"), (Rule::Exact, "h8 h11")]
    {
        let mut position = Position::from_moves(rule, Size::STANDARD, &points(opening)).unwrap();
        let mut engine = Engine::new();
        let ending = (0..50).find_map(|_| {
            let report = engine.search(&position, Limits::default().nodes(10_000));
            position.play(report.best_move().unwrap()).unwrap()
        });
        assert_eq!(ending.and_then(|ending| ending.winner()), Some(Color::Black), "{rule}");
    }
}

#[test]
fn black_lifts_a_foul_to_defend() {
    // White threatens i9, whose block h8 is a double three, until black spoils one of its own threes.
    let mut position = diagram("f8 g8 h6 h7 m13", "j10 k11 l12 d8 h3", Color::White);
    assert_eq!(best(&position).1.win_in(), Some(3));
    position = diagram("f8 g8 h6 h7 m13 e8", "j10 k11 l12 d8 h3", Color::White);
    assert_eq!((position.foul(points("h8")[0]), best(&position).1.win_in()), (None, None));
}

#[test]
fn a_four_that_the_opponent_overlooked_is_still_blocked() {
    assert_eq!(best(&game(Rule::Freestyle, "h8 a1 j10 b1 c12 c1 m3 d1 m12 o15")).0, "e1");
}

#[test]
fn six_are_not_played_for_when_only_five_win() {
    let (name, _) = best(&game(Rule::Exact, "c8 h3 d8 i3 e8 j3 g8 a15 h8 o15"));
    assert!(["g3", "k3", "b8", "a8"].contains(&name.as_str()), "{name}");
}

#[test]
fn the_shortest_win_and_the_longest_defence_are_chosen() {
    assert_eq!(best(&diagram("c3 d3 e3 f3 h8 i8 j8", "b3 a10 a12 o1 o3 o5 o15", Color::Black)).0, "g3");
    // Two threes cannot both be stopped, but a four puts the end off.
    let (name, score) = best(&diagram("a1 b1 c1", "h8 i8 j8 h12 i12 j12", Color::Black));
    assert!(["d1", "e1"].contains(&name.as_str()) && score.loss_in() == Some(6), "{name} {score}");
}

#[test]
fn no_result_outlives_a_change_of_rule() {
    // h8 looks like a four-three, but in renju c8 and k8 keep the row from a straight four.
    let (mut engine, moves) = (Engine::new(), "c8 a1 f8 o1 g8 a15 k8 o15 h9 f1 h10 k15 h11 h12");
    let mut wins_in_five = |rule| {
        engine
            .search(&game(rule, moves), Limits::default().depth(6))
            .score()
            .unwrap()
            .win_in()
            .is_some_and(|plies| plies <= 5)
    };
    assert_eq!([Rule::Freestyle, Rule::Renju].map(&mut wins_in_five), [true, false]);
}

#[test]
fn an_engine_learns_from_its_searches_until_it_is_cleared() {
    let (mut engine, position) = (Engine::new(), game(Rule::Renju, "h8 h9 j10 g9 i9 g7"));
    let nodes = |engine: &mut Engine| engine.search(&position, Limits::default().depth(9)).nodes;
    engine.set_table_bytes(1 << 20);
    let fresh = nodes(&mut engine);
    // A new size empties the table, so only the history of moves is left.
    engine.set_table_bytes(2 << 20);
    engine.set_table_bytes(1 << 20);
    assert_ne!(nodes(&mut engine), fresh);
    engine.clear();
    assert_eq!(nodes(&mut engine), fresh);
}

#[test]
fn nothing_that_was_learned_under_one_rule_sways_another() {
    let search = |engine: &mut Engine, rule| {
        let report = engine.search(&game(rule, "h8 h9 j10 g9 i9 g7"), Limits::default().depth(9));
        (report.nodes, report.score())
    };
    let mut engine = Engine::new();
    search(&mut engine, Rule::Freestyle);
    assert_eq!(search(&mut engine, Rule::Caro), search(&mut Engine::new(), Rule::Caro));
}

#[test]
fn a_long_win_is_kept_when_no_time_is_left_to_find_it_again() {
    let size = Size::square(16).unwrap();
    let moves = "i10 j11 k10 j10 j9 i8 h11 k8 h8 g9 f9 g10 f11 g12 g11 e11 f10 f12 h12 i13 f7 f8 e7 g7 e10 h9 \
                 d10 c10 g6 h5 j7 d11 d7 e6";
    let mut position = Position::from_moves(Rule::Renju, size, &size.parse_points(moves).unwrap()).unwrap();
    let (mut engine, hurried) = (Engine::new(), Limits::default().depth(1));
    assert_eq!(engine.search(&position, hurried).score().unwrap().win_in(), None);
    let found = engine.search(&position, Limits::default().nodes(100_000)).score().unwrap().win_in().unwrap();
    for left in (1..=found).rev() {
        let report = engine.search(&position, hurried);
        let score = report.score().unwrap();
        assert!(score.win_in().or(score.loss_in()).is_some_and(|plies| plies <= left), "{position:?}");
        if let Some(outcome) = position.play(report.best_move().unwrap()).unwrap() {
            return assert_eq!(outcome.winner(), Some(Color::Black));
        }
    }
    panic!("the win took too long");
}

#[test]
fn a_win_beyond_the_200th_stone_is_a_draw() {
    let score = |stones: usize| {
        // Rows of pairs, with no line longer than two, above an open three.
        let filler = Size::STANDARD.points().take(stones - 3);
        let (mut black, white): (Vec<_>, Vec<_>) =
            filler.partition(|point| (point.x() / 2 + point.y()) % 2 == 0);
        black.extend(points("h1 i1 j1"));
        best(&Position::from_stones(Rule::Renju, Size::STANDARD, &black, &white, Color::Black).unwrap()).1
    };
    assert_eq!((score(197).win_in(), score(198).points()), (Some(3), 0));
}

#[test]
fn black_who_will_be_left_with_only_a_forbidden_point_has_lost() {
    // c3 is an overline, and no one can make five.
    let size = Size::new(7, 7).unwrap();
    let [black, white] = [
        "a7 e7 g7 a6 c6 d6 a5 c5 e5 c4 e4 a3 b3 d3 f3 g3 a2 c2 g2 b1 c1 e1 f1",
        "b7 c7 d7 f7 b6 e6 g6 b5 d5 f5 g5 a4 b4 d4 f4 g4 e3 b2 d2 e2 f2 a1 d1",
    ]
    .map(|names| size.parse_points(names).unwrap());
    let position = Position::from_stones(Rule::Renju, size, &black, &white, Color::Black).unwrap();
    assert_eq!(best(&position).1.loss_in(), Some(3));
}

#[test]
fn whole_games_on_any_board_are_legal_and_announced_wins_come_true() {
    let (mut engine, mut announced) = (Engine::new(), 0);
    for seed in 0..60 {
        let random = &mut random(seed);
        let rule = *[Rule::Renju, Rule::Renju, Rule::Freestyle, Rule::Exact, Rule::Caro, Rule::CaroExact]
            .choose(random)
            .unwrap();
        let mut position =
            Position::new(rule, Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap());
        position.play(*position.legal_moves().choose(random).unwrap()).unwrap();
        engine.set_threads(1 + usize::from(seed % 10 == 0));
        let mut promised = None;
        let outcome = loop {
            let report = engine.search(&position, Limits::default().nodes(1500));
            promised = promised.or(report.score().unwrap().win_in().map(|_| position.to_move()));
            let had_choice = !position.legal_moves().is_empty();
            if let Some(outcome) = position.play(report.best_move().unwrap()).unwrap() {
                assert!(!had_choice || !matches!(outcome, Outcome::Foul(_)), "{position:?}");
                break outcome;
            }
        };
        assert!(promised.is_none() || promised == outcome.winner(), "{position:?}");
        announced += usize::from(promised.is_some());
    }
    assert!(announced > 10, "{announced}");
}

#[test]
fn the_bench_count_is_the_same_on_every_instruction_set() {
    for arguments in ["bench --depth 7", "bench --game dosa --depth 4"] {
        let count = |isa: &str| {
            let output = Run::of(
                Desk::new().command(arguments).current_dir(".").env("STONELINE_ISA", isa).spawn().unwrap(),
            )
            .text();
            let words: Vec<String> = output.lines().last().unwrap().split(' ').map(String::from).collect();
            assert_eq!([&words[1], &words[3]], ["nodes", "nps"]);
            words[0].parse::<u64>().unwrap()
        };
        assert_eq!([count("plain"), count("v128")], [count(""); 2]);
    }
    let desk = Desk::new();
    let bench =
        |name: &str, value: &str| Run::of(desk.command("bench --depth 1").env(name, value).spawn().unwrap());
    assert_has(&bench("STONELINE_ISA", "V128").text(), &["v128"]);
    bench("STONELINE_ISA", "sse9").fails(2, "use plain, v128, avx2 or avx512");
}

/// A change of these counts is a change of the search, and needs a match.
#[test]
fn the_bench_counts_are_pinned() {
    for (options, nodes) in [("", 521_263), ("--game dosa", 558_544)] {
        assert_eq!(Desk::new().run(&format!("bench {options} --json")).json()["nodes"], nodes, "{options}");
    }
}

#[test]
fn a_draw_grows_likelier_as_the_stones_run_out() {
    let desk = Desk::new();
    let [usual, soon] = [200, 20].map(|limit| {
        let line = format!("analyze h8 h9 i9 g7 g9 i7 --depth 1 --max-plies {limit} --json");
        desk.run(&line).json()["lines"][0]["draw"].as_f64().unwrap()
    });
    assert!(usual < 0.5 && soon > 0.85, "{usual} and {soon}");
}
