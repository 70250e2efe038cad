//! Questions and answers, as types. The planner makes these, and `winward-render` turns them into words and pictures.
//! Neither crate knows the other.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod answer;
mod check;
mod evidence;
mod graph;
mod notation;
mod part;
pub mod plan;
mod position;
pub mod proof;
pub mod quotient;
pub mod reasoning;
mod starts;
pub mod strategy;
mod table;

pub use answer::{
    Answer, Assessment, BestPlay, Depth, Guess, JudgedMove, MoveList, MovesWanted, Nimber, Theory, Wanted, Worth,
};
pub use check::{Check, Cycle, Hint};
pub use evidence::{Engine, Evidence, Ground};
pub use graph::{Edge, Graph, Node};
pub use notation::split_moves;
pub use part::{Chosen, Left, Part};
pub use position::{Move, Position};
pub use starts::Starts;
pub use table::{MOST_GRUNDY_CLASSES, Row, Selection, Table, Tally};
