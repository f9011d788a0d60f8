//! Sums up why many games were lost.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_with::SerializeDisplay;

use super::judge::ALIVE;
use super::{Judgement, Review, ReviewRequest};
use crate::analysis::{Analyst, Effort, Error, Observer, Subject, guarded};
use crate::game::{BySide, Cause, Ending, Game, Side};
use crate::renju::Rule;

/// Why each player lost its games.
///
/// ```
/// use stoneline::analysis::{Analyst, Effort, LossCause, LossSummary, Silent, Subject};
/// use stoneline::game::{BySide, SetupSpec};
///
/// let game = Subject::parse("a1 h8 a2 h9 a3 g9 a4 g8 a5", &SetupSpec::default())?;
/// let effort = Effort { nodes: Some(1000), ..Effort::default() };
/// let mut summary = LossSummary::default();
/// summary.add(&game, BySide([false, true]), &mut Analyst::new(), &effort, &mut Silent)?;
/// assert_eq!(summary.players[0].by_cause[&LossCause::OverlookedFour], 1);
/// # Ok::<(), stoneline::analysis::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LossSummary {
    /// In the order of their names.
    pub players: Vec<PlayerLosses>,
}

/// One player's losses. Each table counts every loss once.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PlayerLosses {
    /// Its colour, where a record names no player.
    pub name: String,
    /// The games that it played.
    pub games: u64,
    /// Those that it lost.
    pub lost: u64,
    /// By renju's named opening, or else by the imposed one, or else under `none`.
    pub by_opening: BTreeMap<String, u64>,
    /// By the colour that it had.
    pub by_colour: BTreeMap<&'static str, u64>,
    /// By when it lost.
    pub by_phase: BTreeMap<Phase, u64>,
    /// By how it lost.
    pub by_cause: BTreeMap<LossCause, u64>,
}

/// A part of a game, by the number of a move. Both sides' moves count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Up to [`Self::OPENING_END`].
    Opening,
    /// Up to [`Self::MIDDLE_END`].
    Middle,
    /// After that.
    Late,
}

impl Phase {
    /// The last move of the opening.
    pub const OPENING_END: usize = 12;
    /// The last move of the middle game.
    pub const MIDDLE_END: usize = 40;

    fn of_move(number: usize) -> Self {
        match number {
            ..=Self::OPENING_END => Self::Opening,
            _ if number <= Self::MIDDLE_END => Self::Middle,
            _ => Self::Late,
        }
    }
}

/// How a game was lost. It prints as JSON has it, such as `time` or `allowed-forced-win`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, SerializeDisplay)]
#[non_exhaustive]
pub enum LossCause {
    /// By a fault other than a foul.
    Forfeit(Cause),
    /// Black played a forbidden point.
    Foul,
    /// The losing move overlooked a win in one move: it left a four unblocked, or did not make five.
    OverlookedFour,
    /// The losing move allowed a longer forced win.
    AllowedForcedWin,
    /// The loser had a forced win, and let it go.
    MissedForcedWin,
    /// The chances went without a forced line.
    Outplayed,
    /// The loser never had a fair chance after the opening that it was given.
    LostOpening,
    /// The game ended while the loser still had a fair chance, as by an early resignation.
    Unexplained,
}

impl fmt::Display for LossCause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Forfeit(cause) => return cause.fmt(formatter),
            Self::Foul => "foul",
            Self::OverlookedFour => "overlooked-four",
            Self::AllowedForcedWin => "allowed-forced-win",
            Self::MissedForcedWin => "missed-forced-win",
            Self::Outplayed => "outplayed",
            Self::LostOpening => "lost-opening",
            Self::Unexplained => "unexplained",
        })
    }
}

impl LossSummary {
    /// Counts the game of `subject` for the players of the `counted` sides. It is reviewed, with
    /// `effort` for each move, only if one of them lost it by play.
    ///
    /// # Errors
    /// If the review fails or is stopped. The game is then not counted.
    pub fn add(
        &mut self,
        subject: &Subject,
        counted: BySide<bool>,
        analyst: &mut Analyst,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        if let Some(ending) = ending(subject)
            && let Some(loser) = ending.winner().map(|winner| !winner)
            && counted[loser]
        {
            let made = subject.game.moves().len();
            let (cause, number) = match ending.cause() {
                cause if cause.foul().is_some() => (LossCause::Foul, made),
                cause if cause.is_forfeit() => (LossCause::Forfeit(cause), made + 1),
                _ => explain(&review(subject, analyst, effort, observer)?, loser),
            };
            let player = self.player(subject, loser);
            player.lost += 1;
            *player.by_opening.entry(opening_name(subject)).or_default() += 1;
            *player.by_colour.entry(subject.record.setup.side_name(loser)).or_default() += 1;
            *player.by_phase.entry(Phase::of_move(number)).or_default() += 1;
            *player.by_cause.entry(cause).or_default() += 1;
        }
        for side in Side::BOTH.into_iter().filter(|&side| counted[side]) {
            self.player(subject, side).games += 1;
        }
        Ok(())
    }

    fn player(&mut self, subject: &Subject, side: Side) -> &mut PlayerLosses {
        let name = match subject.record.players[side].as_str() {
            "" => subject.record.setup.side_name(side),
            name => name,
        };
        let at = self.players.partition_point(|player| player.name.as_str() < name);
        if self.players.get(at).is_none_or(|player| player.name != name) {
            self.players.insert(at, PlayerLosses { name: name.into(), ..PlayerLosses::default() });
        }
        &mut self.players[at]
    }
}

/// The board's ending, or else the record's. A forfeit outranks the board, as one for memory can.
fn ending(subject: &Subject) -> Option<Ending> {
    let recorded = subject.record.result.filter(|_| subject.branch == subject.record.end());
    let is_ruling = |ending: &Ending| ending.cause().is_forfeit() && ending.cause() != Cause::Forfeit;
    recorded.filter(is_ruling).or(subject.game.ending()).or(recorded)
}

fn review(
    subject: &Subject,
    analyst: &mut Analyst,
    effort: &Effort,
    observer: &mut dyn Observer,
) -> Result<Review, Error> {
    guarded(|| {
        let limits = analyst.prepare_for(effort)?;
        let request = ReviewRequest { branch: Some(subject.branch), ..ReviewRequest::new(limits) };
        analyst.review(&subject.record, &request, observer)
    })
}

fn opening_name(subject: &Subject) -> String {
    let Subject { game, record, .. } = subject;
    let is_renju = record.setup.rule_and_size().is_some_and(|(rule, _)| rule == Rule::Renju);
    if let Some(named) = game.named_opening().filter(|_| is_renju) {
        return named.to_string();
    }
    let mut words = Vec::new();
    if record.setup.arrangement().is_some() {
        words.extend(Game::new(record.setup.clone()).ok().and_then(|start| start.notation()));
    }
    words.extend(game.names(&game.moves()).into_iter().take(record.imposed));
    if words.is_empty() { "none".into() } else { words.join(" ") }
}

/// Why `loser` lost the reviewed game, and with which move.
fn explain(review: &Review, loser: Side) -> (LossCause, usize) {
    let own: Vec<&Judgement> =
        review.moves.iter().filter(|judged| judged.side.value == loser && judged.is_chosen()).collect();
    let losing = own.iter().find(|judged| review.losing_move == Some(judged.number));
    if let Some(losing) = losing.filter(|losing| overlooks_a_win_in_one(losing)) {
        return (LossCause::OverlookedFour, losing.number);
    }
    let is_given =
        review.moves.iter().any(|judged| !judged.is_chosen()) || review.end().setup().arrangement().is_some();
    let was_never_alive = match own.first() {
        Some(_) => own.iter().all(|judged| judged.best_chance() < ALIVE),
        None => review.end().ending().is_some(),
    };
    if is_given && was_never_alive {
        return (LossCause::LostOpening, 0);
    }
    let last_miss = own.iter().rfind(|judged| judged.missed_win.is_some());
    if let Some(losing) = losing {
        let allows_win = losing.score.loss_in().is_some() && losing.best_score.loss_in().is_none();
        let cause = if losing.missed_win.is_some() {
            LossCause::MissedForcedWin
        } else if allows_win || losing.allowed_win().is_some() {
            LossCause::AllowedForcedWin
        } else if last_miss.is_some() {
            LossCause::MissedForcedWin
        } else {
            LossCause::Outplayed
        };
        return (cause, losing.number);
    }
    // No single move is to blame, so the game was lost where the chance fell for good.
    let decline = own.iter().rev().take_while(|judged| judged.chance() < ALIVE).last();
    match (last_miss, decline) {
        (Some(miss), _) => (LossCause::MissedForcedWin, miss.number),
        (None, Some(first)) => (LossCause::Outplayed, first.number),
        (None, None) => (LossCause::Unexplained, review.moves.len()),
    }
}

fn overlooks_a_win_in_one(judged: &Judgement) -> bool {
    let leaves_one = judged.score.loss_in() == Some(2) && judged.best_score.loss_in() != Some(2);
    leaves_one || judged.best_score.win_in() == Some(1)
}
