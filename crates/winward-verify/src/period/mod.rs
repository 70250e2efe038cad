//! Periods of heap games.
