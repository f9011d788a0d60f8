//! A game of either kind.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict, PyList, PyString, PyTuple};
use stoneline::binding::Played;
use stoneline::game::{Move, SetupSpec, Side, Spot};
use stoneline::renju::{Foul, Size};

use crate::errors::{invalid, refused};

/// The names of all points, since making a list of them anew would take most of a move's time.
static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();

#[pyclass(subclass, module = "stoneline._native")]
pub struct Game(pub Played);

impl Game {
    fn spot_names<'py>(&self, py: Python<'py>) -> impl Fn(Spot) -> Bound<'py, PyString> {
        let names = NAMES.get_or_init(py, || {
            let rows = (1..=Size::MAX)
                .flat_map(|row| ('a'..).take(Size::MAX).map(move |letter| format!("{letter}{row}")));
            rows.map(|name| PyString::intern(py, &name).unbind()).collect()
        });
        let (_, height) = self.0.game().setup().extent();
        move |Spot { x, y }| names[(height - 1 - y) as usize * Size::MAX + x as usize].bind(py).clone()
    }

    fn list<'py>(&self, py: Python<'py>, moves: Vec<Move>) -> PyResult<Bound<'py, PyList>> {
        let spot_name = self.spot_names(py);
        let name =
            |mv: Move| mv.spot().map_or_else(|| PyString::new(py, &self.0.game().name(mv)), &spot_name);
        PyList::new(py, moves.into_iter().map(name))
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.0.game().setup().side_name(side)
    }
}

#[pymethods]
impl Game {
    /// The arguments are for `__init__`, so that a subclass may have others.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> Self {
        Self(Played::default())
    }

    /// Becomes the game of a `position` and its `setup` in JSON. Returns how many moves came after its end.
    fn _parse(&mut self, position: &str, setup: &str) -> PyResult<usize> {
        let spec: SetupSpec = serde_json::from_value(setup.parse().map_err(invalid)?).map_err(invalid)?;
        let (played, left_out) = Played::parse(position, &spec).map_err(refused)?;
        self.0 = played;
        Ok(left_out)
    }

    fn _become(&mut self, other: PyRef<'_, Self>) {
        self.0.clone_from(&other.0);
    }

    /// Makes a move, such as "h8" or "a1-b1". A foul is a move that loses the game.
    #[pyo3(signature = (name, /))]
    fn play(&mut self, name: &str) -> PyResult<()> {
        self.0.play(name).map_err(refused)
    }

    /// Takes back the last move, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        self.0.undo().map_err(refused)
    }

    /// The moves that the side to move can make without a foul.
    ///
    /// Black who has only forbidden points left must foul, and then gets those.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, self.0.playable_moves())
    }

    /// Each point that is forbidden to black, with "double three", "double four" or "overline".
    fn fouls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (fouls, spot_name) = (PyDict::new(py), self.spot_names(py));
        for (point, foul) in self.0.game().renju().map(|position| position.fouls()).unwrap_or_default() {
            let reason = match foul {
                Foul::DoubleThree => pyo3::intern!(py, "double three"),
                Foul::DoubleFour => pyo3::intern!(py, "double four"),
                Foul::Overline => pyo3::intern!(py, "overline"),
            };
            fouls.set_item(Move::from(point).spot().map(&spot_name), reason)?;
        }
        Ok(fouls)
    }

    /// The moves so far.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, self.0.game().moves())
    }

    /// "black", "white", or in DOSA "red".
    #[getter]
    fn to_move(&self) -> &'static str {
        self.0.game().mover_name()
    }

    /// The two sides, with black or red first.
    #[getter]
    fn sides(&self) -> (&'static str, &'static str) {
        (self.side_name(Side::First), self.side_name(Side::Second))
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.game().ending().is_some()
    }

    /// The position in words, with its moves.
    #[getter]
    fn position(&self) -> String {
        self.0.words()
    }

    /// The action that stands for a move in a network's output.
    #[pyo3(signature = (name, /))]
    fn action_of(&self, name: &str) -> PyResult<usize> {
        self.0.action_of(name).map_err(refused)
    }

    /// The move that an action stands for.
    fn move_of(&self, action: i64) -> PyResult<String> {
        self.0.move_of(action).map_err(refused)
    }

    fn _setup(&self) -> PyResult<String> {
        serde_json::to_string(&SetupSpec::of(self.0.game().setup())).map_err(invalid)
    }

    fn _ending(&self) -> PyResult<Option<(Option<&'static str>, String)>> {
        let Some(ending) = self.0.game().ending() else { return Ok(None) };
        let cause = serde_json::to_value(ending.cause()).and_then(serde_json::from_value).map_err(invalid)?;
        Ok(Some((ending.winner().map(|side| self.side_name(side)), cause)))
    }

    fn _stones(&self) -> Vec<(String, &'static str, Option<usize>)> {
        let game = self.0.game();
        game.stones()
            .into_iter()
            .map(|stone| (game.spot_name(stone.spot), self.side_name(stone.side), stone.number))
            .collect()
    }

    fn _symmetries(&self) -> Vec<Vec<(String, String)>> {
        let names = |(from, to)| (self.0.game().spot_name(from), self.0.game().spot_name(to));
        self.0.symmetries().into_iter().map(|image| image.into_iter().map(names).collect()).collect()
    }

    fn _diagram(&self) -> String {
        self.0.diagram()
    }

    fn _shape(&self) -> ([usize; 3], usize) {
        self.0.shape()
    }

    fn _observe<'py>(&self, py: Python<'py>) -> [Bound<'py, PyByteArray>; 2] {
        let (planes, mask) = self.0.observe();
        [PyByteArray::new(py, &planes), PyByteArray::new(py, &mask)]
    }
}
