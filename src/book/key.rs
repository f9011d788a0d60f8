//! A position as the book knows it: the same for every order of moves and every mirror image.

use std::fmt;

use anyhow::Context;
use smallvec::SmallVec;

use super::fault::Fault;
use crate::game::{BySide, Game, Move, Setup, Side, Spot};
use crate::renju::{Position, Rule, Size};

/// The rule, the board, the number of stones, the side to move and the number of black stones.
const HEADER_BYTES: usize = 8;
/// Up to this side, a point fits one byte.
const SMALL_SIDE: usize = 16;

/// A column and a row.
pub(super) type Place = [u8; 2];
type Places = SmallVec<[Place; 32]>;

pub(super) fn place(Spot { x, y }: Spot) -> Place {
    [x as u8, y as u8]
}

pub(super) fn spot([x, y]: Place) -> Spot {
    Spot { x: x.into(), y: y.into() }
}

/// A position without its history, and far cheaper than a `Game`. It knows nothing of fives.
#[derive(Clone, Debug)]
pub(crate) struct Stones {
    pub(super) rule: Rule,
    pub(super) size: Size,
    /// The number of stones at which the game is drawn. It chooses among an entry's values, and is not in the key.
    pub(super) limit: u16,
    pub(super) to_move: Side,
    pub(super) places: BySide<Places>,
}

/// A position's key, and how its points turn into those of its entry.
pub(super) struct Key {
    pub bytes: Vec<u8>,
    size: Size,
    /// Each gives the key. There are several if the position is symmetric.
    symmetries: SmallVec<[u8; 8]>,
}

fn flipped([x, y]: Place, size: Size, symmetry: u8) -> Place {
    let last = [size.width(), size.height()].map(|side| side as u8 - 1);
    [if symmetry & 1 == 0 { x } else { last[0] - x }, if symmetry & 2 == 0 { y } else { last[1] - y }]
}

fn transposed([x, y]: Place, symmetry: u8) -> Place {
    if symmetry & 4 == 0 { [x, y] } else { [y, x] }
}

impl Key {
    /// Where the entry has `place`, and then its mirror images in a symmetric position.
    pub fn images(&self, place: Place) -> impl Iterator<Item = Place> + '_ {
        self.symmetries.iter().map(move |&symmetry| transposed(flipped(place, self.size, symmetry), symmetry))
    }

    pub fn stored(&self, place: Place) -> Place {
        transposed(flipped(place, self.size, self.symmetries[0]), self.symmetries[0])
    }

    /// Of a `stored` point and its mirror images, the first by row and then by column, as Rapfi orders them.
    pub fn least(&self, stored: Place) -> Place {
        self.images(self.shown(stored)).min_by_key(|&[x, y]| [y, x]).unwrap_or(stored)
    }

    /// The same for a move on the board, unless it is a pass.
    pub fn least_of(&self, mv: Move) -> Option<Place> {
        Some(self.least(self.stored(place(mv.spot()?))))
    }

    pub fn shown(&self, stored: Place) -> Place {
        flipped(transposed(stored, self.symmetries[0]), self.size, self.symmetries[0])
    }

    pub fn shown_move(&self, stored: Option<Place>) -> Move {
        stored.map_or(Move::Pass, |stored| Move::Place(spot(self.shown(stored))))
    }

    /// Whether an entry's `stored` move is `mv`, or a mirror image of it.
    pub fn is_like(&self, stored: Option<Place>, mv: Move) -> bool {
        match mv.spot() {
            Some(spot) => self.images(place(spot)).any(|image| Some(image) == stored),
            None => stored.is_none(),
        }
    }

    /// Short enough to keep millions of.
    pub fn digest(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(&self.bytes)
    }
}

impl Stones {
    pub(super) fn empty(rule: Rule, size: Size) -> Self {
        Self {
            rule,
            size,
            limit: rule.stone_limit(size) as u16,
            to_move: Side::First,
            places: BySide::default(),
        }
    }

    pub fn of(game: &Game) -> anyhow::Result<Self> {
        let (rule, size) =
            game.setup().rule_and_size().context("a book holds renju and gomoku, and no DOSA")?;
        let mut stones = Self { to_move: game.to_move(), ..Self::empty(rule, size) };
        for crate::game::Stone { spot, side, .. } in game.stones() {
            stones.places[side].push(place(spot));
        }
        let has_dead_stones = game.renju().is_some_and(|position| position.stones().len() > stones.count());
        anyhow::ensure!(!has_dead_stones, "a book holds no position with dead stones");
        // As in a search, a game that goes on beyond its limit has none.
        let limit = game.setup().planned_limit();
        let is_limited = limit > 0 && (stones.count() < limit || game.ending().is_some());
        stones.limit = if is_limited { limit.min(size.area()) } else { size.area() } as u16;
        Ok(stones)
    }

    /// The move limit of tournaments, under which other programs' values are taken to hold.
    pub(super) fn usual_limit(&self) -> u16 {
        self.rule.stone_limit(self.size) as u16
    }

    pub(super) fn under(&self, limit: u16) -> Self {
        Self { limit, ..self.clone() }
    }

    /// Another order of moves may reach the position after a foul, but its value is not the foul's.
    pub(super) fn is_foul(&self, mv: Move) -> bool {
        if self.rule != Rule::Renju || self.to_move != Side::First {
            return false;
        }
        let [black, white] = self.places.0.each_ref().map(|places| {
            places.iter().filter_map(|&[x, y]| self.size.point(x.into(), y.into())).collect::<Vec<_>>()
        });
        let position = Position::from_stones(self.rule, self.size, &black, &white, self.to_move.into());
        position
            .ok()
            .zip(mv.point(self.size).ok())
            .is_some_and(|(position, point)| position.foul(point).is_some())
    }

    pub(super) fn count(&self) -> usize {
        self.places.0.iter().map(SmallVec::len).sum()
    }

    pub(super) fn has_same_stones(&self, other: &Self) -> bool {
        let is_within = |side: Side| self.places[side].iter().all(|place| other.places[side].contains(place));
        self.count() == other.count() && Side::BOTH.into_iter().all(is_within)
    }

    pub(super) fn is_on_board(&self, Spot { x, y }: Spot) -> bool {
        self.size.point(x as usize, y as usize).is_some()
    }

    pub(super) fn is_vacant(&self, spot: Spot) -> bool {
        self.is_on_board(spot) && !self.places.0.iter().any(|places| places.contains(&place(spot)))
    }

    pub(super) fn set(&mut self, spot: Spot, stone: Option<Side>) {
        for side in Side::BOTH {
            self.places[side].retain(|other| *other != place(spot));
        }
        if let Some(side) = stone {
            self.places[side].push(place(spot));
        }
    }

    /// Nothing if the point is taken.
    pub(super) fn after(&self, mv: Move) -> Option<Self> {
        let mut next = Self { to_move: !self.to_move, ..self.clone() };
        if mv != Move::Pass {
            next.places[self.to_move].push(place(mv.spot().filter(|&spot| self.is_vacant(spot))?));
        }
        Some(next)
    }

    /// Each position that one stone leads here from, with that move.
    pub(super) fn parents(&self) -> impl Iterator<Item = (Self, Move)> + '_ {
        let mover = !self.to_move;
        self.places[mover].iter().enumerate().map(move |(at, &last)| {
            let mut parent = Self { to_move: mover, ..self.clone() };
            parent.places[mover].swap_remove(at);
            (parent, Move::Place(spot(last)))
        })
    }

    /// How all keys of this rule and board start.
    pub(super) fn prefix(&self) -> [u8; 3] {
        [self.rule.code(), self.size.width() as u8, self.size.height() as u8]
    }

    fn is_small(size: Size) -> bool {
        size.width().max(size.height()) <= SMALL_SIDE
    }

    /// The first image in the order of its sorted black and white stones, which is Rapfi's choice too.
    pub(super) fn key(&self) -> Key {
        let black = self.places[Side::First].len();
        let mut least = SmallVec::<[u16; 64]>::new();
        let mut symmetries = SmallVec::new();
        let turned = |place: Place, symmetry: u8| {
            u16::from_be_bytes(transposed(flipped(place, self.size, symmetry), symmetry))
        };
        // The first black stone rules out most images before they are sorted.
        let first =
            |symmetry: u8| self.places[Side::First].iter().map(|&place| turned(place, symmetry)).min();
        let firsts: SmallVec<[Option<u16>; 8]> = (0..self.size.symmetries() as u8).map(first).collect();
        let least_first = firsts.iter().min();
        for (symmetry, _) in (0..).zip(&firsts).filter(|&(_, first)| Some(first) == least_first) {
            let places = self.places.0.iter().flatten();
            let mut image: SmallVec<[u16; 64]> = places.map(|&place| turned(place, symmetry)).collect();
            image[..black].sort_unstable();
            image[black..].sort_unstable();
            if symmetries.is_empty() || image < least {
                least = image;
                symmetries.clear();
                symmetries.push(symmetry);
            } else if image == least {
                symmetries.push(symmetry);
            }
        }
        let mut bytes = Vec::with_capacity(HEADER_BYTES + 2 * least.len());
        bytes.extend(self.prefix());
        bytes.extend((least.len() as u16).to_be_bytes());
        bytes.push(self.to_move as u8);
        bytes.extend((black as u16).to_be_bytes());
        for [x, y] in least.into_iter().map(u16::to_be_bytes) {
            if Self::is_small(self.size) { bytes.push(x << 4 | y) } else { bytes.extend([x, y]) }
        }
        Key { bytes, size: self.size, symmetries }
    }

    /// The length of the position's key that `bytes` start with.
    pub(super) fn key_length(bytes: &[u8]) -> Option<usize> {
        let &[_, width, height, high, low, ..] = bytes.first_chunk::<HEADER_BYTES>()?;
        let point_bytes = if Self::is_small(Size::new(width.into(), height.into()).ok()?) { 1 } else { 2 };
        Some(HEADER_BYTES + point_bytes * usize::from(u16::from_be_bytes([high, low])))
    }

    /// The position of a key, in the orientation of its entry and under the usual limit.
    pub(super) fn from_key(bytes: &[u8]) -> Result<Self, Fault> {
        let read = || {
            let (&[rule, width, height, _, _, to_move, high, low], points) =
                bytes.split_first_chunk::<HEADER_BYTES>()?;
            let size = Size::new(width.into(), height.into()).ok()?;
            let all: Places = match Self::is_small(size) {
                true => points.iter().map(|point| [point >> 4, point & 15]).collect(),
                false => points.as_chunks().0.into(),
            };
            let (black, white) = all.split_at_checked(u16::from_be_bytes([high, low]).into())?;
            let to_move = *Side::BOTH.get(usize::from(to_move))?;
            let stones = Self {
                to_move,
                places: BySide([black.into(), white.into()]),
                ..Self::empty(Rule::from_code(rule)?, size)
            };
            all.iter().all(|&place| stones.is_on_board(spot(place))).then_some(stones)
        };
        read().ok_or(Fault::Damaged)
    }
}

/// In the words that commands take as a position, with the options that it needs.
impl fmt::Display for Stones {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setup = Setup::renju(self.rule, self.size);
        let [black, white] =
            self.places.0.each_ref().map(|places| places.iter().map(|&place| setup.named(spot(place))));
        let mut words = Vec::new();
        if black.len() == white.len() + self.to_move as usize {
            let mut white = white;
            for stone in black {
                words
                    .extend([Some(stone), white.next()].into_iter().flatten().map(|stone| stone.to_string()));
            }
        } else {
            words.extend(
                black
                    .map(|stone| format!("black:{stone}"))
                    .chain(white.map(|stone| format!("white:{stone}"))),
            );
            words.push(format!("turn:{}", setup.named(self.to_move)));
        }
        if words.is_empty() {
            words.push("the empty board".into());
        }
        if (self.rule, self.size) != (Rule::Renju, Size::STANDARD) {
            words.push(format!("--rule {} --size {}", self.rule, self.size));
        }
        if self.limit != self.usual_limit() {
            words.push(format!("--max-plies {}", self.limit));
        }
        formatter.write_str(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn mirror_images_share_a_key_and_points_turn_back() {
        let mut random = crate::engine::random(5, 0);
        for (width, height) in [(15, 15), (20, 20), (9, 22), (5, 5)].repeat(50) {
            let size = Size::new(width, height).unwrap();
            let mut stones = Stones::empty(Rule::Exact, size);
            let mut any =
                || Spot { x: random.random_range(0..width as u32), y: random.random_range(0..height as u32) };
            for _ in 0..any().x {
                stones = stones.after(Move::Place(any())).unwrap_or(stones);
            }
            let key = stones.key();
            let point = place(any());
            assert_eq!(key.shown(key.stored(point)), point);
            assert_eq!(Stones::from_key(&key.bytes).unwrap().key().bytes, key.bytes);
            assert_ne!(stones.after(Move::Pass).unwrap().key().bytes, key.bytes);
            for symmetry in 0..size.symmetries() as u8 {
                let mut image = stones.clone();
                for place in image.places.0.iter_mut().flatten() {
                    *place = transposed(flipped(*place, size, symmetry), symmetry);
                }
                assert_eq!(image.key().bytes, key.bytes);
            }
        }
    }
}
