//! Moves as people write them: `h8`, and in DOSA `c1-e2`. Rows count from the bottom.

use super::{Action, Error, ErrorDetails, ErrorReason, Game, Move, Named, Setup, Spot, spot_of_point};
use crate::renju::Size;

/// Several times the longest game. Each move takes ten times as much in memory.
const MAX_TEXT_BYTES: usize = 4 << 20;

fn ensure_short(text: &str) -> Result<(), Error> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("a list of moves may have at most {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Error::with(ErrorDetails::of(ErrorReason::TooLarge), message));
    }
    Ok(())
}

fn not_a_move(advice: impl Into<String>) -> Error {
    Error::with(ErrorDetails::of(ErrorReason::NotAMove), advice)
}

impl Setup {
    /// Such as `h8`.
    pub fn spot_name(&self, spot: Spot) -> String {
        self.named(spot).to_string()
    }

    /// Such as `h8`, `c1-e2` or `pass`.
    pub fn name(&self, mv: Move) -> String {
        self.named(mv).to_string()
    }

    /// A move's name, or one of `swap`, `stay`, `defer`, `declare:3` and `offer:h9`.
    pub fn action_name(&self, action: Action) -> String {
        self.named(action).to_string()
    }

    /// Reads moves, and among them the decisions that [`Self::action_name`] gives.
    ///
    /// # Errors
    /// Names the first word that is neither.
    pub fn parse_actions(&self, text: &str) -> Result<Vec<Action>, Error> {
        ensure_short(text)?;
        let mut actions = Vec::new();
        let mut moves = String::with_capacity(text.len());
        for word in text.split_inclusive(char::is_whitespace) {
            let Some(decisions) = self.parse_decisions(word.trim().trim_end_matches([',', ';']))? else {
                moves += word;
                continue;
            };
            actions.extend(self.parse_moves(&std::mem::take(&mut moves))?.into_iter().map(Action::Move));
            actions.extend(decisions);
        }
        actions.extend(self.parse_moves(&moves)?.into_iter().map(Action::Move));
        Ok(actions)
    }

    /// The decisions that `word` stands for, unless it is none.
    fn parse_decisions(&self, word: &str) -> Result<Option<Vec<Action>>, Error> {
        // No decision is shorter than `swap`, and nearly every move is.
        if word.len() < "swap".len() {
            return Ok(None);
        }
        let (key, value) = word.split_once(':').unwrap_or((word, ""));
        let is = |name: &str| key.eq_ignore_ascii_case(name);
        if is("declare") {
            let number = value.parse().ok().filter(|&number| number > 0);
            let number = number.ok_or_else(|| not_a_move("write a number, as in declare:4"))?;
            return Ok(Some(vec![Action::Declare(number)]));
        }
        if is("offer") {
            if value.is_empty() {
                return Err(not_a_move("write a point, as in offer:h9"));
            }
            return Ok(Some(self.parse_spots(value)?.into_iter().map(Action::Offer).collect()));
        }
        let plain = [("swap", Action::Swap), ("stay", Action::Stay), ("defer", Action::Defer)];
        Ok(plain.into_iter().find(|(name, _)| is(name) && value.is_empty()).map(|(_, action)| vec![action]))
    }

    /// Reads cell names, run together or separated.
    ///
    /// # Errors
    /// Names the first word that is no cell of this board.
    pub fn parse_spots(&self, text: &str) -> Result<Vec<Spot>, Error> {
        ensure_short(text)?;
        let (width, height) = self.extent();
        let points = Size::unchecked(width as u8, height as u8).parse_points(text)?;
        Ok(points.into_iter().map(spot_of_point).collect())
    }

    /// Reads a list of moves, without checking that they are legal. A pass is `pass` or `--`.
    ///
    /// # Errors
    /// Names the first word that is no move.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        ensure_short(text)?;
        let mut moves = Vec::new();
        let mut run = String::with_capacity(text.len());
        for word in text.split_inclusive(|letter: char| letter.is_whitespace() || ",;".contains(letter)) {
            let bare = word.trim_matches(|letter: char| letter != '-' && !letter.is_alphabetic());
            if bare == "--" || bare.eq_ignore_ascii_case("pass") {
                // What is left before a pass may be its move number.
                let before = run.trim_end().trim_end_matches(['.', ')']);
                let is_number = before.bytes().all(|byte| byte.is_ascii_digit());
                moves.extend(self.parse_run(if is_number { "" } else { &run })?);
                moves.push(Move::Pass);
                run.clear();
            } else {
                run += word;
            }
        }
        moves.extend(self.parse_run(&run)?);
        Ok(moves)
    }

    fn parse_run(&self, text: &str) -> Result<Vec<Move>, Error> {
        let spots = self.parse_spots(text)?;
        if !self.is_dosa() {
            return Ok(spots.into_iter().map(Move::Place).collect());
        }
        let (pairs, []) = spots.as_chunks() else {
            return Err(not_a_move("a DOSA move has two cells, such as a1-b1"));
        };
        Ok(pairs.iter().map(|&[from, to]| Move::Step(from, to)).collect())
    }
}

impl Game {
    /// See [`Setup::named`].
    pub fn named<T>(&self, value: T) -> Named<T> {
        self.setup().named(value)
    }

    /// Each of `values`, [named](Setup::named).
    pub fn all_named<T: Copy>(&self, values: &[T]) -> Vec<Named<T>> {
        values.iter().map(|&value| self.named(value)).collect()
    }

    /// See [`Setup::spot_name`].
    pub fn spot_name(&self, spot: Spot) -> String {
        self.setup().spot_name(spot)
    }

    /// See [`Setup::name`].
    pub fn name(&self, mv: Move) -> String {
        self.setup().name(mv)
    }

    /// The name of each of `moves`.
    pub fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&mv| self.name(mv)).collect()
    }

    /// The name of the side to move.
    pub fn mover_name(&self) -> &'static str {
        self.setup().side_name(self.to_move())
    }

    /// See [`Setup::parse_moves`].
    ///
    /// # Errors
    /// Names the first word that is no move.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        self.setup().parse_moves(text)
    }

    /// Reads one move that can be made, though it may be a foul. Engines do not pass in renju, and
    /// so that is no such move.
    ///
    /// # Errors
    /// If the text is not one move, or the move cannot be made.
    pub fn parse_legal_move(&self, text: &str) -> Result<Move, Error> {
        let is_dosa = self.setup().is_dosa();
        match self.parse_moves(text)?[..] {
            [mv] if is_dosa || mv != Move::Pass => self.clone().play(mv).map(|_| mv),
            _ => Err(not_a_move(format!("write one move, such as {}", if is_dosa { "a1-b1" } else { "h8" }))),
        }
    }
}
