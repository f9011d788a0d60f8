//! The brain's protocol, for a bot whose moves Python chooses.

use pyo3::prelude::*;
use stoneline::binding::{self, BotEvent};

use crate::errors::{failed, interruptibly};
use crate::game::Game;

#[pyclass(frozen, module = "stoneline._native")]
pub struct BotSession(binding::BotSession);

#[derive(IntoPyObject)]
enum Event {
    Output(Vec<u8>),
    /// With the seconds, the nodes and the depth that the move may take.
    Turn(Py<Game>, Option<f64>, Option<u64>, Option<u32>),
}

#[pymethods]
impl BotSession {
    #[new]
    fn new(name: String, is_dosa: bool) -> PyResult<Self> {
        binding::BotSession::start(name, is_dosa).map(Self).map_err(failed)
    }

    fn feed(&self, py: Python<'_>, bytes: &[u8]) {
        py.detach(|| self.0.feed(bytes));
    }

    fn next_event(&self, py: Python<'_>) -> PyResult<Option<Event>> {
        Ok(match interruptibly(py, |is_interrupted| self.0.next_event(is_interrupted))? {
            None => None,
            Some(BotEvent::Output(bytes)) => Some(Event::Output(bytes)),
            Some(BotEvent::Turn(game, limits)) => {
                let seconds = limits.time.map(|time| time.as_secs_f64());
                Some(Event::Turn(Py::new(py, Game(*game))?, seconds, limits.nodes, limits.depth))
            }
        })
    }

    fn answer(&self, name: String) {
        self.0.answer(Ok(name));
    }

    fn fail(&self, cause: String) {
        self.0.answer(Err(cause));
    }
}
