//! `stoneline play`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::Args;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::diagram;
use super::options::{BoardOptions, count, duration};
use super::output::{Usage, printable, say};
use crate::arena::entry::VERSION;
use crate::engine::{Level, Limits, Unwatched, lot, random};
use crate::game::{self, Board, Game, Move, Player, Spot, Strength};
use crate::protocol::lines::Lines;
use crate::renju::eval::Network;
use crate::review::source::Stored;
use crate::{dosa, record, store};

const DEFAULT_LEVEL: u8 = 3;
const PERSON: &str = "person";
const ENGINE: &str = "Stoneline";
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

/// A saved game. `review` and `analyze` read it too.
#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(flatten)]
    game: Stored,
    level: u8,
    seed: u64,
}

struct Session {
    saved: Saved,
    /// The position before each move, and last the present one.
    history: Vec<Game>,
    player: Player,
    limits: Limits,
    /// Where every move is saved.
    file: Option<PathBuf>,
}

impl Play {
    pub fn run(self) -> anyhow::Result<()> {
        let mut saved = match &self.resume {
            Some(path) => store::from_versioned_json(&record::load_text(path)?, VERSION)
                .with_context(|| format!("{} is not a saved game", path.display()))?,
            None => self.new_game()?,
        };
        saved.level = self.level.unwrap_or(saved.level);
        let mut player = Player::new(Network::embedded());
        (player.strength, player.seed) =
            (Strength::Level(Level::new(saved.level).context("the level must be from 1 to 10")?), saved.seed);
        let moves = saved.game.game()?.moves();
        let history = vec![saved.game.board.start()?];
        let mut session = Session {
            saved,
            history,
            player,
            limits: Limits { playing: true, ..Limits::default().time(self.time) },
            file: self.resume,
        };
        moves.into_iter().try_for_each(|turn| session.play(turn))?;
        self.save.map(|path| session.save_as(&path)).transpose()?;
        session.run()
    }

    fn new_game(&self) -> anyhow::Result<Saved> {
        let (seed, mut board) = (self.seed.unwrap_or_else(|| lot() % 1_000_000), self.board.board()?);
        if let Board::Dosa { first: first @ None, .. } = &mut board {
            let drawn = *first.insert(dosa::Color::BOTH[usize::from(random(seed, 0).random::<bool>())]);
            say!("The lot says that {drawn} starts (--seed {seed}).")?;
        }
        let start = board.start()?;
        let named = |name: &String| (0..2).find(|&side| start.side_name(side).eq_ignore_ascii_case(name));
        let side = self
            .color
            .as_ref()
            .map_or(Some(0), named)
            .ok_or_else(|| Usage(format!("--color must be {} or white", start.side_name(0))))?;
        let players =
            [0, 1].map(|at| if at == side || self.two_players { PERSON } else { ENGINE }.to_owned());
        let game = Stored {
            version: VERSION,
            board,
            players,
            moves: Vec::new(),
            number: None,
            result: None,
            times: Vec::new(),
        };
        Ok(Saved { game, level: self.level.unwrap_or(DEFAULT_LEVEL), seed })
    }
}

impl Session {
    fn game(&self) -> &Game {
        &self.history[self.history.len() - 1]
    }

    fn engine_is_to_move(&self) -> bool {
        self.saved.game.players[self.game().side()] == ENGINE
    }

    fn result(&self) -> Option<String> {
        let limit = || {
            self.saved
                .game
                .board
                .is_at_limit(self.history.len() - 1)
                .then(|| "drawn at the move limit".into())
        };
        self.game().ending().map(|ending| ending.to_string()).or_else(limit)
    }

    fn play(&mut self, turn: Move) -> anyhow::Result<()> {
        let mut game = self.game().clone();
        game.play_named(turn)?;
        self.history.push(game);
        Ok(())
    }

    fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        self.saved.game.moves = self.game().names(&self.game().moves());
        store::replace(path, (serde_json::to_string(&self.saved)? + "\n").as_bytes())
    }

    fn save_as(&mut self, path: &Path) -> anyhow::Result<()> {
        ensure!(
            self.file.as_deref() == Some(path) || !path.exists(),
            "{} exists already; choose another name",
            path.display()
        );
        self.save(path).map(|()| self.file = Some(path.into()))
    }

    fn run(mut self) -> anyhow::Result<()> {
        say!("{}\n{}", self.game().title(), self.help())?;
        let (mut input, mut changed) = (Lines(std::io::stdin().lock()), true);
        loop {
            if std::mem::take(&mut changed) {
                self.advance()?;
            }
            let prompt = if self.result().is_some() {
                "undo, save FILE or quit"
            } else {
                self.game().side_name(self.game().side())
            };
            write!(std::io::stdout(), "{prompt}> ").and_then(|()| std::io::stdout().flush())?;
            let Some(line) = input.next() else { return Ok(say!()?) };
            let (word, rest) = line.text.split_once(char::is_whitespace).unwrap_or((&line.text, ""));
            let outcome = match word.to_lowercase().as_str() {
                "quit" | "exit" | "q" => return Ok(()),
                "help" | "?" => Ok(self.help()),
                "hint" => self.hint(),
                "undo" => self.undo().inspect(|_| changed = true),
                "save" if rest.is_empty() => Err(anyhow::anyhow!("name a file, as in: save game.json")),
                "save" => self.save_as(Path::new(rest.trim().trim_matches('"'))).map(|()| {
                    format!(
                        "Saved, and from now on after every move. Go on later with --resume {}",
                        rest.trim()
                    )
                }),
                _ => self
                    .enter(&line.text)
                    .map(|shown| shown.unwrap_or_else(|| (changed = true, String::new()).1)),
            };
            say!("{}", outcome.unwrap_or_else(|error| printable(&format!("Try again: {error:#}"))))?;
        }
    }

    /// Lets the engine answer, saves, and shows the board.
    fn advance(&mut self) -> anyhow::Result<()> {
        let mut news = Vec::new();
        while self.result().is_none() && self.engine_is_to_move() {
            let game = self.game().clone();
            let (turn, _) =
                self.player.choose(&game, self.limits, &mut Unwatched).context("the engine has no move")?;
            self.play(turn)?;
            news.push(format!(
                "{ENGINE} (level {}, {}) plays {}.",
                self.saved.level,
                game.side_name(game.side()),
                game.name(turn)
            ));
        }
        if let Some(Err(error)) = self.file.clone().map(|path| self.save(&path)) {
            news.push(format!("The game is not saved: {error:#}"));
        }
        let game = self.game();
        let forbidden: Vec<String> = game.forbidden().into_iter().map(|spot| game.spot_name(spot)).collect();
        news.extend(
            (!forbidden.is_empty()).then(|| format!("Forbidden to black (#): {}", forbidden.join(" "))),
        );
        news.extend(game.clone().play(Move::Pass).is_ok().then(|| "No stone can move: type pass.".into()));
        news.extend(self.result().map(|result| format!("Game over: {result}.")));
        Ok(std::iter::once(diagram::draw(game, &[])).chain(news).try_for_each(|text| say!("{text}"))?)
    }

    fn help(&self) -> String {
        match self.game() {
            Game::Renju(_) => format!("Make five in a row. Type a point such as h8.\nOr: {COMMANDS}."),
            Game::Dosa(_) => format!(
                "Gather all your stones in one row or column.\n\
                 A stone moves exactly as far as its number. Type the number to see where.\n\
                 To move, add the target, as in 3 c4. Or: {COMMANDS}."
            ),
        }
    }

    fn hint(&mut self) -> anyhow::Result<String> {
        ensure!(self.result().is_none(), "the game is over");
        let game = self.game().clone();
        let best =
            self.player.search(&game, self.limits, &mut Unwatched).best_move().context("there is no move")?;
        // What a hint leaves in the table must not change the engine's own play.
        self.player.clear();
        Ok(format!("Hint: {}", game.name(best)))
    }

    /// Goes back to a person's last turn.
    fn undo(&mut self) -> anyhow::Result<String> {
        let earlier = &self.history[..self.history.len() - 1];
        let turn = earlier
            .iter()
            .rposition(|game| self.saved.game.players[game.side()] != ENGINE)
            .context("there is no move of yours to take back")?;
        self.history.truncate(turn + 1);
        Ok("Taken back.".into())
    }

    /// Plays a typed move, or returns the board with a chosen stone's targets.
    fn enter(&mut self, text: &str) -> anyhow::Result<Option<String>> {
        ensure!(self.result().is_none(), "the game is over");
        let (game, mut text) = (self.game(), text.to_owned());
        if let Game::Dosa(position) = game {
            let digits = text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len());
            if digits > 0 {
                let stone = text[..digits]
                    .parse::<usize>()
                    .ok()
                    .and_then(|number| position.stones(position.to_move()).get(number.checked_sub(1)?));
                let stone = stone
                    .with_context(|| format!("your stones are numbered from 1 to {}", position.size()))?;
                text =
                    format!("{} {}", game.spot_name((stone.x() as u32, stone.y() as u32)), &text[digits..]);
            }
            if let Ok(&[from]) = game.parse_spots(&text).as_deref() {
                return targets(game, position, from).map(Some);
            }
        }
        let turn = game.parse_legal_move(&text)?;
        // Black may have nothing else left.
        let has_choice = matches!(game, Game::Renju(position) if !position.legal_moves().is_empty());
        if let Some(reason) = game.foul_reason(turn).filter(|_| has_choice) {
            bail!("{} is forbidden to black: {reason}", game.name(turn));
        }
        self.play(turn).map(|()| None)
    }
}

fn targets(game: &Game, position: &dosa::Position, from: Spot) -> anyhow::Result<String> {
    let own = position.stone(game::cell(from)?).filter(|stone| stone.0 == position.to_move());
    let (_, number) = own.with_context(|| format!("you have no stone on {}", game.spot_name(from)))?;
    let target = |turn: dosa::Move| {
        if let Move::Step(start, to) = turn.into() { (start == from).then_some(to) } else { None }
    };
    let spots: Vec<Spot> = position.legal_moves().into_iter().filter_map(target).collect();
    let names = if spots.is_empty() {
        "no cell".into()
    } else {
        spots.iter().map(|&spot| game.spot_name(spot)).collect::<Vec<_>>().join(" ")
    };
    Ok(format!(
        "{}\nStone {number} on {} can go to (*): {names}",
        diagram::draw(game, &spots),
        game.spot_name(from)
    ))
}
