//! Renju and gomoku puzzles.

use super::playout::playout;
use super::request::{Origin, Target};
use super::{MadePuzzle, Puzzle, PuzzleKind};
use crate::analysis::{Analyst, Error, Observer};
use crate::engine::Random;
use crate::game::{Game, Move, MoveLimit, Position};
use crate::renju::{self, Answer, Method, Network, Point, Proof, Rule, Size, Solver};

/// The work of one try, in nodes of the solver. To play a game, and to set the solver up, count as some.
const TRY_NODES: u64 = 50_000;
const GAME_NODES: u64 = 150;
const SETUP_NODES: u64 = 8;
/// For a question that is asked in the hope of a win. Most wins are found far sooner than it is proved
/// that there is none.
const QUICK_NODES: u64 = 768;
/// For a question that must be settled. A position that needs more is passed over.
const NODES: u64 = 30_000;
/// The same in a VCF puzzle of a usual length, for which there are positions enough to choose from.
const VCF_NODES: u64 = 4000;
const LONGEST_USUAL_VCF: usize = 6;
const MEMORY: usize = 64 << 20;

/// A question that the solver could not settle.
struct Unsettled;

impl Analyst {
    pub(super) fn played_renju_puzzle(
        &self,
        rule: Rule,
        size: Size,
        target: &Target,
        random: &mut Random,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        let mut poser = Poser::new(&self.network, target, observer);
        while poser.spent < TRY_NODES && !poser.observer.should_stop() {
            let mut positions = playout(&self.network, rule, size, random);
            poser.spent += GAME_NODES;
            if target.kind == PuzzleKind::Vct {
                positions = poser.long_attacks(positions);
            }
            for position in &positions {
                if let Some(puzzle) = poser.puzzle(position)? {
                    return Ok(Some(puzzle));
                }
            }
        }
        Ok(None)
    }

    pub(super) fn renju_puzzle(
        &self,
        position: &renju::Position,
        target: &Target,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        Poser::new(&self.network, target, observer).puzzle(position)
    }
}

struct Poser<'a> {
    network: &'a Network,
    target: &'a Target,
    observer: &'a mut dyn Observer,
    quick_nodes: u64,
    nodes: u64,
    /// The work so far, in nodes.
    spent: u64,
    /// The wins that the puzzle rests on.
    proofs: Vec<(renju::Position, Proof)>,
}

fn line_of(proof: &Proof) -> Vec<Move> {
    proof.line().into_iter().map(Move::from).collect()
}

fn game_at(position: &renju::Position) -> Game {
    Game::from_position(Position::Renju(position.clone()), MoveLimit::Unstated)
}

/// Whether `point` leaves the side to move a five to make.
fn makes_four(position: &renju::Position, point: Point) -> bool {
    position.grid().shapes(point, position.to_move()).iter().any(|shape| shape.is_four())
}

fn has_four(position: &renju::Position, color: renju::Color) -> bool {
    position.five_points(color).next().is_some()
}

impl<'a> Poser<'a> {
    fn new(network: &'a Network, target: &'a Target, observer: &'a mut dyn Observer) -> Self {
        let (quick_nodes, nodes) = match (target.origin, target.kind) {
            // The user's games have few positions, so each gets the whole effort.
            (Origin::Game, _) => (NODES, NODES),
            (_, PuzzleKind::Vcf) if *target.moves.start() <= LONGEST_USUAL_VCF => (QUICK_NODES, VCF_NODES),
            _ => (QUICK_NODES, NODES),
        };
        Self { network, target, observer, quick_nodes, nodes, spent: 0, proofs: Vec::new() }
    }

    /// The target's puzzle in `position`, once the checker has passed its wins.
    fn puzzle(&mut self, position: &renju::Position) -> Result<Option<MadePuzzle>, Error> {
        self.proofs.clear();
        let posed = match self.target.kind.method() {
            Some(method) => self.win(position, method),
            None => self.hold(position),
        };
        let Ok(Some(puzzle)) = posed else { return Ok(None) };
        for (position, proof) in &self.proofs {
            proof.verify(position).map_err(|flaw| Error::Internal(flaw.to_string()))?;
        }
        Ok(Some(puzzle))
    }

    fn solve(
        &mut self,
        position: &renju::Position,
        solver: Solver,
        nodes: u64,
    ) -> Result<Option<Proof>, Unsettled> {
        let solver = solver.nodes(nodes).memory(MEMORY);
        let solved = solver.solve_with(position, self.network, &mut |_| self.observer.should_stop());
        let (answer, nodes) = solved.map_err(|_| Unsettled)?;
        self.spent += SETUP_NODES + nodes;
        match answer {
            Answer::Win(proof) => Ok(Some(proof)),
            Answer::None => Ok(None),
            Answer::Unknown => Err(Unsettled),
        }
    }

    /// The winner's positions in `game` that may hold a VCT of the target's length. It goes back from
    /// the end only for as long as a win is found quickly.
    fn long_attacks(&mut self, game: Vec<renju::Position>) -> Vec<renju::Position> {
        let solver = Solver::new(Method::Vct).within(*self.target.moves.end());
        let mut found = Vec::new();
        for position in game.into_iter().rev().step_by(2) {
            let Ok(Some(proof)) = self.solve(&position, solver, self.quick_nodes) else { break };
            if proof.length() >= *self.target.moves.start() {
                found.push(position);
            }
        }
        found
    }

    /// The shortest win that is found in `nodes`, if its length is one that is asked for.
    fn short_win(
        &mut self,
        position: &renju::Position,
        method: Method,
        nodes: u64,
    ) -> Result<Option<Proof>, Unsettled> {
        let solver = Solver::new(method).within(*self.target.moves.end()).shortest(true);
        let proof = self.solve(position, solver, nodes)?;
        Ok(proof.filter(|proof| self.target.moves.contains(&proof.length())))
    }

    /// The questions that most often rule a position out, and cost least, come first.
    fn win(&mut self, position: &renju::Position, method: Method) -> Result<Option<MadePuzzle>, Unsettled> {
        // A forced block is no choice, and a VCT that fours alone win is a VCF.
        if has_four(position, !position.to_move())
            || (method == Method::Vct
                && self.solve(position, Solver::new(Method::Vcf), self.nodes)?.is_some())
        {
            return Ok(None);
        }
        let found = self.short_win(position, method, self.quick_nodes)?;
        let Some(proof) = found.filter(|proof| proof.length() > 1) else { return Ok(None) };
        let moves = proof.length();
        let first = proof.line()[0];
        let other = |method| Solver::new(method).within(moves).except(first);
        if self.solve(position, other(Method::Vcf), self.nodes)?.is_some() {
            return Ok(None);
        }
        // With a move less, the search is a fraction of the size. If it is large even so, the rest is hopeless.
        let shorter = Solver::new(method).within(moves - 1);
        if !proof.is_shortest() && self.solve(position, shorter, self.nodes / 3)?.is_some() {
            return Ok(None);
        }
        if self.solve(position, other(Method::Vct), self.nodes)?.is_some() {
            return Ok(None);
        }
        let solution = line_of(&proof);
        self.proofs.push((position.clone(), proof));
        let puzzle = Puzzle { game: game_at(position), kind: self.target.kind };
        Ok(Some(MadePuzzle::new(puzzle, moves, &solution, &[], !makes_four(position, first))))
    }

    fn hold(&mut self, position: &renju::Position) -> Result<Option<MadePuzzle>, Unsettled> {
        let mut passed = position.clone();
        passed.set_to_move(!position.to_move());
        let mut defences = position.legal_moves();
        // A four of the defender's only puts the question off.
        if defences.iter().any(|&point| makes_four(position, point))
            || has_four(position, passed.to_move())
            || has_four(position, position.to_move())
        {
            return Ok(None);
        }
        let found = self.short_win(&passed, Method::Vcf, self.quick_nodes)?;
        let Some(threat) = found.filter(Proof::is_shortest) else { return Ok(None) };
        // The likeliest defences come first, since two that are not refuted end the matter.
        let line = threat.line();
        defences.sort_by_key(|point| !line.contains(point));
        let mut unrefuted = None;
        for point in defences {
            let mut after = position.clone();
            after.play(point).map_err(|_| Unsettled)?;
            match self.quick_win(&after) {
                Some(proof) => self.proofs.push((after, proof)),
                None if unrefuted.is_some() => return Ok(None),
                None => unrefuted = Some((point, after)),
            }
        }
        let Some((first, after)) = unrefuted else { return Ok(None) };
        if self.solve(&after, Solver::new(Method::Vct), self.nodes)?.is_some() {
            return Ok(None);
        }
        let puzzle = Puzzle { game: game_at(position), kind: self.target.kind };
        let is_quiet = !line.contains(&first);
        let made = MadePuzzle::new(puzzle, threat.length(), &[first.into()], &line_of(&threat), is_quiet);
        self.proofs.push((passed, threat));
        Ok(Some(made))
    }

    fn quick_win(&mut self, position: &renju::Position) -> Option<Proof> {
        for method in [Method::Vcf, Method::Vct] {
            if let Ok(Some(proof)) = self.solve(position, Solver::new(method), self.quick_nodes) {
                return Some(proof);
            }
        }
        None
    }
}
