//! Game review: where the chances changed hands, and what was missed.

mod annotate;
mod forced;
mod freedom;
mod judge;
mod opening;
mod report;
mod result;

pub use freedom::Freedom;
pub use report::{
    AllowedLine, MissedLine, NamedTilt, ReviewOptions, ReviewReport, ReviewedMove, ReviewedStep,
};
pub use result::{AllowedWin, Judgement, MissedWin, Review, ReviewRequest, Tilt};
