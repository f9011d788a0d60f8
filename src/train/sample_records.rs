//! Positions as records of one size, for a trainer outside this program. docs/training.md gives the format.

use rand::Rng;

use super::data::{Finish, Playout};
use super::sampling::is_side_line;
use super::targets::{is_won_by_fours, targets};
use crate::engine::{Isa, Random};
use crate::renju::board::Board;
use crate::renju::eval::features::context;
use crate::renju::eval::{BIT, Evaluator, Network};
use crate::renju::pattern::{Patterns, Window, arms, cell};
use crate::renju::shape::REACH;
use crate::renju::threat::Threats;
use crate::renju::{Color, Point, Rule};

const MAGIC: &[u8] = b"stoneline-samples 1\n";
/// Stands for a missing point or target.
const NONE: i16 = -1;
/// The target of a certain win.
const TARGET_ONE: f32 = 10_000.0;
/// The flags of a point, above its two bits for what stands there.
const REPLY: u8 = 1 << 2;
const FOUL: u8 = 1 << 3;
const ACTIVE: u8 = 1 << 4;
/// A move that the network thinks half as likely as its first choice is this far behind it.
const STEPS_PER_BIT: i32 = 8;

/// What a search and the rest of its game said about a position.
pub(super) struct Lesson {
    pub best: Option<Point>,
    /// The best answer to that move.
    pub answer: Option<Point>,
    pub score: i16,
    pub target: Option<f32>,
    pub result_weight: f32,
    pub drawn: bool,
    /// It lies on a side line or a walk, where many moves are second-rate.
    pub astray: bool,
}

/// What precedes the records: both colours' shapes for each rule and each pair of arms.
pub(crate) fn header() -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    let arms = arms(REACH);
    for rule in Rule::ALL {
        for before in &arms {
            let shapes = |after: &Vec<u32>| Patterns::of(rule).get(Window::between(before, after)).shapes;
            bytes.extend(arms.iter().map(|after| shapes(after) as u8));
        }
    }
    bytes
}

pub(super) fn write(records: &mut Vec<u8>, board: &Board, evaluator: &mut Evaluator, lesson: &Lesson) {
    let (size, menace) = (board.size(), board.menace());
    let replies = board.replies(menace);
    let place = |point: Option<Point>| point.map_or(NONE, |at| (at.y() * size.width() + at.x()) as i16);
    let fields = [
        board.rule() as i16,
        board.to_move() as i16,
        context(menace) as i16,
        i16::from_le_bytes(board.summary().map(|threats| threats.0)),
        board.rule().room(size, board.stones()) as i16,
        place(board.recent()[0]),
        place(board.recent()[1]),
        place(lesson.best),
        place(lesson.answer),
        lesson.score,
        lesson.target.map_or(NONE, |target| (target * TARGET_ONE).round() as i16),
        lesson.result_weight as i16,
        lesson.drawn.into(),
        evaluator.value(board) as i16,
        lesson.astray.into(),
    ];
    records.extend(fields.iter().flat_map(|field| field.to_le_bytes()));

    let first = records.len();
    records.resize(first + size.area(), cell::EMPTY as u8);
    records.resize(first + size.area().next_multiple_of(2), 0);
    let at = |point: Point| first + place(Some(point)) as usize;
    for point in board.occupied_points().iter() {
        records[at(point)] = board.grid().code(point) as u8;
    }
    let suspects = board.points_with(Color::Black, Threats::FOUL | Threats::DOUBLE_THREE);
    let fouls = suspects.iter().filter(|&point| board.is_foul(point, Color::Black)).collect();
    for (points, flag) in [(replies, REPLY), (fouls, FOUL), (board.active_points(), ACTIVE)] {
        points.iter().for_each(|point| records[at(point)] |= flag);
    }

    let first = records.len();
    records.resize(first + size.area().next_multiple_of(2), u8::MAX);
    let rated = evaluator.rated(board, menace, replies.iter());
    let top = rated.iter().map(|&(_, score)| score).max().unwrap_or(0);
    for (point, score) in rated {
        let steps = (top - score) * STEPS_PER_BIT / BIT;
        records[first + place(Some(point)) as usize] = u8::try_from(steps).unwrap_or(u8::MAX);
    }
}

/// The records of the positions of `game` that a search would evaluate.
pub(crate) fn searched(game: &Playout, hindsight: f32, network: &Network, random: &mut Random) -> Vec<u8> {
    let mut board = game.first_board(random.random(), Isa::detect());
    let mut evaluator = Evaluator::new(network, &board, game.rule.stone_limit(game.size));
    let mut records = Vec::new();
    for (at, (turn, target)) in game.turns.iter().zip(targets(game, hindsight, board.isa)).enumerate() {
        if let Some(target) = target {
            let next = game.turns.get(at + 1).filter(|_| turn.played == turn.best);
            let lesson = Lesson {
                best: Some(turn.best),
                answer: next.map(|next| next.best),
                score: turn.score,
                target: (!is_won_by_fours(&mut board, turn)).then_some(target.value),
                result_weight: target.result_weight,
                drawn: game.finish == Finish::Drawn,
                astray: is_side_line(game),
            };
            write(&mut records, &board, &mut evaluator, &lesson);
        }
        board.play(turn.played);
    }
    records
}
