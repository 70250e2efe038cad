//! Winward's rules language.
//!
//! [`Rules::parse`] turns text into a checked [`tree`]. [`Instance::new`] fixes the params and the start, and an
//! [`Interpreter`] plays the result. The interpreter defines what the language means.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

pub mod adjacency;
mod cells;
mod check;
mod diagnostic;
mod domain;
pub mod graphs;
mod instance;
mod interpret;
mod list;
pub mod numbers;
mod position;
mod rules;
mod setting;
mod source;
mod suggest;
mod syntax;
pub mod tree;
mod value;
mod value_game;

pub use diagnostic::{Diagnostic, Error, Report};
pub use domain::Domain;
pub use instance::Instance;
pub use interpret::{Advice, Expansion, Interpreter, MAX_LIST_SIZE, Successor};
pub use list::{List, permuted_places};
pub use position::{Move, Position, abridged_line};
pub use rules::{Formula, Rules};
pub use setting::{Graphs, Setting, Template, Written};
pub use source::{Source, Span, unbracketed};
pub use suggest::nearest;
pub use syntax::{highlight, without_comments};
pub use value::Value;
pub use value_game::read_value;
