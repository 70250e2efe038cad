//! Turns typed answers into words and pictures. It knows nothing of how an answer was found.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

pub mod answer;
mod automaton;
pub mod check;
pub mod claim;
pub mod document;
pub mod explanation;
pub mod graph;
pub mod notation;
pub mod picture;
pub mod plan;
pub mod proof;
pub mod quotient;
pub mod strategy;
pub mod table;
pub mod value;
pub mod words;
