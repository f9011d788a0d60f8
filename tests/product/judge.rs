//! The judge on many puzzles of each kind, against the solver and the plain rules.

use rand::seq::IndexedRandom;
use serde_json::json;
use stoneline::Limits;
use stoneline::analysis::{
    Analyst, Difficulty, JudgeRequest, MadePuzzle, PuzzleKind, PuzzleRequest, Ruling, RulingVerdict, Silent,
};
use stoneline::game::{Game, Move, MoveLimit, Setup};
use stoneline::renju::{Answer, Method, Point, Position, Rule, Size, Solver};

use crate::dosa_solver::{self, loses_by, wins_by};
use crate::serve::answers;
use crate::support::*;

/// How many of the moves that cannot matter are judged at each step.
const SAMPLE: usize = 3;
/// A ruling that took more would keep a pupil waiting.
const JUDGE_NODES: u64 = 5_000_000;

/// The seeds take the difficulties by turns.
fn puzzle(setup: &Setup, kind: PuzzleKind, seed: u64) -> MadePuzzle {
    let difficulty = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard][seed as usize % 3];
    let request = PuzzleRequest { kind, difficulty: Some(difficulty), seed, ..PuzzleRequest::default() };
    Analyst::new().puzzles(setup, &[request], 1, &mut Silent).unwrap().remove(0)
}

fn ruling(analyst: &mut Analyst, made: &MadePuzzle, played: &[Move]) -> Ruling {
    let game = &made.puzzle.game;
    let played = game.names(played).join(" ");
    let request = JudgeRequest { kind: made.puzzle.kind, moves: Some(made.moves), played: played[..].into() };
    let ruling = analyst.judge_attempt(game, &request, Limits::default().nodes(JUDGE_NODES), &mut Silent);
    ruling.unwrap_or_else(|error| panic!("{} of {}, {played}: {error}", made.puzzle.kind, made.source))
}

fn point_of(game: &Game, played: Move) -> Point {
    points(&game.name(played))[0]
}

fn after(game: &Game, played: Move) -> Game {
    let mut after = game.clone();
    after.play(played).unwrap();
    after
}

/// Whether `point` and at least two stones of one colour fit into one five.
fn makes_or_meets_a_threat(position: &Position, point: Point) -> bool {
    let at = |dx: isize, dy: isize| {
        position.size().point(point.x().checked_add_signed(dx)?, point.y().checked_add_signed(dy)?)
    };
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        for start in -4..=0 {
            let five: Vec<Point> = (start..start + 5).filter_map(|step| at(dx * step, dy * step)).collect();
            let stones: Vec<_> = five.iter().filter_map(|&point| position.stone(point)).collect();
            if five.len() == 5 && stones.len() >= 2 && stones.iter().all(|&stone| stone == stones[0]) {
                return true;
            }
        }
    }
    false
}

/// In DOSA every move. In renju those of the puzzle's lines, those that touch a threat, and a sample of the rest.
fn candidates(game: &Game, made: &MadePuzzle, seed: u64) -> Vec<Move> {
    let Some(position) = game.renju() else { return game.legal_moves() };
    let (mut chosen, others): (Vec<Move>, Vec<Move>) = game.legal_moves().into_iter().partition(|&played| {
        made.solution.iter().chain(&made.threat).any(|named| named.value == played)
            || makes_or_meets_a_threat(position, point_of(game, played))
    });
    chosen.extend(others.choose_multiple(&mut random(seed), SAMPLE));
    chosen
}

/// Whether the side to move wins by fours or by threats in `moves`.
fn solver_wins(position: &Position, moves: usize) -> bool {
    [Method::Vcf, Method::Vct].into_iter().any(|method| {
        match Solver::new(method).within(moves).solve(position).unwrap() {
            Answer::Win(_) => true,
            Answer::None => false,
            Answer::Unknown => panic!("the solver ran out of memory"),
        }
    })
}

fn dosa_move(game: &Game, played: Move) -> stoneline::dosa::Move {
    game.dosa().unwrap().legal_moves().into_iter().find(|&own| Move::from(own) == played).unwrap()
}

/// Whether the attacker wins after `defence` in `moves`, with the five after them not counted.
fn loses(game: &Game, defence: Move, moves: usize) -> bool {
    if let Some(position) = game.dosa() {
        return moves > 0 && loses_by(position, dosa_move(game, defence), moves);
    }
    let game = after(game, defence);
    if game.ending().is_some() {
        return false;
    }
    let position = game.renju().unwrap();
    if moves > 0 {
        return solver_wins(position, moves);
    }
    position.legal_moves().into_iter().any(|point| position.clone().play(point).unwrap().is_some())
}

/// Follows the judge's defence to the end. A move that it accepts must win in time against every
/// defence, and one that it refuses must not win in time after its reply.
fn assert_win_is_judged(analyst: &mut Analyst, made: &MadePuzzle, seed: u64) {
    let mut game = made.puzzle.game.clone();
    let mut played = Vec::new();
    for left in (0..made.moves).rev() {
        let mut accepted = Vec::new();
        for attack in candidates(&game, made, seed) {
            let ruling = ruling(analyst, made, &[&played[..], &[attack]].concat());
            let context =
                format!("seed {seed}, {} after {:?}: {ruling:?}", game.name(attack), game.names(&played));
            let attacked = after(&game, attack);
            if ruling.verdict == RulingVerdict::Wrong {
                assert!(!loses(&attacked, ruling.reply.unwrap().value, left), "{context}");
                continue;
            }
            let wins = match game.dosa() {
                Some(position) => wins_by(position, dosa_move(&game, attack), left + 1),
                None if attacked.ending().is_some() => true,
                None => attacked.legal_moves().into_iter().all(|defence| loses(&attacked, defence, left)),
            };
            assert!(wins, "{context}");
            accepted.push((attack, ruling.reply));
        }
        if played.is_empty() {
            assert!(accepted.iter().any(|&(attack, _)| attack == made.solution[0].value), "seed {seed}");
        }
        // A win may go on with a move that is not among the candidates.
        let Some(&(attack, Some(reply))) = accepted.first() else { return };
        game = after(&after(&game, attack), reply.value);
        played.extend([attack, reply.value]);
    }
    panic!("seed {seed}: the puzzle goes on after its last move");
}

fn assert_hold_is_judged(analyst: &mut Analyst, made: &MadePuzzle, seed: u64) {
    let game = &made.puzzle.game;
    for defence in candidates(game, made, seed) {
        let is_accepted = ruling(analyst, made, &[defence]).verdict == RulingVerdict::Solved;
        let defended = after(game, defence);
        let is_lost = match defended.dosa() {
            // A short win on this board has up to 4 moves.
            Some(position) => dosa_solver::solve(position, MoveLimit::Unstated, 4, false).is_some(),
            None => solver_wins(defended.renju().unwrap(), usize::MAX),
        };
        let is_solution = defence == made.solution[0].value;
        assert_eq!([is_accepted, !is_lost], [is_solution; 2], "seed {seed}, {}", game.name(defence));
    }
}

fn assert_marks_are_judged(analyst: &mut Analyst, made: &MadePuzzle, seed: u64) {
    let game = &made.puzzle.game;
    let position = game.renju().unwrap();
    let mut plain = crate::plain::Renju::new(position);
    let vacant = position.size().points().filter(|&point| position.stone(point).is_none());
    let (forbidden, allowed): (Vec<Point>, Vec<Point>) =
        vacant.partition(|point| plain.foul((point.x() as i32, point.y() as i32)).is_some());
    let forbidden: Vec<Move> = forbidden.into_iter().map(Move::from).collect();
    let values =
        |named: &[stoneline::game::Named<Move>]| named.iter().map(|named| named.value).collect::<Vec<_>>();
    assert_eq!((values(&made.solution), made.moves), (forbidden.clone(), forbidden.len()), "seed {seed}");
    assert_eq!(game.mover_name(), "black");

    let mut judged = |marks: &[Move]| {
        let ruling = ruling(analyst, made, marks);
        (ruling.verdict, values(&ruling.missed), values(&ruling.extra))
    };
    assert_eq!(judged(&forbidden), (RulingVerdict::Solved, vec![], vec![]));
    assert_eq!(judged(&forbidden[1..]), (RulingVerdict::Wrong, vec![forbidden[0]], vec![]));
    for extra in allowed.into_iter().map(Move::from) {
        assert_eq!(judged(&[&[extra], &forbidden[..]].concat()), (RulingVerdict::Wrong, vec![], vec![extra]));
    }
}

fn assert_each_kind_is_judged(puzzles: u64) {
    let renju = Setup::renju(Rule::Renju, Size::STANDARD);
    let dosa = |size| Setup::dosa(size, Default::default(), None);
    let mut analyst = Analyst::new();
    for seed in 0..puzzles {
        assert_win_is_judged(&mut analyst, &puzzle(&renju, PuzzleKind::Vcf, seed), seed);
        assert_win_is_judged(&mut analyst, &puzzle(&renju, PuzzleKind::Vct, seed), seed);
        assert_hold_is_judged(&mut analyst, &puzzle(&renju, PuzzleKind::Hold, seed), seed);
        assert_marks_are_judged(&mut analyst, &puzzle(&renju, PuzzleKind::Fouls, seed), seed);
        assert_win_is_judged(&mut analyst, &puzzle(&dosa(5), PuzzleKind::Win, seed), seed);
        assert_hold_is_judged(&mut analyst, &puzzle(&dosa(5), PuzzleKind::Hold, seed), seed);
    }
}

#[test]
fn a_few_puzzles_of_each_kind_are_judged_exactly() {
    assert_each_kind_is_judged(3);
}

#[test]
#[ignore = "long"]
fn five_hundred_puzzles_of_each_kind_are_judged_exactly() {
    assert_each_kind_is_judged(500);
}

#[test]
fn fours_in_another_order_than_the_solution_s_are_accepted() {
    let position = "black:c9,d13,d10,e11,e10,e7,f11,f6,g10,g6,h12,h10,h9,h8,i9,i7,i6,i5,i3 \
        white:d9,d7,e12,e9,f12,f10,f9,f8,f7,g11,g9,g8,g7,h11,h7,h6,i8,i4 turn:white";
    let attempts = ["d8", "d8 c7 e8", "d8 c7 d5", "d8 c7 a1", "d5"];
    let requests = attempts.map(|played| {
        json!({ "op": "judge", "position": position, "kind": "vcf", "moves": 4, "played": played, "nodes": JUDGE_NODES })
    });
    let verdicts: Vec<_> =
        answers(&Desk::new(), &requests).iter().map(|answer| answer["result"]["verdict"].clone()).collect();
    assert_eq!(verdicts, ["right", "right", "right", "wrong", "wrong"]);
}
