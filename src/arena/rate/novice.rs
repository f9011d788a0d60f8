//! The rungs between the random player and level 1, which are too far apart to be compared directly.

use std::io::{BufRead, Write};

use anyhow::Context;
use rand::Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::dosa::baseline::Baseline;
use crate::engine::{Level, Limits, Unwatched, random};
use crate::game::{Choices, Game, Move, Player, Setup, Strength};
use crate::protocol::command::{Command, stones};
use crate::protocol::lines::Lines;
use crate::protocol::reply::Reply;
use crate::protocol::words::{numbers, split_word};
use crate::renju::{Network, Rule, Size};

const TABLE_BYTES: usize = 1 << 20;

/// Level 1, which makes some of its moves at random.
pub(crate) struct Novice {
    pub rule: Rule,
    pub random_percent: u32,
    pub seed: u64,
}

impl Novice {
    /// Speaks as much of the protocol as the referee uses, whose BOARD has the stones in their order.
    pub fn serve(&self, input: impl BufRead, mut output: impl Write) -> anyhow::Result<()> {
        let mut player = Player::new(Network::embedded());
        player.configure(1, TABLE_BYTES);
        player.seed = self.seed;
        let mut game = Game::new(Setup::renju(self.rule, Size::STANDARD))?;
        let mut lines = Lines(input).map(|line| line.text);
        while let Some(line) = lines.next() {
            let (word, rest) = split_word(&line);
            let news = match Command::parse(&word, rest).map_err(anyhow::Error::msg)? {
                Some(Command::Start { width, height }) => {
                    game = Game::new(Setup::renju(self.rule, Size::new(width as usize, height as usize)?))?;
                    player.clear();
                    writeln!(output, "{}", Reply::Ok)?;
                    continue;
                }
                Some(Command::Begin) => Vec::new(),
                Some(Command::Turn(mv)) => vec![mv],
                // DONE is the first line that is no row.
                Some(Command::Rows(..)) => {
                    stones(&Vec::from_iter(lines.by_ref().map_while(|row| numbers(&row))))?
                }
                Some(Command::End) => break,
                _ => continue,
            };
            for mv in news {
                game.play(mv)?;
            }
            let mv = self.choose(&mut player, &game)?;
            game.play(mv)?;
            writeln!(output, "{mv}")?;
        }
        Ok(())
    }

    fn choose(&self, player: &mut Player, game: &Game) -> anyhow::Result<Move> {
        // By the moves so far, so that earlier games do not count.
        let course = xxh3_64(game.names(&game.moves()).concat().as_bytes());
        let lot = &mut random(self.seed, course);
        player.strength = if lot.random_ratio(self.random_percent, 100) {
            Strength::Baseline(Baseline::Random)
        } else {
            Strength::Level(Level::new(1).context("there is no level 1")?)
        };
        let limits = Limits { playing: true, ..Limits::default() };
        let choice = player.choose(game, &Choices::ALL, limits, &mut Unwatched);
        Ok(choice.context("there is no move to make")?.0)
    }
}
