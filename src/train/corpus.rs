//! The games of a training run. They stay on disk, and are read a few at a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use tempfile::NamedTempFile;

use super::data::{self, Playout};
use crate::engine::{Random, scramble};

/// Games that are read together. Memory holds only where each such block lies.
const BLOCK_GAMES: usize = 16;
/// Games whose positions are shuffled together.
const ROUND_GAMES: usize = 2048;
/// One game in this many is held out, up to a limit.
const HELD_OUT_SHARE: u64 = 40;
const MAX_HELD_OUT: usize = 3000;

enum Source {
    File(PathBuf),
    /// A pipe can be read only once.
    CopyOfPipe(NamedTempFile),
}

impl Source {
    fn open(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            let mut file = File::open(path)?;
            if file.metadata()?.is_file() {
                return Ok(Self::File(path.to_owned()));
            }
            let mut copy = NamedTempFile::new()?;
            std::io::copy(&mut file, &mut copy).map(|_| Self::CopyOfPipe(copy))
        };
        open().with_context(|| format!("cannot read {}", path.display()))
    }

    fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::CopyOfPipe(copy) => copy.path(),
        }
    }
}

struct Block {
    source: usize,
    bytes: Range<u64>,
}

pub(crate) struct Corpus {
    sources: Vec<Source>,
    blocks: Vec<Block>,
    /// By identity. Keeping the lowest gives each file its share.
    held_out: BTreeMap<u64, Playout>,
    games: usize,
    pub fingerprint: u64,
}

/// By content, so that a game stays held out in later runs.
fn identity(game: &Playout) -> u64 {
    scramble(fxhash::hash64(&(game.number, &game.opening, game.turns.len() as u32)))
}

impl Corpus {
    /// Checks every game, and adds it to `fingerprint`.
    pub fn open(paths: &[PathBuf], mut fingerprint: u64) -> anyhow::Result<Self> {
        let sources: Vec<Source> = paths.iter().map(|path| Source::open(path)).collect::<Result<_, _>>()?;
        let (mut blocks, mut held_out, mut games) = (Vec::<Block>::new(), BTreeMap::new(), 0);
        for (source, file) in sources.iter().enumerate() {
            let mut place = 0;
            data::read(file.path(), |game, bytes| {
                match blocks.last_mut().filter(|_| place % BLOCK_GAMES != 0) {
                    Some(block) => block.bytes.end = bytes.end,
                    None => blocks.push(Block { source, bytes }),
                }
                place += 1;
                let identity = identity(&game);
                fingerprint = scramble(fingerprint ^ identity);
                if identity.is_multiple_of(HELD_OUT_SHARE) {
                    held_out.insert(identity, game);
                }
                if held_out.len() > MAX_HELD_OUT {
                    held_out.pop_last();
                }
            })?;
            games += place;
        }
        ensure!(games > held_out.len(), "the data holds no game to learn from");
        Ok(Self { sources, blocks, games: games - held_out.len(), held_out, fingerprint })
    }

    /// The rounds that make one pass over the games.
    pub fn rounds(&self) -> usize {
        self.games.div_ceil(ROUND_GAMES)
    }

    /// The games to learn from in one `round` of the pass whose order `random` decides.
    pub fn round(&self, round: usize, random: &mut Random) -> anyhow::Result<Vec<Playout>> {
        let mut order: Vec<&Block> = self.blocks.iter().collect();
        order.shuffle(random);
        let blocks: Vec<Vec<Playout>> = order[round..]
            .par_iter()
            .step_by(self.rounds())
            .map(|block| data::read_again(self.sources[block.source].path(), block.bytes.clone()))
            .collect::<Result<_, _>>()?;
        Ok(blocks.into_iter().flatten().filter(|game| !self.held_out.contains_key(&identity(game))).collect())
    }

    pub fn held_out(&self) -> Vec<Playout> {
        self.held_out.values().cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random;
    use crate::renju::{Point, Rule, Size};

    #[test]
    fn a_pass_gives_once_each_game_that_is_not_held_out() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [0..4001, 4001..4010, 4010..5000].map(|numbers| {
            let path = folder.path().join(numbers.start.to_string());
            let mut writer = data::Writer::open(&path, "seed=1", |_| false, drop).unwrap();
            for number in numbers {
                let (opening, turns) = (vec![Point::at(7, 7)], Vec::new());
                let (rule, size) = (Rule::Renju, Size::STANDARD);
                writer
                    .append(&Playout { number, rule, size, finish: data::Finish::Scored, opening, turns })
                    .unwrap();
            }
            path
        });
        let corpus = Corpus::open(&paths, 0).unwrap();
        assert!(corpus.rounds() == 3 && (90..160).contains(&corpus.held_out().len()));
        let learned = (0..3).flat_map(|round| corpus.round(round, &mut random(1, 0)).unwrap());
        let mut numbers: Vec<u32> = learned.chain(corpus.held_out()).map(|game| game.number).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, (0..5000).collect::<Vec<_>>());

        File::options().write(true).open(&paths[0]).unwrap().set_len(100).unwrap();
        let error = corpus.round(0, &mut random(1, 0)).unwrap_err();
        assert!(format!("{error:#}").contains("has changed since the run began"));
    }
}
