//! Engines for boards too large to list.

pub mod hex;
