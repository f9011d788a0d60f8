//! Puzzles: making them, their table and their judge; and walking a proof.

use std::collections::HashMap;

use serde_json::{Value, json};
use stoneline::Limits;
use stoneline::analysis::{
    Analyst, JudgeRequest, MadePuzzle, PuzzleKind, PuzzleRequest, Ruling, RulingVerdict, Silent,
};
use stoneline::game::{Game, Move, Setup};
use stoneline::renju::{Answer, Method, Outcome, Point, Position, Rule, Size, Solver};

use crate::dosa_solver::{loses_by, wins_by};
use crate::serve::answers;
use crate::support::*;

/// The rows, once `solve --batch` has found each one's first move.
fn made(desk: &Desk, options: &str) -> Vec<HashMap<String, String>> {
    assert_eq!(desk.run(&format!("puzzles {options} --out made.tsv")).code, Some(0));
    let rows = table(&desk.path("made.tsv"));
    let solved = desk.run("solve --batch made.tsv --shortest --verify --nodes 20000000 --json").text();
    assert_eq!(solved.lines().count(), rows.len());
    for (row, answer) in rows.iter().zip(solved.lines()) {
        let answer: Value = answer.parse().unwrap();
        let first = row["solution"].split(' ').next();
        if row["kind"] == "hold" {
            assert_eq!(answer["holding"], json!([first]), "{row:?}");
        } else {
            assert_eq!(
                (answer["line"][0].as_str(), answer["moves"].to_string()),
                (first, row["moves"].clone()),
                "{row:?}"
            );
        }
    }
    assert!(rows.is_sorted_by_key(|row| row["grade"].clone()));
    rows
}

/// By a plain search that knows only the rules.
fn assert_unique_in_dosa(row: &HashMap<String, String>) {
    let game = Game::new(Setup::from_notation(&row["position"]).unwrap().0.unwrap()).unwrap();
    let (position, moves) = (game.dosa().unwrap(), row["moves"].parse().unwrap());
    let first = row["solution"].split(' ').next().unwrap();
    for turn in position.legal_moves() {
        let is_first = game.name(turn.into()) == first;
        if row["kind"] == "win" {
            assert_eq!(wins_by(position, turn, moves), is_first, "{row:?}");
        } else if is_first {
            // The other moves' losses have passed the checker, and can be too long for a plain search.
            assert!(!loses_by(position, turn, moves), "{row:?}");
        }
    }
}

#[test]
fn dosa_puzzles_of_any_size_have_one_solution() {
    let desk = Desk::new();
    for options in ["--size 3", "--size 4", "--size 5", "--size 8 --moves 2", "--size 12 --moves 1-2"] {
        let rows = made(&desk, &format!("--game dosa --kind win,hold --count 8 {options}"));
        assert_eq!(rows.iter().filter(|row| row["kind"] == "hold").count(), 4);
        rows.iter().for_each(assert_unique_in_dosa);
    }
}

/// Whether a four at `name`, and then fours alone, win in `moves`.
fn starts_vcf(position: &Position, name: &str, moves: usize) -> bool {
    let mut after = position.clone();
    let attacker = position.to_move();
    if after.play(points(name)[0]) != Ok(None) {
        return false;
    }
    let stones = |color| {
        after.stones().iter().copied().filter(|&point| after.stone(point) == Some(color)).collect::<Vec<_>>()
    };
    let (black, white) = (stones(stoneline::renju::Color::Black), stones(stoneline::renju::Color::White));
    let again = Position::from_stones(position.rule(), position.size(), &black, &white, attacker).unwrap();
    let fives: Vec<_> = again
        .legal_moves()
        .into_iter()
        .filter(|&point| again.clone().play(point).unwrap().is_some())
        .collect();
    let [block] = fives[..] else { return fives.len() > 1 };
    after.play(block).unwrap().is_some()
        || matches!(Solver::new(Method::Vcf).within(moves - 1).solve(&after), Ok(Answer::Win(_)))
}

#[test]
fn renju_puzzles_have_one_first_move() {
    let rows = made(&Desk::new(), "--kind vcf,vcf,vct,hold --count 16");
    assert_eq!(rows.iter().filter(|row| row["kind"] == "vct").count(), 4);
    for row in rows.iter().filter(|row| row["kind"] == "vcf") {
        let position = diagram(&row["black"], &row["white"], row["attacker"].parse().unwrap());
        let names = position.legal_moves().into_iter().map(|point| position.size().name(point));
        let firsts: Vec<String> =
            names.filter(|name| starts_vcf(&position, name, row["moves"].parse().unwrap())).collect();
        assert_eq!(firsts, [row["solution"].split(' ').next().unwrap()], "{row:?}");
    }
}

#[test]
fn a_seed_repeats_the_puzzles_and_the_page_keeps_the_answers_apart() {
    let desk = Desk::new();
    let with_seed =
        |seed: u32| desk.run(&format!("puzzles --game dosa --size 6 --seed {seed} --html sheet.html")).text();
    assert_ne!(with_seed(2), with_seed(1));
    let table = with_seed(1);
    assert_eq!(table, with_seed(1));
    let page = desk.read("sheet.html");
    let (problems, key) = page.split_once("<section>").unwrap();
    assert_eq!([problems.matches("<svg").count(), key.matches("<li>").count()], [12, 12]);
    for row in table.lines().skip(1) {
        let first = row.split('\t').nth(8).unwrap().split(' ').next().unwrap();
        assert!(key.contains(first) && !problems.contains(first));
    }
    desk.run("puzzles --game dosa --size 3 --moves 16 --count 1").fails(1, "only 0 such puzzles");
    desk.run("puzzles --game dosa --kind vcf").fails(1, "for renju");
    desk.run("puzzles --moves 5-2").fails(2, "such as 3 or 2-4");
    desk.run("puzzles --language cs").fails(2, "--html");
    desk.run("puzzles --player Cem").fails(2, "--from");
}

#[test]
fn forbidden_points_are_asked_for_and_not_shown() {
    let desk = Desk::new();
    desk.run("puzzles --kind fouls --difficulty hard --count 6 --out t.tsv --html sheet.html").text();
    let page = desk.read("sheet.html");
    assert!(!page.contains("l14 14"), "a cross gives the answer away");
    let solved = desk.run("solve --batch t.tsv --json").text();
    for (row, answer) in table(&desk.path("t.tsv")).iter().zip(solved.lines()) {
        let forbidden: Vec<&str> = row["solution"].split(' ').collect();
        assert!((4..=6).contains(&forbidden.len()) && row["moves"] == forbidden.len().to_string(), "{row:?}");
        assert_eq!(answer.parse::<Value>().unwrap()["points"], json!(forbidden));
        assert_has(&page, &[&format!("<li>{}</li>", row["solution"])]);
        assert_eq!(row["black"].split(' ').count(), row["white"].split(' ').count());
    }
    desk.run("puzzles --kind fouls --rule freestyle").fails(1, "only renju has forbidden points");
    desk.run("puzzles --kind fouls --game dosa").fails(1, "only renju has forbidden points");

    desk.write("lost.txt", "# renju 15x15\nf8 a1 g8 a3 h6 a5 h7 a7 h8\n");
    let missed = desk.run("puzzles --from lost.txt --kind fouls --json").json();
    assert_eq!(missed["puzzle"]["solution"], json!(["h8"]));
}

#[test]
fn marks_may_repeat_or_be_lacking() {
    let judged = |played: Value| {
        served(
            json!({ "op": "judge", "position": "f8 a1 g8 a3 h6 a5 h7 a7", "kind": "fouls", "played": played }),
        )
    };
    let ruled = |played| {
        ["verdict", "missed", "extra"].map({
            let result = judged(played)["result"].take();
            move |key| result[key].clone()
        })
    };
    assert_eq!(ruled(json!(["h8", "h8"])), [json!("solved"), json!([]), json!([])]);
    assert_eq!(ruled(json!([])), [json!("wrong"), json!(["h8"]), json!([])]);
    assert_eq!(ruled(json!("f8 h8 b2 b2")), [json!("wrong"), json!([]), json!(["f8", "b2"])]);
    assert_has(judged(json!("pass"))["error"].as_str().unwrap(), &["must list points"]);
}

#[test]
fn the_sgf_has_each_position_with_its_solution_as_the_main_line() {
    use stoneline::record::{NodeId, Note, Reader};

    let desk = Desk::new();
    for options in ["--kind vcf,vct,hold,fouls --difficulty easy", "--game dosa --size 5 --kind win,hold"] {
        desk.run(&format!("puzzles {options} --count 4 --out t.tsv --sgf t.sgf --language en")).text();
        let rows = table(&desk.path("t.tsv"));
        let reader = Reader::new(desk.read("t.sgf").into(), &Default::default()).unwrap();
        let records: Vec<_> = reader.games().map(Result::unwrap).collect();
        assert_eq!(records.len(), rows.len());
        for (record, row) in records.iter().zip(&rows) {
            let start = record.replay(NodeId::ROOT).unwrap().game;
            assert_eq!([&record.event.title[..], start.mover_name()], [&row["id"], &row["attacker"]]);
            assert_eq!(start.stones().len() / 2, row["white"].split(' ').count());
            assert_has(record.comment(NodeId::ROOT).unwrap(), &["★"]);
            let mut solution = start.names(&record.moves_to(record.end()));
            for note in record.notes(record.end()) {
                if let Note::Label(spot, _) = note {
                    solution.push(start.name(Move::Place(*spot)));
                }
            }
            assert_eq!(solution.join(" "), row["solution"]);
        }
    }
    desk.run("puzzles --out same --sgf same").fails(1, "same");
}

#[test]
fn a_players_missed_wins_become_puzzles() {
    let desk = Desk::new();
    desk.write("games.txt", "# dosa 6x6 Cem - Bo\nb3e3f3f2a1d3/c5d5b6e6b1a6/red b3-b4\n");
    let dosa = made(&desk, "--from games.txt --player cem");
    assert_eq!(
        [&dosa[0]["position"], &dosa[0]["source"]],
        ["b3e3f3f2a1d3/c5d5b6e6b1a6/red", "from games.txt, game 1, move 1"]
    );
    desk.run("puzzles --from games.txt --player Bo").fails(1, "no such puzzle");
    desk.run("puzzles --from games.txt --player Eve").fails(1, "no game has a player called");
    desk.run("puzzles --from games.txt --out games.txt").fails(1, "games.txt");

    desk.write("club/spring/one.txt", desk.read("games.txt"));
    desk.write("club/two.txt", desk.read("games.txt"));
    let found = desk.run("puzzles --from club --json").json();
    assert_eq!(found["puzzle"]["source"], "one.txt, game 1, move 1");
    desk.run("puzzles --from club --out club/two.txt").fails(1, "two.txt");

    desk.write("mixed.txt", format!("# dosa\na1b2c3/a2b3b2/red\n{}", desk.read("games.txt")));
    let run = desk.run("puzzles --from mixed.txt --player ' CEM '").fails(1, "left out: 1 of 2 games");
    assert_has(&run.out, &["from mixed.txt, game 2, move 1"]);

    #[cfg(unix)]
    {
        desk.run("match --engine stoneline name=Pupil info=level=2 --engine stoneline info=level=2 --games 40 --out m").text();
        let rows = made(&desk, "--from m --player Pupil --count 3");
        assert!(rows.iter().all(|row| row["source"].starts_with("from m, game ")));
    }
}

fn served(request: Value) -> Value {
    answers(&Desk::new(), &[request]).remove(0)
}

#[test]
fn the_command_and_the_op_give_the_same_puzzle() {
    let desk = Desk::new();
    let cases = [
        ("", json!({})),
        ("--seed 4 --kind win", json!({ "seed": 4, "kind": "win", "threads": 2 })),
        (
            "--seed 3 --kind vcf --moves 3-4",
            json!({ "seed": 3, "kind": "vcf", "least_moves": 3, "most_moves": 4 }),
        ),
        (
            "--kind hold --difficulty easy --rule freestyle",
            json!({ "kind": "hold", "difficulty": "easy", "rule": "freestyle" }),
        ),
        ("--game dosa --size 5 --kind hold", json!({ "game": "dosa", "size": 5, "kind": "hold" })),
    ];
    let mut kinds = Vec::new();
    for (options, mut request) in cases {
        request["op"] = "puzzle".into();
        let printed = desk.run(&format!("puzzles --count 1 --json {options}")).json();
        assert_eq!(printed, served(request)["result"], "{options}");
        kinds.push(printed["puzzle"]["kind"].clone());
    }
    assert_eq!(kinds, ["vcf", "vct", "vcf", "hold", "hold"]);
    let refusal = served(json!({ "op": "puzzle", "least_moves": 1, "most_moves": 1 }));
    desk.run("puzzles --moves 1").fails(2, refusal["error"].as_str().unwrap());
}

/// The id, the side to move and the answer of each row, and what went to stderr.
fn solved(table: &str) -> (Vec<String>, String) {
    let desk = Desk::new();
    desk.write("t.csv", table);
    let run = desk.run("solve --batch t.csv --vcf --json");
    let describe = |line: &str| {
        let row: Value = line.parse().unwrap();
        ["id", "to_move", "answer"].map(|key| row[key].as_str().unwrap()).join(" ")
    };
    (run.out.lines().map(describe).collect(), run.err)
}

#[test]
fn a_table_says_who_moves_under_any_usual_name() {
    for (name, value) in
        [("Turn", "White"), ("to_move", "W"), ("\"Side\nto move\"", "white to move"), ("colour", "white")]
    {
        let (rows, notes) = solved(&format!("id;black;white;{name}\nx;c3 d4 e5;o1 o3 o5;{value}\n"));
        assert_eq!((rows, notes), (vec!["x white none".into()], String::new()), "{name}");
    }
    let (rows, notes) = solved("id,black,white,starter,size\nx,c3 d4 e5,o1 o3 o5,white,20.0\n");
    assert_eq!(rows, ["x black win"]);
    assert_has(&notes, &["the column \"starter\" is not understood"]);
    let (rows, errors) = solved("black,white,turn,side\nc3,o1,7,\nc3,o1,b,w\n");
    assert!(rows.is_empty());
    assert_has(
        &errors,
        &["line 2: the side to move must be black or white, not \"7\"", "line 3: two columns"],
    );
}

#[test]
fn a_table_s_cells_may_span_lines_and_its_totals_are_not_solved() {
    let table = "id,black,white,source\r\n,\"c3\r\nd4 e5\",o1 o3 o5,\r\n\r\n,c3,o1,\"never closed\r\n,c3 d4,o1,\r\nSum,3,3\r\nThe end\r\n";
    let (rows, notes) = solved(table);
    assert_eq!(rows, ["line 2 black win", "line 5 black none", "line 6 white none"]);
    assert_has(&notes, &["line 7: the row \"Sum\" holds no position", "line 8: the row \"The end\""]);
}

#[test]
fn a_row_that_starts_with_a_hash_is_a_comment_only_without_a_position() {
    let (rows, notes) =
        solved("id,black,white,to move\n# Week 3, after g12, or so\n#7,c3 d4 e5,o1 o3 o5\n#,,,\n");
    assert_eq!((rows, notes), (vec!["#7 black win".into()], String::new()));
    assert_has(&solved("id,black,white\n#8,c3 d4\n").1, &["line 2: it has too few fields"]);
}

#[test]
fn no_printed_cell_is_a_formula() {
    let desk = Desk::new();
    desk.write("t.tsv", "id\tblack\twhite\n@SUM(A1)\tc3\to1\n\"\"\"-2\"\"\"\tc3\to1\na;+b\tc3\to1\n");
    let text = desk.run("solve --batch t.tsv --vcf").text();
    let ids: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once('\t')?.0)).collect();
    assert_eq!(ids, ["'@SUM(A1)", "\"'\"\"-2\"\"\"", "a;'+b"]);
}

fn seeded(setup: &Setup, kind: PuzzleKind, moves: usize, count: usize) -> Vec<MadePuzzle> {
    let request =
        PuzzleRequest { kind, least_moves: Some(moves), most_moves: Some(moves), ..PuzzleRequest::default() };
    Analyst::new().puzzles(setup, &[request], count, &mut Silent).unwrap()
}

fn ruling(analyst: &mut Analyst, made: &MadePuzzle, played: &[Move]) -> Ruling {
    let game = &made.puzzle.game;
    let played = game.names(played).join(" ").as_str().into();
    let request = JudgeRequest { kind: made.puzzle.kind, moves: Some(made.moves), played };
    analyst.judge_attempt(game, &request, Limits::default(), &mut Silent).unwrap()
}

/// Judges every move at each step of the judge's own longest defence. `wins` says whether a move wins
/// in so many moves, and `loses` whether a defence loses in so many.
fn assert_judged_exactly(
    made: &MadePuzzle,
    wins: impl Fn(&Game, Move, usize) -> bool,
    loses: impl Fn(&Game, Move, usize) -> bool,
) {
    let mut analyst = Analyst::new();
    analyst.set_memory(1 << 20);
    let mut game = made.puzzle.game.clone();
    let mut played = Vec::new();
    for moves in (1..=made.moves).rev() {
        let mut right = None;
        for attack in game.legal_moves() {
            let ruling = ruling(&mut analyst, made, &[&played[..], &[attack]].concat());
            let context = format!("{} after {:?}: {ruling:?}", game.name(attack), game.names(&played));
            assert_eq!(ruling.verdict != RulingVerdict::Wrong, wins(&game, attack, moves), "{context}");
            assert_eq!(ruling.verdict == RulingVerdict::Solved, wins(&game, attack, 1), "{context}");
            let Some(reply) = ruling.reply.map(|reply| reply.value) else { continue };
            let mut after = game.clone();
            after.play(attack).unwrap();
            if ruling.verdict == RulingVerdict::Wrong {
                assert!(moves == 1 || !loses(&after, reply, moves - 1), "{context}");
            } else {
                assert!(moves == 2 || !loses(&after, reply, moves - 2), "{context}");
                right = Some([attack, reply]);
            }
        }
        assert_eq!(right.is_some(), moves > 1);
        for step in right.into_iter().flatten() {
            game.play(step).unwrap();
            played.push(step);
        }
    }
}

fn dosa_move(game: &Game, played: Move) -> stoneline::dosa::Move {
    game.dosa().unwrap().legal_moves().into_iter().find(|&own| Move::from(own) == played).unwrap()
}

#[test]
fn the_judge_agrees_with_a_plain_search_in_dosa() {
    let wins = |game: &Game, attack, moves| wins_by(game.dosa().unwrap(), dosa_move(game, attack), moves);
    let loses = |game: &Game, reply, moves| loses_by(game.dosa().unwrap(), dosa_move(game, reply), moves);
    for (size, moves) in [(3, 3), (4, 3), (5, 2), (6, 1)] {
        for made in seeded(&Setup::dosa(size, Default::default(), None), PuzzleKind::Win, moves, 2) {
            assert_judged_exactly(&made, wins, loses);
        }
    }
}

/// By the rules alone: whether `point` wins in `moves`, counted up to the move that cannot be answered.
fn wins_at(position: &mut Position, point: Point, moves: usize) -> bool {
    let wins = match position.play(point).unwrap() {
        Some(outcome) => matches!(outcome, Outcome::Five(_)),
        None => position.legal_moves().into_iter().all(|reply| loses_at(position, reply, moves - 1)),
    };
    position.undo();
    wins
}

fn makes_five(position: &mut Position, point: Point) -> bool {
    let outcome = position.play(point).unwrap();
    position.undo();
    matches!(outcome, Some(Outcome::Five(_)))
}

fn loses_at(position: &mut Position, reply: Point, moves: usize) -> bool {
    let is_open = position.play(reply).unwrap().is_none();
    let attacks = position.legal_moves();
    let loses = is_open
        && (attacks.iter().any(|&attack| makes_five(position, attack))
            || moves > 0 && attacks.iter().any(|&attack| wins_at(position, attack, moves)));
    position.undo();
    loses
}

#[test]
fn the_judge_agrees_with_a_plain_search_in_renju() {
    let by = |plain: fn(&mut Position, Point, usize) -> bool| {
        move |game: &Game, played: Move, moves: usize| {
            let mut position = game.renju().unwrap().clone();
            let point = position.size().parse_points(&game.name(played)).unwrap()[0];
            plain(&mut position, point, moves)
        }
    };
    for (rule, kind) in
        [(Rule::Renju, PuzzleKind::Vcf), (Rule::Renju, PuzzleKind::Vct), (Rule::Freestyle, PuzzleKind::Vct)]
    {
        for made in seeded(&Setup::renju(rule, Size::new(9, 9).unwrap()), kind, 2, 1) {
            assert_judged_exactly(&made, by(wins_at), by(loses_at));
        }
    }
}

#[test]
fn a_long_puzzle_lasts_its_moves_against_the_judge() {
    let mut analyst = Analyst::new();
    for kind in [PuzzleKind::Vcf, PuzzleKind::Vct] {
        for made in seeded(&Setup::renju(Rule::Renju, Size::STANDARD), kind, 4, 2) {
            let mut position = made.puzzle.game.renju().unwrap().clone();
            let mut played = Vec::new();
            for moves in (1..=4).rev() {
                let solver = Solver::new(Method::Vct).within(moves).shortest(true);
                let Ok(Answer::Win(proof)) = solver.solve(&position) else { panic!("{played:?}") };
                assert_eq!(proof.length(), moves);
                position.play(proof.line()[0]).unwrap();
                played.push(proof.line()[0].into());
                let ruling = ruling(&mut analyst, &made, &played);
                assert_eq!(
                    ruling.verdict,
                    if moves == 1 { RulingVerdict::Solved } else { RulingVerdict::Right }
                );
                if let Some(reply) = ruling.reply {
                    position.play(points(&reply.to_string())[0]).unwrap();
                    played.push(reply.value);
                }
            }
        }
    }
}

#[test]
fn only_a_hold_s_solution_passes_and_each_other_move_is_shown_to_lose() {
    let mut analyst = Analyst::new();
    for setup in [Setup::renju(Rule::Renju, Size::STANDARD), Setup::dosa(5, Default::default(), None)] {
        for made in seeded(&setup, PuzzleKind::Hold, 2, 2) {
            for defence in made.puzzle.game.legal_moves() {
                let ruling = ruling(&mut analyst, &made, &[defence]);
                assert_eq!(ruling.verdict == RulingVerdict::Solved, defence == made.solution[0].value);
                let Some((last, before)) = ruling.line.split_last() else { continue };
                let mut game = made.puzzle.game.clone();
                for step in std::iter::once(defence).chain(before.iter().map(|step| step.value)) {
                    game.play(step).unwrap();
                }
                assert!(match game.renju() {
                    Some(position) => wins_at(&mut position.clone(), points(&last.to_string())[0], 1),
                    None => wins_by(game.dosa().unwrap(), dosa_move(&game, last.value), 1),
                });
            }
        }
    }
}

#[test]
fn the_judge_accepts_a_three_that_wins_as_fast_and_names_a_bad_attempt() {
    let judged = |moves: usize, played: &str| {
        let position = "black:c3,d3,e3,f4,f5,k10,l10,m11,m12 white:b3,a15,o1 turn:black";
        served(
            json!({ "op": "judge", "position": position, "kind": "vcf", "rule": "freestyle", "moves": moves, "played": played, "nodes": 1_000_000 }),
        )
    };
    assert_eq!(judged(2, "f3")["result"]["reply"], "g3");
    assert_eq!(judged(2, "f3 g3 f6")["result"]["verdict"], "solved");
    assert_eq!(judged(2, "m10")["result"]["verdict"], "right");
    assert_eq!(judged(1, "f3")["result"]["verdict"], "wrong");
    for (played, cause) in
        [("f3 g3", "must end with"), ("c3", "c3 is occupied"), ("f3 g3 a1 a2 a3", "more moves")]
    {
        assert_has(judged(2, played)["error"].as_str().unwrap(), &[cause]);
    }
}

#[test]
fn a_walk_wins_against_listed_and_random_defences_in_both_games() {
    use rand::seq::IndexedRandom;
    use stoneline::analysis::{SolveRequest, WalkRequest};

    let analyst = Analyst::new();
    let renju = seeded(&Setup::renju(Rule::Renju, Size::STANDARD), PuzzleKind::Vct, 4, 2);
    let dosa = seeded(&Setup::dosa(5, Default::default(), None), PuzzleKind::Win, 3, 2);
    for start in renju.iter().chain(&dosa).map(|made| &made.puzzle.game) {
        let request = SolveRequest { proof: true, ..SolveRequest::default() };
        let solution = analyst.solve(start, &request, Limits::default(), &mut Silent).unwrap();
        let proof: Vec<_> = serde_json::from_value(json!(solution.proof.unwrap_or_default())).unwrap();
        for seed in 0..8 {
            let random = &mut random(seed);
            let mut game = start.clone();
            while game.ending().is_none() {
                let played = game.names(&game.moves()).join(" ").as_str().into();
                let request = WalkRequest { proof: proof.clone(), played };
                let walk = analyst.walk(start, &request, Limits::default(), &mut Silent).unwrap();
                assert_eq!(game.play(walk.attack.unwrap().value).unwrap().is_some(), walk.won);
                let listed = walk.defences.choose(random).filter(|_| game.moves().len() < seed as usize);
                if let Some(defence) =
                    listed.map(|named| named.value).or(game.legal_moves().choose(random).copied())
                {
                    game.play(defence).unwrap();
                }
            }
            assert_eq!(game.ending().unwrap().winner(), Some(start.to_move()));
        }
    }
}

#[test]
fn a_bad_proof_is_an_error() {
    let attack = |name: &str, next: Value| json!({ "move": name, "replies": [], "otherwise": next });
    let cases = [
        (json!([attack("j8", 0.into())]), "", "does not come before it"),
        (
            json!([attack("j8", Value::Null), { "move": "g8", "replies": [["f8", 7]] }]),
            "",
            "attack 1: it leads to attack 7",
        ),
        (json!([attack("z9", Value::Null)]), "", "z9"),
        (json!([attack("h8", Value::Null)]), "", "h8 is occupied"),
        (json!([attack("j8", Value::Null)]), "j8 k8", "black has no forced win here"),
        (json!([attack("j8", Value::Null)]), "j8", "each attack with its defence"),
    ];
    for (proof, played, cause) in cases {
        let answer = served(
            json!({ "op": "walk", "position": "h8 h9 i8 i9", "proof": proof, "played": played, "nodes": 1_000_000 }),
        );
        assert_has(answer["error"].as_str().unwrap_or_else(|| panic!("{answer}")), &[cause]);
    }
}
