//! The hot paths, each beside its plain twin where it has one.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use stoneline::renju::{Answer, Color, Method, Position, Rule, Size, Solver};
use stoneline::{dosa, harness};

#[path = "../tests/product/plain.rs"]
mod plain;

const SIZE: Size = Size::STANDARD;
const PATHS: [(&str, bool); 2] = [("fast", false), ("plain", true)];

fn middlegame() -> Position {
    let moves = include_str!("../src/cli/bench_positions.txt").lines().nth(9).unwrap();
    Position::from_moves(Rule::Renju, SIZE, &SIZE.parse_points(moves).unwrap()).unwrap()
}

fn stones(black: &str, white: &str) -> Position {
    Position::from_stones(
        Rule::Renju,
        SIZE,
        &SIZE.parse_points(black).unwrap(),
        &SIZE.parse_points(white).unwrap(),
        Color::Black,
    )
    .unwrap()
}

fn move_and_undo(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("move and undo");
    for (name, plain) in PATHS {
        let (mut work, moves) = harness::move_and_undo(&middlegame(), plain);
        group
            .throughput(Throughput::Elements(moves as u64))
            .bench_function(name, |bencher| bencher.iter(&mut work));
    }
}

fn evaluation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("evaluation");
    for (name, plain) in PATHS {
        group.bench_function(name, |bencher| {
            harness::evaluation(&middlegame(), plain, |work| bencher.iter(work))
        });
    }
}

fn fouls(criterion: &mut Criterion) {
    let position = stones("g8 i8 h6 h7 f9 f10 e7 d6 j9 j10 k7 l6", "");
    let (mut group, mut plain) =
        (criterion.benchmark_group("fouls of a board"), plain::Renju::new(&position));
    group.bench_function("fast", |bencher| bencher.iter(|| black_box(&position).fouls()));
    group.bench_function("plain", |bencher| {
        bencher.iter(|| {
            SIZE.points().filter_map(|point| plain.foul((point.x() as i32, point.y() as i32))).count()
        })
    });
}

fn vcf(criterion: &mut Criterion) {
    let position = stones("b2 c2 d2 h8 i8 j8 k11 l12 m13 e10 e11 e12 k3 l3 m3", "a2 g8 n14 e13 n3");
    assert!(!matches!(Solver::new(Method::Vcf).solve(&position), Ok(Answer::Unknown) | Err(_)));
    criterion.bench_function("vcf", |bencher| {
        bencher.iter(|| Solver::new(Method::Vcf).shortest(true).solve(black_box(&position)))
    });
}

fn dosa_moves(criterion: &mut Criterion) {
    let mut position = dosa::Position::new(12, dosa::Layout::Mirrored, dosa::Color::Red).unwrap();
    for ply in 0..20 {
        let moves = position.legal_moves();
        position.play(moves[ply * 37 % moves.len()]).unwrap();
    }
    assert_eq!(position.perft(1), plain::dosa_moves(&position).len() as u64);
    let mut group = criterion.benchmark_group("dosa moves");
    // At depth 1, perft lists the moves once.
    group.bench_function("fast", |bencher| bencher.iter(|| black_box(&position).perft(1)));
    group.bench_function("plain", |bencher| bencher.iter(|| plain::dosa_moves(black_box(&position))));
}

criterion_group!(benches, move_and_undo, evaluation, fouls, vcf, dosa_moves);
criterion_main!(benches);
