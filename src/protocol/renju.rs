//! The brain's seat at renju and gomoku.

use anyhow::{Context, bail, ensure};

use super::command::Row;
use super::seat::{NOT_STARTED, Seat, ensure_turn, ply_limit};
use super::settings::number;
use crate::game::{self, Game, Move, MoveLimit};
use crate::renju::{Color, Position, Rule, Size};

const CONTINUOUS_BIT: u8 = 2;
const OWN: u32 = 1;
const OPPONENT: u32 = 2;
const DEAD: u32 = 3;

#[derive(Clone)]
pub(super) struct RenjuSeat {
    /// The rule, or a value of `INFO rule` that names none.
    rule: Result<Rule, String>,
    continuous: bool,
    yixin: bool,
    limit: MoveLimit,
    size: Option<Size>,
    /// Made when first needed: the rule comes after START, and each rule has tables to build.
    position: Option<Position>,
    own: Option<Color>,
}

impl RenjuSeat {
    pub fn new(rule: Rule) -> Self {
        Self {
            rule: Ok(rule),
            continuous: false,
            yixin: false,
            limit: MoveLimit::Unstated,
            size: None,
            position: None,
            own: None,
        }
    }

    fn empty_board(&self) -> anyhow::Result<Position> {
        let size = self.size.context(NOT_STARTED)?;
        match &self.rule {
            Ok(rule) => Ok(Position::new(*rule, size)),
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

    fn set_rule(&mut self, value: &str) {
        let code = number(value).ok().and_then(|code| u8::try_from(code).ok());
        let code =
            code.map(|code| if self.yixin && code == CONTINUOUS_BIT { Rule::Renju.code() } else { code });
        self.continuous = code.is_some_and(|code| code & CONTINUOUS_BIT != 0);
        // Renju wants exactly five of black anyway.
        let rule = code
            .map(|code| code & !CONTINUOUS_BIT)
            .and_then(|code| Rule::from_code(if code == 5 { 4 } else { code }));
        self.rule = rule.or_else(|| value.parse().ok()).ok_or_else(|| value.to_owned());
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

impl Seat for RenjuSeat {
    fn start(&mut self, width: usize, height: usize) -> anyhow::Result<()> {
        (self.size, self.position, self.own) = (Some(Size::new(width, height)?), None, None);
        Ok(())
    }

    fn extent(&self) -> Option<(usize, usize)> {
        self.size.map(|size| (size.width(), size.height()))
    }

    fn set(&mut self, key: &str, value: &str) -> anyhow::Result<()> {
        match key {
            "rule" => self.set_rule(value),
            "max_plies" => self.limit = ply_limit(value)?,
            _ => {}
        }
        Ok(())
    }

    fn game(&self) -> anyhow::Result<Game> {
        let limit =
            if self.continuous && self.limit == MoveLimit::Unstated { MoveLimit::Never } else { self.limit };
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

    fn play(&mut self, turn: Move, own: bool) -> anyhow::Result<()> {
        let mut position = self.position()?;
        let (point, mover) = (turn.point(position.size())?, position.to_move());
        ensure!(position.is_vacant(point), "{turn} is occupied");
        ensure_turn(self.own.map(|color| color == mover), own)?;
        position.play(point)?;
        (self.position, self.own) = (Some(position), Some(if own { mover } else { !mover }));
        Ok(())
    }

    fn take_back(&mut self, turn: Move) -> anyhow::Result<()> {
        let mut position = self.position()?;
        ensure!(position.lift(turn.point(position.size())?), "there is no stone on {turn}");
        self.position = Some(position).filter(|position| !position.stones().is_empty());
        // Piskvork takes stones back to begin a new game, in which the colours may be changed.
        self.own = None;
        Ok(())
    }

    fn load(&mut self, rows: &[Row], own_turn: bool) -> anyhow::Result<()> {
        let mut position = self.empty_board()?;
        let stone = |row: &Row| match row[..] {
            [x, y, field @ (OWN | OPPONENT)] => Ok((Move::Place((x, y)), field)),
            [x, y, DEAD] if self.continuous => Ok((Move::Place((x, y)), DEAD)),
            [x, y, field] => {
                bail!("the field of {x},{y} is {field}: it must be 1 or 2, or in a continuous game 3")
            }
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
        (self.position, self.own) = (Some(position), own_turn.then_some(own));
        Ok(())
    }

    fn moves_left(&self) -> u32 {
        let stones = self.position.as_ref().map_or(0, |position| position.stones().len());
        self.size.map_or(0, |size| (size.area() - stones).div_ceil(2) as u32)
    }

    fn meet_yixin(&mut self) {
        self.yixin = true;
    }

    fn is_yixin(&self) -> bool {
        self.yixin
    }
}
