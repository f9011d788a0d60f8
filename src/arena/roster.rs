//! Decides which engines play, in which places and under which names.

use anyhow::{bail, ensure};

use super::audition::try_all;
use super::growth::{build_difference, has_no_other_files, has_same_arguments};
use super::names::{give_names, own_name, stated_name};
use super::plan::{Entrant, LeftOut, MAX_ENGINES, Plan};
use super::watchdog::Watchdog;

pub(crate) const SKIP_HINT: &str = "--skip-broken lets the others play without it";

struct Candidate {
    entrant: Entrant,
    /// Why it cannot start.
    fault: Option<String>,
}

impl Candidate {
    fn name(&self) -> String {
        if self.entrant.name.is_empty() { own_name(&self.entrant) } else { self.entrant.name.clone() }
    }
}

/// Tries out the engines of `plan`, and names them. Those of the `stored` match keep their places
/// and names. With `skip_broken`, those that cannot start are noted in the plan's history.
pub(crate) fn admit(
    plan: &mut Plan,
    stored: Option<&Plan>,
    skip_broken: bool,
    watchdog: &Watchdog,
) -> anyhow::Result<()> {
    let faults = try_all(plan, watchdog)?;
    let mut candidates = Vec::new();
    for (at, (entrant, fault)) in plan.engines.drain(..).zip(faults).enumerate() {
        let candidate = Candidate { entrant, fault };
        if let Some(fault) = &candidate.fault {
            let path = candidate.entrant.file.path.display();
            let refusal = format!("engine {}, {} ({path}) cannot start: {fault}", at + 1, candidate.name());
            ensure!(skip_broken, "{refusal}\n{SKIP_HINT}");
            ensure!(at > 0 || !plan.gauntlet, "{refusal}\na gauntlet needs its first engine");
        }
        candidates.push(Some(candidate));
    }

    plan.history.any_order |= skip_broken || stored.is_some_and(|stored| stored.history.any_order);
    let known = stored.map_or(&[][..], |stored| &stored.engines);
    let returning = if plan.history.any_order {
        take_returning(known, &mut candidates)
    } else {
        candidates.iter_mut().take(known.len()).map(Option::take).collect()
    };
    for (old, candidate) in known.iter().zip(returning) {
        match candidate {
            Some(Candidate { mut entrant, fault: None }) => {
                if entrant.name.is_empty() && stated_name(&entrant.file.about) == stated_name(&old.file.about)
                {
                    entrant.name.clone_from(&old.name);
                }
                plan.engines.push(entrant);
            }
            Some(Candidate { fault: Some(cause), .. }) => sit_out(plan, old, cause),
            None if skip_broken => sit_out(plan, old, "it is no longer among the engines".into()),
            None => bail!("{} is in this match, but no longer among the engines\n{SKIP_HINT}", old.name),
        }
    }
    for candidate in candidates.into_iter().flatten() {
        let name = candidate.name();
        match candidate.fault {
            Some(cause) => plan.history.left_out.push(LeftOut { name, cause, place: None }),
            None => plan.engines.push(candidate.entrant),
        }
    }

    let causes: String = plan.history.left_out.iter().map(|left_out| format!("\n{left_out}")).collect();
    let absent = plan.history.absent();
    ensure!(plan.engines.len() - absent.len() >= 2, "fewer than two engines can start{causes}");
    ensure!(!plan.gauntlet || !absent.contains(&0), "a gauntlet needs its first engine{causes}");
    ensure!(plan.sprt.is_none() || plan.engines.len() == 2, "an SPRT compares two engines{causes}");
    ensure!(plan.engines.len() <= MAX_ENGINES, "a tournament may have at most {MAX_ENGINES} engines");
    give_names(&mut plan.engines);
    Ok(())
}

/// An engine that is already in the match keeps its place and its games, and plays no more for now.
fn sit_out(plan: &mut Plan, old: &Entrant, cause: String) {
    let place = Some(plan.engines.len());
    let left_out = &mut plan.history.left_out;
    match left_out.iter_mut().find(|known| known.name == old.name) {
        Some(known) => known.place = place,
        None => left_out.push(LeftOut { name: old.name.clone(), cause, place }),
    }
    plan.engines.push(old.clone());
}

/// Takes out the candidate that each `known` engine is, by the surest sign first.
fn take_returning(known: &[Entrant], candidates: &mut [Option<Candidate>]) -> Vec<Option<Candidate>> {
    let signs: [fn(&Entrant, &Entrant) -> bool; 5] = [
        |old, new| old.name == new.name && old.has_command_of(new),
        |old, new| new.name.is_empty() && old.has_command_of(new) && old.limits == new.limits,
        |old, new| old.name == new.name,
        |old, new| {
            let is_same_build = has_same_arguments(old, new) && build_difference(old, new).is_none();
            new.name.is_empty() && is_same_build && has_no_other_files(old, new) && old.limits == new.limits
        },
        Entrant::has_command_of,
    ];
    let mut returning: Vec<Option<Candidate>> = known.iter().map(|_| None).collect();
    for is_same in signs {
        for (old, place) in known.iter().zip(&mut returning).filter(|(_, place)| place.is_none()) {
            *place = candidates.iter_mut().find_map(|slot| slot.take_if(|new| is_same(old, &new.entrant)));
        }
    }
    returning
}
