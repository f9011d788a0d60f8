//! `stoneline play`, through a pipe.

use crate::support::*;

#[test]
fn two_people_are_told_of_slips_fouls_and_the_end() {
    let moves = "f8\na1\ng8\na3\nh6\na5\nh7\no1\nh8\nzz\nf8\nq9\nE8\no3\nundo\no5\nd8\no7\nc8\nh1\n";
    let text = Desk::new().feed("play --two-players", moves).text();
    let slips = [
        "h8 is forbidden to black: double three",
        "\"zz\" is not a point",
        "f8 is occupied",
        "q9 is off the 15x15 board",
    ];
    assert_has(&text, &slips);
    assert_has(
        &text,
        &[
            "Forbidden to black (#): h8",
            "[X]",
            "Taken back.",
            "Game over: black wins with a five.",
            "Try again: the game is over",
        ],
    );
    assert!(!text.contains('\x1b'));
}

#[test]
fn a_game_against_the_engine_is_saved_resumed_and_reviewed() {
    let desk = Desk::new();
    desk.write("precious.txt", "keep");
    let text = desk
        .feed(
            "play --level 2 --seed 5 --color white --time 50ms",
            "hint\na1\nsave precious.txt\nsave my game.json\no1\nundo\nquit\n",
        )
        .text();
    assert_has(&text, &["(level 2, black) plays h8.", "Hint: ", "precious.txt exists already", "Saved"]);
    assert_eq!(desk.read("precious.txt"), "keep");
    assert_has(
        &desk.feed("play --resume 'my game.json'", "a1\no1\n").text(),
        &["a1 is occupied", "(level 2, black) plays"],
    );
    assert_has(&desk.run("review 'my game.json' --nodes 500").text(), &["Stoneline - person", "5 moves"]);
    desk.run("play --resume precious.txt").fails(1, "precious.txt is not a saved game");
}

#[test]
fn a_saved_game_of_version_1_resumes() {
    let desk = Desk::new();
    let board = r#"{"game":"dosa","size":4,"layout":"rotated","first":"red","limit":400}"#;
    desk.write("old.json", format!(r#"{{"version":1,"board":{board},"players":["person","person"],"moves":["a4-a3"],"level":3,"seed":1}}"#));
    assert_has(&desk.run("play --resume old.json").text(), &["[R1 ]", "white> "]);
}

#[test]
fn dosa_shows_targets_explains_slips_and_repeats_its_lot() {
    let desk = Desk::new();
    let text = desk
        .feed("play --game dosa --size 6 --first red --two-players", "1\nb6\n9\n3 c4\n1 b6\npass\n1 a5\n")
        .text();
    assert_has(
        &text,
        &[
            "Stone 1 on a6 can go to (*): a5",
            "you have no stone on b6",
            "from 1 to 6",
            "moves exactly 3, not 2",
            "b6 is occupied",
            "only when",
            "white> ",
        ],
    );
    let lot = |seed: u32| desk.run(&format!("play --game dosa --seed {seed} --level 1")).text();
    assert_eq!(lot(1), lot(1));
    assert!(["red starts", "white starts"].iter().all(|start| (0..8).any(|seed| lot(seed).contains(start))));
}

#[test]
fn higher_levels_beat_lower_ones() {
    for (high, low) in [(4, 1), (8, 4)] {
        let line = format!(
            "match --engine stoneline info=level={high} --engine stoneline info=level={low} --nodes 20000 --games 16 --json"
        );
        assert!(
            Desk::new().run(&line).json()["pairings"][0]["score"].as_f64() > Some(0.65),
            "{high} against {low}"
        );
    }
}
