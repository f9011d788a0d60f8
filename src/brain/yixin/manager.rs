//! What Yixin-Board means by Piskvork's commands.

use super::display::Display;
use crate::brain::core::{Brain, Search};
use crate::brain::manager::Manager;
use crate::brain::reporter::{Messages, Reporter};
use crate::game::Trust;
use crate::protocol::info::{Info, Rules};
use crate::protocol::reply::Reply;
use crate::renju::Rule;

/// What Piskvork means by `INFO rule 2`. The board means renju.
const RULE_2: Rules = Rules { rule: Rule::Freestyle, continuous: true };

pub(crate) struct YixinBoard;

impl Manager for YixinBoard {
    fn set(&self, brain: &mut Brain, info: Info) -> anyhow::Result<()> {
        match info {
            Info::Rule(Ok(RULE_2)) => brain.set(Info::Rule(Ok(Rules::of(Rule::Renju)))),
            _ => brain.set(info),
        }
    }

    /// The board sends START before every position, so the hash table and the blocked points stay.
    fn start(&self, brain: &mut Brain, width: usize, height: usize) -> anyhow::Result<()> {
        brain.start(width, height)
    }

    /// A person asks again to get a deeper search, so the book's estimates are not played. Each search is kept.
    fn think(&self, brain: &mut Brain, lines: usize) -> anyhow::Result<Reply> {
        let (mv, search) = brain.choose(lines, Trust::OnlyCertain, &*self.reporter(brain))?;
        if let Some(Search { report, excluded }) = search
            && brain.uses_book()
            && !brain.settings.is_book_read_only
        {
            brain.book.remember(brain.state.game()?, report, lines, excluded);
        }
        brain.tell_book_notes();
        brain.answer(mv)
    }

    /// The board asks for details. A script that only borrows its commands keeps the usual lines.
    fn reporter(&self, brain: &Brain) -> Box<dyn Reporter> {
        match brain.state.extent() {
            Some((rows, _)) if brain.settings.detail != 0 => {
                Box::new(Display::new(&brain.settings, rows as u32))
            }
            _ => Box::new(Messages::new(&brain.settings)),
        }
    }
}
