//! Turns typed answers into words and pictures. It knows nothing of how an answer was found.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

pub mod claim;
