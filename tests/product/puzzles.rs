//! Made puzzles: each has its solution, and no other.

use std::collections::HashMap;

use serde_json::{Value, json};
use stoneline::game::{Game, Setup};
use stoneline::renju::{Answer, Method, Position, Solver};

use crate::dosa_solver::{loses_by, wins_by};
use crate::support::*;

/// The rows, once `solve --batch` has found each one's first move.
fn made(desk: &Desk, options: &str) -> Vec<HashMap<String, String>> {
    assert_eq!(desk.run(&format!("puzzles {options} --out made.tsv")).code, Some(0));
    let rows = table(&desk.path("made.tsv"));
    let answers = desk.run("solve --batch made.tsv --shortest --verify --nodes 20000000 --json").text();
    assert_eq!(answers.lines().count(), rows.len());
    for (row, answer) in rows.iter().zip(answers.lines()) {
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
    for options in
        ["--size 3", "--size 4 --layout rotated", "--size 5", "--size 8 --moves 2", "--size 12 --moves 1-2"]
    {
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
    let (problems, answers) = page.split_once("<section>").unwrap();
    assert_eq!([problems.matches("<svg").count(), answers.matches("<li>").count()], [12, 12]);
    for row in table.lines().skip(1) {
        let first = row.split('\t').nth(8).unwrap().split(' ').next().unwrap();
        assert!(answers.contains(first) && !problems.contains(first));
    }
    desk.run("puzzles --game dosa --size 3 --moves 16 --count 1").fails(1, "only 0 such puzzles");
    desk.run("puzzles --game dosa --kind vcf").fails(1, "for renju");
    desk.run("puzzles --moves 5-2").fails(2, "such as 3 or 2-4");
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

    #[cfg(unix)]
    {
        desk.run("match --engine stoneline name=Pupil info=level=2 --engine stoneline info=level=2 --games 40 --out m").text();
        let rows = made(&desk, "--from m --player Pupil --count 3");
        assert!(rows.iter().all(|row| row["source"].starts_with("from m, game ")));
    }
}
