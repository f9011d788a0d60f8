//! The dialogue of one game.

use std::path::Path;
use std::time::Instant;

use anyhow::{bail, ensure};

use super::input::{ask, confirm, in_english};
use super::save_file::SaveFile;
use super::texts::Texts;
use crate::analysis::{Analyst, Command, Effort, Outcome, PlayerKind, Session, Silent};
use crate::cli::language::{Language, sentence};
use crate::cli::output::{printable, stream};
use crate::game::Game;

pub(super) struct Terminal {
    pub session: Session,
    pub analyst: Analyst,
    pub effort: Effort,
    pub language: Language,
    /// Where every move is saved.
    pub file: Option<SaveFile>,
}

/// What a typed line leads to.
enum Response {
    Text(String),
    /// The game has changed, and is shown again after this text.
    Changed(String),
}

impl Terminal {
    pub fn run(mut self) -> anyhow::Result<()> {
        stream(&format!("{}\n{}", self.session.game().setup().title(), self.texts().help()))?;
        self.advance()?;
        loop {
            let asked = Instant::now();
            let line = ask(&self.texts().prompt())?;
            let is_out_of_time = self.session.spend(asked.elapsed());
            let Some(line) = line.filter(|line| in_english(line) != "quit") else {
                // Leaving gives no time back.
                let is_timed = self.session.clocks().is_some();
                return stream(&is_timed.then(|| self.autosave()).flatten().unwrap_or_default());
            };
            let response =
                if is_out_of_time { Ok(Response::Changed(String::new())) } else { self.obey(&line) };
            match response {
                Ok(Response::Text(text)) => stream(&text)?,
                Ok(Response::Changed(text)) => {
                    stream(&text)?;
                    self.advance()?;
                }
                Err(error) => {
                    let cause = format!("{error:#}");
                    stream(&printable(&self.language.fill("terminal.try-again", &[("cause", &cause)])))?;
                }
            }
        }
    }

    fn texts(&self) -> Texts<'_> {
        Texts { language: self.language, session: &self.session }
    }

    fn obey(&mut self, line: &str) -> anyhow::Result<Response> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match in_english(word) {
            "help" => Ok(Response::Text(self.texts().help())),
            "rules" => Ok(Response::Text(self.texts().rules())),
            "hint" => self.send(&Command::Hint),
            "undo" => self.send(&Command::Undo),
            "resign" => self.send(&Command::Resign),
            "draw" => self.send(&Command::OfferDraw),
            "save" => {
                let name = rest.trim();
                ensure!(!name.is_empty(), self.language.text("terminal.name-file"));
                self.save_as(Path::new(name.trim_matches('"')))?;
                Ok(Response::Text(self.language.fill("terminal.saved", &[("name", &name)])))
            }
            _ => match self.session.named_stone(line) {
                Ok(Some(stone)) => Ok(Response::Text(self.texts().targets(stone))),
                Ok(None) => {
                    let words: Vec<&str> = line.split_whitespace().map(in_english).collect();
                    self.send(&Command::Play(words.join(" ").as_str().into()))
                }
                Err(refusal) => bail!(self.texts().refusal(&refusal)),
            },
        }
    }

    /// Gives `command` to the session, and puts its outcome into words.
    fn send(&mut self, command: &Command) -> anyhow::Result<Response> {
        let language = self.language;
        let before: Game = self.session.game().clone();
        let outcome = self.session.run(command, &mut self.analyst, &self.effort, &mut Silent)?;
        let texts = self.texts();
        Ok(match (outcome, command) {
            (Outcome::Refused(refusal), _) => bail!(texts.refusal(&refusal)),
            (Outcome::Hint { hint, holding }, _) => Response::Text(texts.hint(&hint, &holding)),
            (Outcome::Played { steps }, Command::Respond) => {
                Response::Changed(texts.engine_turn(&before, &steps))
            }
            (Outcome::Played { steps }, _) => Response::Changed(texts.own_turn(&before, &steps)),
            (Outcome::Done, Command::Undo) => Response::Changed(language.text("terminal.undone").into()),
            (Outcome::Done | Outcome::OutOfTime, _) => Response::Changed(String::new()),
            (Outcome::DrawOffered, _) if self.is_draw_accepted()? => self.send(&Command::AcceptDraw)?,
            (Outcome::DrawOffered | Outcome::DrawDeclined, _) => {
                Response::Text(language.text("terminal.draw-declined").into())
            }
        })
    }

    fn is_draw_accepted(&self) -> anyhow::Result<bool> {
        let game = self.session.game();
        let other = sentence(&self.language.side(game, !game.to_move()));
        confirm(&self.language.fill("terminal.draw-question", &[("side", &other)]))
    }

    pub fn save_as(&mut self, path: &Path) -> anyhow::Result<()> {
        let exists = self.language.fill("terminal.file-exists", &[("name", &path.display())]);
        let game = self.session.save();
        if let Some(file) = self.file.as_mut().filter(|file| file.path() == path) {
            ensure!(file.write(&game)?, exists);
        } else {
            ensure!(!path.exists(), exists);
            let mut file = SaveFile::new(path, None)?;
            ensure!(file.write(&game)?, exists);
            self.file = Some(file);
        }
        Ok(())
    }

    /// Writes the game's file if it has one. Says so if that fails, or if the game must move to another file.
    fn autosave(&mut self) -> Option<String> {
        let file = self.file.as_mut()?;
        let game = self.session.save();
        let copy = match file.write(&game) {
            Ok(true) => return None,
            Ok(false) => file.write_beside(&game),
            Err(error) => Err(error),
        };
        Some(printable(&match copy {
            Ok(copy) => {
                let text = self.language.fill(
                    "terminal.file-changed",
                    &[("name", &file.path().display()), ("copy", &copy.path().display())],
                );
                *file = copy;
                text
            }
            Err(error) => self.language.fill("terminal.not-saved", &[("cause", &format!("{error:#}"))]),
        }))
    }

    /// Lets the engine answer, saves, and shows the board.
    fn advance(&mut self) -> anyhow::Result<()> {
        let mut news = Vec::new();
        while self.session.to_act() == Some(PlayerKind::Engine) {
            let (Response::Text(text) | Response::Changed(text)) = self.send(&Command::Respond)?;
            news.push(text);
        }
        news.extend(self.autosave());
        let texts = self.texts();
        news.extend(texts.status(self.session.warning(&self.analyst, &mut Silent)));
        stream(&texts.board())?;
        news.iter().try_for_each(|text| stream(text))
    }
}
