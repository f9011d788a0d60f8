//! The options of `play`, and the game that they start.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use clap::Args;

use super::input::confirm;
use super::save_file::SaveFile;
use super::terminal::Terminal;
use crate::analysis::{Analyst, Effort, NewGame, Session, TimeControl};
use crate::cli::language::Language;
use crate::cli::options::{BoardOptions, count, duration};
use crate::cli::output::{stream, warn};
use crate::cli::position::StartOptions;
use crate::game::{BoardSize, OpeningRule, SetupSpec};
use crate::store;

const NEWCOMER_SIZE: usize = 5;

/// Play renju or DOSA in the terminal
#[derive(Args)]
pub(in crate::cli) struct Play {
    /// From 1, which a child can beat, to 10, full strength [default: 3]
    #[arg(long, value_parser = count::<u8>(10))]
    level: Option<u8>,
    /// Your side: black, red, white or lot [default: black or red, and from a position the side that is to act]
    #[arg(long, alias = "colour", value_name = "COLOR", conflicts_with = "resume")]
    color: Option<String>,
    /// Two people play each other
    #[arg(long, conflicts_with_all = ["color", "level", "resume"])]
    two_players: bool,
    /// rif, yamaguchi, soosyrv8, taraguchi10 or swap2; with --color black you open
    #[arg(long, value_name = "RULE", conflicts_with = "resume")]
    opening_rule: Option<OpeningRule>,
    /// Each player's time, and what is added after each turn, such as 10m or 5m+3s
    #[arg(long, value_name = "TIME", value_parser = time_control, conflicts_with = "resume")]
    clock: Option<TimeControl>,
    /// The engine's longest thought [default: 1s, and at level 10 with a clock a share of its time]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Repeats the lot and the engine's choices
    #[arg(long, conflicts_with = "resume")]
    seed: Option<u64>,
    /// Save the game to this new file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "rule", "size", "layout", "first", "max_plies", "position", "black", "red", "white"])]
    resume: Option<PathBuf>,
    /// The language of the game [default: the locale's]
    #[arg(long, value_enum, ignore_case = true)]
    language: Option<Language>,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    start: StartOptions,
}

fn time_control(text: &str) -> Result<TimeControl, &'static str> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0s"));
    Ok(TimeControl { base: duration(base)?, increment: duration(increment)? })
}

impl Play {
    pub fn run(self) -> anyhow::Result<()> {
        let language = self.language.unwrap_or_else(Language::of_locale);
        let mut file = None;
        let session = match &self.resume {
            Some(path) => {
                let content = store::load(path)?;
                let mut session = Session::load(&content)
                    .map_err(|error| anyhow!("{} is not a saved game: {error}", path.display()))?;
                if let Some(level) = self.level {
                    session.set_level(level)?;
                }
                file = Some(SaveFile::new(path, Some(content))?);
                session
            }
            None => self.new_session(language)?,
        };
        let effort = Effort { time: self.time, ..Effort::default() };
        let mut terminal = Terminal { session, analyst: Analyst::new(), effort, language, file };
        if let Some(path) = &self.save {
            terminal.save_as(path)?;
        }
        terminal.run()
    }

    fn new_session(&self, language: Language) -> anyhow::Result<Session> {
        let mut options = NewGame {
            board: SetupSpec { opening_rule: self.opening_rule, ..self.board.spec() },
            color: self.color.clone(),
            two_players: self.two_players,
            level: self.level,
            seed: self.seed,
            clock: self.clock,
            ..NewGame::default()
        };
        let has_chosen = self.board.size.is_some() || self.level.is_some() || self.two_players;
        if let Some(given) = self.start.subject(&self.board)? {
            given.notes.iter().for_each(|note| warn(note));
            options.start_from(&given.game);
        } else if self.board.is_dosa() && !has_chosen {
            welcome(&mut options, language)?;
        }
        let session = Session::new(&options)?;
        if options.starts_by_lot() {
            let side = language.side(session.game(), session.game().to_move());
            stream(&language.fill("terminal.lot", &[("side", &side), ("seed", &session.seed())]))?;
        }
        Ok(session)
    }
}

/// Offers a small board and level 1. A script is only told of them.
fn welcome(options: &mut NewGame, language: Language) -> anyhow::Result<()> {
    if !std::io::stdin().is_terminal() {
        let advice = format!("--size {NEWCOMER_SIZE} --level 1");
        return stream(&language.fill("terminal.newcomer", &[("options", &advice)]));
    }
    if confirm(language.text("terminal.newcomer-question"))? {
        options.board.size = Some(BoardSize::square(NEWCOMER_SIZE));
        options.level = Some(1);
    }
    Ok(())
}
