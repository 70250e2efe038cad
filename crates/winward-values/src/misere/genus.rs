//! Conway's genus.

use std::fmt;

/// A game's Grundy value, and its misère Grundy values beside no heap of two, one, two and so on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    normal: u32,
    /// Up to the first two that alternate for ever.
    misere: Vec<u32>,
}

fn mex(values: impl Iterator<Item = u32>) -> u32 {
    let mut values: Vec<u32> = values.collect();
    values.sort_unstable();
    values.dedup();
    values.iter().zip(0..).take_while(|(own, place)| *own == place).count() as u32
}

impl Genus {
    /// That of a game whose options have these.
    pub fn of_options(options: &[&Self]) -> Self {
        let among_options = |twos: usize| options.iter().map(move |option| option.beside(twos));
        let settled = options.iter().map(|option| option.misere.len()).max().unwrap_or(0);
        let mut misere = vec![if options.is_empty() { 1 } else { mex(among_options(0)) }];
        let alternates = |misere: &[u32]| matches!(misere, [.., earlier, _, last] if earlier == last);
        // Once the options alternate, each value follows from the one before and the parity, so one repetition shows the period.
        while misere.len() <= settled || !alternates(&misere) {
            // A heap of two can be taken, or made a heap of one, which changes the last bit.
            let before = misere[misere.len() - 1];
            misere.push(mex(among_options(misere.len()).chain([before, before ^ 1])));
        }
        while alternates(&misere) {
            misere.pop();
        }
        Self { normal: mex(options.iter().map(|option| option.normal)), misere }
    }

    fn beside(&self, twos: usize) -> u32 {
        let first_repeating = self.misere.len() - 2;
        self.misere[twos.checked_sub(first_repeating).map_or(twos, |beyond| first_repeating + beyond % 2)]
    }

    /// Whether the player to move loses it in misère play.
    pub fn is_lost(&self) -> bool {
        self.misere[0] == 0
    }
}

impl fmt::Display for Genus {
    /// A value of two digits stands in brackets.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.normal)?;
        self.misere.iter().try_for_each(|value| if *value < 10 { write!(f, "{value}") } else { write!(f, "({value})") })
    }
}
