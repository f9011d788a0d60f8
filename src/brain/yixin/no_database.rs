//! Yixin-Board's database buttons, in a build without the feature `book`.

use super::command::{Database, Query};
use crate::brain::core::Brain;

pub(super) fn obey(brain: &mut Brain, command: Database) -> anyhow::Result<()> {
    // The board asks for the book's moves after every move.
    if !matches!(command, Database::Query(Query::Moves | Query::MovesAndComment, _)) {
        brain.connection.say("This build of Stoneline has no book.".into());
    }
    Ok(())
}
