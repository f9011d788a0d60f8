//! Lookup tables from the cells around a point to its shapes for both colours.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use fxhash::FxHashMap;

use super::shape::{Classifier, REACH, Shape, Stretch};
use super::{Color, Rule};

/// The two-bit codes of a cell. A wall is 0, so bits shifted in from outside a line are walls.
pub(crate) mod cell {
    pub const WALL: u32 = 0;
    pub const BLACK: u32 = 1;
    pub const WHITE: u32 = 2;
    pub const EMPTY: u32 = 3;

    #[inline(always)]
    pub const fn of(color: super::Color) -> u32 {
        [BLACK, WHITE][color as usize]
    }
}

/// Eleven cells of a line around a point, two bits each.
#[derive(Clone, Copy)]
pub(crate) struct Window(pub(super) u32);

impl Window {
    const ALL_BITS: u32 = (1 << 22) - 1;
    /// The low bits of the two outermost cells.
    const FIRST: u32 = 1;
    const LAST: u32 = 1 << (4 * REACH);
    /// The low bit of every cell but the centre.
    const NEIGHBOURS: u32 = 0x15_5555 & !(1 << (2 * REACH));

    /// The window of an empty point between two arms.
    #[cfg(feature = "cli")]
    pub fn between(before: &[u32], after: &[u32]) -> Self {
        let cells = (1..).map(|steps: isize| -steps).zip(before).chain((1..).zip(after));
        cells.fold(Self(0).with(0, cell::EMPTY), |window, (steps, &code)| window.with(steps, code))
    }

    /// The same window with the cell `steps` from the centre holding `code`.
    #[inline(always)]
    pub fn with(self, steps: isize, code: u32) -> Self {
        let shift = 2 * (steps + REACH as isize);
        Self(self.0 & !(3 << shift) | code << shift)
    }

    /// The steps to the empty cells at most `reach` from the centre.
    #[inline(always)]
    pub fn empty_steps(self, reach: usize) -> impl Iterator<Item = isize> {
        let margin = 2 * (REACH - reach);
        let within_reach = (Self::ALL_BITS << margin) & (Self::ALL_BITS >> margin);
        self.empty_steps_among(within_reach)
    }

    /// The steps to the empty cells whose patterns a stone of `color` at the centre can change.
    #[inline(always)]
    pub fn changed_steps(self, color: Color, effect: Effect) -> impl Iterator<Item = isize> {
        // A cell's low bit says that no enemy stone or wall is there; then in the next one, and the next three.
        let free = self.0 >> color as u32;
        let free_twos = free & (free >> 2);
        let free_fours = free_twos & (free_twos >> 4);
        let unblocked = (free_fours >> 2) & Self::FIRST | (free_fours << 8) & Self::LAST;
        self.empty_steps_among(effect.always | (effect.unless_blocked & unblocked))
    }

    #[inline(always)]
    fn empty_steps_among(self, cells: u32) -> impl Iterator<Item = isize> {
        let mut bits = self.0 & (self.0 >> 1) & Self::NEIGHBOURS & cells;
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(bit as isize / 2 - REACH as isize)
        })
    }
}

/// Which cells of a window a stone at its centre can affect.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    always: u32,
    unless_blocked: u32,
}

impl Effect {
    /// From five cells away a stone only caps a line in caro, or spoils its own five as an overline.
    pub fn of(rule: Rule, color: Color) -> Self {
        let ends = Window::FIRST | Window::LAST;
        Self {
            always: if rule.is_caro() { !0 } else { !ends },
            unless_blocked: if rule.overline_wins(color) { 0 } else { ends },
        }
    }
}

/// Cells on one side of a point, nearest first, ending at the first wall.
pub(crate) type Arm = Vec<u32>;

/// Every arm of up to `length` cells, shortest first. An arm's place here is its number.
pub(crate) fn arms(length: usize) -> Vec<Arm> {
    let mut arms: Vec<Arm> = vec![Vec::new()];
    let mut next = 0;
    while arms[next].len() < length {
        for code in [cell::BLACK, cell::WHITE, cell::EMPTY] {
            arms.push([&arms[next][..], &[code]].concat());
        }
        next += 1;
    }
    arms
}

/// The place in [`arms`] of the arm that starts with `cells`.
pub(crate) fn arm_number(cells: impl Iterator<Item = u32>) -> usize {
    cells.take_while(|&code| code != cell::WALL).fold(0, |number, code| number * 3 + code as usize)
}

/// One number for a pair of arms, whichever side each is on.
pub(crate) const fn pair_number(one: usize, other: usize) -> usize {
    let (low, high) = if one < other { (one, other) } else { (other, one) };
    high * (high + 1) / 2 + low
}

/// The arms of five cells.
const ARMS: usize = 364;
/// The cells on each side that tell patterns apart, beside their shapes.
pub(crate) const SIGHT: usize = 4;
/// The different pairs of arms of `SIGHT` cells.
pub(crate) const LAYOUTS: usize = pair_number(120, 120) + 1;
/// More than any rule has patterns.
pub(crate) const MAX_PATTERNS: usize = 1 << 15;

/// Numbers a layout with both colours' shapes on it, mirror images merged.
pub(crate) type PatternId = u16;

/// A line as seen from an empty point.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct Pattern {
    pub id: PatternId,
    /// Black's shape in the low nibble, white's in the next.
    pub shapes: u16,
}

/// The patterns of one rule.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Patterns {
    /// Where the five cells before the centre, plus the five after it, lead in `by_arms`.
    before: [u32; 1024],
    after: [u32; 1024],
    by_arms: [Pattern; PAIR_ROOM],
    /// Each id's layout and shapes.
    by_id: [[u16; 2]; MAX_PATTERNS],
    count: u32,
}

/// Room for every pair of arms, and a power of two, which spares a bounds check.
const PAIR_ROOM: usize = (ARMS * ARMS).next_power_of_two();

impl Patterns {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Box<Patterns>>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Self::derive(rule))
    }

    #[inline(always)]
    pub fn get(&self, window: Window) -> Pattern {
        let at = self.before[window.0 as usize & 1023] + self.after[(window.0 >> 12) as usize & 1023];
        self.by_arms[at as usize % PAIR_ROOM]
    }

    /// What a stone of `color` makes at the centre of `window`.
    #[inline(always)]
    pub fn shape(&self, window: Window, color: Color) -> Shape {
        Shape::from_nibble(u32::from(self.get(window).shapes) >> (4 * color as u32))
    }

    /// The layout and the shapes of each pattern, in order of id.
    pub fn all(&self) -> impl Iterator<Item = (usize, u8)> + '_ {
        self.by_id[..self.count as usize].iter().map(|&[layout, shapes]| (usize::from(layout), shapes as u8))
    }

    fn derive(rule: Rule) -> Box<Self> {
        let mut patterns: Box<Self> = bytemuck::zeroed_box();
        let arms = arms(REACH);
        let [black, white] = Color::BOTH.map(|color| ArmShapes::derive(rule, color, &arms));
        let sight: Vec<usize> = arms.iter().map(|arm| arm_number(arm.iter().copied().take(SIGHT))).collect();
        let mut known = FxHashMap::<(u16, u16), PatternId>::default();
        let mut pairs = vec![[Pattern::zeroed(); ARMS]; ARMS];
        for one in 0..ARMS {
            for other in 0..=one {
                let layout = pair_number(sight[one], sight[other]) as u16;
                let shapes = black.of(one, other) as u16 | (white.of(one, other) as u16) << 4;
                let id = *known.entry((layout, shapes)).or_insert_with(|| {
                    patterns.by_id[patterns.count as usize] = [layout, shapes];
                    patterns.count += 1;
                    (patterns.count - 1) as PatternId
                });
                pairs[one][other] = Pattern { id, shapes };
                pairs[other][one] = Pattern { id, shapes };
            }
        }
        patterns.index(&pairs);
        patterns
    }

    /// Fills the tables from the pattern of each pair of arms. The fifth cell seldom matters, and
    /// merging the arms that act alike keeps the tables in the cache.
    fn index(&mut self, pairs: &[[Pattern; ARMS]]) {
        let (distinct, class_of_arm) = number_distinct(pairs.iter());
        for (merged, row) in self.by_arms.chunks_exact_mut(distinct.len()).zip(&distinct) {
            class_of_arm.iter().zip(*row).for_each(|(&class, &pattern)| merged[class] = pattern);
        }
        for bits in 0..self.before.len() {
            let cells = (0..REACH).map(|at| (bits >> (2 * at)) as u32 & 3);
            self.before[bits] = (class_of_arm[arm_number(cells.clone().rev())] * distinct.len()) as u32;
            self.after[bits] = class_of_arm[arm_number(cells)] as u32;
        }
    }
}

/// The different `items` in order of appearance, and each item's place among those.
fn number_distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut distinct, mut places) = (Vec::new(), Vec::new());
    for item in items {
        places.push(distinct.iter().position(|known| *known == item).unwrap_or_else(|| {
            distinct.push(item);
            distinct.len() - 1
        }));
    }
    (distinct, places)
}

/// One colour's shape for every pair of arms. A colour sees an arm only as far as the first enemy
/// stone, which leaves few enough different views to classify quickly at start-up.
struct ArmShapes {
    view_of_arm: Vec<usize>,
    shape_of_pair: Vec<Shape>,
}

impl ArmShapes {
    fn derive(rule: Rule, color: Color, arms: &[Arm]) -> Self {
        let (views, view_of_arm) = number_distinct(arms.iter().map(|arm| {
            let enemy = arm.iter().position(|&code| code == cell::of(!color));
            &arm[..enemy.map_or(arm.len(), |at| at + usize::from(rule.is_caro()))]
        }));
        let mut classifier = Classifier::new(rule, color);
        let mut shape_of_pair = Vec::new();
        for (at, before) in views.iter().enumerate() {
            for after in &views[..=at] {
                let cells = before.iter().zip((0..REACH).rev()).chain(after.iter().zip(REACH + 1..));
                let holding = |wanted: u32| -> u16 {
                    cells.clone().filter(|(code, _)| **code == wanted).map(|(_, bit)| 1 << bit).sum()
                };
                shape_of_pair.push(classifier.shape(Stretch {
                    own: holding(cell::of(color)) | 1 << REACH,
                    empty: holding(cell::EMPTY),
                    enemy: holding(cell::of(!color)),
                }));
            }
        }
        Self { view_of_arm, shape_of_pair }
    }

    fn of(&self, one: usize, other: usize) -> Shape {
        self.shape_of_pair[pair_number(self.view_of_arm[one], self.view_of_arm[other])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    #[test]
    fn the_tables_agree_with_classifying_the_whole_window() {
        let mut random = crate::engine::random(1, 0);
        for rule in Rule::ALL {
            for color in Color::BOTH {
                let mut classifier = Classifier::new(rule, color);
                for _ in 0..5000 {
                    let codes = [0; 11].map(|_| {
                        [0, 1, 2, 3, 3, 3, cell::of(color), cell::of(color)][random.random_range(0..8)]
                    });
                    let holding = |code| {
                        (0..11).filter(|&at| at != REACH && codes[at] == code).map(|at| 1 << at).sum::<u16>()
                    };
                    let stretch = Stretch {
                        own: holding(cell::of(color)) | 1 << REACH,
                        empty: holding(cell::EMPTY),
                        enemy: holding(cell::of(!color)),
                    };
                    let window = Window((0..11).map(|at| codes[at] << (2 * at)).sum());
                    assert_eq!(
                        Patterns::of(rule).shape(window, color),
                        classifier.shape(stretch),
                        "{rule} {codes:?}"
                    );
                }
            }
        }
    }
}
