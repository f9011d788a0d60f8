//! Problems whose first move is proved to be the only one: making, judging and storing them.

mod answer;
mod dosa;
mod fouls;
mod judge;
mod make;
mod playout;
mod puzzle;
mod renju;
mod request;
mod set;
mod table;

pub use answer::{ForbiddenPoints, Holding, PuzzleAnswer, PuzzleOutcome};
pub use judge::{JudgeRequest, Ruling, RulingVerdict};
pub use puzzle::{Grade, MadePuzzle, Puzzle, PuzzleKind};
pub use request::{Difficulty, PuzzleRequest};
pub use set::PuzzleSet;
pub use table::{PuzzleRow, PuzzleTable};
