//! Requests in JSON, the network's raw output, and whole files of records.

use std::path::PathBuf;

use pyo3::prelude::*;
use stoneline::binding;

use crate::errors::{failed, interruptibly, invalid, refused};
use crate::game::Game;

#[pyclass(frozen, module = "stoneline._native")]
pub struct Service(binding::Service);

/// The score, the win chance, and each move with its probability.
type Evaluation = (i32, f32, Vec<(String, f32)>);

#[pymethods]
impl Service {
    #[new]
    fn new(
        py: Python<'_>,
        net: Option<PathBuf>,
        book: Option<PathBuf>,
        memory: Option<usize>,
    ) -> PyResult<Self> {
        py.detach(|| binding::Service::new(net.as_deref(), book.as_deref(), memory)).map(Self).map_err(failed)
    }

    fn ask(&self, py: Python<'_>, request: &str) -> PyResult<String> {
        let message =
            interruptibly(py, |is_interrupted| self.0.ask(request, is_interrupted))?.map_err(failed)?;
        message.ok_or_else(|| failed(anyhow::anyhow!("the engine has failed")))
    }

    fn evaluate(&self, py: Python<'_>, game: &Bound<'_, Game>) -> PyResult<Evaluation> {
        let game = game.try_borrow()?.0.game().clone();
        let found = py.detach(|| self.0.evaluate(&game)).map_err(refused)?;
        let policy = found.policy.iter().map(|(mv, probability)| (mv.to_string(), *probability)).collect();
        Ok((found.score.points(), found.score.win_chance(), policy))
    }
}

/// For each game of a `read` request's file: its JSON, or else why it is broken.
#[pyfunction]
pub fn read_records(py: Python<'_>, request: &str) -> PyResult<Vec<(bool, String)>> {
    py.detach(|| {
        let request = serde_json::from_value(request.parse().map_err(invalid)?).map_err(invalid)?;
        let mut games = Vec::new();
        for game in binding::read_records(request).map_err(refused)? {
            games.push(match game {
                Ok(tree) => (true, serde_json::to_string(&tree).map_err(invalid)?),
                Err(error) => (false, error.to_string()),
            });
        }
        Ok(games)
    })
}
