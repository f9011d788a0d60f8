//! Renju and gomoku puzzles.

use rand::Rng;

use super::request::Target;
use super::{MadePuzzle, Puzzle};
use crate::analysis::{Analyst, Error, Observer};
use crate::engine::{Level, Limits, Random};
use crate::game::{Choices, Game, Move, MoveLimit, Position, Setup};
use crate::renju::{self, Answer, Method, Point, Proof, Solver};

/// Loose enough to differ from game to game, and to let wins come about.
const LEVEL: u8 = 5;
const MAX_STONES: usize = 90;
/// The last positions of a game, among which a puzzle is looked for.
const ENDGAME: usize = 20;
/// For each question to the solver. A position that needs more is passed over.
const NODES: u64 = 30_000;
const MEMORY: usize = 64 << 20;

/// A question that the solver could not settle.
struct Unsettled;

impl Analyst {
    pub(super) fn played_renju_puzzle(
        &mut self,
        setup: &Setup,
        target: &Target,
        random: &mut Random,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        let level = Level::new(LEVEL).unwrap_or(Level::FULL);
        self.player.seed = random.random();
        let mut games = vec![Game::new(Setup { limit: MoveLimit::At(MAX_STONES), ..setup.clone() })?];
        self.clear();
        loop {
            let mut game = games[games.len() - 1].clone();
            if game.legal_moves().is_empty()
                || game
                    .play(self.move_at(level, &game, &Choices::ALL, Limits::default(), observer)?)?
                    .is_some()
            {
                break;
            }
            games.push(game);
        }
        for game in &games[games.len().saturating_sub(ENDGAME)..] {
            if let Some(puzzle) = self.renju_puzzle(game, target, observer)? {
                return Ok(Some(puzzle));
            }
        }
        Ok(None)
    }

    pub(super) fn renju_puzzle(
        &mut self,
        game: &Game,
        target: &Target,
        observer: &mut dyn Observer,
    ) -> Result<Option<MadePuzzle>, Error> {
        let Some(position) = game.renju() else { return Ok(None) };
        let mut poser = Poser { analyst: self, observer, proofs: Vec::new() };
        let posed = match target.kind.method() {
            Some(method) => poser.win(position, method, target),
            None => poser.hold(position, target),
        };
        let Ok(Some(puzzle)) = posed else { return Ok(None) };
        for (position, proof) in poser.proofs {
            proof.verify(&position).map_err(|flaw| Error::Internal(flaw.to_string()))?;
        }
        Ok(Some(puzzle))
    }
}

struct Poser<'a> {
    analyst: &'a Analyst,
    observer: &'a mut dyn Observer,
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
    let mut after = position.clone();
    after.play(point).is_ok() && has_four(&after, position.to_move())
}

fn has_four(position: &renju::Position, color: renju::Color) -> bool {
    position.five_points(color).next().is_some()
}

impl Poser<'_> {
    fn solve(&mut self, position: &renju::Position, solver: Solver) -> Result<Option<Proof>, Unsettled> {
        let solver = solver.nodes(NODES).memory(MEMORY);
        match solver.solve_with(position, &self.analyst.network, &mut |_| self.observer.should_stop()) {
            Ok((Answer::Win(proof), _)) => Ok(Some(proof)),
            Ok((Answer::None, _)) => Ok(None),
            Ok((Answer::Unknown, _)) | Err(_) => Err(Unsettled),
        }
    }

    /// The shortest win, if its length is one that is asked for.
    fn shortest(
        &mut self,
        position: &renju::Position,
        method: Method,
        target: &Target,
    ) -> Result<Option<Proof>, Unsettled> {
        let proof = self.solve(position, Solver::new(method).within(*target.moves.end()).shortest(true))?;
        Ok(proof.filter(|proof| proof.is_shortest() && target.moves.contains(&proof.length())))
    }

    fn win(
        &mut self,
        position: &renju::Position,
        method: Method,
        target: &Target,
    ) -> Result<Option<MadePuzzle>, Unsettled> {
        // A forced block is no choice, and a VCT that fours alone win is a VCF.
        if has_four(position, !position.to_move())
            || (method == Method::Vct && self.solve(position, Solver::new(Method::Vcf))?.is_some())
        {
            return Ok(None);
        }
        let Some(proof) = self.shortest(position, method, target)?.filter(|proof| proof.length() > 1) else {
            return Ok(None);
        };
        let moves = proof.length();
        let first = proof.line()[0];
        if self.solve(position, Solver::new(Method::Vct).within(moves).except(first))?.is_some() {
            return Ok(None);
        }
        let solution = line_of(&proof);
        self.proofs.push((position.clone(), proof));
        let puzzle = Puzzle { game: game_at(position), kind: target.kind };
        Ok(Some(MadePuzzle::new(puzzle, moves, &solution, &[], !makes_four(position, first))))
    }

    fn hold(&mut self, position: &renju::Position, target: &Target) -> Result<Option<MadePuzzle>, Unsettled> {
        let mut passed = position.clone();
        passed.set_to_move(!position.to_move());
        if has_four(position, passed.to_move()) || has_four(position, position.to_move()) {
            return Ok(None);
        }
        let Some(threat) = self.shortest(&passed, Method::Vcf, target)? else { return Ok(None) };
        let mut open = position.legal_moves();
        // A four only puts the question off.
        if open.iter().any(|&point| makes_four(position, point)) {
            return Ok(None);
        }
        for method in [Method::Vcf, Method::Vct] {
            let mut holding = Vec::new();
            for point in open {
                let mut after = position.clone();
                after.play(point).map_err(|_| Unsettled)?;
                match self.solve(&after, Solver::new(method))? {
                    Some(proof) => self.proofs.push((after, proof)),
                    None if method == Method::Vct && !holding.is_empty() => return Ok(None),
                    None => holding.push(point),
                }
            }
            open = holding;
        }
        let [first] = open[..] else { return Ok(None) };
        let puzzle = Puzzle { game: game_at(position), kind: target.kind };
        let is_quiet = !threat.line().contains(&first);
        let made = MadePuzzle::new(puzzle, threat.length(), &[first.into()], &line_of(&threat), is_quiet);
        self.proofs.push((passed, threat));
        Ok(Some(made))
    }
}
