//! A review as a question and its result.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Freedom, Judgement, Review, ReviewRequest};
use crate::analysis::error::ensure_within;
use crate::analysis::{Analyst, Error, Observer, RaceLine, Subject};
use crate::engine::Limits;
use crate::game::{BySide, Ending, Move, Named, ResultCode, Side, Spot};
use crate::renju::Method;

/// Asks where a game was lost. The limits are for each move.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct ReviewOptions {
    /// The points of win chance, from 1 to 100, that make a blunder.
    pub threshold: u8,
    /// The result, in place of the one that the record states.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub result: Option<ResultCode>,
    /// How many of the first moves were laid down for the players, in place of what the record says.
    pub imposed: Option<usize>,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { threshold: 20, result: None, imposed: None }
    }
}

/// The answer to [`ReviewOptions`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewReport {
    /// The rule and the board.
    pub title: String,
    /// Their names, if the record has them.
    pub players: BySide<String>,
    /// What the board shows, or else the record says.
    pub result: Option<ResultCode>,
    /// The side that won.
    pub winner: Option<Named<Side>>,
    /// The result in words.
    pub verdict: String,
    /// The number of the move with which the loser gave the game away, if one did.
    pub losing_move: Option<usize>,
    /// Each move.
    pub moves: Vec<ReviewedMove>,
    /// The review itself, which can annotate its record.
    #[serde(skip)]
    pub review: Review,
}

/// A [`Judgement`] with its moves named.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// From 1.
    pub number: usize,
    /// Who made it.
    pub side: Named<Side>,
    /// The move.
    #[serde(rename = "move")]
    pub played: Named<Move>,
    /// `free`, `imposed`, `before-swap` or `offered`.
    pub choice: &'static str,
    /// The mover's win chance after it.
    pub chance: f64,
    /// The same after the best move.
    pub best_chance: f64,
    /// The line that it is measured against.
    pub best_line: Vec<Named<Move>>,
    /// It gives up the threshold, by free choice.
    pub blunder: bool,
    /// The forced win that it lets go.
    pub missed_win: Option<MissedLine>,
    /// How level it left the game, if a swap could follow.
    pub tilt: Option<NamedTilt>,
    /// The book has the position after it.
    pub in_book: bool,
    /// The best line is the book's.
    pub best_from_book: bool,
    /// The points forbidden to black after it.
    pub forbidden: Vec<Named<Spot>>,
    /// What is wrong with it, in English.
    pub remark: Option<String>,
    /// What only DOSA has.
    #[serde(flatten)]
    pub dosa: Option<ReviewedStep>,
}

/// A forced win that was not played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MissedLine {
    /// `vcf` or `vct` if it is proved, and `search` if only the search has seen it.
    pub method: &'static str,
    /// Both sides' moves.
    pub line: Vec<Named<Move>>,
}

/// A [`Tilt`](super::Tilt) with its colour named.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NamedTilt {
    /// Black's win chance, with best play under the opening rule.
    pub chance: f64,
    /// The better colour is ahead by the threshold.
    pub lopsided: bool,
    /// The colour that the opponent took, if that gave up the threshold.
    pub wrong_colour: Option<Named<Side>>,
}

/// What a review adds for a DOSA move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedStep {
    /// The short win that it gives to the opponent.
    pub allowed_win: Option<AllowedLine>,
    /// The moves that red and white need after it.
    pub race: BySide<Option<usize>>,
    /// The position after it, in one word.
    pub position: String,
}

/// An [`AllowedWin`](super::AllowedWin) with its moves named.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AllowedLine {
    /// Both sides' moves, from the opponent's first.
    pub line: Vec<Named<Move>>,
    /// The moves that would have left no short win.
    pub holding: Vec<Named<Move>>,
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
        record.imposed = options.imposed.unwrap_or(record.imposed);
        let review = self.review(&record, &request, observer)?;
        let result = review.result.map(Ending::winner);
        Ok(ReviewReport {
            title: record.setup.title(),
            result: result.map(ResultCode::won_by),
            winner: result.flatten().map(|side| record.setup.named(side)),
            players: record.players,
            verdict: review.verdict(),
            losing_move: review.losing_move,
            moves: review.moves.iter().map(|judged| reviewed_move(&review, judged)).collect(),
            review,
        })
    }
}

fn reviewed_move(review: &Review, judged: &Judgement) -> ReviewedMove {
    let after = &review.games[judged.number];
    let missed_win = judged.missed_win.as_ref().map(|win| MissedLine {
        method: match win.proof {
            Some((Method::Vcf, _)) => "vcf",
            Some((Method::Vct, _)) => "vct",
            None => "search",
        },
        line: after.all_named(&win.line),
    });
    let tilt = judged.tilt.map(|tilt| NamedTilt {
        chance: tilt.score.rounded_chance(),
        lopsided: tilt.lopsided,
        wrong_colour: tilt.wrong_colour.map(|side| after.named(side)),
    });
    let dosa = after.notation().map(|position| ReviewedStep {
        allowed_win: judged.allowed_win.as_ref().map(|win| AllowedLine {
            line: after.all_named(&win.line),
            holding: after.all_named(&win.holding),
        }),
        race: BySide::from_fn(|side| RaceLine::of(after, side).map(|line| line.moves)),
        position,
    });
    ReviewedMove {
        number: judged.number,
        side: after.named(judged.side),
        played: after.named(judged.mv),
        choice: match judged.freedom {
            Freedom::Free => "free",
            Freedom::Imposed => "imposed",
            Freedom::BeforeSwap => "before-swap",
            Freedom::Offered(_) => "offered",
        },
        chance: judged.chance(),
        best_chance: judged.best_chance(),
        best_line: after.all_named(&judged.best.moves),
        blunder: judged.blunder,
        missed_win,
        tilt,
        in_book: judged.in_book,
        best_from_book: judged.best_from_book,
        forbidden: after.all_named(&judged.forbidden),
        remark: review.remark(judged),
        dosa,
    }
}
