//! `stoneline play`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use clap::Args;

use super::diagram;
use super::options::{BoardOptions, count, duration};
use super::output::{Usage, printable, stream, stream_bytes};
use crate::analysis::{Analyst, Seat, Session, Silent};
use crate::engine::{Level, Limits, lot};
use crate::game::{BySide, Game, Move, MoveLimit, Side, Spot};
use crate::protocol::lines::Lines;
use crate::store::{self, Kind, Output};

const DEFAULT_LEVEL: u8 = 3;
const COMMANDS: &str = "hint, undo, save FILE, help, quit";

/// Play renju or DOSA in the terminal
#[derive(Args)]
pub(super) struct Play {
    /// From 1, which a child can beat, to 10, full strength [default: 3]
    #[arg(long, value_parser = count::<u8>(10))]
    level: Option<u8>,
    /// Your side: black, red or white [default: black, or red in DOSA]
    #[arg(long, alias = "side", alias = "colour", value_name = "COLOR", conflicts_with = "resume")]
    color: Option<String>,
    /// Two people play each other
    #[arg(long, conflicts_with_all = ["color", "level", "resume"])]
    two_players: bool,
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
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "rule", "size", "layout", "first", "max_plies"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    board: BoardOptions,
}

struct Terminal {
    session: Session,
    analyst: Analyst,
    limits: Limits,
    /// Where every move is saved.
    file: Option<Output>,
}

/// What a typed line leads to.
enum Response {
    Text(String),
    /// The game has changed, and is shown again after this text.
    Changed(&'static str),
    Quit,
}

impl Play {
    pub fn run(self) -> anyhow::Result<()> {
        let mut session = match &self.resume {
            Some(path) => Session::load(&store::load(path)?)
                .with_context(|| format!("{} is not a saved game", path.display()))?,
            None => self.new_session()?,
        };
        session.level = self.level.and_then(Level::new).unwrap_or(session.level);
        let mut terminal = Terminal {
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

    fn new_session(&self) -> anyhow::Result<Session> {
        let mut setup = self.board.setup()?;
        setup.limit = MoveLimit::of(setup.planned_limit());
        let named = |name: &String| {
            Side::BOTH.into_iter().find(|&side| setup.side_name(side).eq_ignore_ascii_case(name))
        };
        let own = self.color.as_ref().map_or(Some(Side::First), named);
        let own =
            own.ok_or_else(|| Usage(format!("--color must be {} or white", setup.side_name(Side::First))))?;
        let seats =
            BySide::from_fn(|side| if side == own || self.two_players { Seat::Person } else { Seat::Engine });
        let seed = self.seed.unwrap_or_else(|| lot() % 1_000_000);
        let session = Session::new(setup, seats, Level::new(DEFAULT_LEVEL).unwrap_or(Level::FULL), seed)?;
        if self.board.is_dosa() && self.board.first.is_none() {
            stream(&format!("The lot says that {} starts (--seed {seed}).", session.game().mover_name()))?;
        }
        Ok(session)
    }
}

impl Terminal {
    fn run(mut self) -> anyhow::Result<()> {
        stream(&format!("{}\n{}", self.session.game().setup().title(), self.help()))?;
        self.advance()?;
        let mut input = Lines(std::io::stdin().lock());
        loop {
            let prompt = if self.session.due().is_some() {
                self.session.game().mover_name()
            } else {
                "undo, save FILE or quit"
            };
            stream_bytes(format!("{prompt}> ").as_bytes())?;
            let Some(line) = input.next() else { return stream("") };
            match self.obey(&line.text) {
                Ok(Response::Quit) => return Ok(()),
                Ok(Response::Text(text)) => stream(&text)?,
                Ok(Response::Changed(text)) => {
                    stream(text)?;
                    self.advance()?;
                }
                Err(error) => stream(&printable(&format!("Try again: {error:#}")))?,
            }
        }
    }

    fn obey(&mut self, line: &str) -> anyhow::Result<Response> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Ok(match word.to_lowercase().as_str() {
            "quit" | "exit" | "q" => Response::Quit,
            "help" | "?" => Response::Text(self.help()),
            "hint" => {
                let best = self.session.hint(&mut self.analyst, self.limits, &mut Silent)?;
                Response::Text(format!("Hint: {}", self.session.game().name(best)))
            }
            "undo" => {
                self.session.undo()?;
                Response::Changed("Taken back.")
            }
            "save" => {
                ensure!(!rest.is_empty(), "name a file, as in: save game.json");
                self.save_as(Path::new(rest.trim().trim_matches('"')))?;
                Response::Text(format!(
                    "Saved, and from now on after every move. Go on later with --resume {}",
                    rest.trim()
                ))
            }
            _ => self.enter(line)?,
        })
    }

    fn save_as(&mut self, path: &Path) -> anyhow::Result<()> {
        let is_own = self.file.as_ref().is_some_and(|file| file.path() == path);
        ensure!(is_own || !path.exists(), "{} exists already; choose another name", path.display());
        let file = Output::new(path, Kind::SavedGame, [])?;
        file.write(self.session.save().as_bytes())?;
        self.file = Some(file);
        Ok(())
    }

    /// Lets the engine answer, saves, and shows the board.
    fn advance(&mut self) -> anyhow::Result<()> {
        let mut news = Vec::new();
        while self.session.due() == Some(Seat::Engine) {
            let side = self.session.game().mover_name();
            let turn = self.session.respond(&mut self.analyst, self.limits, &mut Silent)?;
            let level = self.session.level.number();
            news.push(format!("Stoneline (level {level}, {side}) plays {}.", self.session.game().name(turn)));
        }
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.write(self.session.save().as_bytes())) {
            news.push(format!("The game is not saved: {error:#}"));
        }
        let game = self.session.game();
        let forbidden: Vec<String> = game.forbidden().into_iter().map(|spot| game.spot_name(spot)).collect();
        if !forbidden.is_empty() {
            news.push(format!("Forbidden to black (#): {}", forbidden.join(" ")));
        }
        if game.legal_moves() == [Move::Pass] {
            news.push("No stone can move: type pass.".into());
        }
        news.extend(game.ending().map(|ending| format!("Game over: {ending}.")));
        std::iter::once(diagram::draw(game, &[])).chain(news).try_for_each(|text| stream(&text))
    }

    fn help(&self) -> String {
        if !self.session.game().setup().is_dosa() {
            return format!("Make five in a row. Type a point such as h8.\nOr: {COMMANDS}.");
        }
        format!(
            "Gather all your stones in one row or column.\n\
             A stone moves exactly as far as its number. Type the number to see where.\n\
             To move, add the target, as in 3 c4. Or: {COMMANDS}."
        )
    }

    /// Plays a typed move, or shows a chosen stone's targets.
    fn enter(&mut self, text: &str) -> anyhow::Result<Response> {
        ensure!(self.session.due().is_some(), "the game is over");
        let game = self.session.game();
        let text = with_cell_for_number(game, text)?;
        if let (true, Ok(&[from])) = (game.setup().is_dosa(), game.setup().parse_spots(&text).as_deref()) {
            return targets(game, from).map(Response::Text);
        }
        let turn = game.parse_legal_move(&text)?;
        self.session.play(turn)?;
        Ok(Response::Changed(""))
    }
}

/// In DOSA, a leading number stands for the cell of the mover's stone.
fn with_cell_for_number(game: &Game, text: &str) -> anyhow::Result<String> {
    let (digits, rest) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
    if digits.is_empty() || !game.setup().is_dosa() {
        return Ok(text.to_owned());
    }
    let is_meant = |&(_, side, number): &(Spot, Side, Option<usize>)| {
        side == game.to_move() && number == digits.parse().ok()
    };
    let stone = game.stones().into_iter().find(is_meant);
    let (spot, ..) =
        stone.ok_or_else(|| anyhow!("your stones are numbered from 1 to {}", game.setup().extent().0))?;
    Ok(format!("{} {rest}", game.spot_name(spot)))
}

fn targets(game: &Game, from: Spot) -> anyhow::Result<String> {
    let stone = game.stones().into_iter().find(|&(spot, side, _)| spot == from && side == game.to_move());
    let number = stone
        .and_then(|stone| stone.2)
        .with_context(|| format!("you have no stone on {}", game.spot_name(from)))?;
    let target = |turn: Move| match turn {
        Move::Step(start, to) if start == from => Some((to, '*')),
        _ => None,
    };
    let marks: Vec<(Spot, char)> = game.legal_moves().into_iter().filter_map(target).collect();
    let names: Vec<String> = marks.iter().map(|&(spot, _)| game.spot_name(spot)).collect();
    let names = if names.is_empty() { "no cell".into() } else { names.join(" ") };
    Ok(format!(
        "{}\nStone {number} on {} can go to (*): {names}",
        diagram::draw(game, &marks),
        game.spot_name(from)
    ))
}
