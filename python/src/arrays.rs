//! Batches of games and self-play files, as bytes that NumPy can view.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use stoneline::binding::{self, SelfPlay};

use crate::errors::{failed, invalid, refused};
use crate::game::Game;

type Bytes<'py> = Bound<'py, PyByteArray>;

#[pyclass(module = "stoneline._native")]
pub struct Batch(binding::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(start: PyRef<'_, Game>, count: usize) -> PyResult<Self> {
        binding::Batch::new(&start.0, count).map(Self).map_err(refused)
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    /// The rewards, and which games have ended. `actions` are 64-bit integers.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<[Bytes<'py>; 2]> {
        let actions: Vec<i64> =
            actions.as_chunks().0.iter().map(|&bytes| i64::from_ne_bytes(bytes)).collect();
        let steps = py.detach(|| self.0.step(&actions)).map_err(refused)?;
        Ok([PyByteArray::new(py, bytemuck::cast_slice(&steps.rewards)), PyByteArray::new(py, &steps.ended)])
    }

    /// All planes, and then all masks.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        let (planes, masks) = self.0.sizes();
        PyByteArray::new_with(py, planes + masks, |bytes| {
            let (planes, masks) = bytes.split_at_mut(planes);
            py.detach(|| self.0.observe(planes, masks));
            Ok(())
        })
    }
}

/// The planes, the masks, the actions and the values.
#[pyfunction]
pub fn read_selfplay<'py>(
    py: Python<'py>,
    paths: Vec<PathBuf>,
    size: &str,
    rule: Option<&str>,
    limit: usize,
) -> PyResult<[Bytes<'py>; 4]> {
    let (size, rule) = (size.parse().map_err(invalid)?, rule.map(str::parse).transpose().map_err(invalid)?);
    let found = py.detach(|| SelfPlay::read(&paths, size, rule, limit)).map_err(failed)?;
    let parts: [&[u8]; 4] = [
        &found.planes,
        &found.masks,
        bytemuck::cast_slice(&found.actions),
        bytemuck::cast_slice(&found.values),
    ];
    Ok(parts.map(|bytes| PyByteArray::new(py, bytes)))
}
