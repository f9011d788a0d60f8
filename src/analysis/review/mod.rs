//! Game review: where the chances changed hands, and what was missed.

mod annotate;
mod forced;
mod freedom;
mod judge;
mod losses;
mod opening;
mod report;
mod result;

pub use freedom::Freedom;
pub use losses::{LossCause, LossSummary, Phase, PlayerLosses};
pub use report::{ReviewOptions, ReviewReport};
pub use result::{AllowedWin, Judgement, MissedWin, Review, ReviewRequest, ReviewedStep, Tilt};
