//! Winward.
