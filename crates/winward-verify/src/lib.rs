//! The certificate format and its checker.

pub mod boards;
pub mod period;
