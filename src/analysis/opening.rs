//! Preparing an opening under its rule, and balance search.

use super::{Analyst, Error, Observer, Progress, Relay, ensure_unfinished};
use crate::engine::{Limits, Score};
use crate::game::opener::{Advice, Balanced, Fourth, Thinker};
use crate::game::{Action, Choices, Game, Move, NamedOpening, OpeningRule};

/// Asks what an opening is worth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpeningRequest {
    /// For all the searches together.
    pub limits: Limits,
    /// Only so many of the best fourth moves, each with more thought.
    pub fourths: Option<usize>,
}

impl OpeningRequest {
    /// For every fourth move within two points of a stone.
    pub fn new(limits: Limits) -> Self {
        Self { limits, fourths: None }
    }
}

/// The answer to an [`OpeningRequest`], by the stones on the board.
#[derive(Clone, Debug)]
pub enum Preparation {
    /// Before the third stone: each opening that can arise, with its moves and best play.
    Openings(Vec<(NamedOpening, [Move; 3], Advice)>),
    /// With three or four stones: the fourth moves, the best first, and best play.
    Table(Vec<Fourth>, Advice),
    /// Only the colours are left to choose: black's score. White should swap if it is above 0.
    Colours(Score),
}

/// Asks for the moves that bring a position nearest to a win chance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BalanceRequest {
    /// For all the searches together.
    pub limits: Limits,
    /// A move and its answer, in place of one move.
    pub two_moves: bool,
    /// For the side to move, above 0 and below 1.
    pub chance: f32,
    /// How many ways to give.
    pub ways: usize,
    /// First moves to leave out.
    pub exclude: Vec<Move>,
}

impl BalanceRequest {
    /// For the one move that is most level.
    pub fn new(limits: Limits) -> Self {
        Self { limits, two_moves: false, chance: 0.5, ways: 1, exclude: Vec::new() }
    }
}

impl Game {
    /// Whether [`Analyst::prepare`] has something to say.
    pub fn is_preparable(&self) -> bool {
        let Some(stones) = self.renju().map(|position| position.stones().len()) else { return false };
        let is_in_turn = stones == self.moves().len() && self.ending().is_none();
        match self.setup().opening_rule.filter(|_| is_in_turn) {
            None | Some(OpeningRule::Free) => false,
            Some(OpeningRule::Swap2) => stones == 3 || stones == 5,
            Some(OpeningRule::Taraguchi10) => stones < 5 || (stones == 5 && self.offers().is_empty()),
            Some(_) => stones < 5,
        }
    }

    /// The same without its offers, which would be left out of a table.
    fn before_offers(&self) -> Result<Self, Error> {
        let mut game = Self::new(self.setup().clone())?;
        for &action in self.actions().iter().filter(|action| !matches!(action, Action::Offer(_))) {
            game.act(action)?;
        }
        Ok(game)
    }
}

impl Analyst {
    /// Values `game`'s opening under the opening rule of its set-up.
    ///
    /// # Errors
    /// If it has no opening rule, its opening is over, or its first moves break the rule.
    pub fn prepare(
        &mut self,
        game: &Game,
        request: &OpeningRequest,
        observer: &mut dyn Observer,
    ) -> Result<Preparation, Error> {
        let refusal = |cause: &str| Error::Request(cause.into());
        let rule = game.setup().opening_rule.filter(|_| game.is_preparable());
        let rule = rule.ok_or_else(|| refusal("an opening rule has no decision left to make here"))?;
        rule.ensure_fits(game.setup())?;
        game.ensure_in_zones()?;
        let game = &game.before_offers()?;
        let made = game.moves().len();
        if rule == OpeningRule::Swap2 || made == 5 {
            let score = self.search(game, &Choices::ALL, request.limits, observer).score();
            return Ok(Preparation::Colours(-score.ok_or_else(|| refusal("there is no move to make"))?));
        }
        if made >= 3 {
            let relay = &mut Relay { observer, shows_lines: false };
            let mut thinker = Thinker::new(&mut self.player, request.limits, relay);
            let table = thinker.table(game, rule, request.fourths.unwrap_or(usize::MAX), 1.0);
            let advice = Advice::of(&table, rule, game.declared(), made).ok_or(Error::Stopped)?;
            return Ok(Preparation::Table(table, advice));
        }
        let openings = game.possible_openings();
        let mut valued = Vec::new();
        for &(opening, moves) in &openings {
            observer.progress(Progress::Steps { done: valued.len(), total: openings.len() });
            let relay = &mut Relay { observer, shows_lines: false };
            let mut thinker = Thinker::new(&mut self.player, request.limits, relay);
            let share = 1.0 / openings.len() as f64;
            let advice = game.after(&moves[made..]).and_then(|game| thinker.advice(&game, rule, share));
            if observer.should_stop() {
                break;
            }
            valued.extend(advice.map(|(advice, _)| (opening, moves, advice)));
        }
        Ok(Preparation::Openings(valued))
    }

    /// The moves after which the win chance is nearest to the request's, the nearest first.
    ///
    /// # Errors
    /// If the game is over or is DOSA, or the chance is not between 0 and 1.
    pub fn balance(
        &mut self,
        game: &Game,
        request: &BalanceRequest,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Balanced>, Error> {
        ensure_unfinished(game)?;
        if game.setup().is_dosa() {
            return Err(Error::Request("balance search is for renju and gomoku".into()));
        }
        let target = Score::of_chance(request.chance)
            .ok_or_else(|| Error::Request("the win chance must be above 0% and below 100%".into()))?;
        let choices = Choices { blocked: request.exclude.clone(), ..Choices::ALL };
        let shape = (1 + usize::from(request.two_moves), request.ways.max(1));
        let relay = &mut Relay { observer, shows_lines: false };
        let found =
            Thinker::new(&mut self.player, request.limits, relay).balance(game, &choices, shape, target, 1.0);
        if found.is_empty() { Err(Error::Request("no move leaves a game to play".into())) } else { Ok(found) }
    }

    /// What the engine does next under the opening rule: all of one player's turn.
    ///
    /// # Errors
    /// If no step of an opening rule is [due](Game::due).
    pub fn decide(
        &mut self,
        game: &Game,
        request: &super::ChoiceRequest,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Action>, Error> {
        game.setup().opening_rule.map_or(Ok(()), |rule| rule.ensure_fits(game.setup()))?;
        self.player.seed = request.seed;
        let relay = &mut Relay { observer, shows_lines: false };
        let actions = Thinker::new(&mut self.player, request.limits, relay).decide(game);
        actions.ok_or_else(|| Error::Request("no decision of an opening rule is due".into()))
    }
}
