//! The general engines, for a game that implements [`Game`] in Rust.
//!
//! ```
//! use winward::engines::{Budget, Game, Halt, Moves, solve_all};
//! use winward::Outcome;
//!
//! /// Take one or two coins; whoever cannot move loses.
//! struct Coins;
//!
//! impl Game for Coins {
//!     fn words(&self) -> usize {
//!         1
//!     }
//!
//!     fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
//!         (1..=position[0].min(2)).for_each(|taken| moves.push(&[position[0] - taken]));
//!         Ok(None)
//!     }
//! }
//!
//! let solution = solve_all(&Coins, &[100], &Budget::unlimited())?;
//! assert_eq!(solution.verdict(&Coins, &[99]).outcome, Some(Outcome::Lose));
//! # Ok::<(), Halt>(())
//! ```

pub use winward_core::{Budget, Game, Halt, Lease, Moves, Step};
pub use winward_solve::general::{Engine, Solution, Verdict, solve_all, solve_starts};
