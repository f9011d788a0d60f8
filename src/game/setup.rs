//! All that is agreed before the first move.

use super::{Arrangement, Error, Move, Named, OpeningRule, Position, Side, cell};
use crate::{dosa, renju};

/// The game, with its rule and board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// Renju or gomoku, from the empty board.
    Renju {
        /// What wins.
        rule: renju::Rule,
        /// The board.
        size: renju::Size,
    },
    /// DOSA, from a starting layout or from any position.
    Dosa {
        /// The side of the board.
        size: usize,
        /// The order of the bottom row.
        layout: dosa::Layout,
        /// Who starts. Until the lot is drawn this is `None`, and red stands in.
        first: Option<dosa::Color>,
        /// The stones, in place of the layout's.
        stones: Option<Arrangement>,
    },
}

/// When a game is drawn for its length: in renju by its stones, in DOSA by its plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveLimit {
    /// Nobody has said. The engine plans for the usual limit, but no game ends by it.
    Unstated,
    /// Play goes on.
    Never,
    /// After this many.
    At(usize),
}

impl MoveLimit {
    /// As options and files write it, with 0 for none.
    pub fn of(plies: usize) -> Self {
        if plies == 0 { Self::Never } else { Self::At(plies) }
    }
}

/// The board, the rule, the move limit and the opening rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The game, with its rule and board.
    pub variant: Variant,
    /// When the game is drawn for its length.
    pub limit: MoveLimit,
    /// How the first moves come about; `None` if nobody has said.
    pub opening_rule: Option<OpeningRule>,
}

impl Setup {
    /// Renju or gomoku, with no limit or opening rule stated.
    pub fn renju(rule: renju::Rule, size: renju::Size) -> Self {
        Self { variant: Variant::Renju { rule, size }, limit: MoveLimit::Unstated, opening_rule: None }
    }

    /// DOSA, with the usual limit.
    pub fn dosa(size: usize, layout: dosa::Layout, first: Option<dosa::Color>) -> Self {
        let limit = MoveLimit::At(dosa::Position::DEFAULT_MAX_PLIES);
        Self { variant: Variant::Dosa { size, layout, first, stones: None }, limit, opening_rule: None }
    }

    pub(super) fn start(&self) -> Result<Position, Error> {
        Ok(match self.variant {
            Variant::Renju { rule, size } => Position::Renju(renju::Position::new(rule, size)),
            Variant::Dosa { stones: Some(ref stones), first, .. } => {
                Position::Dosa(stones.position(first.unwrap_or(dosa::Color::Red)))
            }
            Variant::Dosa { size, layout, first, stones: None } => {
                Position::Dosa(dosa::Position::new(size, layout, first.unwrap_or(dosa::Color::Red))?)
            }
        })
    }

    /// Who makes the first move.
    pub fn first_side(&self) -> Side {
        match self.variant {
            Variant::Dosa { first: Some(color), .. } => color.into(),
            _ => Side::First,
        }
    }

    /// If DOSA's lot is still open, lets the side start whose stone `mv` moves.
    pub fn let_start(&mut self, mv: Move) {
        let Move::Step(from, _) = mv else { return };
        let Ok(Position::Dosa(position)) = self.start() else { return };
        if let Variant::Dosa { first: first @ None, .. } = &mut self.variant {
            *first = cell(from).ok().and_then(|from| position.stone(from)).map(|(color, _)| color);
        }
    }

    /// The rule and the board, unless the game is DOSA.
    pub fn rule_and_size(&self) -> Option<(renju::Rule, renju::Size)> {
        match self.variant {
            Variant::Renju { rule, size } => Some((rule, size)),
            Variant::Dosa { .. } => None,
        }
    }

    /// Whether the game is DOSA.
    pub fn is_dosa(&self) -> bool {
        self.rule_and_size().is_none()
    }

    /// The limit that tournaments have for this game.
    pub fn usual_limit(&self) -> usize {
        self.rule_and_size().map_or(dosa::Position::DEFAULT_MAX_PLIES, |(rule, size)| rule.stone_limit(size))
    }

    /// The limit that a player plans for, with 0 for none.
    pub fn planned_limit(&self) -> usize {
        match self.limit {
            MoveLimit::Unstated => self.usual_limit(),
            MoveLimit::Never => 0,
            MoveLimit::At(plies) => plies,
        }
    }

    /// The board's columns and rows.
    pub fn extent(&self) -> (u32, u32) {
        match self.variant {
            Variant::Renju { size, .. } => (size.width() as u32, size.height() as u32),
            Variant::Dosa { size, .. } => (size as u32, size as u32),
        }
    }

    /// A move, an action, a point or a side in the form that prints as its name on this board.
    pub fn named<T>(&self, value: T) -> Named<T> {
        Named { value, rows: self.extent().1, is_dosa: self.is_dosa() }
    }

    /// `black`, `red` or `white`.
    pub fn side_name(&self, side: Side) -> &'static str {
        self.named(side).as_str()
    }

    /// The rule or the game, and the board, such as `renju 15x15`.
    pub fn title(&self) -> String {
        match self.variant {
            Variant::Renju { rule, size } => format!("{rule} {size}"),
            Variant::Dosa { size, .. } => format!("DOSA {size}x{size}"),
        }
    }
}
