//! Opening rules: the steps, the engine's decisions, and the commands that use them.

use serde_json::{Value, json};
use stoneline::Limits;
use stoneline::analysis::{Analyst, BalanceRequest, ChoiceRequest, Silent};
use stoneline::game::{Action, Game, OpeningRule, Setup, Side};
use stoneline::renju::{Rule, Size};

use crate::support::*;

const RULES: [&str; 5] = ["rif", "yamaguchi", "soosyrv8", "taraguchi10", "swap2"];

fn follow(rule: &str, steps: &str) -> Result<Game, String> {
    let mut setup = Setup::renju(Rule::Renju, Size::STANDARD);
    setup.opening_rule = Some(rule.parse().unwrap());
    let mut game = Game::new(setup).unwrap();
    for action in game.setup().parse_actions(steps).unwrap() {
        game.follow(action).map_err(|illegal| game.explain(&illegal).to_string())?;
    }
    Ok(game)
}

/// Who acts at each step: O is the player who began, and P the other. Then who holds black.
fn actors(rule: &str, steps: &str) -> String {
    let words: Vec<&str> = steps.split(' ').collect();
    let actor = |made: usize| {
        let game = follow(rule, &words[..made].join(" ")).unwrap();
        if (game.side_to_act() == Side::First) != game.is_swapped() { 'O' } else { 'P' }
    };
    let end = follow(rule, steps).unwrap();
    assert_eq!(end.due(), None, "{rule}: {steps}");
    format!(
        "{} {}",
        (0..=words.len()).map(actor).collect::<String>(),
        if end.is_swapped() { 'P' } else { 'O' }
    )
}

#[test]
fn each_rule_gives_each_step_to_the_right_player() {
    let ten = "offer:a1 offer:a2 offer:a3 offer:a4 offer:a5 offer:a6 offer:a7 offer:a8 offer:a9 offer:a10";
    let courses = [
        ("rif", "h8 h9 i9 g7 offer:i8 offer:j10 i8", "OOOPOOPP O"),
        ("rif", "h8 h9 i9 swap g7 offer:i8 offer:j10 j10", "OOOPOPPOO P"),
        ("yamaguchi", "h8 h9 i9 declare:1 swap g7 offer:i8 i8", "OOOOPOPOO P"),
        ("soosyrv8", "h8 h9 i9 stay g7 declare:2 offer:i8 offer:j10 i8", "OOOPPPOOPP O"),
        ("soosyrv8", "h8 h9 i9 swap g7 declare:1 swap offer:i8 i8", "OOOPOOPOPP O"),
        ("taraguchi10", "h8 swap h9 swap i9 swap g7 swap l12 swap", "OPOPOPOPOPO P"),
        ("taraguchi10", "h8 h9 i9 k11 d4 stay", "OPOPOPP O"),
        ("taraguchi10", &format!("h8 h9 i9 g7 {ten} a7"), "OPOPOOOOOOOOOOPP O"),
        ("swap2", "a1 b5 h8 swap", "OOOPO P"),
        ("swap2", "a1 b5 h8 defer c9 d2 swap", "OOOPPPOP O"),
    ];
    for (rule, steps, expected) in courses {
        assert_eq!(actors(rule, steps), expected, "{rule}: {steps}");
    }
}

#[test]
fn a_step_that_breaks_the_rule_is_refused_with_what_is_due() {
    let refusals = [
        ("rif", "g7", "on the centre"),
        ("rif", "h8 h10", "central 3x3"),
        ("rif", "h8 h9 k8", "central 5x5"),
        ("rif", "h8 swap", "central 3x3"),
        ("rif", "h8 h9 i9 swap swap", "asks to place a stone"),
        ("rif", "h8 h9 i9 g7 i8", "offer 2 fifth moves"),
        ("rif", "h8 h9 i9 g7 swap", "offer 2 fifth moves"),
        ("rif", "h8 h9 i9 g7 offer:g7", "g7 is occupied"),
        ("rif", "h8 h9 i9 g7 offer:i8 offer:i8", "i8 is offered already"),
        ("rif", "h8 h9 i9 g7 offer:i8 offer:j10 a1", "keep one of the offered"),
        ("rif", "h8 h9 h6 h7 offer:g8 offer:i8", "i8 is a mirror image of the offer g8"),
        // This shape's axis misses the centre of the board.
        ("rif", "h8 h9 i8 i9 offer:g7 offer:j7", "j7 is a mirror image of the offer g7"),
        ("yamaguchi", "h8 h9 i9 swap", "declare from 1 to 15"),
        ("soosyrv8", "h8 h9 i9 g7 declare:9", "declare from 1 to 8"),
        ("soosyrv8", "h8 h9 i9 g7 declare:2 offer:i8 swap", "offer 1 fifth move"),
        ("taraguchi10", "h8 h9 i9 l8", "central 7x7"),
        ("taraguchi10", "h8 h9 i9 g7 m8", "central 9x9"),
        ("taraguchi10", "h8 h9 i9 g7 swap offer:i8", "asks to place a stone in the central 9x9"),
        ("swap2", "h8 h9 i9 defer a1 a2 defer", "swap, or place a stone"),
        ("none", "h8 swap", "no decision"),
    ];
    for (rule, steps, cause) in refusals {
        assert_has(&follow(rule, steps).unwrap_err(), &[cause]);
    }
    assert!(OpeningRule::Rif.ensure_fits(&Setup::renju(Rule::Renju, Size::square(20).unwrap())).is_err());
}

#[test]
fn every_legal_start_has_one_of_26_names() {
    let mut names = std::collections::BTreeSet::new();
    let first = follow("rif", "h8").unwrap();
    for second in first.due_points() {
        let mut game = first.clone();
        game.follow(second).unwrap();
        for third in game.due_points() {
            let mut game = game.clone();
            game.follow(third).unwrap();
            names.insert(game.named_opening().unwrap());
        }
    }
    assert_eq!(names.len(), 26);
    for (moves, name) in [
        ("h8 h9 i9", "D4 Kagetsu"),
        ("h8 g8 g7", "D4 Kagetsu"),
        ("h8 g7 i7", "I7 Hogetsu"),
        ("h8 h9 h6", "D11 Zuisei"),
    ] {
        assert_eq!(follow("rif", moves).unwrap().named_opening().unwrap().to_string(), name);
    }
    assert_eq!(follow("none", "h8 h10 i9").unwrap().named_opening(), None);
}

#[test]
fn the_engine_follows_every_rule_from_any_step_at_any_limit() {
    use rand::seq::IndexedRandom;

    let mut analyst = Analyst::new();
    for (seed, rule) in (0..30).zip(RULES.iter().cycle()) {
        let mut game = follow(rule, "").unwrap();
        let random = &mut random(seed);
        while let Some(due) = game.due() {
            let request = ChoiceRequest { seed, ..ChoiceRequest::default() };
            let limits = Limits::default().nodes([1, 4000][seed as usize % 2]);
            let mut trial = game.clone();
            for step in analyst.choose(&game, &request, limits, &mut Silent).unwrap().steps {
                let action = step.value;
                trial.follow(action).unwrap_or_else(|error| panic!("{rule} {:?}: {error}", trial.actions()));
            }
            let others = [
                due.swap.then_some(Action::Swap),
                due.defer.then_some(Action::Defer),
                due.declare.map(Action::Declare),
            ];
            let choices: Vec<Action> =
                others.into_iter().chain([game.due_points().choose(random).copied()]).flatten().collect();
            game.follow(*choices.choose(random).unwrap()).unwrap();
        }
    }
}

#[test]
fn matches_are_refereed_and_their_records_keep_every_decision() {
    let desk = Desk::new();
    for rule in RULES {
        let line = format!(
            "match --engine stoneline --engine stoneline info=random_opening=1 --opening-rule {rule} --nodes 1500 --games 6 --out {rule} --json"
        );
        let summary = desk.run(&line).json();
        assert_eq!([0, 1].map(|at| &summary["engines"][at]["forfeits"]), [&json!({}); 2]);
        let games = desk.games(rule);
        assert!(games.iter().all(|game| game["opening_rule"] == rule));
        assert_ne!(games[0]["moves"], games[2]["moves"]);
        // Its settings come back, or it would not count as finished.
        assert_eq!(desk.run(&format!("match --out {rule} --json")).json()["games"], 6);
        let reader = stoneline::record::Reader::new(
            desk.read(&format!("{rule}/games.sgf")).into(),
            &Default::default(),
        )
        .unwrap();
        for record in reader.games().map(Result::unwrap) {
            let steps: Vec<String> = record
                .main_line()
                .filter_map(|node| Some(record.setup.action_name(record.action(node)?)))
                .collect();
            assert_eq!(follow(rule, &steps.join(" ")).unwrap().due(), None);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_engine_without_the_commands_is_named_at_the_start_and_a_false_step_loses() {
    let desk = Desk::new();
    desk.engine("old", "OPENINGBOARD*|SWAP2BOARD) echo UNKNOWN;;");
    for (rule, command) in [("rif", "OPENINGBOARD"), ("swap2", "SWAP2BOARD")] {
        desk.run(&format!("match --engine ./old --opening-rule {rule} --nodes 500"))
            .fails(1, &format!("lacks the command {command}"));
    }
    for (turn, detail) in [("7,7 7,6 0,0", "central 5x5"), ("7,7 7,6 8,6 SWAP", "is not an answer here")] {
        desk.engine("cheat", &format!("DONE) echo OPENING {turn};;"));
        let _ = std::fs::remove_dir_all(desk.path("m"));
        desk.run("match --engine ./cheat --opening-rule rif --nodes 500 --games 1 --out m").text();
        let game = &desk.games("m")[0];
        assert_eq!([&game["result"], &game["cause"], &game["players"][0]], ["0-1", "illegal-move", "cheat"]);
        assert_has(game["detail"].as_str().unwrap(), &[detail]);
    }
}

#[test]
fn a_person_plays_an_opening_and_can_take_it_back_and_resume() {
    let desk = Desk::new();
    let typed = "h8 h9\nk8\ni9\nswap\ng7 3\nstay\ni8 j10 i8\ni8 j10\nundo\nquit\n";
    let text = desk.feed("play --opening-rule soosyrv8 --two-players --save g.json", typed).text();
    assert_has(
        &text,
        &[
            "central 5×5",
            "The players have changed colours",
            "Fifth moves declared: 3.",
            "is offered already. (i8)",
            "Offered (*): i8 j10",
        ],
    );
    let text = desk.feed("play --resume g.json", "j10 a1\na1\nquit\n").text();
    assert_has(&text, &["Still to offer: 2.", "Keep one of the offered moves"]);
    assert_eq!(desk.read("g.json").parse::<Value>().unwrap()["moves"], json!(["h8", "h9", "i9", "g7", "a1"]));

    let text = desk
        .feed("play --opening-rule yamaguchi --time 100ms --save e.json", "h8 h9 i9 1\nundo\n1\nquit\n")
        .text();
    assert_eq!(text.matches("Stoneline: swap.\nYou now have white.").count(), 2, "{text}");
    assert_eq!(desk.read("e.json").parse::<Value>().unwrap()["players"], json!(["Stoneline", "person"]));
}

#[test]
fn the_table_has_fifth_moves_in_order_and_none_alike() {
    let desk = Desk::new();
    let found = desk.run("analyze h8 h9 h6 --opening-rule soosyrv8 --nodes 300000 --json").json();
    assert_eq!(found["opening"], json!({ "code": "D11", "name": "Zuisei" }));
    let table = found["table"].as_array().unwrap();
    assert!(table.len() > 12);
    for row in table {
        let fifths = row["fifths"].as_array().unwrap();
        assert!(fifths.is_sorted_by_key(|fifth| -fifth["score"].as_i64().unwrap()));
        let offers: Vec<String> =
            fifths.iter().map(|fifth| format!("offer:{}", fifth["move"].as_str().unwrap())).collect();
        let steps = format!("h8 h9 h6 {} declare:8 {}", row["move"].as_str().unwrap(), offers.join(" "));
        assert!(follow("soosyrv8", &steps).unwrap().due().unwrap().choose);
    }
    let advice = |options: &str| {
        desk.run(&format!("analyze {options} --nodes 150000 --json")).json()["advice"]["swap"].clone()
    };
    assert_eq!(advice("h8 h9 i9 --opening-rule yamaguchi --declared 1"), true);
    assert_eq!(advice("h8 i9 f6 --opening-rule rif"), false);
    assert_eq!(advice("h8 a1 i8 --opening-rule swap2"), true);
    assert_has(
        &desk.run("analyze h8 i9 --opening-rule rif --nodes 100000").text(),
        &["I1 Chosei", "I13 Suisei"],
    );
    // What has been decided is not advised.
    assert_eq!(advice("h8 h9 i9 g7 offer:i8 --opening-rule taraguchi10"), serde_json::Value::Null);
    assert_eq!(advice("h8 a1 i8 swap --opening-rule swap2"), serde_json::Value::Null);
    desk.run("analyze h8 h9 i9 --opening-rule rif --max-plies 4").fails(1, "within its opening");
    desk.run("analyze h8 h9 i9 g7 declare:3 --declared 5 --opening-rule soosyrv8").fails(2, "has declared 3");
    desk.run("analyze h8 a1 i8 --opening-rule rif").fails(1, "move 2 in the central 3x3");
    desk.run("analyze h8 h9 i9 declare:3 --opening-rule rif").fails(2, "cannot be declared under rif");
}

#[test]
fn balance_search_comes_near_the_chance_that_is_asked() {
    let game = follow("none", "h8 h9 i9 g7").unwrap();
    let (mut analyst, mut misses) = (Analyst::new(), Vec::new());
    for (two_moves, chance) in [(false, 0.5), (false, 0.25), (true, 0.5), (true, 0.9)] {
        let request = BalanceRequest {
            moves: 1 + usize::from(two_moves),
            chance,
            lines: 1,
            ..BalanceRequest::default()
        };
        let limits = Limits::default().nodes(1_000_000);
        let best = analyst.balance(&game, &request, limits, &mut Silent).unwrap().balance.remove(0);
        assert_eq!(best.line.len(), request.moves);
        let mut after = game.clone();
        best.line.iter().for_each(|played| assert_eq!(after.play(played.value), Ok(None)));
        // One short search here is up to ten points off the next, so the check takes a mean.
        let chances = [20_000, 30_000, 50_000, 80_000].map(|nodes| {
            let limits = Limits::default().nodes(nodes);
            let score =
                stoneline::renju::Engine::new().search(after.renju().unwrap(), limits).score().unwrap();
            if two_moves { score } else { -score }.win_chance()
        });
        misses.push((chances.iter().sum::<f32>() / 4.0 - chance).abs());
    }
    // At this budget a miss is about 7 points, and now and then 15.
    assert!(misses.iter().all(|&miss| miss < 0.16) && misses.iter().sum::<f32>() / 4.0 < 0.1, "{misses:?}");
}

#[test]
fn a_review_judges_the_opening_by_its_rule() {
    let desk = Desk::new();
    // Kagetsu with one fifth move is lopsided, and white stays. Its fourth move is far away.
    desk.write(
        "g.sgf",
        "(;SZ[15]OPENING[yamaguchi];B[hh];W[hg];B[ig];DECLARE[1];SWAP[no];W[aa];5A[gi];B[gi];W[jf])",
    );
    let review = desk.run("review g.sgf --nodes 10000 --threshold 15 --json").json();
    assert_eq!(
        [&review["moves"][2]["tilt"]["lopsided"], &review["moves"][2]["tilt"]["wrong_colour"]],
        [&json!(true), &json!("white")]
    );
    assert_ne!(review["moves"][3]["best_line"][0], "a15");
    assert_has(
        &desk.run("review g.sgf --nodes 10000 --threshold 15").text(),
        &["3. black i9: lopsided before a swap, the worse colour"],
    );
    let free = desk.run("review g.sgf --nodes 10000 --opening-rule none --json").json();
    assert_eq!(free["moves"][2]["tilt"], Value::Null);
}
