//! A position in bytes: the same for every order of moves and every mirror image.

use smallvec::SmallVec;

use crate::renju::{Color, Point, Position, Rule, Size};

type Numbers = SmallVec<[u16; 32]>;

/// The side to move, and black's and white's points in order, for the least of a position's images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub bytes: Vec<u8>,
    size: Size,
    symmetry: usize,
}

/// Points are numbered row by row from the top left.
pub(super) fn number(size: Size, point: Point) -> u16 {
    (point.y() * size.width() + point.x()) as u16
}

pub(super) fn point(size: Size, number: u16) -> Option<Point> {
    size.point(usize::from(number) % size.width(), usize::from(number) / size.width())
}

fn turned(position: &Position, symmetry: usize) -> [Numbers; 2] {
    let size = position.size();
    let mut image = [Numbers::new(), Numbers::new()];
    for &stone in position.stones() {
        if let Some(color) = position.stone(stone) {
            image[color as usize].push(number(size, size.mirror(stone, symmetry)));
        }
    }
    image
}

fn image(position: &Position, symmetry: usize) -> [Numbers; 2] {
    let mut image = turned(position, symmetry);
    image.iter_mut().for_each(|numbers| numbers.sort_unstable());
    image
}

fn encode(to_move: Color, [black, white]: &[Numbers; 2]) -> Vec<u8> {
    postcard::to_allocvec(&(to_move as u8, &black[..], &white[..])).expect("numbers can be written")
}

/// `position` in the form of a key, but as it lies and with each side's stones in their order.
pub(super) fn encode_position(position: &Position) -> Vec<u8> {
    encode(position.to_move(), &turned(position, 0))
}

impl Key {
    pub fn of(position: &Position) -> Self {
        let size = position.size();
        let images = (0..size.symmetries()).map(|symmetry| (image(position, symmetry), symmetry));
        let (least, symmetry) = images.min().unwrap_or_default();
        Self { bytes: encode(position.to_move(), &least), size, symmetry }
    }

    /// The position that the `bytes` of a key describe.
    pub fn position(bytes: &[u8], rule: Rule, size: Size) -> Option<Position> {
        let (to_move, black, white): (u8, Vec<u16>, Vec<u16>) = postcard::from_bytes(bytes).ok()?;
        let points =
            |numbers: Vec<u16>| numbers.into_iter().map(|at| point(size, at)).collect::<Option<Vec<_>>>();
        let to_move = *Color::BOTH.get(usize::from(to_move))?;
        Position::from_stones(rule, size, &points(black)?, &points(white)?, to_move).ok()
    }

    /// Where a point of the position lies in the key's image.
    pub fn stored(&self, point: Point) -> Point {
        self.size.mirror(point, self.symmetry)
    }

    /// The way back.
    pub fn shown(&self, stored: Point) -> Point {
        // The two flips change places if the axes do.
        let inverse = [0, 1, 2, 3, 4, 6, 5, 7][self.symmetry];
        self.size.mirror(stored, inverse)
    }
}
