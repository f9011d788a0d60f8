//! What a game in the terminal says. Renju is in English only.

use crate::analysis::{Concession, Hint, Reason, Threat};
use crate::cli::language::{Language, either, some_names};
use crate::dosa;
use crate::game::{Cause, Ending, Game, Move, spaced, spot_of_cell};
use crate::renju::Rule;

/// What a player can type, other than a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Quit,
    Help,
    Rules,
    Hint,
    Undo,
    Save,
    Resign,
    Draw,
}

/// Without Turkish marks, which not every keyboard has.
pub(super) fn plain(word: &str) -> String {
    let plain = |letter: char| match letter {
        'ı' | 'İ' => 'i',
        'ç' | 'Ç' => 'c',
        other => other.to_ascii_lowercase(),
    };
    word.chars().map(plain).collect()
}

impl Order {
    /// Either language's words work in both.
    pub fn named(word: &str) -> Option<Self> {
        Some(match plain(word).as_str() {
            "quit" | "exit" | "q" | "cik" => Self::Quit,
            "help" | "?" | "yardim" => Self::Help,
            "rules" | "kurallar" => Self::Rules,
            "hint" | "ipucu" => Self::Hint,
            "undo" | "geri" => Self::Undo,
            "save" | "kaydet" => Self::Save,
            "resign" | "terk" => Self::Resign,
            "draw" | "berabere" => Self::Draw,
            _ => return None,
        })
    }
}

impl Language {
    pub(super) fn help(self, game: &Game) -> String {
        let orders = either!(
            self,
            "Or: hint, undo, rules, draw, resign, save FILE, help, quit.",
            "Ya da: ipucu, geri, kurallar, berabere, terk, kaydet DOSYA, yardım, çık."
        );
        if !game.setup().is_dosa() {
            return format!("Make five in a row. Type a point such as h8.\n{orders}");
        }
        either!(
            self,
            "Gather all your stones in one row or column.\n\
             A stone moves exactly as far as its number. Type the number to see where.\n\
             To move, add the target, as in 3 c4.\n{orders}",
            "Bütün taşlarını bir satırda ya da bir sütunda topla.\n\
             Her taş tam numarası kadar gider. Nereye gidebildiğini görmek için numarasını yaz.\n\
             Oynamak için hedefi de ekle, örneğin 3 c4. Tahtada R kırmızı, W beyazdır.\n{orders}"
        )
    }

    pub(super) fn rules(self, game: &Game) -> String {
        let limit = game.setup().planned_limit();
        let draw = either!(
            self,
            "The game is drawn after {limit} moves.",
            "{limit} hamleden sonra oyun berabere biter."
        );
        let rules = match game.setup().rule_and_size() {
            Some((rule, _)) => format!("Black and white place stones in turn. {}", winning_row(rule)),
            None => either!(
                self,
                "You win when all your stones stand in one row or one column, in any order.\n\
                 In a turn, move one stone exactly as many cells as its number: straight, or with one right-angle turn.\n\
                 It jumps over other stones and lands on an empty cell. Nothing is captured.\n\
                 Pass only if no stone can move. A position that occurs for the third time is a draw.",
                "Bütün taşların, hangi sırayla olursa olsun, bir satıra ya da bir sütuna dizilince kazanırsın.\n\
                 Sıran gelince bir taşını tam numarası kadar kare oynat: düz, ya da bir kez dik açıyla dönerek.\n\
                 Taş, öteki taşların üzerinden atlar ve boş bir kareye konar. Taş alınmaz.\n\
                 Yalnızca hiçbir taşın oynayamıyorsa pas geçersin. Aynı konum üçüncü kez oluşursa oyun berabere biter."
            ),
        };
        if limit == 0 { rules } else { format!("{rules}\n{draw}") }
    }

    pub(super) fn reason(self, game: &Game, hint: &Hint) -> String {
        let other = self.side(game, !game.to_move());
        match hint.reason {
            Reason::Finishes => either!(self, "It wins at once.", "Bu hamle hemen kazandırır."),
            Reason::Wins => {
                let line = spaced(&hint.line);
                either!(self, "It wins by force: {line}.", "Rakip ne oynarsa oynasın kazandırır: {line}.")
            }
            Reason::Defends => {
                let threat = spaced(&hint.line);
                either!(
                    self,
                    "It stops {other}'s win by {threat}.",
                    "Rakibin {threat} ile kazanmasını önler."
                )
            }
            Reason::Blocks { rank } => {
                let lane = self.lane(rank);
                either!(
                    self,
                    "It blocks {lane}, which {other} is building.",
                    "Rakibin kurduğu sırayı keser: {lane}."
                )
            }
            Reason::Builds { rank, needs } => {
                let lane = self.lane(rank);
                let moves = self.moves(needs);
                either!(
                    self,
                    "It builds {lane}, which then needs {moves}.",
                    "Sıranı ilerletir: {lane} için {moves} kalır."
                )
            }
            Reason::Delays => either!(
                self,
                "Every move loses, and this one lasts longest.",
                "Her hamle kaybettirir; en uzun dayanan budur."
            ),
            Reason::Waits | Reason::Opening => either!(
                self,
                "Nothing is forced yet, and the engine likes your chances best after it.",
                "Henüz zorunlu bir şey yok; motora göre şansını en iyi bu hamle korur."
            ),
        }
    }

    pub(super) fn warning(self, game: &Game, Threat { line, answers }: &Threat) -> String {
        let other = self.side(game, !game.to_move());
        let first = self.turn(game, line[0]);
        let moves = self.moves(line.len().div_ceil(2));
        let danger = match line.len() {
            1 => either!(
                self,
                "Look out: {other} is about to finish with {first}.",
                "Dikkat: {other}, {first} ile bitirmek üzere."
            ),
            _ => either!(
                self,
                "Look out: {other} can win in {moves}, starting with {first}.",
                "Dikkat: {other}, {first} ile başlayıp {moves}de kazanabilir."
            ),
        };
        match answers.as_deref() {
            Some([]) => either!(self, "{danger} Nothing stops it.", "{danger} Bunu durduracak hamle yok."),
            _ => danger,
        }
    }

    pub(super) fn ending(self, game: &Game, ending: Ending) -> String {
        let winner = ending.winner().map_or("", |side| self.side(game, side));
        match ending.cause() {
            Cause::Line => {
                either!(self, "Game over: {ending}.", "Oyun bitti: {winner} sırasını tamamladı ve kazandı.")
            }
            Cause::Repetition => {
                either!(self, "Game over: {ending}.", "Oyun bitti: aynı konum üç kez oluştu, berabere.")
            }
            _ => either!(self, "Game over: {ending}.", "Oyun bitti: hamle sınırı doldu, berabere."),
        }
    }

    pub(super) fn concession(self, game: &Game, concession: Concession) -> String {
        match concession {
            Concession::Resigned(side) => {
                let [loser, winner] = [side, !side].map(|side| self.side(game, side));
                either!(
                    self,
                    "Game over: {loser} resigns, and {winner} wins.",
                    "Oyun bitti: {loser} terk etti, {winner} kazandı."
                )
            }
            Concession::Drawn => {
                either!(self, "Game over: drawn by agreement.", "Oyun bitti: anlaşmayla berabere.")
            }
        }
    }

    /// Why `text` is no legal move in `game`. `error` says so in English.
    pub(super) fn slip(self, game: &Game, text: &str, error: &dyn std::fmt::Display) -> String {
        if self == Self::English {
            return error.to_string();
        }
        let refusal = |turn: &Move| game.dosa()?.clone().play(turn.dosa().ok()?).err();
        let name = |cell: dosa::Cell| game.spot_name(spot_of_cell(cell));
        match game
            .parse_moves(text)
            .ok()
            .filter(|moves| moves.len() == 1)
            .and_then(|moves| refusal(&moves[0]))
        {
            Some(dosa::Error::Occupied(cell)) => format!("{} dolu", name(cell)),
            Some(dosa::Error::Vacant(cell)) => format!("{} karesinde taş yok", name(cell)),
            Some(dosa::Error::Foreign(cell, _)) => format!("{} karesindeki taş senin değil", name(cell)),
            Some(dosa::Error::Distance(number, moved)) => {
                format!("{number} numaralı taş tam {number} kare gider, {moved} değil")
            }
            Some(dosa::Error::Pass) => "yalnızca hiçbir taşın oynayamıyorsa pas geçebilirsin".into(),
            _ => "taşın numarasını ve tahtadaki bir kareyi yaz, örneğin 1 a2".into(),
        }
    }

    pub(super) fn answers(self, game: &Game, answers: &[Move]) -> String {
        let answers = some_names(game, answers);
        either!(self, "These moves hold: {answers}", "Kurtaran hamleler: {answers}")
    }
}

fn winning_row(rule: Rule) -> &'static str {
    match rule {
        Rule::Renju => {
            "Five in a row wins, and for white also more.\nBlack may not make a double three, a double four or an overline."
        }
        Rule::Freestyle => "Five or more in a row win.",
        Rule::Exact => "Exactly five in a row win; six or more do not.",
        Rule::Caro => "Five or more in a row win, unless enemy stones close both ends of a five.",
        Rule::CaroExact => "Exactly five in a row win, unless enemy stones close both ends.",
    }
}
