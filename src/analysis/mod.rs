//! The one service under every front end: questions about games, and their answers.
//!
//! [`Analyst::ask`] takes a [`Subject`], a [`Question`] and an [`Effort`], and gives an [`Answer`].
//! These are serde types, and protocol/analysis.md describes their JSON. An [`Observer`] sees the
//! progress and can stop the work. Nothing here touches a file or a terminal.
//!
//! ```
//! use stoneline::analysis::{Analyst, Effort, Finding, Question, Silent, SolveRequest, Subject};
//! use stoneline::game::SetupSpec;
//!
//! let subject = Subject::parse("h8 a1 i8 a3 j8 a5", &SetupSpec::default())?;
//! let question = Question::Solve(SolveRequest::default());
//! let answer = Analyst::new().ask(&subject, &question, &Effort::default(), &mut Silent)?;
//! assert!(matches!(answer.finding, Finding::Solve(solution) if solution.moves == Some(1)));
//! # Ok::<(), stoneline::analysis::Error>(())
//! ```
//!
//! Each question also has a method of its own, which takes [`Limits`](crate::Limits) and keeps what
//! earlier calls have learned.
//!
//! ```
//! use stoneline::Limits;
//! use stoneline::analysis::{Analyst, ReviewRequest, Silent};
//!
//! let games = stoneline::record::read(b"h8 c3 i8 d3 j8 o15 a15 e3 a13 f3 g3 b3")?;
//! let request = ReviewRequest::new(Limits::default().nodes(5000));
//! let review = Analyst::new().review(&games[0], &request, &mut Silent)?;
//! assert_eq!(review.losing_move, Some(9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyst;
mod balance;
pub(crate) mod book;
mod book_report;
mod checked_proof;
mod choice;
mod defences;
mod describe;
mod effort;
mod error;
mod evaluate;
mod files;
mod games;
mod hint;
mod lines;
mod observer;
mod opening;
mod provable;
mod prove;
mod puzzles;
mod question;
mod race;
mod review;
mod scored;
mod session;
mod solve;
mod strategy;
mod subject;
mod tactics;
mod tree;
#[cfg(test)]
mod typescript;
mod walk;
mod win_finder;
mod words;

pub use analyst::Analyst;
pub use balance::{Balance, BalanceRequest};
pub use book::{Basis, GameCounts};
pub use book_report::{BookEntry, BookMove, BookReport, BookRequest};
pub use checked_proof::{CheckedProof, ProofBoard, ProofBytes};
pub use choice::{Choice, ChoiceRequest};
pub use defences::{Defence, Defences, DefencesRequest, Status, Threats};
pub use describe::{Description, Forbidden, NamedEnding, NamedStone, NextStep, OpeningState, Summary};
pub use effort::Effort;
pub(crate) use error::guarded;
pub use error::{Error, ErrorKind};
pub use evaluate::Evaluation;
pub use files::{Assumed, ListedGame, ReadFile, ReadRequest, WriteRequest, WrittenFile};
pub use games::{BookGame, Games, GamesRequest};
pub use hint::{Hint, Reason};
pub use lines::{Asked, Lines, LinesRequest};
pub use observer::{Observer, Progress, Silent};
pub use opening::{
    ColourAdvice, OpeningAdvice, OpeningRequest, Preparation, TableCell, TableRow, ValuedOpening,
};
pub use prove::{OpenReply, ProofVerdict, ProveReport, ProveRequest, UnfinishedProof};
pub(crate) use prove::{claim_of, prove_in};
pub use puzzles::{
    Difficulty, ForbiddenPoints, Grade, Holding, JudgeRequest, MadePuzzle, Puzzle, PuzzleAnswer, PuzzleKind,
    PuzzleOutcome, PuzzleRequest, PuzzleRow, PuzzleSet, PuzzleTable, Ruling, RulingVerdict,
};
pub use question::{Answer, Finding, Question};
pub use race::{Race, RaceLine, Rank, StoneCell};
pub use review::{
    AllowedWin, Freedom, Judgement, LossCause, LossSummary, MissedWin, Phase, PlayerLosses, Review,
    ReviewOptions, ReviewReport, ReviewRequest, ReviewedStep, Tilt,
};
pub use scored::{ScoredLine, Search};
pub use session::{
    Actor, Command, Concession, ConcessionCause, NewGame, Outcome, PlayerKind, Refusal, SavedGame, Session,
    SessionReport, SessionRequest, TimeControl, Warning,
};
pub use solve::{Attack, Solution, SolveRequest, Verdict};
pub use strategy::{ProofRequest, ProofStep};
pub use subject::Subject;
pub(crate) use subject::read_options;
pub use tactics::Tactics;
pub use tree::{Tree, TreeNode};
pub use walk::{Walk, WalkRequest};
pub use words::Words;

pub use crate::prover::Stop;
