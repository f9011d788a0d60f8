//! A position on the command line: moves, a file, or each side's stones.

use std::path::Path;

use anyhow::{Context, ensure};
use clap::Args;

use super::options::{BoardOptions, count};
use super::output::Usage;
use crate::game::Game;
use crate::renju::{Color, Position};
use crate::review::source;

#[derive(Args)]
#[command(next_help_heading = "The position")]
pub(super) struct PositionOptions {
    /// Moves such as `h8 i9 g7` or `h8i9g7`, a record file, a match's folder, or - for stdin
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Black's stones, in place of moves
    #[arg(long, value_name = "POINTS", conflicts_with = "words")]
    black: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS", conflicts_with = "words")]
    white: Option<String>,
    /// black or white [default: as the moves or the numbers of stones say]
    #[arg(long, value_name = "COLOR", visible_alias = "attacker")]
    pub to_move: Option<Color>,
    /// Which game of the file [default: its first]
    #[arg(long, value_parser = count::<u64>(u64::MAX))]
    number: Option<u64>,
    /// Stop after this many of the moves
    #[arg(long, value_name = "MOVES")]
    after: Option<usize>,
    #[command(flatten)]
    pub board: BoardOptions,
}

impl PositionOptions {
    pub fn is_given(&self) -> bool {
        !self.words.is_empty() || self.black.is_some() || self.white.is_some()
    }

    /// Refuses an `output` that would replace the position's file.
    pub fn ensure_not_input(&self, output: &Path) -> anyhow::Result<()> {
        crate::store::ensure_folder_of(output)?;
        crate::store::ensure_distinct(Path::new(&self.words.join(" ")), output)
    }

    pub fn game(&self) -> anyhow::Result<Game> {
        let (start, text) = (self.board.board()?.start()?, self.words.join(" "));
        let looks_like_path = text.contains(['/', '\\'])
            || Path::new(&text)
                .extension()
                .is_some_and(|end| end.to_string_lossy().chars().all(char::is_alphabetic) && end.len() > 1);
        let mut positions = if text == "-"
            || Path::new(&text).exists()
            || (looks_like_path && start.parse_moves(&text).is_err())
        {
            self.read(Path::new(&text))?
        } else {
            self.replay(start, &text)?
        };
        let moves = positions.len() - 1;
        ensure!(
            self.after.is_none_or(|after| after <= moves),
            Usage(format!("--after is beyond the game's {moves} moves"))
        );
        let mut game = positions.swap_remove(self.after.unwrap_or(moves));
        match (&mut game, self.to_move) {
            (Game::Renju(position), Some(color)) => position.set_to_move(color),
            (Game::Dosa(_), Some(_)) => anyhow::bail!(Usage("in DOSA, --first says who moves first".into())),
            (_, None) => {}
        }
        Ok(game)
    }

    fn read(&self, path: &Path) -> anyhow::Result<Vec<Game>> {
        let mut games = source::load(path, self.board.renju_size()?)?.into_iter();
        let wanted = |(game, place): &(anyhow::Result<source::Source>, u64)| {
            self.number.is_none_or(|number| number == game.as_ref().map_or(*place, |game| game.number))
        };
        let (game, _) = games
            .by_ref()
            .zip(1..)
            .find(wanted)
            .with_context(|| format!("{} has no such game", path.display()))?;
        Ok(game?.course(self.board.rule)?.positions)
    }

    fn replay(&self, mut game: Game, moves: &str) -> anyhow::Result<Vec<Game>> {
        if self.black.is_some() || self.white.is_some() {
            let Game::Renju(empty) = &game else {
                anyhow::bail!(Usage("--black and --white are for renju".into()))
            };
            let stones = |text: &Option<String>| empty.size().parse_points(text.as_deref().unwrap_or(""));
            let (black, white) =
                (stones(&self.black).context("--black")?, stones(&self.white).context("--white")?);
            let to_move = Color::BOTH[usize::from(black.len() > white.len())];
            return Ok(vec![Game::Renju(Position::from_stones(
                empty.rule(),
                empty.size(),
                &black,
                &white,
                to_move,
            )?)]);
        }
        let moves = game.parse_moves(moves)?;
        // The first move shows who has started a DOSA game.
        if moves.first().is_some_and(|&first| game.clone().play(first).is_err())
            && self.board.first.is_none()
            && matches!(game, Game::Dosa(_))
        {
            let other = BoardOptions { first: Some(crate::dosa::Color::White), ..self.board.clone() }
                .board()?
                .start()?;
            game = if other.clone().play(moves[0]).is_ok() { other } else { game };
        }
        let mut positions = vec![game.clone()];
        for (turn, number) in moves.into_iter().zip(1..) {
            game.play_named(turn).with_context(|| format!("move {number}"))?;
            positions.push(game.clone());
        }
        Ok(positions)
    }
}
