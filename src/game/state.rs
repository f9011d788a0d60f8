//! A game in progress.

use super::{
    Action, Arrangement, Cause, Ending, Error, Illegal, Move, MoveLimit, Position, Setup, Side, Spot,
    spot_of_cell, spot_of_point,
};
use crate::{dosa, renju};

/// A stone on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stone {
    /// Where it stands.
    pub spot: Spot,
    /// Whose it is.
    pub side: Side,
    /// In DOSA its own number, and in renju that of its move if it had one.
    pub number: Option<usize>,
}

/// A set-up, the actions taken, and the position that they give. Its first ending is final.
#[derive(Clone, Debug)]
pub struct Game {
    setup: Setup,
    position: Position,
    actions: Vec<Action>,
    ending: Option<Ending>,
}

impl Game {
    /// The game before any move.
    ///
    /// # Errors
    /// If DOSA has no board of that size.
    pub fn new(setup: Setup) -> Result<Self, Error> {
        let position = setup.start()?;
        Ok(Self::starting_at(setup, position))
    }

    /// A game that starts from any `position`.
    pub fn from_position(position: Position, limit: MoveLimit) -> Self {
        let setup = match &position {
            Position::Renju(position) => Setup::renju(position.rule(), position.size()),
            Position::Dosa(position) => Setup::dosa_from(Arrangement::of(position), position.to_move()),
        };
        Self::starting_at(Setup { limit, ..setup }, position)
    }

    fn starting_at(setup: Setup, mut position: Position) -> Self {
        if let Position::Dosa(position) = &mut position {
            position.set_max_plies(Some(setup.planned_limit()).filter(|&plies| plies > 0));
        }
        let mut game = Self { ending: position.evident_ending(), setup, position, actions: Vec::new() };
        game.end_at_limit();
        game
    }

    fn end_at_limit(&mut self) {
        if self.ending.is_none() && self.stones_left() == Some(0) {
            self.ending = Some(Ending::new(None, Cause::MoveLimit));
        }
    }

    /// The renju stones that a stated limit still allows. DOSA's position counts for itself.
    pub(crate) fn stones_left(&self) -> Option<usize> {
        let MoveLimit::At(limit) = self.setup.limit else { return None };
        Some(limit.saturating_sub(self.renju()?.stones().len()))
    }

    /// What was agreed before the first move.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The stones as they stand.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position, if the game is renju or gomoku.
    pub fn renju(&self) -> Option<&renju::Position> {
        match &self.position {
            Position::Renju(position) => Some(position),
            Position::Dosa(_) => None,
        }
    }

    /// The position, if the game is DOSA.
    pub fn dosa(&self) -> Option<&dosa::Position> {
        match &self.position {
            Position::Dosa(position) => Some(position),
            Position::Renju(_) => None,
        }
    }

    /// Every action so far.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The moves and passes among the actions.
    pub fn moves(&self) -> Vec<Move> {
        self.actions.iter().filter_map(|action| action.as_move()).collect()
    }

    /// The side whose move is next.
    pub fn to_move(&self) -> Side {
        self.position.to_move()
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Makes a move, and tells whether that ends the game. A foul is a move that loses.
    ///
    /// # Errors
    /// If the move cannot be made, or the game is over. Nothing changes then.
    pub fn play(&mut self, mv: Move) -> Result<Option<Ending>, Error> {
        self.act(Action::Move(mv)).map_err(|illegal| self.explain(&illegal))
    }

    /// As [`Self::play`], for any action. The opening rule is not enforced, since few records hold
    /// all of its steps.
    ///
    /// # Errors
    /// If the action's move cannot be made, or the game is over. Nothing changes then.
    pub fn act(&mut self, action: Action) -> Result<Option<Ending>, Illegal> {
        if let Some(ending) = self.ending {
            return Err(Illegal::Over(ending));
        }
        if let Some(mv) = action.as_move() {
            self.ending = self.position.play(mv)?;
            self.end_at_limit();
        }
        self.actions.push(action);
        Ok(self.ending)
    }

    /// Takes back the last action. No set-up stone or change of turn may have come after it.
    pub(crate) fn undo(&mut self) -> Option<Action> {
        let action = self.actions.pop()?;
        match (&mut self.position, action.as_move()) {
            (_, None) => {}
            (Position::Renju(position), Some(Move::Pass)) => position.set_to_move(!position.to_move()),
            (Position::Renju(position), _) => _ = position.undo(),
            (Position::Dosa(position), _) => _ = position.undo(),
        }
        self.ending = None;
        Some(action)
    }

    /// `illegal` in words for people, with the points named as on this board.
    pub fn explain(&self, illegal: &Illegal) -> Error {
        let name = |spot| self.spot_name(spot);
        Error::with(illegal.details(name), illegal.explain(name))
    }

    /// Sets a renju stone on `spot`, or with `None` clears it. A new position is a new start, so an
    /// ending stands only if the stones show it.
    ///
    /// # Errors
    /// If the spot is off the board, or the game is DOSA.
    pub fn set_stone(&mut self, spot: Spot, stone: Option<Side>) -> Result<(), Error> {
        let (_, size) = self.setup.rule_and_size().ok_or_else(|| Error::new("DOSA has no set-up stones"))?;
        let point = Move::Place(spot).point(size).map_err(|illegal| self.explain(&illegal))?;
        if let Position::Renju(position) = &mut self.position {
            let to_move = position.to_move();
            position.lift(point);
            position.set_to_move(to_move);
            if let Some(side) = stone {
                position.place(point, Some(side.into()))?;
            }
        }
        self.ending = self.position.evident_ending();
        self.end_at_limit();
        Ok(())
    }

    /// Gives the move to `side`. In DOSA the turn is part of the history, and stays as it is.
    pub fn set_to_move(&mut self, side: Side) {
        if let Position::Renju(position) = &mut self.position {
            position.set_to_move(side.into());
        }
    }

    /// Gives the move to white if black has more stones, and else to black.
    #[cfg(feature = "analysis")]
    pub(crate) fn give_move_by_count(&mut self) {
        if let Some(position) = self.renju() {
            self.set_to_move(position.due_by_count().into());
        }
    }

    /// Every stone on the board.
    pub fn stones(&self) -> Vec<Stone> {
        let mut stones = Vec::new();
        match &self.position {
            Position::Renju(position) => {
                let moves = self.moves();
                for &point in position.stones() {
                    let number = moves.iter().rposition(|&mv| mv == point.into()).map(|made| made + 1);
                    if let Some(color) = position.stone(point) {
                        stones.push(Stone { spot: spot_of_point(point), side: color.into(), number });
                    }
                }
            }
            Position::Dosa(position) => {
                for side in Side::BOTH {
                    for (&cell, number) in position.stones(side.into()).iter().zip(1..) {
                        stones.push(Stone { spot: spot_of_cell(cell), side, number: Some(number) });
                    }
                }
            }
        }
        stones
    }

    /// The points forbidden to black.
    pub fn forbidden(&self) -> Vec<Spot> {
        let fouls = self.renju().map(renju::Position::fouls).unwrap_or_default();
        fouls.into_iter().map(|(point, _)| spot_of_point(point)).collect()
    }

    /// The moves that the side to move can make without a foul. A renju pass is not listed.
    pub fn legal_moves(&self) -> Vec<Move> {
        match &self.position {
            _ if self.ending.is_some() => Vec::new(),
            Position::Renju(position) => position.legal_moves().into_iter().map(Move::from).collect(),
            Position::Dosa(position) => position.legal_moves().into_iter().map(Move::from).collect(),
        }
    }
}

#[cfg(feature = "analysis")]
impl Game {
    /// Why `mv` is forbidden to the side to move, if it is.
    pub fn foul_reason(&self, mv: Move) -> Option<String> {
        let position = self.renju().filter(|_| self.to_move() == Side::First)?;
        position.foul_reason(mv.point(position.size()).ok()?)
    }

    /// Whether two moves give the same position, or mirror images of one.
    pub(crate) fn are_alike(&self, one: Move, other: Move) -> bool {
        let identity_after = |mv: Move| {
            let mut position = self.renju()?.clone();
            position.play(mv.point(position.size()).ok()?).ok()?;
            Some(position.identity())
        };
        one == other || identity_after(one).is_some_and(|identity| Some(identity) == identity_after(other))
    }
}
