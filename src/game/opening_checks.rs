//! Whether a board and a game suit an opening rule.

use super::{Error, Game, Move, OpeningRule, Setup};

/// The central 9x9 of Taraguchi's fifth move must fit.
const SMALLEST_SIDE: u32 = 9;

impl OpeningRule {
    /// Fails unless the rule lets a player declare this `number` of fifth moves.
    #[cfg(feature = "analysis")]
    pub(crate) fn ensure_declarable(self, number: usize) -> Result<(), Error> {
        if (1..=self.most_declared().unwrap_or(0).into()).contains(&number) {
            return Ok(());
        }
        Err(Error::new(format!("{number} fifth moves cannot be declared under {self}")))
    }

    /// Checks that the rule can be played on `setup`'s board.
    ///
    /// # Errors
    /// If the game is DOSA, or the rule needs a centre that the board lacks.
    pub fn ensure_fits(self, setup: &Setup) -> Result<(), Error> {
        let (width, height) = setup.extent();
        if setup.is_dosa() && self != Self::Free {
            Err(Error::new("DOSA has no opening rule"))
        } else if self.has_offers() && (width != height || width.is_multiple_of(2) || width < SMALLEST_SIDE) {
            Err(Error::new(format!(
                "{self} needs a square board with an odd side of at least {SMALLEST_SIDE}"
            )))
        } else {
            Ok(())
        }
    }
}

impl Game {
    /// Fails if one of the first moves lies further from the centre than the opening rule allows.
    pub(crate) fn ensure_in_zones(&self) -> Result<(), Error> {
        let Some(rule) = self.setup().opening_rule.filter(|rule| rule.has_offers()) else { return Ok(()) };
        let zoned = if rule == OpeningRule::Taraguchi10 { 4 } else { 3 };
        let is_outside =
            |&(reach, mv): &(u32, Move)| mv.spot().is_none_or(|spot| self.setup().off_centre(spot) > reach);
        (0..zoned).zip(self.moves()).find(is_outside).map_or(Ok(()), |(reach, mv)| {
            let side = 2 * reach + 1;
            Err(Error::new(format!(
                "{rule} wants move {} in the central {side}x{side}, and {} is not",
                reach + 1,
                self.name(mv)
            )))
        })
    }
}
