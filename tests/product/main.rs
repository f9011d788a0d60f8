//! Tests of the library and the two programs, as their users meet them.

mod analysis;
mod board_server;
mod book;
mod book_exchange;
mod book_files;
mod book_games;
mod book_values;
#[cfg(unix)]
mod bots;
mod brain;
#[cfg(unix)]
mod classes;
mod dosa;
mod dosa_attacks;
mod dosa_lessons;
mod dosa_solver;
mod formats;
mod fuzz;
#[cfg(unix)]
mod growth;
mod judge;
mod layers;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod matches;
mod opening_rules;
#[cfg(unix)]
mod outside_engine;
#[cfg(unix)]
mod pages;
mod plain;
mod play;
mod proof_files;
mod proofs;
mod puzzles;
#[cfg(unix)]
mod rating;
mod reading;
mod records;
#[cfg(unix)]
mod referee;
mod reviews;
mod round_trips;
mod rules;
#[cfg(unix)]
mod safety;
mod samples;
mod saving;
mod search;
mod serve;
mod service;
mod solver;
mod stored;
mod support;
mod training;
mod transcripts;
mod yixin;
