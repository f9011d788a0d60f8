//! Yixin-Board's database buttons, on a book. Its values are the mover's, and its scores those of the
//! side that is then to move.

use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::{Database, Request};
use crate::analysis::known::{BEST, Facts, Lookup, Page, Proved, Value};
use crate::book::{Book, Change, Imported, Source, Stones, Writer};
use crate::engine::Score;
use crate::game::Game;
use crate::protocol::brain::{Brain, renju_position, spots};
use crate::protocol::command::parse_move;
use crate::protocol::seat::Seat;
use crate::record::{ReadOptions, Reader};

/// The board has room for so many bytes of a label.
const LABEL_BYTES: usize = 6;
/// Its largest comment box is filled from a buffer that must not overflow.
const COMMENT_LETTERS: usize = 4000;

/// The letter, the score of the side to move, the depth, the bound, and the text on the point.
fn fields(facts: &Facts, for_mover: Option<Value>) -> (i32, String, String) {
    let letter = match for_mover.and_then(Value::proved) {
        Some(Proved::Win(_)) => Some(b'w'),
        Some(Proved::Loss(_)) => Some(b'l'),
        Some(Proved::Draw) => Some(b'd'),
        None => facts.mark,
    };
    let score = for_mover.map_or(0, |value| value.turned(-1).score().points());
    let tag = facts.mark.map(|mark| char::from(mark).to_string()).or(for_mover.map(Value::tag));
    let numbers = format!("{score} {} {}", facts.depth, if for_mover.is_some() { 3 } else { 0 });
    (letter.map_or(-1, i32::from), numbers, tag.unwrap_or_default())
}

/// The changes of `mask letter score depth`, where the mask's bits say which of the three count.
fn value_changes(text: &str) -> anyhow::Result<Vec<Change>> {
    let numbers: Option<Vec<i16>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    let Some(&[mask, letter, points, depth]) = numbers.as_deref() else {
        bail!("it wants four whole numbers")
    };
    let proved = |proved: Proved| vec![Change::Mark(None), Change::Value(Some(Value::Proved(proved)))];
    let mut changes = match u8::try_from(letter)
        .ok()
        .filter(u8::is_ascii_graphic)
        .map(|letter| letter.to_ascii_lowercase())
    {
        _ if mask & 1 == 0 => Vec::new(),
        Some(b'w') => proved(Proved::Loss(None)),
        Some(b'l') => proved(Proved::Win(None)),
        Some(b'd') => proved(Proved::Draw),
        Some(mark) => vec![Change::Mark(Some(mark))],
        None => vec![Change::Mark(None), Change::Value(None)],
    };
    let score = Score(i32::from(points).clamp(-30_000, 30_000));
    changes.extend((mask & 2 != 0).then(|| Change::Value(Some(Value::of(score)))));
    changes.extend((mask & 4 != 0).then(|| Change::Depth(depth.clamp(0, 255) as u8)));
    Ok(changes)
}

/// Whether a move wins or loses, and in how many plies.
type Decided = (bool, Option<u16>);

/// Which moves a kind of deletion such as `wlinstep 30` or `nonwlrecursive` takes, and whether it goes deep.
fn deletion(text: &str) -> anyhow::Result<(impl Fn(Option<Value>) -> bool + use<>, bool)> {
    let text = text.to_ascii_lowercase();
    let (kind, most) = text.split_once(' ').unwrap_or((&text, ""));
    let is_deep = kind.ends_with("recursive");
    let most: u16 = most.trim().parse().unwrap_or(0);
    let test: fn(Option<Decided>, u16) -> bool = match kind.trim_end_matches("recursive") {
        "" => |_, _| true,
        "nonwl" => |result, _| result.is_none(),
        "wl" => |result, _| result.is_some(),
        "w" => |result, _| matches!(result, Some((true, _))),
        "l" => |result, _| matches!(result, Some((false, _))),
        "wlnostep" => |result, _| matches!(result, Some((_, None))),
        "wlinstep" => |result, most| matches!(result, Some((_, Some(plies))) if plies <= most),
        other => bail!("{other:?} is no kind of deletion"),
    };
    let result = |value: Option<Value>| match value?.proved()? {
        Proved::Win(plies) => Some((true, plies)),
        Proved::Loss(plies) => Some((false, plies)),
        Proved::Draw => None,
    };
    Ok((move |value| test(result(value), most), is_deep))
}

impl<S: Seat> Brain<S> {
    pub(super) fn obey_database(
        &mut self,
        seat: &S,
        order: Database,
        request: &Request,
    ) -> anyhow::Result<()> {
        let game = || {
            renju_position(seat)?;
            let mut game = Game::new(seat.game()?.setup().clone())?;
            spots(&request.rows)?
                .into_iter()
                .try_for_each(|turn| game.try_act(crate::game::Action::Move(turn)).map(drop))?;
            anyhow::Ok(game)
        };
        let page = |book: Option<&Book>| match book {
            Some(book) => book.page(&game()?).map_err(anyhow::Error::msg),
            None => Ok(Page::default()),
        };
        match order {
            Database::Moves | Database::MovesAndComment | Database::Value | Database::Comment => {
                self.show(order, &page(self.library.book.as_ref())?);
            }
            Database::Open => {
                let path = Path::new(&request.text);
                let is_new = !path.exists();
                self.library.book =
                    Some(if is_new { Writer::open(path)?.book.clone() } else { Book::open(path)? });
                self.say_size(if is_new { "Made" } else { "Opened" })?;
            }
            // Each key that is typed into the comment box is a command.
            Database::EditComment if self.library.book.is_none() && request.text.chars().count() != 1 => {}
            _ if self.library.book.is_none() => {
                self.wire.say("No book is open: use New or Load Database.".into());
            }
            Database::Save => self.say_size("Every change is saved at once in")?,
            Database::Split => self.split(&seat.game()?, Path::new(&request.text))?,
            _ if self.settings.is_book_read_only => self.wire.say("The book is read-only now.".into()),
            Database::Check => {
                Writer::open(self.library.opened()?.path())?.check()?;
                self.say_size("No fault is in")?;
            }
            Database::Import => self.import(seat, Path::new(&request.text))?,
            _ => {
                self.edit(order, &game()?, &request.text)?;
                let page = page(self.library.book.as_ref())?;
                self.show(
                    if order == Database::EditValue { Database::Value } else { Database::Moves },
                    &page,
                );
            }
        }
        Ok(())
    }

    fn say_size(&mut self, what: &str) -> anyhow::Result<()> {
        let book = self.library.opened()?;
        let (positions, _) = book.read(|shelf| shelf.sizes())?;
        let name = crate::text::excerpt(&book.path().display().to_string(), 200);
        self.wire.say(format!("{what} the book {name}: {positions} positions."));
        Ok(())
    }

    fn show(&mut self, order: Database, page: &Page) {
        if matches!(order, Database::Moves | Database::MovesAndComment) {
            self.wire.say("DATABASE REFRESH".into());
            for known in &page.moves {
                let Some((x, y)) = known.turn.spot() else { continue };
                let facts = known.facts.clone().unwrap_or_default();
                let (_, numbers, tag) = fields(&facts, facts.value);
                // Version 2.1, which asks for less detail, has room for two letters.
                let tag = match tag.strip_suffix('%') {
                    _ if self.wire.detail >= 2 || tag.len() <= 2 => &tag,
                    Some(percent) => percent,
                    None => &tag[..1],
                };
                // The tag's letters travel as the bytes of one number. Without any, the board draws a dot.
                let code =
                    tag.bytes().take(4).map(i32::from).reduce(|code, byte| code << 8 | byte).unwrap_or(-1);
                let letters =
                    known.label.chars().filter(|letter| !letter.is_whitespace() && !letter.is_control());
                let mut label = String::new();
                letters.for_each(|letter| {
                    label.extend((label.len() + letter.len_utf8() <= LABEL_BYTES).then_some(letter))
                });
                let has_comment = u8::from(!facts.comment.is_empty());
                self.wire.say(format!("DATABASE {x} {y} {code} {numbers} {has_comment} {label}"));
            }
            self.wire.say("DATABASE DONE".into());
        }
        let here = page.here.clone().unwrap_or_default();
        if order == Database::Value {
            let (letter, numbers, tag) = fields(&here, here.value.map(|value| value.turned(1)));
            self.wire.say(format!("DATABASE ONE {letter} {numbers} {tag}"));
        }
        if matches!(order, Database::Comment | Database::MovesAndComment) {
            let letters = here.comment.chars().filter(|&letter| letter == '\n' || !letter.is_control());
            let text =
                letters.take(COMMENT_LETTERS).collect::<String>().replace('\\', "\\\\").replace('"', "\\\"");
            self.wire.say(format!("DATABASE TEXT \"{text}\""));
        }
    }

    fn edit(&mut self, order: Database, game: &Game, text: &str) -> anyhow::Result<()> {
        let mut game = game.clone();
        let changes = match order {
            Database::EditValue => value_changes(text)?,
            Database::EditComment => vec![Change::Comment(text.into())],
            Database::MarkBest(is_best) => vec![Change::Mark(is_best.then_some(BEST))],
            Database::EditLabel => {
                let (point, label) = text.split_once(' ').unwrap_or((text, ""));
                match parse_move(point).and_then(|turn| turn.spot()) {
                    Some(spot) => vec![Change::Label(spot, label.into())],
                    // Version 2.1 labels the last move.
                    None => {
                        let mut moves = game.moves();
                        let last =
                            moves.pop().and_then(|turn| turn.spot()).context("there is no move to label")?;
                        game = Game::new(game.setup().clone())?.after(&moves).context("the game is over")?;
                        vec![Change::Label(last, text.into())]
                    }
                }
            }
            _ => Vec::new(),
        };
        let stones = Stones::of(&game)?;
        let deleted = Writer::open(self.library.opened()?.path())?.write(|shelf| {
            changes.into_iter().try_for_each(|change| shelf.change(&game, change))?;
            match order {
                Database::DeleteOne => shelf.delete(&stones, false).map(Some),
                Database::DeleteMoves => {
                    deletion(text).and_then(|(test, deep)| shelf.delete_moves(&stones, test, deep)).map(Some)
                }
                _ => Ok(None),
            }
        })?;
        deleted.inspect(|count| self.wire.say(format!("Positions deleted: {count}.")));
        Ok(())
    }

    fn import(&mut self, seat: &S, path: &Path) -> anyhow::Result<()> {
        let writer = Writer::open(self.library.opened()?.path())?;
        let mut imported = Imported::default();
        let mut add = || match Source::of(path) {
            Source::Records => {
                let mut reader = Reader::new(crate::store::load(path)?, &ReadOptions::default())?;
                reader.cut_libraries();
                let rule = renju_position(seat)?.rule();
                writer.write(|shelf| {
                    reader.games().try_for_each(|record| {
                        let mut record = record?;
                        if record.rule_assumed {
                            record.set_rule(rule);
                        }
                        shelf.add_record(&record, &mut imported)
                    })
                })
            }
            _ => writer.add_database(path, None, &mut imported),
        };
        add().with_context(|| format!("cannot import {}", path.display()))?;
        imported.cautions().into_iter().for_each(|caution| self.wire.say(format!("Note: {caution}.")));
        self.say_size("Imported into")
    }

    fn split(&mut self, game: &Game, path: &Path) -> anyhow::Result<()> {
        ensure!(!path.exists(), "{} exists already; choose another name", path.display());
        let (book, stones) = (self.library.opened()?, Stones::of(game)?);
        let (positions, _) = Writer::open(path)?.write(|copy| {
            copy.link(game)?;
            book.read(|shelf| copy.copy_branch(shelf, &stones))?;
            copy.sizes()
        })?;
        self.wire.say(format!("Copied this branch into a new book: {positions} positions."));
        Ok(())
    }
}
