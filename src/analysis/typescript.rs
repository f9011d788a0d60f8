//! The TypeScript forms of the types that serialize themselves by hand.
#![allow(dead_code, reason = "these types are only described")]

use ts_rs::{Config, TS, TypeVisitor};

use super::{Puzzle, PuzzleKind};
use crate::engine::Score;
use crate::game::{BySide, Named, NamedOpening};

/// Gives a type the TypeScript of the `form` in which it is written.
macro_rules! written_as {
    ([$($generics:tt)*] $type:ty, $form:ty) => {
        impl<$($generics)*> TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(config: &Config) -> String {
                <$form>::name(config)
            }

            fn inline(config: &Config) -> String {
                <$form>::inline(config)
            }

            fn inline_flattened(config: &Config) -> String {
                <$form>::inline_flattened(config)
            }

            fn visit_dependencies(visitor: &mut impl TypeVisitor)
            where
                Self: 'static,
            {
                visitor.visit::<$form>();
                <$form>::visit_generics(visitor);
            }
        }
    };
}

written_as!([T] Named<T>, String);
written_as!([T: TS] BySide<T>, [T; 2]);
written_as!([] Score, WrittenScore);
written_as!([] NamedOpening, WrittenOpening);
written_as!([] Puzzle, WrittenPuzzle);

#[derive(TS)]
#[ts(rename = "Score")]
struct WrittenScore {
    chance: f64,
    score: i32,
    win_in: Option<u32>,
    loss_in: Option<u32>,
}

#[derive(TS)]
#[ts(rename = "NamedOpening")]
struct WrittenOpening {
    code: String,
    name: String,
}

#[derive(TS)]
#[ts(rename = "Puzzle")]
struct WrittenPuzzle {
    position: String,
    to_move: String,
    kind: PuzzleKind,
}
