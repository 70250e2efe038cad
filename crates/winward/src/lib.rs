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

mod certificate;
mod check;
pub mod engines;
mod error;
mod explain;
mod impartial;
mod list_file;
mod machine;
mod method;
mod octal;
mod options;
mod picture;
mod play;
mod position;
mod rules;
mod saved;
mod setup;
mod solve;
mod spelling;
mod strategy;
mod table;
mod text;
mod theorem;
mod tree;

pub use certificate::Certificate;
pub use check::{Check, Cycle};
pub use error::Error;
pub use explain::{Approach, Block, Explanation};
pub use list_file::read_list;
pub use method::Method;
pub use options::Options;
pub use picture::Picture;
pub use play::{Choice, Level, Mistake};
pub use position::Position;
pub use rules::{Rules, Settable};
pub use setup::Setup;
pub use solve::{Answer, Ask, Basis, JudgedMove};
pub use strategy::{Kind, Strategy};
pub use table::{Row, Selection, Table};
pub use theorem::{Conjecture, Counterexample, Goal, Proof, Proofs, Status};
pub use tree::{Edge, Node, Pruning, Tree};
pub use winward_core::{Cancel, Limit, Outcome, Player, Progress};
pub use winward_lang::{Diagnostic, List, Report, Value};
pub use winward_solve::general::Counts;
