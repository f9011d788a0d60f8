//! DOSA puzzles.

use rand::Rng;

use super::request::Target;
use super::{MadePuzzle, Puzzle, PuzzleKind};
use crate::analysis::{Analyst, Error, Observer, RaceLine, SolveRequest};
use crate::dosa::solve::{Prover, horizon, near_a_line};
use crate::dosa::{Color, Position};
use crate::engine::{Budget, Exhausted, Limits, Random};
use crate::game::{Arrangement, Game, Move, Setup};

/// For one try: the positions tried, and the nodes for each.
const POSITIONS: usize = 3000;
const NODES: u64 = 300_000;
const MEMORY: usize = 64 << 20;

/// The moves of the win, and the one first move, if the prover's position is such a puzzle.
fn only_move(
    prover: &mut Prover,
    position: &Position,
    target: &Target,
) -> Result<Option<(usize, Move)>, Exhausted> {
    let is_hold = target.kind == PuzzleKind::Hold;
    let passed = position.after_null_move().filter(|_| is_hold);
    prover.budget.allow(NODES);
    prover.turn_to(passed.as_ref().unwrap_or(position));
    let Some(moves) = prover.shortest(*target.moves.end())?.filter(|moves| target.moves.contains(moves))
    else {
        return Ok(None);
    };
    prover.turn_to(position);
    let firsts = match is_hold {
        false => prover.winning_moves(moves)?,
        true if prover.wins_in(1)? => Vec::new(),
        true => prover.holding_moves(horizon(position.size()), 2)?,
    };
    Ok(if let [first] = firsts[..] { Some((moves, first.into())) } else { None })
}

impl Analyst {
    pub(super) fn random_dosa_puzzle(
        &mut self,
        size: usize,
        target: &Target,
        random: &mut Random,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        // Short wins are far more common, and would crowd out the others.
        let moves = random.random_range(target.moves.clone());
        let target = Target { moves: moves..=moves, ..target.clone() };
        let to_move = if random.random() { Color::Red } else { Color::White };
        let builder = if target.kind == PuzzleKind::Hold { !to_move } else { to_move };
        let mut candidates =
            (0..POSITIONS).filter_map(|_| near_a_line(size, moves, builder, to_move, random)).peekable();
        let Some(first) = candidates.peek() else { return Ok(None) };
        let mut should_stop = |_| observer.should_stop();
        let mut prover = Prover::new(first, Budget::new(None, None, &mut should_stop), MEMORY, true);
        let found =
            candidates.find(|position| matches!(only_move(&mut prover, position, &target), Ok(Some(_))));
        drop(prover);
        found.map_or(Ok(None), |position| self.dosa_puzzle(&position, &target, observer))
    }

    pub(super) fn dosa_puzzle(
        &mut self,
        position: &Position,
        target: &Target,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        let start = |to_move: Color| Game::new(Setup::dosa_from(Arrangement::of(position), to_move));
        let game = start(position.to_move())?;
        let position = game.dosa().unwrap_or(position);
        let mut never = |_| false;
        let mut prover = Prover::new(position, Budget::new(None, None, &mut never), MEMORY, true);
        let Ok(Some((moves, first))) = only_move(&mut prover, position, target) else { return Ok(None) };

        let proof = SolveRequest {
            within: Some(moves.max(horizon(position.size()))),
            verify: true,
            ..SolveRequest::default()
        };
        let mut checked_win =
            |game: &Game| self.solve(game, &proof, Limits::default(), observer)?.win().ok_or(Error::Stopped);
        let after = |mv: Move| {
            let mut after = game.clone();
            after.play(mv).map(|_| after)
        };
        let (solution, threat) = if target.kind == PuzzleKind::Hold {
            for other in game.legal_moves().into_iter().filter(|&mv| mv != first) {
                checked_win(&after(other)?)?;
            }
            (vec![first], checked_win(&start(!position.to_move())?)?)
        } else {
            (checked_win(&game)?, Vec::new())
        };
        // An obvious move shortens the own line, or lands on the other's.
        let builder = if threat.is_empty() { game.to_move() } else { !game.to_move() };
        let outlook = |game: &Game| {
            RaceLine::of(game, builder).map(|project| (project.steps.len(), project.blockers.len()))
        };
        let is_quiet = outlook(&after(first)?) == outlook(&game);
        Ok(Some(MadePuzzle::new(Puzzle { game, kind: target.kind }, moves, &solution, &threat, is_quiet)))
    }
}
