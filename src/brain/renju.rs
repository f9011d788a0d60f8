//! The state of a game of renju or gomoku.

use anyhow::{Context, bail, ensure};

use super::state::{GameState, NOT_STARTED, ensure_turn};
use crate::game::{self, Game, Move, MoveLimit, Spot};
use crate::protocol::command::Row;
use crate::protocol::info::{Info, Rules};
use crate::renju::{Color, Position, Rule, Size};

const OWN: u32 = 1;
const OPPONENT: u32 = 2;
const DEAD: u32 = 3;

#[derive(Clone)]
pub(super) struct RenjuState {
    /// The rules, or a value of `INFO rule` that names none.
    rules: Result<Rules, String>,
    limit: MoveLimit,
    size: Option<Size>,
    /// Made when first needed: the rule comes after START, and each rule has tables to build.
    position: Option<Position>,
    own: Option<Color>,
}

impl RenjuState {
    pub fn new(rule: Rule) -> Self {
        Self { rules: Ok(Rules::of(rule)), limit: MoveLimit::Unstated, size: None, position: None, own: None }
    }

    fn empty_board(&self) -> anyhow::Result<Position> {
        let size = self.size.context(NOT_STARTED)?;
        match &self.rules {
            Ok(rules) => Ok(Position::new(rules.rule, size)),
            Err(value) => {
                bail!("INFO rule {value} is not supported: use 0, 1, 4, 8 or 9, plus 2 for a continuous game")
            }
        }
    }

    fn position(&self) -> anyhow::Result<Position> {
        let empty = self.empty_board()?;
        let mut position = self.position.clone().unwrap_or_else(|| empty.clone());
        position.set_rule(empty.rule());
        Ok(position)
    }

    fn is_continuous(&self) -> bool {
        self.rules.as_ref().is_ok_and(|rules| rules.continuous)
    }

    /// The colour of field 1, and the side to move.
    fn colors(&self, fields: &[u32], own_turn: bool) -> (Color, Color) {
        let count = |field: u32| fields.iter().filter(|&&other| other == field).count();
        let by_first = if fields.iter().find(|&&field| field != DEAD) == Some(&OPPONENT) {
            Color::White
        } else {
            Color::Black
        };
        let own = match self.own {
            Some(own) if count(DEAD) > 0 => own,
            // Dead stones were played in turn like any others.
            _ if count(DEAD) > 0 => Color::BOTH[fields.len() % 2],
            _ if count(OWN) == count(OPPONENT) => Color::Black,
            _ if count(OWN) + 1 == count(OPPONENT) => Color::White,
            _ if count(OWN) == count(OPPONENT) + 1 && !own_turn => return (Color::Black, Color::White),
            _ => by_first,
        };
        (own, own)
    }
}

impl GameState for RenjuState {
    fn copy(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn is_dosa(&self) -> bool {
        false
    }

    fn start(&mut self, width: usize, height: usize) -> anyhow::Result<()> {
        self.size = Some(Size::new(width, height)?);
        self.position = None;
        self.own = None;
        Ok(())
    }

    fn extent(&self) -> Option<(usize, usize)> {
        self.size.map(|size| (size.width(), size.height()))
    }

    fn set(&mut self, info: Info) -> anyhow::Result<()> {
        match info {
            Info::Rule(rules) => self.rules = rules,
            Info::MaxPlies(limit) => self.limit = limit,
            _ => {}
        }
        Ok(())
    }

    fn game(&self) -> anyhow::Result<Game> {
        let limit = if self.is_continuous() && self.limit == MoveLimit::Unstated {
            MoveLimit::Never
        } else {
            self.limit
        };
        Ok(Game::from_position(game::Position::Renju(self.position()?), limit))
    }

    fn begin(&mut self) -> anyhow::Result<()> {
        let position = self.position()?;
        ensure!(position.stones().is_empty(), "out of turn: BEGIN needs an empty board");
        self.position = None;
        Ok(())
    }

    fn take_turn(&mut self) {
        self.own = None;
    }

    fn play(&mut self, mv: Move, own: bool) -> anyhow::Result<()> {
        let mut position = self.position()?;
        let point = mv.point(position.size())?;
        let mover = position.to_move();
        ensure!(position.is_vacant(point), "{mv} is occupied");
        ensure_turn(self.own.map(|color| color == mover), own)?;
        position.play(point)?;
        self.position = Some(position);
        self.own = Some(if own { mover } else { !mover });
        Ok(())
    }

    fn take_back(&mut self, mv: Move) -> anyhow::Result<()> {
        let mut position = self.position()?;
        ensure!(position.lift(mv.point(position.size())?), "there is no stone on {mv}");
        self.position = Some(position).filter(|position| !position.stones().is_empty());
        // Piskvork takes stones back to begin a new game, in which the colours may be changed.
        self.own = None;
        Ok(())
    }

    fn load(&mut self, rows: &[Row], own_turn: bool) -> anyhow::Result<()> {
        let mut position = self.empty_board()?;
        let stone = |row: &Row| match row[..] {
            [x, y, field @ (OWN | OPPONENT)] => Ok((Move::Place(Spot { x, y }), field)),
            [x, y, DEAD] if self.is_continuous() => Ok((Move::Place(Spot { x, y }), DEAD)),
            [x, y, field] => {
                bail!("the field of {x},{y} is {field}: it must be 1 or 2, or in a continuous game 3")
            }
            [_, _, _, _] => bail!("each row must be x,y,field; for DOSA, start the brain with --game dosa"),
            _ => bail!("each row must be x,y,field"),
        };
        let (spots, fields): (Vec<Move>, Vec<u32>) = rows.iter().map(stone).collect::<anyhow::Result<_>>()?;
        let (own, to_move) = self.colors(&fields, own_turn);
        for (spot, field) in spots.into_iter().zip(fields) {
            let color = [Some(own), Some(!own), None][(field - OWN) as usize];
            position
                .place(spot.point(position.size())?, color)
                .ok()
                .with_context(|| format!("{spot} is given twice"))?;
        }
        position.set_to_move(to_move);
        self.position = Some(position);
        self.own = own_turn.then_some(own);
        Ok(())
    }

    fn moves_left(&self) -> u32 {
        let stones = self.position.as_ref().map_or(0, |position| position.stones().len());
        self.size.map_or(0, |size| (size.area() - stones).div_ceil(2) as u32)
    }
}
