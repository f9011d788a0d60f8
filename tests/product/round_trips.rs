//! Each writer gives its reader the same record, less what it said that it had no room for.

use std::path::Path;

use rand::Rng;
use rand::seq::IndexedRandom;
use stoneline::game::{Action, Ending, Game, Move, MoveLimit, OpeningRule, Setup, Side, Spot};
use stoneline::record::{Format, GameRecord, Loss, NodeId, Note, ReadOptions, Reader, write};
use stoneline::renju::{Rule, Size};

use crate::formats::one;
use crate::support::*;

const TEXTS: [&str; 7] = ["a", "x]y\\", "two\nlines\nand more", "疏星 ünï", "(;B[aa])", "a:b", "# renju - 1"];

fn text(random: &mut impl Rng) -> String {
    TEXTS.choose(random).unwrap().to_string()
}

fn spot(record: &GameRecord, random: &mut impl Rng) -> Spot {
    let (width, height) = record.setup.extent();
    Spot { x: random.random_range(0..width), y: random.random_range(0..height) }
}

/// Moves in turn, with comments and labels. With `rich`, all else that a record can hold too.
fn random_tree(seed: u64, rich: bool) -> GameRecord {
    let random = &mut random(seed);
    let size = if rich {
        Size::new(random.random_range(5..=22), random.random_range(5..=22)).unwrap()
    } else {
        Size::STANDARD
    };
    let mut record =
        GameRecord::new(Setup::renju(*[Rule::Renju, Rule::Caro, Rule::Exact].choose(random).unwrap(), size));
    let mut nodes = vec![(NodeId::ROOT, Side::First)];
    for _ in 0..random.random_range(0..60) {
        let (parent, side) =
            if random.random_ratio(2, 3) { nodes[nodes.len() - 1] } else { *nodes.choose(random).unwrap() };
        let point = spot(&record, random);
        let is_taken = record.path(parent).iter().any(|&node| {
            record.move_at(node).is_some_and(|(_, turn)| turn == Move::Place(point))
                || record
                    .notes(node)
                    .iter()
                    .any(|note| matches!(note, Note::Stone(spot, _) if *spot == point))
        });
        let decisions = [Action::Swap, Action::Stay, Action::Defer, Action::Declare(7), Action::Offer(point)];
        let (node, next) = match random.random_range(0..12) {
            0 if rich => (record.add(parent, side, decisions.choose(random).copied()), side),
            1 if rich => {
                let node = record.add(parent, side, None);
                record.add_note(
                    node,
                    Note::Stone(point, *[None, Some(side), Some(!side)].choose(random).unwrap()),
                );
                record.add_note(node, Note::ToMove(!side));
                (node, !side)
            }
            2 => (record.add_line(parent, side, &[Move::Pass]), !side),
            _ if is_taken => continue,
            _ => (record.add_line(parent, side, &[Move::Place(point)]), !side),
        };
        nodes.push((node, next));
    }
    for &(node, _) in &nodes {
        let notes = [
            Note::Comment(text(random)),
            Note::Label(spot(&record, random), text(random)),
            Note::Property("XY".into(), text(random)),
        ];
        for note in notes.into_iter().take(if rich { 3 } else { 2 }).filter(|_| random.random_ratio(1, 4)) {
            record.add_note(node, note);
        }
    }
    if rich {
        record.players.0 = [text(random), text(random)];
        record.result =
            [None, Some(None), Some(Some(Side::Second))].choose(random).unwrap().map(Ending::unstated);
        record.event.name = text(random);
        record.event.date = text(random);
        record.setup.limit =
            *[MoveLimit::Unstated, MoveLimit::Never, MoveLimit::At(90)].choose(random).unwrap();
        record.setup.opening_rule = OpeningRule::ALL.choose(random).copied();
        record.imposed = random.random_range(0..4);
        record.times = record.moves_to(record.end()).iter().map(|_| random.random()).collect();
    }
    record
}

fn through(record: &GameRecord, format: Format) -> Option<GameRecord> {
    write(record, format).ok().map(|written| one(written.bytes))
}

#[test]
fn random_trees_survive_sgf_whole() {
    for seed in 0..600 {
        let record = random_tree(seed, true);
        assert_eq!(through(&record, Format::Sgf), Some(record), "seed {seed}");
    }
}

#[test]
fn random_trees_survive_a_library_with_their_comments_and_labels() {
    for seed in 0..600 {
        let record = random_tree(seed, false);
        assert!(through(&record, Format::Library).unwrap().has_same_tree(&record), "seed {seed}");
        assert_eq!(Vec::from_iter(write(&record, Format::Library).unwrap().losses), [Loss::Rule]);
    }
}

#[test]
fn random_main_lines_survive_psq_and_lists() {
    let mut written = 0;
    for (seed, format) in (0..1200).zip([Format::Psq, Format::List, Format::List].into_iter().cycle()) {
        let record = random_tree(seed, seed % 2 == 0);
        let Some(again) = through(&record, format) else { continue };
        let losses = write(&record, format).unwrap().losses;
        assert_eq!(again.moves_to(again.end()), record.moves_to(record.end()), "seed {seed}");
        assert!(losses.contains(&Loss::Rule) || again.setup.variant == record.setup.variant, "seed {seed}");
        // Where no limit is stated, it follows from the rule.
        let lost_limit = losses.contains(&Loss::MoveLimit) || losses.contains(&Loss::Rule);
        assert!(lost_limit || again.setup.planned_limit() == record.setup.planned_limit(), "seed {seed}");
        assert!(
            losses.contains(&Loss::Imposed) || again.imposed == record.imposed || record.imposed == 0,
            "seed {seed}"
        );
        written += 1;
    }
    assert!(written > 700, "{written}");
}

#[test]
fn random_dosa_games_survive_a_list_and_sgf() {
    use stoneline::dosa::{Color, Layout};

    for seed in 0..60 {
        let random = &mut random(seed);
        let first = [Color::Red, Color::White].choose(random).copied();
        let mut game = Game::new(Setup::dosa(random.random_range(3..=20), Layout::Rotated, first)).unwrap();
        for _ in 0..seed {
            game.legal_moves().choose(random).map(|&turn| game.play(turn).unwrap());
        }
        let record = GameRecord::of(&game);
        assert_eq!(through(&record, Format::Sgf).as_ref(), Some(&record), "seed {seed}");
        assert_eq!(through(&record, Format::List), Some(record), "seed {seed}");
    }
}

fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn every_published_record_survives_sgf_and_a_library_or_says_what_is_lost() {
    let Some(folder) = test_data("renju/games") else { return };
    let mut games = 0;
    // The index is a table, and .pdb is the format of a handheld.
    for path in files_in(&folder)
        .iter()
        .filter(|path| path.extension().is_some_and(|end| end != "tsv" && end != "pdb"))
    {
        let reader = Reader::new(std::fs::read(path).unwrap(), &ReadOptions::default()).unwrap();
        for record in reader.games() {
            let record = record.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            let sgf = write(&record, Format::Sgf).unwrap();
            let again = one(&sgf.bytes);
            assert!(
                again.has_same_tree(&record) && (again == record) == sgf.losses.is_empty(),
                "{}",
                path.display()
            );
            if record.setup.extent() == (15, 15) {
                let library = write(&record, Format::Library).unwrap();
                let again = one(&library.bytes);
                let lines = |record: &GameRecord| {
                    record.branches().map(|last| record.moves_to(last)).collect::<Vec<_>>()
                };
                let is_excused = [Loss::Properties, Loss::OpeningDecisions]
                    .iter()
                    .any(|loss| library.losses.contains(loss));
                assert!(
                    library.losses.contains(&Loss::VariationsOutOfTurn)
                        || (lines(&again) == lines(&record) && (again.has_same_tree(&record) || is_excused)),
                    "{}",
                    path.display()
                );
            }
            games += 1;
        }
    }
    assert!(games > 500, "{games}");
}
