//! The engines. They solve any [`winward_core::Game`], and know no rules text and no game's name.
//!
//! - [`general`] solves any game, given only its moves.
//! - [`proof`] searches for one answer, with what the kind of game allows.
//! - [`following`] plays a strategy against every reply.
//! - [`monte_carlo`] guesses at a good move where nothing can be solved.
//! - [`impartial`] finds Grundy values, and uses the ways in which a position falls into independent parts.
//! - [`partisan`] finds the values of games in which the players have different moves.
//! - [`sum_graph`] plays any sum as one game.
//! - [`points`] finds the margins of games for points.
//! - [`boards`] has engines for one kind of board game each.
//! - [`saved`] keeps a strong solve on disk, so that it can be resumed and consulted.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod bits;
pub mod boards;
pub mod following;
pub mod general;
pub mod impartial;
mod index;
pub mod monte_carlo;
pub mod partisan;
mod planes;
pub mod points;
pub mod proof;
pub mod saved;
pub mod sum_graph;
