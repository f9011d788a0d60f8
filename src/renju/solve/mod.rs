//! Proofs of forced wins: by continuous fours (VCF), and by continuous threats (VCT).

mod check;
mod fours;
mod proof;
mod threats;
mod zone;

use std::time::Duration;

pub use check::Flaw;
pub use proof::Proof;

use super::board::Board;
use super::eval::Network;
use super::{Error, Point, Position};
use crate::engine::{Budget, Exhausted, Isa};
use fours::{Fours, Reach, UNLIMITED};
use threats::Threats;

const DEFAULT_MEMORY: usize = 800 << 20;

/// Whether the side to move has a short run of fours, such as a search tries at its leaves.
#[cfg(feature = "cli")]
pub(crate) fn has_plain_vcf(board: &mut Board) -> bool {
    const MOVES: u8 = 8;
    const NODES: u64 = 256;
    let mut never = |_| false;
    let mut fours = Fours::new(Budget::new(None, Some(NODES), &mut never), 1 << 16);
    let start = board.ply();
    let found = fours.find(board, MOVES, Reach::Leaf);
    // A search that runs out of nodes leaves its moves on the board.
    while board.ply() > start {
        board.undo();
    }
    matches!(found, Ok(Some(_)))
}

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Fours only.
    Vcf,
    /// Fours, and any move that threatens a win by fours, such as an open three.
    Vct,
}

impl std::str::FromStr for Method {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "vcf" => Ok(Self::Vcf),
            "vct" => Ok(Self::Vct),
            _ => Err("the method must be vcf or vct"),
        }
    }
}

impl std::fmt::Display for Method {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["VCF", "VCT"][*self as usize])
    }
}

/// What a search for a forced win found.
#[derive(Clone, Debug)]
pub enum Answer {
    /// The side to move wins.
    Win(Proof),
    /// Proved: there is no win by this method.
    None,
    /// The time, the nodes or the memory ran out, or the search was stopped.
    Unknown,
}

/// Looks for a forced win for the side to move.
///
/// ```
/// use std::time::Duration;
/// use stoneline::renju::{Answer, Method, Position, Rule, Size, Solver};
///
/// let size = Size::STANDARD;
/// let position = Position::from_moves(Rule::Renju, size, &size.parse_points("h8 g8 i8 a1 j8 a3 k9 a5 k10 a7")?)?;
/// let Answer::Win(proof) = Solver::new(Method::Vcf).time(Duration::from_secs(10)).solve(&position)? else { panic!() };
/// assert_eq!(size.name(proof.line()[0]), "k8");
/// assert_eq!(proof.verify(&position), Ok(()));
/// # Ok::<(), stoneline::renju::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    method: Method,
    time: Option<Duration>,
    nodes: Option<u64>,
    memory: usize,
    /// The most moves that the attacker has.
    moves: u8,
    shortest: bool,
    /// A point that may not be the first move.
    barred: Option<Point>,
}

impl Solver {
    /// A solver with no time limit that takes the first win it finds.
    pub fn new(method: Method) -> Self {
        Self {
            method,
            time: None,
            nodes: None,
            memory: DEFAULT_MEMORY,
            moves: UNLIMITED,
            shortest: false,
            barred: None,
        }
    }

    /// Gives up after `time`.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Gives up after about `nodes` positions, with the same answer on every machine.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Keeps its tables within about `bytes`, in place of 800 MiB.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Looks only for wins whose [`Proof::length`] is at most `moves`.
    #[must_use]
    pub fn within(self, moves: usize) -> Self {
        Self { moves: u8::try_from(moves).unwrap_or(UNLIMITED), ..self }
    }

    /// Goes on until no shorter win exists; see [`Proof::is_shortest`].
    #[must_use]
    pub fn shortest(self, shortest: bool) -> Self {
        Self { shortest, ..self }
    }

    /// Looks only for wins that start otherwise. There must be no win in one move.
    #[cfg(feature = "analysis")]
    pub(crate) fn except(self, first: Point) -> Self {
        Self { barred: Some(first), ..self }
    }

    /// Solves `position`, with no limit on the number of stones.
    ///
    /// # Errors
    /// If the game is already won, or the rule is caro, where a four has more than one answer.
    pub fn solve(&self, position: &Position) -> Result<Answer, Error> {
        let (answer, _) = self.solve_with(position, &Network::embedded(), &mut |_| false)?;
        Ok(answer)
    }

    /// The answer, and the nodes that it took. `network` orders the search.
    pub(crate) fn solve_with(
        &self,
        position: &Position,
        network: &Network,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Result<(Answer, u64), Error> {
        if position.rule().is_caro() {
            return Err(Error::Unsolvable("the solver does not know the caro rules"));
        }
        if position.five().is_some() {
            return Err(Error::Unsolvable("the game is over: there is a five on the board"));
        }
        let mut fours = Fours::new(Budget::new(self.time, self.nodes, should_stop), self.memory / 4);
        let answer = match self.find(position, network, self.moves, &mut fours) {
            Ok(Some(proof)) => Answer::Win(self.shorten(proof, position, network, &mut fours)),
            Ok(None) => Answer::None,
            Err(Exhausted) => Answer::Unknown,
        };
        Ok((answer, fours.budget.nodes()))
    }

    fn shorten(&self, mut best: Proof, position: &Position, network: &Network, fours: &mut Fours) -> Proof {
        while self.shortest && !best.is_shortest() {
            let moves = (best.length() - 1).min(usize::from(UNLIMITED) - 1) as u8;
            match self.find(position, network, moves, fours) {
                Ok(Some(shorter)) => best = shorter,
                Ok(None) => best.shortest = true,
                Err(Exhausted) => break,
            }
        }
        best
    }

    /// A win in at most `moves` of the attacker's. A narrow search, which finds most wins, comes first.
    fn find(
        &self,
        position: &Position,
        network: &Network,
        moves: u8,
        fours: &mut Fours,
    ) -> Result<Option<Proof>, Exhausted> {
        for reach in [Reach::Connected, Reach::All] {
            let mut board = Board::new(position, Isa::detect());
            fours.barred = self.barred.map(|point| (board.key(), point));
            let proof = match self.method {
                Method::Vcf => fours.find(&mut board, moves, reach)?.map(|line| Proof::of_fours(&line)),
                Method::Vct => {
                    Threats::new(board, network, fours, reach, self.memory / 4 * 3).prove(moves)?
                }
            };
            if proof.is_some() {
                return Ok(proof);
            }
        }
        Ok(None)
    }
}
