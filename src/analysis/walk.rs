//! Plays a proved win against any defence, one move at a time.

use serde::{Deserialize, Serialize};

use super::error::ensure_unfinished;
use super::win_finder::WinFinder;
use super::{Analyst, Attack, Error, Observer, Words};
use crate::engine::Limits;
use crate::game::{Game, Move, Named};

/// Asks for the attacker's next move in a win.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct WalkRequest {
    /// The proof that `solve` gave for the position. Without one, the solver finds every move.
    pub proof: Vec<Attack<String>>,
    /// Each attack so far, with the defence that was played against it.
    pub played: Words,
}

/// The answer to a [`WalkRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Walk {
    /// The attacker's next move, unless the last defence was a foul.
    #[serde(rename = "move")]
    pub attack: Option<Named<Move>>,
    /// The defences to it that the proof lists, the longest first.
    pub defences: Vec<Named<Move>>,
    /// Whether the attacker has now won the game.
    pub won: bool,
}

impl Analyst {
    /// The next move of the side that is to move at `start`: from the proof, and where that leaves off
    /// from the solver. The proof is trusted, and only its form is checked.
    ///
    /// # Errors
    /// If the proof is malformed or does not fit the position, the win is gone, or `limits` end the search.
    pub fn walk(
        &self,
        start: &Game,
        request: &WalkRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Walk, Error> {
        ensure_unfinished(start)?;
        let proof = read_proof(start, &request.proof)?;
        let played = request.played.moves(start, "played")?;
        let (pairs, []) = played.as_chunks() else {
            return Err(Error::invalid("played must hold each attack with its defence"));
        };
        let mut game = start.clone();
        let mut next = proof.last();
        for &[attack, defence] in pairs {
            for step in [attack, defence] {
                game.play(step).map_err(|error| error.in_field("played"))?;
            }
            let followed = next.filter(|planned| planned.played == attack);
            next = followed.and_then(|planned| planned.after(defence)).map(|place| &proof[place]);
        }
        let is_won =
            |game: &Game| game.ending().is_some_and(|ending| ending.winner() == Some(start.to_move()));
        if is_won(&game) {
            return Ok(Walk { attack: None, defences: Vec::new(), won: true });
        }
        ensure_unfinished(&game)?;

        // A proof does not list the defences that leave a five to be made.
        let (attack, defences) = match next.filter(|_| !has_five(&game)) {
            Some(planned) => (planned.played, planned.replies.iter().map(|reply| reply.0).collect()),
            None => solved_attack(&game, &mut WinFinder::new(self, limits, observer))?,
        };
        let name = game.named(attack);
        let ending = game.play(attack).map_err(|error| error.in_field("proof"))?;
        if let Some(ending) = ending.filter(|_| !is_won(&game)) {
            return Err(Error::Invalid(format!("proof: {name} ends the game without a win: {ending}")));
        }
        Ok(Walk { attack: Some(name), defences: game.all_named(&defences), won: is_won(&game) })
    }
}

impl Attack<Move> {
    /// The place of the attack that follows `defence`.
    fn after(&self, defence: Move) -> Option<usize> {
        let listed = self.replies.iter().find(|reply| reply.0 == defence);
        listed.map(|reply| reply.1).or(self.otherwise)
    }
}

/// Each attack may lead only to those before it in the list, so no proof can go round in a circle.
fn read_proof(game: &Game, written: &[Attack<String>]) -> Result<Vec<Attack<Move>>, Error> {
    let mut proof = Vec::new();
    for (place, attack) in written.iter().enumerate() {
        let fault = |cause: String| Error::Invalid(format!("proof: attack {place}: {cause}"));
        let read_move = |name: &str| match game.parse_moves(name).as_deref() {
            Ok(&[one]) => Ok(one),
            Ok(_) => Err(fault("write one move in each place".into())),
            Err(error) => Err(fault(error.to_string())),
        };
        let mut later = attack.replies.iter().map(|reply| reply.1).chain(attack.otherwise);
        if let Some(next) = later.find(|&next| next >= place) {
            return Err(fault(format!(
                "it leads to attack {next}, which does not come before it in the list"
            )));
        }
        let mut replies = Vec::new();
        for (name, next) in &attack.replies {
            replies.push((read_move(name)?, *next));
        }
        proof.push(Attack { played: read_move(&attack.played)?, replies, otherwise: attack.otherwise });
    }
    Ok(proof)
}

fn has_five(game: &Game) -> bool {
    game.renju().is_some_and(|position| position.five_points(position.to_move()).next().is_some())
}

/// The first move of a win, and the defences that its proof lists.
fn solved_attack(game: &Game, finder: &mut WinFinder) -> Result<(Move, Vec<Move>), Error> {
    let Some(win) = finder.any(game, None)? else {
        return Err(Error::NoAnswer(format!("{} has no forced win here", game.mover_name())));
    };
    let replies = win.tree.map(|proof| proof.replies(proof.attacks.len() - 1)).unwrap_or_default();
    Ok((win.line[0].value, replies.into_iter().map(|(defence, _)| defence.into()).collect()))
}
