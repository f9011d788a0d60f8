//! What the service says of itself.

use serde::Serialize;

use crate::analysis::Analyst;
use crate::dosa::{self, Layout};
use crate::engine::{Isa, MAX_THREADS};
use crate::renju::{Rule, Size};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct About {
    pub(super) program: String,
    kernels: &'static str,
    cores: usize,
    book: bool,
    proof: bool,
    boards: Boards,
}

/// What a set-up may have. Sizes are the least and the most points of a side.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Boards {
    rules: Vec<String>,
    renju_sizes: [usize; 2],
    dosa_sizes: [usize; 2],
    layouts: Vec<String>,
}

impl About {
    pub(super) fn of(analyst: &Analyst) -> Self {
        Self {
            program: concat!("Stoneline ", env!("CARGO_PKG_VERSION")).into(),
            kernels: Isa::detect().name(),
            cores: std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)),
            book: analyst.has_book(),
            proof: analyst.has_proof(),
            boards: Boards {
                rules: Rule::ALL.iter().map(Rule::to_string).collect(),
                renju_sizes: [Size::MIN, Size::MAX],
                dosa_sizes: [dosa::MIN_SIZE, dosa::MAX_SIZE],
                layouts: [Layout::Mirrored, Layout::Rotated].iter().map(Layout::to_string).collect(),
            },
        }
    }
}
