//! The shapes that a renju opening makes: the 26 names, and fifth moves that are alike.

use std::fmt;

use super::{Game, Move, Setup, Side, Spot, Stone};

type Offset = (i32, i32);

/// The third stone, right of and above the centre, with the second at (0, 1).
const DIRECT: [(Offset, &str); 13] = [
    ((0, 2), "Kansei"),
    ((1, 2), "Keigetsu"),
    ((2, 2), "Sosei"),
    ((1, 1), "Kagetsu"),
    ((2, 1), "Zangetsu"),
    ((1, 0), "Ugetsu"),
    ((2, 0), "Kinsei"),
    ((0, -1), "Shogetsu"),
    ((1, -1), "Kyugetsu"),
    ((2, -1), "Shingetsu"),
    ((0, -2), "Zuisei"),
    ((1, -2), "Sangetsu"),
    ((2, -2), "Yusei"),
];
/// The same with the second stone at (1, 1).
const INDIRECT: [(Offset, &str); 13] = [
    ((2, 2), "Chosei"),
    ((2, 1), "Kyogetsu"),
    ((2, 0), "Kosei"),
    ((2, -1), "Suigetsu"),
    ((2, -2), "Ryusei"),
    ((1, 0), "Ungetsu"),
    ((1, -1), "Hogetsu"),
    ((1, -2), "Rangetsu"),
    ((0, -1), "Gingetsu"),
    ((0, -2), "Myojo"),
    ((-1, -1), "Shagetsu"),
    ((-1, -2), "Meigetsu"),
    ((-2, -2), "Suisei"),
];

/// One of renju's 26 openings. It prints as `D4 Kagetsu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedOpening {
    is_indirect: bool,
    place: usize,
}

impl NamedOpening {
    fn all() -> impl Iterator<Item = Self> {
        [false, true]
            .into_iter()
            .flat_map(|is_indirect| (0..DIRECT.len()).map(move |place| Self { is_indirect, place }))
    }

    fn row(self) -> (Offset, &'static str) {
        if self.is_indirect { INDIRECT[self.place] } else { DIRECT[self.place] }
    }

    /// Such as `D4`.
    pub fn code(self) -> String {
        format!("{}{}", if self.is_indirect { 'I' } else { 'D' }, self.place + 1)
    }

    /// Its Japanese name, such as `Kagetsu`.
    pub fn name(self) -> &'static str {
        self.row().1
    }

    /// Its three moves, in the first orientation in which they agree with `made`.
    fn moves_like(self, setup: &Setup, made: &[Move]) -> Option<[Move; 3]> {
        let Spot { x, y } = setup.centre();
        let offsets = [(0, 0), (self.is_indirect.into(), 1), self.row().0];
        let place = |(right, up): Offset| {
            Move::Place(Spot { x: x.wrapping_add_signed(right), y: y.wrapping_add_signed(-up) })
        };
        let mut images = (0..8).map(|symmetry| offsets.map(|offset| place(turned(offset, symmetry))));
        images.find(|moves| moves.iter().zip(made).all(|(one, other)| one == other))
    }
}

impl fmt::Display for NamedOpening {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{} {}", self.code(), self.name()))
    }
}

impl std::str::FromStr for NamedOpening {
    type Err = &'static str;

    /// Reads its code, its name or both, in any case.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let by_code = || {
            let (kind, number) = text.split_at_checked(1)?;
            let is_indirect = ["D", "I"].iter().position(|known| known.eq_ignore_ascii_case(kind))? == 1;
            let place = number.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < DIRECT.len())?;
            Some(Self { is_indirect, place })
        };
        let is_named = |opening: &Self| {
            [opening.name(), &opening.to_string()].iter().any(|name| name.eq_ignore_ascii_case(text))
        };
        by_code()
            .or_else(|| Self::all().find(is_named))
            .ok_or("an opening is D1 to D13, I1 to I13, or a name such as Kagetsu")
    }
}

fn turned((x, y): Offset, symmetry: usize) -> Offset {
    let x = if symmetry & 1 == 0 { x } else { -x };
    let y = if symmetry & 2 == 0 { y } else { -y };
    if symmetry & 4 == 0 { (x, y) } else { (y, x) }
}

impl Setup {
    fn centre(&self) -> Spot {
        let (width, height) = self.extent();
        Spot { x: width / 2, y: height / 2 }
    }

    /// How many rings of points lie between the centre and `spot`, its own included.
    pub(crate) fn off_centre(&self, spot: Spot) -> u32 {
        spot.distance(self.centre())
    }
}

impl Game {
    /// The openings that the first moves can still become, each with its three moves.
    pub(crate) fn possible_openings(&self) -> Vec<(NamedOpening, [Move; 3])> {
        let made = self.moves();
        let is_plain = self.renju().is_some_and(|position| position.stones().len() <= made.len());
        let with_moves = |opening: NamedOpening| Some((opening, opening.moves_like(self.setup(), &made)?));
        NamedOpening::all().filter(|_| is_plain).filter_map(with_moves).collect()
    }

    /// The opening that the first three moves make, in any orientation.
    pub fn named_opening(&self) -> Option<NamedOpening> {
        if let [(opening, _)] = self.possible_openings()[..] { Some(opening) } else { None }
    }

    /// The points that give the same shape as `spot`, which is among them. As players do, this
    /// ignores where the shape stands on the board.
    pub fn twins(&self, spot: Spot) -> Vec<Spot> {
        let signed = |Spot { x, y }: Spot| (x as i32, y as i32);
        let shape = |symmetry: usize| {
            let stone = |Stone { spot, side, .. }| (turned(signed(spot), symmetry), side == Side::First);
            let mut stones: Vec<(Offset, bool)> = self.stones().into_iter().map(stone).collect();
            stones.sort_unstable();
            stones
        };
        let own = shape(0);
        let (width, height) = self.setup().extent();
        let twin = |symmetry: usize| {
            let image = shape(symmetry);
            let (to, from) = (own.first()?.0, image.first()?.0);
            let shifted = |(x, y): Offset| (x + to.0 - from.0, y + to.1 - from.1);
            let is_same = image.iter().zip(&own).all(|(moved, stone)| (shifted(moved.0), moved.1) == *stone);
            let (x, y) = shifted(turned(signed(spot), symmetry));
            Some(Spot { x: x as u32, y: y as u32 })
                .filter(|twin| is_same && twin.x < width && twin.y < height)
        };
        std::iter::once(spot).chain((1..8).filter_map(twin)).collect()
    }

    /// Whether a twin of `spot` lies nearer to the centre, or as near and before it.
    pub(crate) fn has_better_twin(&self, spot: Spot) -> bool {
        let rank = |spot: Spot| (self.setup().off_centre(spot), std::cmp::Reverse(spot));
        self.twins(spot).into_iter().any(|twin| rank(twin) < rank(spot))
    }
}
