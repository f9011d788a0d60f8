//! Gathers a match's engines: those of `--engine`, and then those of `--bots`.

use std::path::Path;

use anyhow::{bail, ensure};

use super::arguments::Match;
use super::engines::EngineOptions;
use super::limits::LimitOptions;
use crate::arena::bots;
use crate::arena::plan::{Entrant, LeftOut, MAX_ENGINES, Plan};
use crate::arena::roster::SKIP_HINT;
use crate::cli::output::{Usage, warn};

#[derive(Default)]
pub(super) struct Entrants {
    pub found: Vec<Entrant>,
    /// Those whose program does not exist.
    pub left_out: Vec<LeftOut>,
}

impl Entrants {
    /// Stoneline's own brain fills the first two places if they are open.
    pub fn gather(options: &Match, shared: &LimitOptions, stored: Option<&Plan>) -> anyhow::Result<Self> {
        let is_dosa = options.board.is_dosa();
        let known = stored.map_or(&[][..], |stored| &stored.engines);
        let mut entrants = Self::default();
        for (engine, number) in options.engines.iter().zip(1..) {
            match engine.clone().entrant(shared, is_dosa) {
                Ok(entrant) => entrants.found.push(entrant),
                Err(error) if error.is::<Usage>() || (options.gauntlet && number == 1) => {
                    return Err(error.context(format!("engine {number}")));
                }
                Err(error) if options.skip_broken => entrants.leave_out(engine.name_unseen(), &error),
                Err(error) => bail!("engine {number}: {error:#}\n{SKIP_HINT}"),
            }
        }
        if let Some(folder) = &options.bots {
            entrants.add_bots(folder, shared, known, options.skip_broken)?;
        }

        let own = EngineOptions::own_brain();
        let open_places = 2_usize.saturating_sub(entrants.found.len() + entrants.left_out.len());
        for _ in 0..open_places {
            entrants.found.push(own.clone().entrant(shared, is_dosa)?);
        }
        // It stays in a match where it was a lone bot's opponent.
        if open_places == 0 && options.engines.is_empty() {
            let own = own.entrant(shared, is_dosa)?;
            if known.iter().any(|old| old.arguments == own.arguments) {
                entrants.found.push(own);
            }
        }
        ensure!(
            entrants.found.len() <= MAX_ENGINES,
            Usage(format!("a tournament may have at most {MAX_ENGINES} engines"))
        );
        Ok(entrants)
    }

    fn leave_out(&mut self, name: String, error: &anyhow::Error) {
        self.left_out.push(LeftOut { name, cause: format!("{error:#}"), place: None });
    }

    fn add_bots(
        &mut self,
        folder: &Path,
        shared: &LimitOptions,
        known: &[Entrant],
        skip_broken: bool,
    ) -> anyhow::Result<()> {
        let limits = shared.clone().allowance()?;
        let (bots, notes) = bots::find(folder)?;
        for note in &notes {
            warn(note);
        }
        for bot in &bots {
            let (file, arguments) = match bot.locate() {
                Ok(command) => command,
                Err(error) => {
                    ensure!(skip_broken, "{} cannot start: {error:#}\n{SKIP_HINT}", bot.name);
                    self.leave_out(bot.name.clone(), &error);
                    continue;
                }
            };
            let mut entrant = Entrant { name: bot.name.clone(), arguments, limits: limits.clone(), file };
            // Namesakes keep their endings, except one that has already played without it.
            let has_namesake = bots.iter().filter(|other| other.name == bot.name).count() > 1;
            if has_namesake && !known.iter().any(|old| old.name == bot.name && old.has_command_of(&entrant)) {
                entrant.name.clone_from(&bot.file_name);
            }
            self.found.push(entrant);
        }
        Ok(())
    }
}
