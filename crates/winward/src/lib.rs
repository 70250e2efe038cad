//! Winward solves two-player games of perfect information from a few lines of rules.
//!
//! Load [`Rules`], describe a start with a [`Setup`], and ask it a question:
//!
//! ```
//! use winward::{Ask, Options, Outcome, Rules, Setup};
//!
//! let rules = Rules::parse("coins", "state n: nat = 10\nmove take(t in 1..3): n -= t")?;
//! let answer = Setup::new(rules).set("n", 21).solve(&Ask::new().moves(true), &Options::new())?;
//! assert_eq!(answer.outcome, Some(Outcome::Win));
//! assert_eq!(answer.best(), Some(vec!["take(1)"]));
//! # Ok::<(), winward::Error>(())
//! ```
//!
//! A limit never changes an answer: it leaves a field empty. To solve a game that is written in Rust, see [`engines`].

// This crate holds no game logic. It hands questions to `winward-plan`, and shows the typed answers as views whose
// words come from `winward-render`. A module imports only from those in its own group or an earlier one, never in a circle.

mod error;
mod machine;
mod octal;
mod picture;
mod plan;
mod text;

mod certificate;
pub mod engines;
mod game_value;
mod list_file;
mod options;
mod position;
mod rules;
mod setup;

mod answer;
mod ask;
mod board;
mod check;
mod explain;
mod play;
mod proof;
mod quotient;
mod strategy;
mod table;
mod tree;

pub use answer::{Answer, Basis, Guess, JudgedMove};
pub use ask::Ask;
pub use certificate::Certificate;
pub use check::{Check, Cycle};
pub use error::Error;
pub use explain::{Approach, Block, Explanation};
pub use game_value::GameValue;
pub use list_file::{ListFile, read_list};
#[doc(hidden)]
pub use machine::{default_memory, resident_bytes};
#[doc(hidden)]
pub use options::Database;
pub use options::Options;
pub use picture::Picture;
pub use plan::Plan;
pub use play::{Choice, Level, Mistake};
pub use position::Position;
pub use proof::{Conjecture, Counterexample, Goal, Proof, Proofs, Status};
pub use quotient::Quotient;
pub use rules::{Rules, Settable};
pub use setup::Setup;
pub use strategy::{Kind, Strategy};
pub use table::{Row, Selection, Table};
pub use tree::{Edge, Node, Pruning, Tree};
pub use winward_answer::plan::Method;
#[doc(hidden)]
pub use winward_core::STACK_BYTES;
pub use winward_core::{Cancel, Counts, Limit, Outcome, Player, Progress};
pub use winward_lang::{Diagnostic, List, Report, Value};
#[doc(hidden)]
pub use winward_plan::{Cluster, dismiss};

// Callers may send results to other threads and hold them across `catch_unwind`. These traits are part of the
// interface, and a change to a private field could remove them unnoticed.
const _: () = {
    const fn is_plain_data<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    is_plain_data::<(Answer, GameValue, Position, Proof, Proofs, Node, Tree)>();
};
