//! One command to a session whose state the caller keeps.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::options::NewGame;
use super::outcome::{Outcome, Warning};
use super::saved::SavedGame;
use super::state::{PlayerKind, Session};
use crate::analysis::{Analyst, Description, Effort, Error, NamedEnding, Observer, Summary};
use crate::game::{Action, BySide, Named, ResultCode, SetupSpec, Side};

/// A new or a saved game, and what to do in it.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct SessionRequest {
    /// The game to start, unless there is a `state`.
    pub new: Option<NewGame>,
    /// The state of the last report.
    pub state: Option<SavedGame>,
    /// The milliseconds that the player who is to act has used since that report.
    pub spent_ms: u64,
    /// What to do.
    pub command: Command,
}

/// The answer to a [`SessionRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SessionReport {
    /// What the command led to.
    pub outcome: Outcome,
    /// For the next request.
    pub state: SavedGame,
    /// The set-up with all that was left open decided, as any other request takes it.
    pub board: SetupSpec,
    /// The steps since the starting position, one for each node of a record.
    pub steps: Vec<Named<Action>>,
    /// The result, once the game is over.
    pub result: Option<ResultCode>,
    /// The milliseconds of each move among the steps, if a clock has seen them all.
    pub times: Option<Vec<u32>>,
    /// Who holds black or red now, and who white.
    pub players: BySide<PlayerKind>,
    /// Who is to move or decide, unless the game is over.
    pub to_act: Option<Actor>,
    /// The milliseconds that black or red has left, and then white's.
    pub clocks_ms: Option<BySide<u64>>,
    /// The clock of the player who is to act is running.
    pub clock_running: bool,
    /// How the game has ended, on the board or otherwise.
    pub end: Option<NamedEnding>,
    /// There is something to take back.
    pub can_undo: bool,
    /// The engine's quick win, for a beginner at DOSA.
    pub warning: Option<Warning>,
    position: Board,
}

/// The player who is to act.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Actor {
    /// The colour that the player holds. In an opening it need not be the side to move.
    pub side: Named<Side>,
    /// A person or the engine.
    pub player: PlayerKind,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Board {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    description: Description,
}

impl SessionRequest {
    /// Charges the time that was spent, and carries out the command.
    ///
    /// # Errors
    /// Unless there is either a sound `new` or a sound `state`, and as [`Session::run`].
    pub fn answer(
        self,
        analyst: &mut Analyst,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<SessionReport, Error> {
        let mut session = match (self.new, self.state) {
            (Some(options), None) => Session::new(&options)?,
            (None, Some(saved)) => Session::restore(saved)?,
            _ => return Err(Error::invalid("give either new or state")),
        };
        let outcome = if session.spend(Duration::from_millis(self.spent_ms)) {
            Outcome::OutOfTime
        } else {
            session.run(&self.command, analyst, effort, observer)?
        };
        let game = session.game();
        Ok(SessionReport {
            outcome,
            state: session.saved(),
            board: SetupSpec::of(game.setup()),
            steps: session.steps(),
            result: session.ending().map(|ending| ResultCode::won_by(ending.winner())),
            times: session.times(),
            players: BySide::from_fn(|side| session.player(side)),
            to_act: session.to_act().map(|player| Actor { side: game.named(game.side_to_act()), player }),
            clocks_ms: session.clocks().map(|left| BySide(left.0.map(|time| time.as_millis() as u64))),
            clock_running: session.is_clock_running(),
            end: session.ending().map(|ending| NamedEnding::of(game, ending)),
            can_undo: session.can_undo(),
            warning: session.warning(analyst, observer),
            position: Board {
                summary: Summary::of(game, false, Vec::new()),
                description: Description::of(game),
            },
        })
    }
}
