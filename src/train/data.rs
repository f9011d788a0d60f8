//! Self-play games on disk. docs/training.md gives the format.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::engine::Isa;
use crate::renju::board::Board;
use crate::renju::{Color, Point, Position, Rule, Size};
use crate::store::{self, SELF_PLAY_MAGIC as MAGIC};

const VERSION: &str = "2";
/// Its games are those of version 2, but none is [`Finish::Truncated`].
const FIRST_VERSION: &str = "1";
const MAX_HEADER: u64 = 4096;

/// One searched move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub played: Point,
    pub best: Point,
    /// Of the best move, for the side that moved.
    pub score: i16,
}

/// What a game's end says of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Finish {
    /// Its last score tells how it stood.
    Scored = 0,
    /// It ran to the stone limit.
    Drawn = 1,
    /// As `Scored`, but all long games of its run were cut short, so it says nothing of draws.
    Truncated = 2,
}

/// The stored form of a training game: points and scores, small enough to hold by the million.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Playout {
    pub number: u32,
    pub rule: Rule,
    pub size: Size,
    pub finish: Finish,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
}

impl Playout {
    /// The board after the opening. Without fouls the colours are alike, and `swap` exchanges them.
    pub(super) fn first_board(&self, swap: bool, isa: Isa) -> Board {
        let mut position = Position::new(self.rule, self.size);
        if swap && self.rule != Rule::Renju {
            position.set_to_move(Color::White);
        }
        for &point in &self.opening {
            let color = position.to_move();
            position.place(point, Some(color)).expect("reading a game checks its points");
            position.set_to_move(!color);
        }
        Board::new(&position, isa)
    }

    fn encode(&self) -> Vec<u8> {
        let point = |point: Point| [point.x() as u8, point.y() as u8];
        let mut body = self.number.to_le_bytes().to_vec();
        body.extend([self.rule.code(), self.size.width() as u8, self.size.height() as u8]);
        body.extend([self.finish as u8, self.opening.len() as u8]);
        body.extend(self.opening.iter().flat_map(|&stone| point(stone)));
        body.extend(
            self.turns
                .iter()
                .flat_map(|turn| [point(turn.played), point(turn.best), turn.score.to_le_bytes()])
                .flatten(),
        );
        [&(body.len() as u16).to_le_bytes()[..], &body, &crc32fast::hash(&body).to_le_bytes()].concat()
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let (&[a, b, c, d, rule, width, height, finish, stones], rest) = body.split_first_chunk()?;
        let (opening, turns) = rest.split_at_checked(2 * usize::from(stones))?;
        let (rule, size) = (Rule::from_code(rule)?, Size::new(width.into(), height.into()).ok()?);
        let point = |x: u8, y: u8| size.point(x.into(), y.into());
        let turn = |&[x, y, best_x, best_y, low, high]: &[u8; 6]| {
            Some(Turn {
                played: point(x, y)?,
                best: point(best_x, best_y)?,
                score: i16::from_le_bytes([low, high]),
            })
        };
        let opening: Vec<Point> =
            opening.as_chunks().0.iter().map(|&[x, y]| point(x, y)).collect::<Option<_>>()?;
        let turns: Vec<Turn> = turns.as_chunks().0.iter().map(turn).collect::<Option<_>>()?;
        let mut position = Position::from_moves(rule, size, &opening).ok()?;
        turns.iter().try_for_each(|turn| position.place(turn.played, None)).ok()?;
        let finish = *[Finish::Scored, Finish::Drawn, Finish::Truncated].get(usize::from(finish))?;
        Some(Self { number: u32::from_le_bytes([a, b, c, d]), rule, size, finish, opening, turns })
    }
}

/// The settings line, and the length up to the last whole game. `visit` gets each game and its
/// bytes' place. A game cut short at the end of the file is left out; other damage is an error.
fn scan(file: &File, visit: impl FnMut(Playout, Range<u64>)) -> anyhow::Result<(String, u64)> {
    let mut reader = BufReader::new(file);
    let (settings, start) = read_header(&mut reader)?;
    Ok((settings, scan_games(reader, start, visit)?))
}

/// The settings, and the length of their line.
fn read_header(reader: impl BufRead) -> anyhow::Result<(String, u64)> {
    let mut header = Vec::new();
    reader.take(MAX_HEADER).read_until(b'\n', &mut header)?;
    let text = std::str::from_utf8(&header)
        .ok()
        .and_then(|text| text.strip_prefix(MAGIC)?.strip_suffix('\n')?.split_once(' '));
    let (version, settings) = text.context("it is not Stoneline self-play data")?;
    ensure!(
        [FIRST_VERSION, VERSION].contains(&version),
        "its format is version {version}, and this program reads up to version {VERSION}"
    );
    Ok((settings.to_owned(), header.len() as u64))
}

/// Reads games from byte `start` on, and returns where the last whole one ends.
fn scan_games(
    mut reader: impl BufRead,
    mut start: u64,
    mut visit: impl FnMut(Playout, Range<u64>),
) -> anyhow::Result<u64> {
    let mut record = Vec::new();
    loop {
        let mut read = |count: usize, record: &mut Vec<u8>| {
            record.clear();
            reader.by_ref().take(count as u64).read_to_end(record).map(|got| got == count)
        };
        if !read(2, &mut record)? {
            break;
        }
        let size = usize::from(u16::from_le_bytes([record[0], record[1]]));
        let damaged = || format!("the game at byte {start} is damaged");
        ensure!(size <= 9 + 6 * Size::MAX * Size::MAX, damaged());
        if !read(size + 4, &mut record)? {
            break;
        }
        let (body, checksum) = record.split_at(size);
        let game = Playout::decode(body).filter(|_| crc32fast::hash(body).to_le_bytes() == checksum);
        // After a power cut, the end of a file can be zeros that were never written.
        if game.is_none() && record.last() == Some(&0) && is_zero_to_the_end(&mut reader)? {
            break;
        }
        let end = start + size as u64 + 6;
        visit(game.with_context(damaged)?, start..end);
        start = end;
    }
    Ok(start)
}

fn is_zero_to_the_end(reader: impl BufRead) -> std::io::Result<bool> {
    reader.bytes().find(|byte| !matches!(byte, Ok(0))).transpose().map(|byte| byte.is_none())
}

/// Gives `visit` every game in the file at `path`, with its bytes' place.
pub(crate) fn read(path: &Path, visit: impl FnMut(Playout, Range<u64>)) -> anyhow::Result<()> {
    read_checked(path, |_| Ok(()), visit)
}

/// As [`read`], if `check` first passes the words that tell how the games were played.
pub(super) fn read_checked(
    path: &Path,
    check: impl FnOnce(&str) -> anyhow::Result<()>,
    visit: impl FnMut(Playout, Range<u64>),
) -> anyhow::Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut reader = BufReader::new(File::open(path).with_context(unreadable)?);
    let (settings, start) = read_header(&mut reader).with_context(unreadable)?;
    check(&settings)?;
    scan_games(reader, start, visit).map(drop).with_context(unreadable)
}

/// The games that [`read`] found at `bytes`.
pub(super) fn read_again(path: &Path, bytes: Range<u64>) -> anyhow::Result<Vec<Playout>> {
    let read = || {
        let (mut file, mut games) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(bytes.start))?;
        let reader = BufReader::new(file.take(bytes.end - bytes.start));
        let end = scan_games(reader, bytes.start, |game, _| games.push(game))?;
        ensure!(end == bytes.end, "it has changed since the run began");
        Ok(games)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The words with which a message names the `board` that games were chosen by.
pub(super) fn on_board(board: Option<(Rule, Size)>) -> String {
    board.map(|(rule, size)| format!(" of {rule} on {size}")).unwrap_or_default()
}

/// Appends games to a file.
pub(crate) struct Writer(File);

impl Writer {
    /// Starts the file, or goes on with it after giving `visit` the games that it holds. Each word
    /// of its settings must be as in `settings`, unless it `may_differ`.
    pub fn open(
        path: &Path,
        settings: &str,
        mut may_differ: impl FnMut(&str) -> bool,
        mut visit: impl FnMut(Playout),
    ) -> anyhow::Result<Self> {
        let mut file = store::claim(path)?;
        let mut prepare = || {
            if file.metadata()?.len() == 0 {
                return Ok(file.write_all(format!("{MAGIC}{VERSION} {settings}\n").as_bytes())?);
            }
            let (stored, length) = scan(&file, |game, _| visit(game))?;
            let is_alike = stored.split(' ').count() == settings.split(' ').count();
            ensure!(is_alike, "it was made with {stored}, not {settings}");
            let mut words = stored.split(' ').zip(settings.split(' '));
            if let Some((old, new)) = words.find(|(old, new)| old != new && !may_differ(old)) {
                bail!("it was made with {old}, not {new}");
            }
            file.set_len(length)?;
            Ok(file.seek(SeekFrom::End(0)).map(drop)?)
        };
        prepare().with_context(|| format!("cannot add games to {}", path.display()))?;
        Ok(Self(file))
    }

    pub fn append(&mut self, game: &Playout) -> anyhow::Result<()> {
        self.0.write_all(&game.encode()).context("cannot save a game")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(number: u32) -> Playout {
        let turns = vec![Turn { played: Point::at(1, 2), best: Point::at(19, 4), score: -29_990 }];
        Playout {
            number,
            rule: Rule::CaroExact,
            size: Size::new(20, 9).unwrap(),
            finish: Finish::Drawn,
            opening: vec![Point::at(7, 8)],
            turns,
        }
    }

    fn games(path: &Path) -> anyhow::Result<Vec<Playout>> {
        let mut games = Vec::new();
        read(path, |game, _| games.push(game)).map(|()| games)
    }

    #[test]
    fn version_1_is_read_as_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let body = [5, 0, 0, 0, 9, 20, 9, 1, 1, 7, 8, 1, 2, 19, 4, 0xDA, 0x8A];
        let bytes =
            [&b"stoneline-selfplay 1 seed=1\n\x11\x00"[..], &body, &crc32fast::hash(&body).to_le_bytes()]
                .concat();
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(games(&path).unwrap(), [game(5)]);
    }

    #[test]
    fn a_torn_end_is_dropped_and_other_damage_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let mut writer = Writer::open(&path, "seed=1 nodes=5", |_| false, drop).unwrap();
        (0..3).for_each(|number| writer.append(&game(number)).unwrap());
        drop(writer);
        let mut bytes = std::fs::read(&path).unwrap();
        for cut in 1..game(0).encode().len() {
            std::fs::write(&path, &bytes[..bytes.len() - cut]).unwrap();
            Writer::open(&path, "seed=1 nodes=5", |_| false, drop).unwrap().append(&game(7)).unwrap();
            assert_eq!(games(&path).unwrap(), [game(0), game(1), game(7)]);
            std::fs::write(&path, [&bytes[..bytes.len() - cut], &[0; 4096]].concat()).unwrap();
            Writer::open(&path, "seed=1 nodes=5", |_| false, drop).unwrap().append(&game(7)).unwrap();
            assert_eq!(games(&path).unwrap(), [game(0), game(1), game(7)]);
        }
        let error = Writer::open(&path, "seed=1 nodes=6", |_| false, drop).err().unwrap();
        assert!(format!("{error:#}").contains("made with nodes=5, not nodes=6"));
        bytes[40] ^= 1;
        std::fs::write(&path, &bytes).unwrap();
        assert!(format!("{:#}", games(&path).unwrap_err()).contains("byte 36 is damaged"));
    }
}
