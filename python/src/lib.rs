//! `stoneline._native`. It only translates: python/stoneline has the classes that users see.

mod arrays;
mod bot;
mod errors;
mod game;
mod service;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrays::{Batch, read_selfplay},
        bot::BotSession,
        game::Game,
        service::{Service, read_records},
    };
}
