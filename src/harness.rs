//! Ways into private code for `benches/`, `fuzz/` and `tests/`. None of this is public API.

use std::hint::black_box;
use std::io::Read;

use crate::analysis::{PuzzleRow, PuzzleTable};
use crate::engine::Isa;
use crate::game::{Game, Setup};
use crate::protocol::reply::Reply;
use crate::record::{self, Format, GameRecord, ReadOptions, Reader, openings};
use crate::renju::board::Board;
use crate::renju::eval::{BATCH, Evaluator, Network};
use crate::renju::{Point, Position, Rule, Size};
use crate::{brain, dosa};

/// Says why `stoneline` would refuse these arguments before it starts to work.
pub fn parse_command(arguments: &[&str]) -> Result<(), String> {
    match crate::cli::parse(arguments) {
        // The others are the answers to `--help` and `--version`.
        Err(error) if error.use_stderr() => Err(error.to_string()),
        _ => Ok(()),
    }
}

fn board_and_moves(position: &Position, plain: bool) -> (Board, Vec<Point>) {
    let board = Board::new(position, if plain { Isa::PLAIN } else { Isa::detect() });
    let moves = board.candidates().iter().collect();
    (board, moves)
}

/// Work that plays and takes back each candidate move, and their number.
pub fn move_and_undo(position: &Position, plain: bool) -> (impl FnMut() + use<>, usize) {
    let (mut board, moves) = board_and_moves(position, plain);
    let count = moves.len();
    let work = move || {
        for &point in &moves {
            board.play(point);
            black_box(board.key());
            board.undo();
        }
    };
    (work, count)
}

/// Gives `measure` the network's work for one node: its update for a move, its value and its policy.
pub fn evaluation(position: &Position, plain: bool, measure: impl FnOnce(&mut dyn FnMut() -> i32)) {
    let ((mut board, moves), network) = (board_and_moves(position, plain), Network::embedded());
    let (mut evaluator, root) = (Evaluator::new(&network, &board, board.size().area()), board.clone());
    board.play(moves[moves.len() / 2]);
    let menace = board.menace();
    let batches = moves.as_chunks().0;
    let mut scores = vec![[0; BATCH]; batches.len()];
    measure(&mut || {
        evaluator.retreat(&root);
        evaluator.policy(&board, menace, batches, black_box(&mut scores));
        evaluator.value(black_box(&board))
    });
}

fn first_games(bytes: &[u8]) -> Result<Vec<GameRecord>, record::Error> {
    Reader::new(bytes.to_vec(), &ReadOptions::default())?.games().take(3).collect()
}

/// Whether `bytes` are a record. If so, what is written of it must read back the same.
pub fn fuzz_records(bytes: &[u8]) -> bool {
    let Ok(games) = first_games(bytes) else { return false };
    for game in games {
        for format in [Format::Sgf, Format::Psq, Format::Library, Format::List] {
            let Ok(written) = record::write(&game, format) else { continue };
            let shown = String::from_utf8_lossy(&written.bytes);
            let again = first_games(&written.bytes).unwrap_or_else(|error| panic!("{error} in {shown}"));
            let is_same = again[0].moves_to(again[0].end()) == game.moves_to(game.end());
            assert!(
                again.len() == 1 && (is_same || written.losses.contains(&record::Loss::EmptyVariations)),
                "{shown}"
            );
        }
        assert!(record::write(&game, Format::Diagram).is_ok());
    }
    true
}

/// Whether `bytes` are openings, a puzzle table, DOSA moves or an engine's message.
pub fn fuzz_lists(bytes: &[u8]) -> bool {
    let Ok(record::Decoded { text, .. }) = record::decode(bytes.to_vec(), None) else { return false };
    let starts = [Setup::renju(Rule::Renju, Size::STANDARD), Setup::dosa(5, dosa::Layout::Mirrored, None)];
    let mut is_read = matches!(Reply::parse(&text), Reply::Message(message) if crate::arena::reported_score(&message).is_some());
    for start in starts.into_iter().flat_map(Game::new) {
        is_read |= openings::read(&text, &start).is_ok();
        is_read |= PuzzleTable::read(&text, start.setup())
            .is_ok_and(|rows| rows.filter(|row| matches!(row, PuzzleRow::Puzzle { .. })).count() > 0);
    }
    is_read
}

/// Whether `bytes` get a move from a brain of either game. Each line of its output must be of the protocol.
pub fn fuzz_protocol(bytes: &[u8]) -> bool {
    let answers = |dosa: bool| -> std::io::Result<String> {
        let ((mut reader, writer), mut output) = (std::io::pipe()?, String::new());
        std::thread::scope(|scope| {
            scope.spawn(|| brain::serve_randomly(dosa, bytes.to_vec(), Box::new(writer)));
            reader.read_to_string(&mut output)
        })?;
        Ok(output)
    };
    let output = [false, true].map(|dosa| answers(dosa).expect("the output is UTF-8")).concat();
    let is_stray = |line: &&str| {
        matches!(Reply::parse(line), Reply::Other(_))
            && !line.starts_with("name=")
            && !line.starts_with("FORBID ")
    };
    assert_eq!(output.lines().find(is_stray), None);
    output.lines().any(|line| matches!(Reply::parse(line), Reply::Moves(_)))
}
