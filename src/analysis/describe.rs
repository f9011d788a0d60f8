//! What can be said of a position without a search.

use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::Race;
use super::provable::ensure_provable;
use crate::game::{
    Action, BySide, Cause, Due, Ending, Game, Move, Named, NamedOpening, OpeningRule, Side, Spot,
    spot_of_point,
};
use crate::renju::{Foul, Point, Position, Rule, Size};

/// What every result says of its position.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Summary {
    /// The rule's name, or `dosa`.
    pub rule: String,
    /// Nobody has named the rule.
    pub rule_assumed: bool,
    /// Such as `15x15`.
    pub size: String,
    /// The side whose move is next.
    pub to_move: Named<Side>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
    /// The points forbidden to black.
    pub forbidden: Vec<Forbidden>,
    /// How the game has ended on the board.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    pub ending: Option<Ending>,
    /// The opening's name, in renju on its own board or under one of renju's opening rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub opening: Option<NamedOpening>,
    /// The opening rule, if one is stated.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    pub opening_rule: Option<OpeningRule>,
    /// DOSA's position in one word.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub position: Option<String>,
    /// The lines that DOSA's sides are building.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub race: Option<Race>,
}

impl Summary {
    pub(super) fn of(game: &Game, rule_assumed: bool, notes: Vec<String>) -> Self {
        let setup = game.setup();
        let (width, height) = setup.extent();
        let has_named_openings = setup.rule_and_size() == Some((Rule::Renju, Size::STANDARD))
            || setup.opening_rule.is_some_and(OpeningRule::has_offers);
        Self {
            rule: game.renju().map_or("dosa".into(), |position| position.rule().to_string()),
            rule_assumed,
            size: format!("{width}x{height}"),
            to_move: game.named(game.to_move()),
            notes,
            forbidden: game.renju().map(|position| forbidden(game, position)).unwrap_or_default(),
            ending: game.ending(),
            opening: game.named_opening().filter(|_| has_named_openings),
            opening_rule: setup.opening_rule,
            position: game.notation(),
            race: Race::of(game),
        }
    }
}

/// An opening is written as its code and its name.
impl Serialize for NamedOpening {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("code", self.code().to_string()), ("name", self.name().to_string())])
    }
}

/// A point on which black may not play.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Forbidden {
    /// Where it is.
    pub point: Named<Spot>,
    /// Which foul a stone there would be.
    #[serde_as(as = "DisplayFromStr")]
    #[cfg_attr(test, ts(as = "String"))]
    pub foul: Foul,
    /// The stones of each line that makes it so.
    pub lines: Vec<Vec<Named<Spot>>>,
    /// The same in words.
    #[serde(skip)]
    pub reason: String,
}

fn forbidden(game: &Game, position: &Position) -> Vec<Forbidden> {
    let named = |point: Point| game.named(spot_of_point(point));
    let describe = |(point, foul): (Point, Foul)| Forbidden {
        point: named(point),
        foul,
        lines: position
            .foul_lines(point)
            .into_iter()
            .map(|line| line.into_iter().map(named).collect())
            .collect(),
        reason: position.foul_reason(point).unwrap_or_default(),
    };
    position.fouls().into_iter().map(describe).collect()
}

/// All that is needed to show a position and to take a move in it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Description {
    /// Every stone on the board.
    pub stones: Vec<NamedStone>,
    /// How many moves have been made.
    pub moves: usize,
    /// The last of them.
    pub last: Option<Named<Move>>,
    /// How the game has ended on the board.
    pub end: Option<NamedEnding>,
    /// Black or red, and then white.
    pub sides: BySide<Named<Side>>,
    /// The rows of stones that have won, each in its order along the line.
    pub winning: Vec<Vec<Named<Spot>>>,
    /// The solver knows this rule.
    pub solvable: bool,
    /// A whole proof can be built under these rules.
    pub provable: bool,
    /// Black is to move, and has only forbidden points.
    pub must_foul: bool,
    /// The names of the opening rules that fit this board.
    pub opening_rules: Vec<String>,
    /// The most fifth moves that can be declared, if the opening rule has that still to come.
    pub declarable: Option<u8>,
    /// DOSA's legal moves. In renju every empty point is one, unless it is forbidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub legal: Option<Vec<Named<Move>>>,
    /// How far renju's opening has come.
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub opening: Option<OpeningState>,
}

/// A stone on the board.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NamedStone {
    /// Where it stands.
    pub at: Named<Spot>,
    /// Whose it is.
    pub side: Named<Side>,
    /// In DOSA its own number, and in renju that of its move if it had one.
    pub number: Option<usize>,
}

/// An [`Ending`] with its winner's name.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NamedEnding {
    /// Why the game ended.
    pub cause: Cause,
    /// `None` is a draw.
    pub winner: Option<Named<Side>>,
}

impl NamedEnding {
    pub(super) fn of(game: &Game, ending: Ending) -> Self {
        Self { cause: ending.cause(), winner: ending.winner().map(|side| game.named(side)) }
    }
}

/// The state of an opening under its rule.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OpeningState {
    /// What the rule allows next, unless the opening is over.
    pub due: Option<NextStep>,
    /// The fifth moves that are on offer.
    pub offered: Vec<Named<Spot>>,
    /// The number of fifth moves that has been declared.
    pub declared: Option<usize>,
    /// The player who began now holds white.
    pub swapped: bool,
    /// There is a table or advice to be had for this opening.
    pub preparable: bool,
}

/// What an opening rule allows next, with the points. See [`Due`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NextStep {
    /// The colour that the player who acts holds.
    pub player: Named<Side>,
    /// The player may swap, or stay.
    pub swap: bool,
    /// The player may add two stones and leave the choice to the opponent.
    pub defer: bool,
    /// The number of fifth moves is to be declared, from 1 to this.
    pub declare: Option<u8>,
    /// A stone must be within this many points of the centre.
    pub reach: Option<u32>,
    /// This many more fifth moves may be offered.
    pub offers: usize,
    /// Where a stone may be placed.
    pub stone_at: Vec<Named<Spot>>,
    /// Where a fifth move may be offered.
    pub offer_at: Vec<Named<Spot>>,
    /// The offered moves, if one is to be kept.
    pub choose_at: Vec<Named<Spot>>,
}

impl Description {
    /// Describes the position of `game`.
    pub fn of(game: &Game) -> Self {
        let moves = game.moves();
        let stones = game.stones().into_iter().map(|stone| NamedStone {
            at: game.named(stone.spot),
            side: game.named(stone.side),
            number: stone.number,
        });
        let opening = || OpeningState {
            due: game.due().map(|due| NextStep::of(game, due)),
            offered: if moves.len() == 4 { game.all_named(&game.offers()) } else { Vec::new() },
            declared: game.declared(),
            swapped: game.is_swapped(),
            preparable: game.is_preparable() && game.ensure_in_zones().is_ok(),
        };
        let setup = game.setup();
        let is_dosa = setup.is_dosa();
        let fitting = OpeningRule::ALL.into_iter().filter(|rule| rule.ensure_fits(setup).is_ok());
        let most_declared = setup.opening_rule.and_then(OpeningRule::most_declared);
        Self {
            stones: stones.collect(),
            moves: moves.len(),
            last: moves.last().map(|&last| game.named(last)),
            end: game.ending().map(|ending| NamedEnding::of(game, ending)),
            sides: BySide::from_fn(|side| game.named(side)),
            winning: game.winning_rows().iter().map(|row| game.all_named(row)).collect(),
            solvable: game.renju().is_none_or(|position| !position.rule().is_caro()),
            provable: ensure_provable(game).is_ok(),
            must_foul: !is_dosa && game.ending().is_none() && game.legal_moves().is_empty(),
            opening_rules: fitting.map(|rule| rule.to_string()).collect(),
            declarable: most_declared.filter(|_| game.declared().is_none()),
            legal: is_dosa.then(|| game.all_named(&game.legal_moves())),
            opening: (!is_dosa).then(opening),
        }
    }
}

impl NextStep {
    fn of(game: &Game, due: Due) -> Self {
        let mut step = Self {
            player: game.named(due.player),
            swap: due.swap,
            defer: due.defer,
            declare: due.declare,
            reach: due.reach,
            offers: due.offers,
            stone_at: Vec::new(),
            offer_at: Vec::new(),
            choose_at: Vec::new(),
        };
        for action in game.due_points() {
            match action {
                Action::Move(Move::Place(spot)) => step.stone_at.push(game.named(spot)),
                Action::Offer(spot) => step.offer_at.push(game.named(spot)),
                Action::Choose(spot) => step.choose_at.push(game.named(spot)),
                _ => {}
            }
        }
        step
    }
}
