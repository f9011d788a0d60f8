//! The library's errors as the package's exceptions, and Ctrl-C.

use pyo3::prelude::*;
use stoneline::analysis::Error;
use stoneline::binding::Interrupted;

fn exception(kind: &str, message: String) -> PyErr {
    Python::attach(|py| {
        let made =
            py.import("stoneline.errors").and_then(|errors| errors.call_method1("of_kind", (kind, message)));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}

pub fn refused(error: impl Into<Error>) -> PyErr {
    let error: Error = error.into();
    let kind = serde_json::to_value(error.kind()).unwrap_or_default();
    exception(kind.as_str().unwrap_or_default(), error.to_string())
}

pub fn invalid(error: impl ToString) -> PyErr {
    exception("invalid", error.to_string())
}

/// A file that cannot be opened raises the `OSError` that Python's own functions would.
pub fn failed(error: anyhow::Error) -> PyErr {
    let message = format!("{error:#}");
    match error.root_cause().downcast_ref::<std::io::Error>() {
        Some(cause) => std::io::Error::new(cause.kind(), message).into(),
        None => exception("file", message),
    }
}

/// Runs `work` without the GIL. If it gives up because a signal's handler has raised, so does this.
pub fn interruptibly<T: Send>(py: Python<'_>, work: impl FnOnce(Interrupted) -> T + Send) -> PyResult<T> {
    let mut raised = None;
    let result = py.detach(|| {
        work(&mut || {
            raised = Python::attach(|py| py.check_signals()).err();
            raised.is_some()
        })
    });
    raised.map_or(Ok(result), Err)
}
