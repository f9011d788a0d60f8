//! Gathers a match's engines: those of `--engine`, and then those of `--bots`.

use anyhow::{bail, ensure};

use super::arguments::Match;
use super::engines::EngineOptions;
use super::limits::LimitOptions;
use crate::arena::bots::{self, Bot};
use crate::arena::plan::{Entrant, LeftOut, MAX_ENGINES, Plan};
use crate::arena::roster::SKIP_HINT;
use crate::cli::output::Usage;

#[derive(Default)]
pub(super) struct Entrants {
    pub found: Vec<Entrant>,
    /// Those whose program does not exist or is unclear.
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
        let (bots, unclear) = options.bots.as_deref().map(bots::find).transpose()?.unwrap_or_default();
        entrants.add_bots(&bots, shared, known, options.skip_broken)?;

        let own = EngineOptions::own_brain();
        // The place of a bot that has played is not open when that bot is gone.
        let is_begun_class = options.bots.is_some() && !known.is_empty();
        let taken = if is_begun_class { 2 } else { entrants.found.len() + entrants.left_out.len() };
        let open_places = 2_usize.saturating_sub(taken);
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
        entrants.left_out.extend(unclear);
        Ok(entrants)
    }

    fn leave_out(&mut self, name: String, error: &anyhow::Error) {
        self.left_out.push(LeftOut { name, cause: format!("{error:#}"), place: None });
    }

    fn add_bots(
        &mut self,
        bots: &[Bot],
        shared: &LimitOptions,
        known: &[Entrant],
        skip_broken: bool,
    ) -> anyhow::Result<()> {
        for bot in bots {
            let (file, arguments) = match bot.locate() {
                Ok(command) => command,
                Err(error) => {
                    ensure!(skip_broken, "{} cannot start: {error:#}\n{SKIP_HINT}", bot.name);
                    self.leave_out(bot.name.clone(), &error);
                    continue;
                }
            };
            let limits = shared.clone().allowance()?;
            let mut entrant = Entrant { name: bot.name.clone(), arguments, limits, file };
            // One that has played keeps its name. Other namesakes keep their endings.
            if let Some(old) = known.iter().find(|old| old.has_command_of(&entrant)) {
                entrant.name.clone_from(&old.name);
            } else if bots.iter().filter(|other| other.name == bot.name).count() > 1 {
                entrant.name.clone_from(&bot.file_name);
            }
            self.found.push(entrant);
        }
        Ok(())
    }
}
