//! The dialogue of one game.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};

use super::opening;
use super::texts::{Order, plain};
use crate::analysis::{Analyst, Reason, Seat, Session, Silent};
use crate::cli::diagram;
use crate::cli::language::{Language, either, sentence};
use crate::cli::output::{printable, stream, stream_bytes};
use crate::engine::Limits;
use crate::game::{Due, Game, Move, Side, Spot, Stone};
use crate::protocol::lines::Lines;
use crate::store::{Kind, Output};

/// Up to this level a player is warned of the opponent's wins, in at most so many moves.
const COACHED_LEVEL: u8 = 3;
const WARNED_MOVES: usize = 2;

pub(super) struct Terminal {
    pub session: Session,
    pub analyst: Analyst,
    pub limits: Limits,
    pub language: Language,
    /// Where every move is saved.
    pub file: Option<Output>,
}

/// What a typed line leads to.
enum Response {
    Text(String),
    /// The game has changed, and is shown again after this text.
    Changed(String),
    Quit,
}

/// The next line that is typed after `prompt`.
pub(super) fn ask(prompt: &str) -> anyhow::Result<Option<String>> {
    stream_bytes(prompt.as_bytes())?;
    Ok(Lines(std::io::stdin().lock()).next().map(|line| line.text))
}

impl Terminal {
    pub fn run(mut self) -> anyhow::Result<()> {
        let language = self.language;
        stream(&format!("{}\n{}", self.session.game().setup().title(), language.help(self.session.game())))?;
        self.advance()?;
        loop {
            let game = self.session.game();
            let prompt = match self.session.due() {
                Some(_) => language.side(game, game.decider()).into(),
                None => either!(language, "undo, save FILE or quit", "geri, kaydet DOSYA ya da çık"),
            };
            let Some(line) = ask(&format!("{prompt}> "))? else { return stream("") };
            match self.obey(&line) {
                Ok(Response::Quit) => return Ok(()),
                Ok(Response::Text(text)) => stream(&text)?,
                Ok(Response::Changed(text)) => {
                    stream(&text)?;
                    self.advance()?;
                }
                Err(error) => {
                    stream(&printable(&either!(language, "Try again: {error:#}", "Yeniden dene: {error:#}")))?
                }
            }
        }
    }

    fn obey(&mut self, line: &str) -> anyhow::Result<Response> {
        let language = self.language;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let order = Order::named(word);
        let needs_game = matches!(order, None | Some(Order::Hint | Order::Resign | Order::Draw));
        ensure!(
            !needs_game || self.session.due().is_some(),
            either!(language, "the game is over", "oyun bitti")
        );
        let Some(order) = order else { return self.enter(line) };
        Ok(match order {
            Order::Quit => Response::Quit,
            Order::Help => Response::Text(language.help(self.session.game())),
            Order::Rules => Response::Text(language.rules(self.session.game())),
            Order::Hint => Response::Text(self.hint()?),
            Order::Undo => {
                let nothing =
                    either!(language, "there is no move of yours to take back", "geri alınacak hamlen yok");
                self.session.undo().map_err(|_| anyhow!(nothing))?;
                Response::Changed(either!(language, "Taken back.", "Geri alındı."))
            }
            Order::Resign => {
                self.session.resign()?;
                Response::Changed(String::new())
            }
            Order::Draw if self.is_draw_agreed()? => Response::Changed(String::new()),
            Order::Draw => {
                Response::Text(either!(language, "The draw is declined.", "Beraberlik kabul edilmedi."))
            }
            Order::Save => {
                let name = rest.trim();
                ensure!(
                    !name.is_empty(),
                    either!(
                        language,
                        "name a file, as in: save game.json",
                        "bir dosya adı yaz, örneğin: kaydet oyun.json"
                    )
                );
                self.save_as(Path::new(name.trim_matches('"')))?;
                Response::Text(either!(
                    language,
                    "Saved, and from now on after every move. Go on later with --resume {name}",
                    "Kaydedildi; artık her hamleden sonra kaydedilecek. Sonra sürdürmek için: --resume {name}"
                ))
            }
        })
    }

    fn hint(&mut self) -> anyhow::Result<String> {
        let language = self.language;
        let hint = self.session.hint(&mut self.analyst, self.limits, &mut Silent)?;
        let game = self.session.game();
        let actions: Vec<_> = hint.steps.iter().map(|step| step.value).collect();
        let Some(suggested) = actions[0].turn().filter(|_| hint.reason != Reason::Opening) else {
            return Ok(format!("Hint: in your place, the engine {}.", opening::describe(game, &actions)));
        };
        let turn = language.turn(game, suggested);
        let mut lines =
            vec![either!(language, "Hint: {turn}", "İpucu: {turn}"), language.reason(game, &hint)];
        match hint.reason {
            Reason::Defends => {
                let answers = self.analyst.threat(game, &mut Silent).and_then(|threat| threat.answers);
                lines.extend(
                    answers
                        .filter(|answers| answers.len() > 1)
                        .map(|answers| language.answers(game, &answers)),
                );
            }
            Reason::Waits if game.setup().is_dosa() => lines.push(language.project(game, game.to_move())),
            _ => {}
        }
        Ok(lines.join("\n"))
    }

    fn is_draw_agreed(&mut self) -> anyhow::Result<bool> {
        let game = self.session.game();
        if game.due().is_none() && self.session.seat(!game.to_move()) == Seat::Person {
            let other = sentence(self.language.side(game, !game.to_move()));
            let answer = ask(&either!(
                self.language,
                "{other}, do you agree to a draw? (yes/no) ",
                "{other}, beraberliği kabul ediyor musun? (evet/hayır) "
            ))?;
            if !answer.is_some_and(|answer| super::is_yes(&answer)) {
                return Ok(false);
            }
        }
        Ok(self.session.offer_draw(&mut self.analyst, self.limits, &mut Silent)?)
    }

    pub fn save_as(&mut self, path: &Path) -> anyhow::Result<()> {
        let is_own = self.file.as_ref().is_some_and(|file| file.path() == path);
        let name = path.display();
        ensure!(
            is_own || !path.exists(),
            either!(
                self.language,
                "{name} exists already; choose another name",
                "{name} zaten var; başka bir ad seç"
            )
        );
        let file = Output::new(path, Kind::SavedGame, [])?;
        file.write(self.session.save().as_bytes())?;
        self.file = Some(file);
        Ok(())
    }

    /// Lets the engine answer, saves, and shows the board.
    fn advance(&mut self) -> anyhow::Result<()> {
        let language = self.language;
        let mut news = Vec::new();
        while self.session.due() == Some(Seat::Engine) {
            let before = self.session.game().clone();
            if before.due().is_some() {
                let actions = self.session.respond(&mut self.analyst, self.limits, &mut Silent)?;
                news.push(format!("Stoneline {}.", opening::describe(&before, &actions)));
                news.extend(self.colours_after(&before));
                continue;
            }
            let side = language.side(&before, before.to_move());
            let actions = self.session.respond(&mut self.analyst, self.limits, &mut Silent)?;
            let turn = language.turn(&before, actions[0].turn().context("the engine made no move")?);
            let level = self.session.level.number();
            news.push(either!(
                language,
                "Stoneline (level {level}, {side}) plays {turn}.",
                "Stoneline ({level}. düzey, {side}) oynadı: {turn}."
            ));
        }
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.write(self.session.save().as_bytes())) {
            news.push(either!(language, "The game is not saved: {error:#}", "Oyun kaydedilemedi: {error:#}"));
        }
        let game = self.session.game();
        news.extend(
            game.notation().map(|position| either!(language, "Position: {position}", "Konum: {position}")),
        );
        let forbidden: Vec<String> = game.forbidden().into_iter().map(|spot| game.spot_name(spot)).collect();
        if !forbidden.is_empty() {
            news.push(format!("Forbidden to black (#): {}", forbidden.join(" ")));
        }
        if self.session.due().is_some() {
            news.extend(self.warning());
            if game.legal_moves() == [Move::Pass] {
                news.push(either!(
                    language,
                    "No stone can move: type pass.",
                    "Hiçbir taşın oynayamıyor: pas yaz."
                ));
            }
        }
        news.extend(game.ending().map(|ending| language.ending(game, ending)));
        news.extend(self.session.concession().map(|concession| language.concession(game, concession)));
        let due = game.due().filter(|_| self.session.due().is_some());
        let offers: Vec<(Spot, char)> =
            game.offers().into_iter().filter(|_| due.is_some()).map(|spot| (spot, '*')).collect();
        let names: Vec<String> = offers.iter().map(|offer| game.spot_name(offer.0)).collect();
        news.extend((!names.is_empty()).then(|| format!("Offered (*): {}", names.join(" "))));
        news.extend(due.map(|due| opening::prompt(game, due)));
        std::iter::once(diagram::draw(game, &offers)).chain(news).try_for_each(|text| stream(&text))
    }

    /// Says so if the colours have changed hands since `before`.
    fn colours_after(&self, before: &Game) -> Option<String> {
        let game = self.session.game();
        let engine = Side::BOTH.into_iter().find(|&side| self.session.seat(side) == Seat::Engine);
        (game.is_swapped() != before.is_swapped()).then(|| match engine {
            Some(side) => format!("You now have {}.", game.setup().side_name(!side)),
            None => "The players have changed colours.".into(),
        })
    }

    /// Takes all the steps of `line`, or none.
    fn enter_opening(&mut self, due: Due, line: &str) -> anyhow::Result<Response> {
        let before = self.session.game().clone();
        let mut session = self.session.clone();
        for action in opening::parse(&before, due, line)? {
            ensure!(session.game().actor() == before.actor(), "your turn ends before the last of that");
            session.act(action)?;
        }
        self.session = session;
        Ok(Response::Changed(self.colours_after(&before).unwrap_or_default()))
    }

    fn warning(&self) -> Option<String> {
        let game = self.session.game();
        let is_coached = self.session.level.number() <= COACHED_LEVEL
            && self.session.seat(!game.to_move()) == Seat::Engine;
        let threat = is_coached.then(|| self.analyst.threat(game, &mut Silent))??;
        (threat.line.len() < 2 * WARNED_MOVES).then(|| self.language.warning(game, &threat))
    }

    /// Plays a typed move, or shows a chosen stone's targets.
    fn enter(&mut self, text: &str) -> anyhow::Result<Response> {
        let language = self.language;
        let game = self.session.game();
        if let Some(due) = game.due() {
            return self.enter_opening(due, text);
        }
        let text = if plain(text) == "pas" { "pass".into() } else { self.with_cell_for_number(text)? };
        if let (true, Ok(&[from])) = (game.setup().is_dosa(), game.setup().parse_spots(&text).as_deref()) {
            return targets(game, from, language).map(Response::Text);
        }
        let turn =
            game.parse_legal_move(&text).map_err(|error| anyhow!(language.slip(game, &text, &error)))?;
        let side = sentence(language.side(game, game.to_move()));
        let name = language.turn(game, turn);
        let echo = if game.setup().is_dosa() {
            either!(language, "{side} plays {name}.", "{side} oynadı: {name}.")
        } else {
            String::new()
        };
        self.session.play(turn)?;
        Ok(Response::Changed(echo))
    }

    /// In DOSA, a leading number stands for the cell of the mover's stone.
    fn with_cell_for_number(&self, text: &str) -> anyhow::Result<String> {
        let game = self.session.game();
        let (digits, rest) =
            text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
        if digits.is_empty() || !game.setup().is_dosa() {
            return Ok(text.to_owned());
        }
        let is_meant =
            |&Stone { side, number, .. }: &Stone| side == game.to_move() && number == digits.parse().ok();
        let last = game.setup().extent().0;
        let unknown = either!(
            self.language,
            "your stones are numbered from 1 to {last}",
            "taşlarının numaraları 1 ile {last} arasında"
        );
        let Stone { spot, .. } = game.stones().into_iter().find(is_meant).context(unknown)?;
        Ok(format!("{} {rest}", game.spot_name(spot)))
    }
}

fn targets(game: &Game, from: Spot, language: Language) -> anyhow::Result<String> {
    let cell = game.spot_name(from);
    let stone = game.stones().into_iter().find(|stone| stone.spot == from && stone.side == game.to_move());
    let number = stone.and_then(|stone| stone.number).context(either!(
        language,
        "you have no stone on {cell}",
        "{cell} karesinde taşın yok"
    ))?;
    let target = |turn: Move| match turn {
        Move::Step(start, to) if start == from => Some((to, '*')),
        _ => None,
    };
    let marks: Vec<(Spot, char)> = game.legal_moves().into_iter().filter_map(target).collect();
    let names: Vec<String> = marks.iter().map(|&(spot, _)| game.spot_name(spot)).collect();
    let names = if names.is_empty() { either!(language, "no cell", "hiçbiri") } else { names.join(" ") };
    let board = diagram::draw(game, &marks);
    Ok(either!(
        language,
        "{board}\nStone {number} on {cell} can go to (*): {names}",
        "{board}\n{number} numaralı taşın ({cell}) gidebileceği kareler (*): {names}"
    ))
}
