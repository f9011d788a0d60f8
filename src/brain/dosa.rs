//! The state of a game of DOSA.

use anyhow::{Context, bail, ensure};

use super::state::{GameState, NOT_STARTED, ensure_turn};
use crate::dosa::{Cell, Color, Engine, Layout, Position};
use crate::game::{self, Game, Move, MoveLimit, Spot};
use crate::protocol::command::Row;
use crate::protocol::info::Info;

#[derive(Clone)]
pub(super) struct DosaState {
    layout: Layout,
    limit: MoveLimit,
    /// From `INFO color`.
    chosen: Option<Color>,
    size: Option<usize>,
    /// With the brain's colour. Until the first move, the settings decide the position.
    under_way: Option<(Position, Color)>,
    /// The position came from BOARD, so taking back every move does not return to the start.
    loaded: bool,
}

impl DosaState {
    pub fn new() -> Self {
        Self {
            layout: Layout::default(),
            limit: MoveLimit::Unstated,
            chosen: None,
            size: None,
            under_way: None,
            loaded: false,
        }
    }

    /// The position and the brain's colour, given who makes the first move if that is still open.
    fn state(&self, brain_starts: bool) -> anyhow::Result<(Position, Color)> {
        if let Some(state) = &self.under_way {
            return Ok(state.clone());
        }
        let own = self.chosen.unwrap_or(if brain_starts { Color::Red } else { Color::White });
        let first = if brain_starts { own } else { !own };
        Ok((Position::new(self.size.context(NOT_STARTED)?, self.layout, first)?, own))
    }
}

impl GameState for DosaState {
    fn copy(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn is_dosa(&self) -> bool {
        true
    }

    fn start(&mut self, width: usize, height: usize) -> anyhow::Result<()> {
        ensure!(width == height, "a DOSA board is square, not {width}x{height}");
        self.size = Some(width);
        self.under_way = None;
        self.loaded = false;
        self.state(true)?;
        Engine::prepare(width);
        Ok(())
    }

    fn extent(&self) -> Option<(usize, usize)> {
        self.size.map(|size| (size, size))
    }

    fn set(&mut self, info: Info) -> anyhow::Result<()> {
        match info {
            Info::Color(color) => self.chosen = Some(color?),
            Info::Layout(layout) => self.layout = layout?,
            Info::MaxPlies(limit) => self.limit = limit,
            _ => {}
        }
        Ok(())
    }

    fn game(&self) -> anyhow::Result<Game> {
        Ok(Game::from_position(game::Position::Dosa(self.state(true)?.0), self.limit))
    }

    fn begin(&mut self) -> anyhow::Result<()> {
        ensure!(self.under_way.is_none(), "out of turn: BEGIN needs a new game");
        self.state(true).map(drop)
    }

    fn take_turn(&mut self) {
        if let Some((position, own)) = &mut self.under_way {
            *own = position.to_move();
        }
    }

    fn play(&mut self, mv: Move, own: bool) -> anyhow::Result<()> {
        let (mut position, color) = self.state(own)?;
        let mv = mv.dosa()?;
        ensure_turn(Some(position.to_move() == color).filter(|_| position.winner().is_none()), own)?;
        position.play(mv)?;
        self.under_way = Some((position, color));
        Ok(())
    }

    fn take_back(&mut self, mv: Move) -> anyhow::Result<()> {
        let (mut position, own) = self.state(true)?;
        let last = Move::from(position.undo().context("there is no move to take back")?);
        ensure!(mv == last, "the last move was {last}, not {mv}");
        self.under_way = (self.loaded || !position.moves().is_empty()).then_some((position, own));
        Ok(())
    }

    fn load(&mut self, rows: &[Row], _own_turn: bool) -> anyhow::Result<()> {
        const OWNERS: [&str; 2] = ["the brain's", "the opponent's"];
        let size = self.size.context(NOT_STARTED)?;
        let mut stones = [vec![None; size], vec![None; size]];
        for row in rows {
            let &[x, y, field, number] = &row[..] else { bail!("each row must be x,y,field,number") };
            ensure!((1..=2).contains(&field), "the field of {x},{y} is {field}: it must be 1 or 2");
            ensure!(
                (1..=size).contains(&(number as usize)),
                "the stone on {x},{y} is number {number}: it must be from 1 to {size}"
            );
            let cell = Some(game::cell(Spot { x, y })?);
            let side = field as usize - 1;
            let stone = format!("{} stone {number}", OWNERS[side]);
            ensure!(stones[side][number as usize - 1].is_none(), "{stone} is repeated, on {x},{y}");
            ensure!(!stones.iter().any(|cells| cells.contains(&cell)), "{stone} overlaps another on {x},{y}");
            stones[side][number as usize - 1] = cell;
        }
        let complete = |side: usize| -> anyhow::Result<Vec<Cell>> {
            let present = |(cell, number): (&Option<Cell>, u32)| {
                cell.with_context(|| format!("{} stone {number} is missing", OWNERS[side]))
            };
            stones[side].iter().zip(1..).map(present).collect()
        };
        let own = self.chosen.unwrap_or(Color::Red);
        let mut sides = [complete(0)?, complete(1)?];
        sides.rotate_left(own as usize);
        self.under_way = Some((Position::from_stones(&sides[0], &sides[1], own)?, own));
        self.loaded = true;
        Ok(())
    }

    fn moves_left(&self) -> u32 {
        let plies = self.game().ok().and_then(|game| game.dosa()?.plies_left());
        plies.unwrap_or(usize::MAX).min(2 * Position::DEFAULT_MAX_PLIES).div_ceil(2) as u32
    }
}
