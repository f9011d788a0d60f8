//! `stoneline play`

mod opening;
mod terminal;
mod texts;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;

use super::language::{Language, either};
use super::options::{BoardOptions, count, duration};
use super::output::{Usage, stream, warn};
use super::position::DosaStart;
use crate::analysis::{Analyst, Seat, Session};
use crate::engine::{Level, Limits, lot};
use crate::game::{Arrangement, BoardSize, BySide, MoveLimit, OpeningRule, Setup, Side};
use crate::store::{self, Kind, Output};
use terminal::Terminal;

const DEFAULT_LEVEL: u8 = 3;
const NEWCOMER_SIZE: usize = 5;

/// Play renju or DOSA in the terminal
#[derive(Args)]
pub(super) struct Play {
    /// From 1, which a child can beat, to 10, full strength [default: 3]
    #[arg(long, value_parser = count::<u8>(10))]
    level: Option<u8>,
    /// Your side: black, red or white [default: black; in DOSA red, or from a position the side to move]
    #[arg(long, alias = "colour", value_name = "COLOR", conflicts_with = "resume")]
    color: Option<String>,
    /// Two people play each other
    #[arg(long, conflicts_with_all = ["color", "level", "resume"])]
    two_players: bool,
    /// rif, yamaguchi, soosyrv8, taraguchi10 or swap2; with --color black you open
    #[arg(long, value_name = "RULE", conflicts_with = "resume")]
    opening_rule: Option<OpeningRule>,
    /// The engine's longest thought
    #[arg(long, default_value = "1s", value_parser = duration)]
    time: Duration,
    /// Repeats the lot and the engine's choices
    #[arg(long)]
    seed: Option<u64>,
    /// Save the game to this new file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "rule", "size", "layout", "first", "max_plies", "position", "red"])]
    resume: Option<PathBuf>,
    /// The language of a DOSA game [default: the locale's]
    #[arg(long, value_enum, ignore_case = true)]
    language: Option<Language>,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    start: DosaStart,
}

fn is_yes(answer: &str) -> bool {
    ["y", "yes", "e", "evet"].contains(&texts::plain(answer).as_str())
}

impl Play {
    pub fn run(mut self) -> anyhow::Result<()> {
        let mut session = match self.resume.clone().as_deref() {
            Some(path) => Session::load(&store::load(path)?)
                .with_context(|| format!("{} is not a saved game", path.display()))?,
            None => self.new_session()?,
        };
        session.level = self.level.and_then(Level::new).unwrap_or(session.level);
        let mut terminal = Terminal {
            language: self.language(session.game().setup())?,
            session,
            analyst: Analyst::new(),
            limits: Limits::default().time(self.time),
            file: self.resume.as_deref().map(|path| Output::new(path, Kind::SavedGame, [])).transpose()?,
        };
        if let Some(path) = &self.save {
            terminal.save_as(path)?;
        }
        terminal.run()
    }

    fn language(&self, setup: &Setup) -> anyhow::Result<Language> {
        if setup.is_dosa() {
            return Ok(self.language.unwrap_or_else(Language::of_locale));
        }
        ensure!(
            self.language != Some(Language::Turkish),
            Usage("only DOSA has Turkish texts: add --game dosa".into())
        );
        Ok(Language::English)
    }

    /// Offers a small board and level 1 to one who has chosen neither. A script is only told of them.
    fn welcome(&mut self) -> anyhow::Result<()> {
        let language = self.language(&self.board.setup()?)?;
        if !std::io::stdin().is_terminal() {
            return stream(&either!(
                language,
                "New to DOSA? Try --size {NEWCOMER_SIZE} --level 1.",
                "DOSA'da yeni misin? --size {NEWCOMER_SIZE} --level 1 ile başla."
            ));
        }
        let question = either!(
            language,
            "New to DOSA? Start on a small board, at level 1? (yes/no) ",
            "DOSA'da yeni misin? Küçük tahtada, 1. düzeyde başlayalım mı? (evet/hayır) "
        );
        if terminal::ask(&question)?.is_some_and(|answer| is_yes(&answer)) {
            self.board.size = Some(BoardSize::square(NEWCOMER_SIZE));
            self.level = Some(1);
        }
        Ok(())
    }

    fn setup(&mut self) -> anyhow::Result<Setup> {
        let Some(given) = self.start.subject(&self.board)? else {
            if self.board.is_dosa() && self.board.size.is_none() && self.level.is_none() && !self.two_players
            {
                self.welcome()?;
            }
            return Ok(self.board.setup()?);
        };
        given.notes.iter().for_each(|note| warn(note));
        let position =
            given.game.dosa().ok_or_else(|| Usage("only DOSA can be played from a position".into()))?;
        let mut setup = Setup::dosa_from(Arrangement::of(position), position.to_move());
        setup.limit = self.board.max_plies.map_or(setup.limit, MoveLimit::of);
        Ok(setup)
    }

    fn new_session(&mut self) -> anyhow::Result<Session> {
        let mut setup = self.setup()?;
        let language = self.language(&setup)?;
        setup.opening_rule = self.opening_rule;
        self.opening_rule
            .map_or(Ok(()), |rule| rule.ensure_fits(&setup))
            .map_err(|error| Usage(error.to_string()))?;
        let is_by_lot = setup.is_dosa() && setup.arrangement().is_none() && self.board.first.is_none();
        setup.limit = MoveLimit::of(setup.planned_limit());
        let named = |name: &String| {
            Side::BOTH.into_iter().find(|&side| setup.side_name(side).eq_ignore_ascii_case(name))
        };
        let own = self.color.as_ref().map_or(
            Some(if setup.arrangement().is_some() { setup.first_side() } else { Side::First }),
            named,
        );
        let own =
            own.ok_or_else(|| Usage(format!("--color must be {} or white", setup.side_name(Side::First))))?;
        let seats =
            BySide::from_fn(|side| if side == own || self.two_players { Seat::Person } else { Seat::Engine });
        let seed = self.seed.unwrap_or_else(|| lot() % 1_000_000);
        let session = Session::new(setup, seats, Level::new(DEFAULT_LEVEL).unwrap_or(Level::FULL), seed)?;
        if is_by_lot {
            let side = language.side(session.game(), session.game().to_move());
            stream(&either!(
                language,
                "The lot says that {side} starts (--seed {seed}).",
                "Kuraya göre {side} başlıyor (--seed {seed})."
            ))?;
        }
        Ok(session)
    }
}
