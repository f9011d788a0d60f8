//! Checks a proof against every defence. It knows the rules, and nothing of the solver.

use fxhash::FxHashSet;

use super::proof::{Attack, Proof};
use crate::renju::{Color, Outcome, Point, Position};

/// Where a proof fails.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the proof fails after {moves}: {reason}")]
pub struct Flaw {
    moves: String,
    reason: &'static str,
}

struct Checker<'a> {
    attacks: &'a [Attack],
    position: Position,
    given: usize,
    /// Attacks that hold, each with the stones that it was checked on.
    sound: FxHashSet<(usize, Vec<(Point, bool)>)>,
}

impl Proof {
    /// Plays the proof out from `position` against every defence, using nothing but the rules.
    ///
    /// # Errors
    /// Gives moves after which the proof fails.
    pub fn verify(&self, position: &Position) -> Result<(), Flaw> {
        check(position, &self.attacks)
    }
}

fn check(position: &Position, attacks: &[Attack]) -> Result<(), Flaw> {
    let mut checker = Checker {
        attacks,
        position: position.clone(),
        given: position.stones().len(),
        sound: FxHashSet::default(),
    };
    checker.attack(attacks.len().wrapping_sub(1))
}

impl Checker<'_> {
    fn flaw(&self, reason: &'static str) -> Flaw {
        Flaw { moves: self.position.size().names(&self.position.stones()[self.given..]), reason }
    }

    fn fives(&self, color: Color) -> Vec<Point> {
        self.position.size().points().filter(|&point| self.position.completes_five(point, color)).collect()
    }

    fn attack(&mut self, at: usize) -> Result<(), Flaw> {
        let (attacker, attack) =
            (self.position.to_move(), self.attacks.get(at).ok_or_else(|| self.flaw("it has no move"))?);
        match self.position.play(attack.point) {
            Ok(Some(Outcome::Five(_))) => {}
            Ok(None) => self.defend(attack, attacker)?,
            Ok(Some(_)) => return Err(self.flaw("that move is a foul, or fills the board")),
            Err(_) => return Err(self.flaw("its next point is taken")),
        }
        self.position.undo();
        Ok(())
    }

    fn defend(&mut self, attack: &Attack, attacker: Color) -> Result<(), Flaw> {
        if !self.fives(!attacker).is_empty() {
            return Err(self.flaw("the defender makes a five"));
        }
        let fives = self.fives(attacker);
        if fives.is_empty() && attack.otherwise.is_none() {
            return Err(self.flaw("nothing is threatened"));
        }
        // A reply that leaves a five to be made, and one that is a foul, lose at once.
        for reply in self.position.size().points().filter(|reply| fives.iter().all(|five| five == reply)) {
            if !self.position.is_legal(reply) {
                continue;
            }
            let listed = attack.replies.iter().find(|listed| listed.0 == reply).map(|listed| listed.1);
            let _ = self.position.play(reply);
            match listed {
                Some(next) => self.attack_once(next)?,
                None => {
                    self.attack(attack.otherwise.ok_or_else(|| self.flaw("this defence has no answer"))?)?
                }
            }
            self.position.undo();
        }
        Ok(())
    }

    /// Other orders of moves lead to the same position, which need not be checked again.
    fn attack_once(&mut self, at: usize) -> Result<(), Flaw> {
        if self.attacks.get(at).is_none_or(|attack| attack.otherwise.is_none()) {
            return self.attack(at);
        }
        let mut stones: Vec<(Point, bool)> = self.position.stones()[self.given..]
            .iter()
            .copied()
            .zip([true, false].into_iter().cycle())
            .collect();
        stones.sort_unstable();
        if self.sound.insert((at, stones)) { self.attack(at) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Proof, Rule, Size};

    fn verify(black: &str, white: &str, line: &str) -> Result<(), String> {
        let points = |text| Size::STANDARD.parse_points(text).unwrap();
        let position =
            Position::from_stones(Rule::Renju, Size::STANDARD, &points(black), &points(white), Color::Black)
                .unwrap();
        Proof::of_fours(&points(line)).verify(&position).map_err(|flaw| flaw.to_string())
    }

    #[test]
    fn each_kind_of_false_proof_is_caught() {
        let (black, white) = ("h8 i8 j8 k9 k10", "g8");
        assert_eq!(verify(black, white, "k8 l8 k11"), Ok(()));
        assert_eq!(
            verify(black, white, "k8"),
            Err("the proof fails after k8 l8: this defence has no answer".into())
        );
        assert!(verify(black, white, "k11").unwrap_err().contains("nothing is threatened"));
        assert!(verify(black, white, "k8 l8 k9").unwrap_err().contains("taken"));
        assert!(verify(black, "g8 l5 l6 l7", "k8 l8 k11").unwrap_err().contains("the defender makes a five"));
        assert!(verify("e8 f8 g8 h5 h6 h7", "d8 h4", "h8").unwrap_err().contains("foul"));
    }
}
