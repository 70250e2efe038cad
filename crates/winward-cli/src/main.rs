//! The `winward` command.

fn main() {}
