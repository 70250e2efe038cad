//! Checked rules as a game over packed positions, in native code where that pays.
