//! Reviews and analyses say only what is true.

use serde_json::{Value, json};
use stoneline::Limits;
use stoneline::analysis::{
    Analyst, DefencesRequest, Error, LinesRequest, Observer, Progress, ReviewRequest, SolveRequest, Status,
    Verdict,
};
use stoneline::game::{Game, Setup};
use stoneline::renju::{Rule, Size};

use crate::support::*;

fn review(name: &str, content: &str, options: &str) -> Value {
    let desk = Desk::new();
    desk.write(name, content);
    desk.run(&format!("review {name} --nodes 5000 --json {options}")).json()
}

fn blamed(review: &Value) -> Vec<u64> {
    let is_blamed = |judged: &&Value| {
        judged["blunder"] == true
            || !judged["missed_win"].is_null()
            || judged["number"] == review["losing_move"]
    };
    review["moves"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_blamed)
        .map(|judged| judged["number"].as_u64().unwrap())
        .collect()
}

#[test]
fn the_result_is_the_board_s_or_the_record_s_and_never_an_evaluation() {
    let result = |header: &str| {
        let review = review("g.sgf", &format!("(;{header};B[cc];W[oo];B[dc];W[om];B[ec];W[ok])"), "");
        ["winner", "result", "verdict"].map(|field| review[field].clone())
    };
    assert_eq!(result("RE[Draw]"), [json!(null), json!("1/2-1/2"), json!("a draw")]);
    assert_eq!(result("RE[W+T]"), [json!("white"), json!("0-1"), json!("white won")]);
    assert_eq!(result(""), [json!(null), json!(null), json!("no result is recorded")]);
}

#[test]
fn imposed_stones_are_nobody_s_mistake() {
    let game = |time: u32| {
        format!(
            "Piskvorky 15x15, 11:11, 0\n3,3,{time}\n15,15,{time}\n4,3,{time}\n15,12,{time}\n5,3,{time}\n2,3,70\n"
        )
    };
    assert!(blamed(&review("g.psq", &game(9), "")).iter().any(|&number| number <= 5));
    let imposed = review("g.psq", &game(0), "");
    assert!(blamed(&imposed).iter().all(|&number| number > 5) && imposed["moves"][4]["choice"] == "imposed");

    let desk = Desk::new();
    desk.write("book.txt", "c13 o1 d13 o4");
    desk.run("match --openings book.txt --nodes 300 --games 1 --out m").text();
    for source in ["m", "m/games.sgf", "m/psq/000001.psq"] {
        let review = desk.run(&format!("review {source} --nodes 3000 --json")).json();
        assert_eq!(
            [&review["moves"][3]["choice"], &review["moves"][4]["choice"]],
            ["imposed", "free"],
            "{source}"
        );
    }
}

#[test]
fn a_fifth_move_is_judged_as_one_of_those_offered() {
    let with = |options: &str| review("g.txt", "h8 h9 i9 g7 g9 i7", options);
    let fifth = |options: &str| with(options)["moves"][4].clone();
    let bar = |options: &str| fifth(options)["best_chance"].as_f64().unwrap();
    assert!(bar("--opening-rule none") > bar("--opening-rule soosyrv8"));
    assert_eq!(
        [&fifth("--opening-rule rif")["choice"], &fifth("--opening-rule none")["choice"]],
        ["offered", "free"]
    );
    assert_eq!(
        [&with("--opening-rule rif")["moves"][3]["choice"], &with("")["moves"][3]["choice"]],
        ["free", "before-swap"]
    );
    assert_has(&with("")["notes"].to_string(), &["name the opening rule"]);
}

#[test]
fn a_mirror_image_is_never_better() {
    for reply in ["h9", "h7", "g8", "i8", "g7", "i9"] {
        let judged = review("g.txt", &format!("h8 {reply} a1"), "--opening-rule none --threshold 1")["moves"]
            [1]
        .clone();
        let best = points(judged["best_line"][0].as_str().unwrap())[0];
        let distance = |point: stoneline::renju::Point| {
            (point.x().abs_diff(7) + point.y().abs_diff(7), point.x().abs_diff(7).max(point.y().abs_diff(7)))
        };
        assert!(best == points(reply)[0] || distance(best) != distance(points(reply)[0]), "{judged}");
    }
}

#[test]
fn every_command_stops_at_the_first_ending() {
    let desk = Desk::new();
    desk.write("g.txt", "a1 h1 b1 h2 c1 h3 o15 h4 d1 h5 e1");
    let analysis = desk.run("analyze g.txt --json").json();
    assert_eq!(analysis["ending"], "white wins with a five");
    assert_has(&analysis["notes"].to_string(), &["at move 10; 1 later move is left out"]);
    assert_eq!(desk.run("review g.txt --depth 1 --json").json()["ending"], analysis["ending"]);
    desk.run("solve g.txt").fails(1, "the game is over: white wins");
}

#[test]
fn the_move_limit_reaches_the_search_and_the_solver() {
    let desk = Desk::new();
    let answers = |limit: u32| {
        let position = format!("c3 o1 d3 o3 e3 o6 --max-plies {limit} --nodes 5000 --json");
        (
            desk.run(&format!("analyze {position}")).json()["lines"][0]["win_in"].clone(),
            desk.run(&format!("solve {position}")).json()["answer"].clone(),
        )
    };
    assert_eq!([answers(8), answers(9)], [(json!(null), json!("none")), (json!(3), json!("win"))]);
    assert_eq!(desk.run("analyze h8 h9 --max-plies 2 --json").json()["ending"], "drawn at the move limit");
}

#[test]
fn lines_are_sorted_and_whole_wherever_the_search_stops() {
    let mut analyst = Analyst::new();
    for (moves, nodes) in
        ["h8 i9 g9", "h8 h9 j10 g7", "c3 d4 e4 d2"].into_iter().cycle().zip((7000..80_000).step_by(2500))
    {
        let mut game = Game::new(Setup::renju(Rule::Renju, Size::STANDARD)).unwrap();
        for turn in game.parse_moves(moves).unwrap() {
            game.play(turn).unwrap();
        }
        analyst.clear();
        let request = LinesRequest { lines: 1 + nodes as usize % 3, ..LinesRequest::default() };
        let report = analyst
            .lines(&game, &request, Limits::default().nodes(nodes), &mut stoneline::analysis::Silent)
            .unwrap()
            .search;
        assert!(report.lines.is_sorted_by(|one, other| one.score >= other.score), "{report:?}");
        for line in &report.lines {
            let mut end = game.clone();
            for played in &line.line {
                end.play(played.value).unwrap();
            }
            assert!(line.line.len() >= report.depth.min(12) as usize || end.ending().is_some(), "{report:?}");
        }
    }
}

#[test]
fn defences_are_marked_on_the_board() {
    let text = Desk::new().run("analyze c3 o1 d3 o4 e3 --defences --vcf --nodes 1000000").text();
    assert_has(&text, &[" *  X  X [X] * ", "2 holding (no VCF follows), marked *: b3 f3", "218 losing"]);
    assert!(!text.contains("h8"));
}

#[test]
fn dosa_moves_need_no_game_named_and_a_forced_block_is_no_lead() {
    let desk = Desk::new();
    assert_eq!(desk.run("analyze a8-a7 --size 8 --depth 1 --json").json()["rule"], "dosa");
    assert_has(&desk.run("analyze h8-i9 --depth 1").text(), &["renju 15x15", "name that game"]);

    use stoneline::dosa::{Cell, Color, Engine, Position};
    let cells = |cells: [(usize, usize); 5]| cells.map(|(x, y)| Cell::new(x, y).unwrap());
    // White threatens to step to 0,4, and red's stone 2 can get there first.
    let position = Position::from_stones(
        &cells([(4, 0), (1, 3), (0, 0), (2, 1), (1, 1)]),
        &cells([(0, 3), (1, 4), (2, 4), (3, 4), (4, 4)]),
        Color::Red,
    );
    let report = Engine::new().search(&position.unwrap(), Limits::default().depth(3));
    assert!(
        report.score().is_some_and(|score| score.points() <= 0 && score.loss_in().is_none()),
        "{report:?}"
    );
}

/// Stops a request at its first progress.
#[derive(Default)]
struct Impatient(usize);

impl Observer for Impatient {
    fn should_stop(&mut self) -> bool {
        self.0 > 0
    }

    fn progress(&mut self, _progress: Progress<'_>) {
        self.0 += 1;
    }
}

#[test]
fn an_observer_stops_every_kind_of_request_that_has_no_limit() {
    let games = stoneline::record::read(b"h8 i9 h9 h10 i8 g8 g10 j7 j8 k8 f11 e12").unwrap();
    let record = &games[0];
    let game = record.replay(record.end()).unwrap().game;
    let mut analyst = Analyst::new();
    let none = Limits::default();
    assert_eq!(
        analyst.lines(&game, &LinesRequest::default(), none, &mut Impatient(0)).unwrap().search.depth,
        1
    );
    let solution = analyst.solve(&game, &SolveRequest::default(), none, &mut Impatient(0)).unwrap();
    assert!(solution.answer == Verdict::Unknown && solution.nodes == 256);
    let defences = analyst.defences(&game, &DefencesRequest::default(), none, &mut Impatient(0)).unwrap();
    assert!(defences.with_status(Status::Unknown).len() > 200);
    assert_eq!(
        analyst.review(record, &ReviewRequest::new(none), &mut Impatient(0)).err(),
        Some(Error::Stopped)
    );
}

/// A match's line for a game of renju.
fn journal_line(
    number: usize,
    players: [&str; 2],
    result: &str,
    cause: &str,
    opening: usize,
    moves: &str,
) -> String {
    let moves: Vec<&str> = moves.split(' ').collect();
    let game = json!({
        "version": 1, "number": number, "players": players, "engines": [0, 1], "result": result, "cause": cause,
        "board": { "game": "renju", "rule": "renju", "size": "15x15", "limit": 200 },
        "opening": opening, "times": vec![0; moves.len()], "scores": [], "moves": moves,
        "slowest": [0, 0], "memory": [null, null],
    });
    format!("{game}\n")
}

#[test]
fn a_summary_names_the_cause_of_each_loss() {
    let desk = Desk::new();
    let games = [
        ("time", "0-1", "time", 3, "h8 h9 i9 a1 a3 a5 a7 a9 a11 a13 a15 c1 c3 c5"),
        ("foul", "0-1", "double-three", 2, "f8 a1 g8 a4 h6 o1 h7 o4 h8"),
        ("overlooked-four", "1-0", "five", 6, "a1 h8 a2 h9 a3 g9 a4 g8 a5"),
        ("allowed-forced-win", "0-1", "five", 6, "h8 c3 i9 d3 i7 e3 o15 f3 g3 b3"),
        ("missed-forced-win", "0-1", "five", 8, "h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3"),
        ("lost-opening", "1-0", "five", 7, "h8 a1 i8 a3 j8 a5 k8 g8 l8"),
        ("unexplained", "0-1", "resignation", 3, "h8 h9 i9"),
    ];
    let mut journal = String::new();
    for (&(name, result, cause, opening, moves), number) in games.iter().zip(1..) {
        let players = if result == "0-1" { [name, "Winner"] } else { ["Winner", name] };
        journal += &journal_line(number, players, result, cause, opening, moves);
    }
    desk.write("games.jsonl", journal);
    let line = "review games.jsonl --summary --nodes 2000";
    let summary = desk.run(&format!("{line} --json")).json();
    let player = |name: &str| {
        summary["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap()
    };
    for (name, ..) in games {
        assert_eq!(player(name)["by_cause"], json!({ name: 1 }));
    }
    assert_eq!([&player("Winner")["games"], &player("Winner")["lost"]], [7, 0]);
    assert_eq!(player("foul")["by_opening"], json!({ "f8 a1": 1 }));
    assert_eq!(player("overlooked-four")["by_phase"], json!({ "opening": 1 }));
    let on_time = json!({
        "name": "time", "games": 1, "lost": 1, "by_opening": { "D4 Kagetsu": 1 },
        "by_colour": { "black": 1 }, "by_phase": { "middle": 1 }, "by_cause": { "time": 1 },
    });
    assert_eq!(desk.run(&format!("{line} --player time --json")).json(), json!({ "players": [on_time] }));
    let text = desk.run(&format!("{line} --color white --result loss")).text();
    assert_has(&text, &["lost-opening lost 1 of 1 game", "opening (moves 1 to 12)"]);
    assert!(!text.contains("Winner"));
}

#[test]
fn a_summary_counts_every_loss_of_a_dosa_match_once() {
    let desk = Desk::new();
    let engines = "--engine 'stoneline --player racer' --engine 'stoneline --player random'";
    let played = desk.run(&format!("match --game dosa --size 5 {engines} --games 2 --out m --json")).json();
    let summary = desk.run("review m --summary --engine random --nodes 200 --json").json();
    let [random] = &summary["players"].as_array().unwrap()[..] else { panic!("{summary}") };
    assert_eq!([&random["lost"], &played["engines"][1]["losses"]], [2, 2]);
    assert_eq!(random["by_colour"], json!({ "red": 1, "white": 1 }));
    for table in ["by_opening", "by_phase", "by_cause"] {
        assert_eq!(random[table].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>(), 2);
    }
}
