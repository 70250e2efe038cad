//! The sentences about what checking found.

use winward_lang::abridged_line;

/// What checking found, with its moves spelt.
pub struct Findings<'a> {
    /// Whether the players have the same moves and goals.
    pub impartial: bool,
    /// Whether all play is known to end.
    pub surely_ends: bool,
    /// The moves to a position that repeats, and those that lead back to it.
    pub cycle: Option<[&'a [String]; 2]>,
    /// The hints that hold at every reachable position.
    pub proved: &'a [String],
    /// The hints that held on every sample.
    pub assumes: &'a [String],
}

impl Findings<'_> {
    /// A line for each finding.
    pub fn to_text(&self) -> String {
        let kind = match self.impartial {
            true => "impartial: both players have the same moves and goals",
            false => "not impartial: it matters whose turn it is",
        };
        let ending = match self.cycle {
            Some([lead, cycle]) => {
                let from = if lead.is_empty() {
                    "From the start".to_owned()
                } else {
                    format!("After {}", abridged_line(lead))
                };
                format!("Play need not end. {from}, this can repeat for ever: {}", abridged_line(cycle))
            }
            None if self.surely_ends => "All play ends.".to_owned(),
            None => "Whether all play ends is unknown.".to_owned(),
        };
        let mut lines = vec!["No error was found in the rules.".to_owned(), format!("The game is {kind}."), ending];
        lines.extend(self.proved.iter().map(|hint| format!("`{hint}` holds at every reachable position.")));
        lines.extend(self.assumes.iter().map(|hint| format!("`{hint}` held on every sample.")));
        lines.join("\n")
    }
}
