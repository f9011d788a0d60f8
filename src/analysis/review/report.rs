//! A review as a question and its result.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Review, ReviewRequest};
use crate::analysis::error::ensure_within;
use crate::analysis::{Analyst, Error, Observer, Subject};
use crate::engine::Limits;
use crate::game::{BySide, Cause, Ending, Named, ResultCode, Side};

/// Asks where a game was lost. The limits are for each move.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ReviewOptions {
    /// The points of win chance, from 1 to 100, that make a blunder.
    pub threshold: u8,
    /// The result, in place of the one that the record states.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub result: Option<ResultCode>,
    /// Why the game ended with that result.
    pub cause: Option<Cause>,
    /// How many of the first moves were laid down for the players, in place of what the record says.
    pub imposed: Option<usize>,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { threshold: 20, result: None, cause: None, imposed: None }
    }
}

/// The answer to [`ReviewOptions`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReviewReport {
    /// The rule and the board.
    pub title: String,
    /// Their names, if the record has them.
    pub players: BySide<String>,
    /// What the board shows, or else the record says.
    pub result: Option<ResultCode>,
    /// Why the game ended, if that is known.
    pub cause: Option<Cause>,
    /// The side that won.
    pub winner: Option<Named<Side>>,
    /// The result in words.
    pub verdict: String,
    /// The losing move and each move's judgement. It can annotate its record.
    #[serde(flatten)]
    pub review: Review,
}

impl Analyst {
    pub(in crate::analysis) fn report_review(
        &mut self,
        subject: &Subject,
        options: &ReviewOptions,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<ReviewReport, Error> {
        let percent = ensure_within("threshold", options.threshold, 1..=100)?;
        let request =
            ReviewRequest { limits, threshold: f64::from(percent) / 100.0, branch: Some(subject.branch) };
        let mut record = subject.record.clone();
        record.result = options.result.map(Ending::from).or(record.result);
        if let Some(cause) = options.cause {
            let ending = record.result.ok_or_else(|| Error::invalid("a cause needs a result"))?;
            record.result = Some(Ending::new(ending.winner(), cause));
        }
        record.imposed = options.imposed.unwrap_or(record.imposed);
        let review = self.review(&record, &request, observer)?;
        let result = review.result.map(Ending::winner);
        Ok(ReviewReport {
            title: record.setup.title(),
            result: result.map(ResultCode::won_by),
            cause: review.result.map(Ending::cause).filter(|&cause| cause != Cause::Unstated),
            winner: result.flatten().map(|side| record.setup.named(side)),
            players: record.players,
            verdict: review.verdict(),
            review,
        })
    }
}
