//! A game that can say how it came about.

use crate::analysis::{Error, Subject, Tree};
use crate::game::{Game, Move, Position, Setup, SetupSpec, Spot, spot_of_point};
use crate::record::position::words_of;
use crate::renju::{Rule, Size};

/// A game, and the words that give it again with its history.
#[derive(Clone)]
pub struct Played {
    game: Game,
    /// The words up to the last set-up stone or change of turn.
    start: String,
    /// How many of the game's actions those words hold.
    in_start: usize,
}

impl Default for Played {
    fn default() -> Self {
        let game = Game::new(Setup::renju(Rule::Renju, Size::STANDARD)).expect("that is a board");
        Self { game, start: String::new(), in_start: 0 }
    }
}

impl Played {
    /// Reads a position in any of its forms. Also tells how many moves are left out, since they follow its end.
    pub fn parse(text: &str, spec: &SetupSpec) -> Result<(Self, usize), Error> {
        let Subject { game, record, .. } = Subject::parse(text, spec)?;
        let steps: Vec<String> = Tree::of(&record)?.nodes.into_iter().map(|node| node.steps).collect();
        let words: Vec<&str> = steps.iter().flat_map(|steps| steps.split_whitespace()).collect();
        let is_action = |word: &&str| game.setup().parse_actions(word).is_ok();
        let start = &words[..words.iter().rposition(|word| !is_action(word)).map_or(0, |last| last + 1)];
        let in_start = start.iter().copied().filter(is_action).count();
        let left_out = (in_start + words.len() - start.len()).saturating_sub(game.actions().len());
        Ok((Self { start: start.join(" "), in_start: in_start.min(game.actions().len()), game }, left_out))
    }

    /// The position of a `game` that has no actions, with its history as moves if that is known.
    pub(super) fn of(game: Game) -> Self {
        let first = match game.dosa().cloned() {
            Some(mut position) => {
                while position.undo().is_some() {}
                Some(Game::from_position(Position::Dosa(position), game.setup().limit))
            }
            None => Game::new(game.setup().clone()).ok(),
        };
        let replayed = first.and_then(|first| first.after(&game.position().history()));
        match replayed.filter(|replayed| words_of(replayed) == words_of(&game)) {
            Some(game) => Self { game, start: String::new(), in_start: 0 },
            // DOSA's set-up holds the position.
            None if game.setup().is_dosa() => Self { game, start: String::new(), in_start: 0 },
            None => Self { start: words_of(&game), in_start: 0, game },
        }
    }

    /// The moves that are no fouls. Black who has none of those must foul.
    pub fn playable_moves(&self) -> Vec<Move> {
        let moves = self.game.legal_moves();
        if moves.is_empty() && self.game.ending().is_none() {
            return self.game.forbidden().into_iter().map(Move::Place).collect();
        }
        moves
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// With the game's set-up, these give the game again.
    pub fn words(&self) -> String {
        let later = self.game.actions()[self.in_start..].iter();
        let names = later.map(|&action| self.game.setup().action_name(action));
        let start = Some(self.start.clone()).filter(|start| !start.is_empty());
        start.into_iter().chain(names).collect::<Vec<_>>().join(" ")
    }

    /// Makes one move or decision.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        let [action] = self.game.setup().parse_actions(text)?[..] else {
            return Err(Error::invalid("give one move at a time"));
        };
        self.game.act(action).map_err(|illegal| self.game.explain(&illegal))?;
        Ok(())
    }

    /// Takes back the last move or decision, and returns its name.
    pub fn undo(&mut self) -> Result<String, Error> {
        let action = if self.game.actions().len() > self.in_start { self.game.undo() } else { None };
        let action = action.ok_or_else(|| Error::no_answer("there is no move to take back"))?;
        Ok(self.game.setup().action_name(action))
    }

    /// The board as plain text.
    pub fn diagram(&self) -> String {
        // A string must not depend on whether stdout is a terminal. Nothing else here has colours.
        console::set_colors_enabled(false);
        crate::cli::diagram::draw(&self.game, &[])
    }

    /// For each rotation and reflection that fits the board, where each point goes, row by row from the top.
    pub fn symmetries(&self) -> Vec<Vec<(Spot, Spot)>> {
        let (width, height) = self.game.setup().extent();
        let size = Size::unchecked(width as u8, height as u8);
        let image = |symmetry| {
            size.points()
                .map(|point| (spot_of_point(point), spot_of_point(size.mirror(point, symmetry))))
                .collect()
        };
        (0..size.symmetries()).map(image).collect()
    }
}
