//! Finds the canonical form of a game whose options are canonical, by dropping dominated options and bypassing reversible ones.

use winward_core::{Limit, Player};

use super::cut::Cut;
use super::store::{Node, Options};
use super::{Calculator, Form, SIDES, Simple};

/// One step towards a canonical form, with its values as `V`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Simplification<V> {
    /// An option goes, since its player has a better one.
    Dominated {
        /// Whose it is.
        player: Player,
        /// The one that goes.
        option: V,
        /// The better one.
        by: V,
    },
    /// The opponent can answer an option so as to be no worse off than before. It gives way to its player's options from there.
    Reversible {
        /// Whose it is.
        player: Player,
        /// The one that goes.
        option: V,
        /// The answer.
        through: V,
        /// What takes its place.
        replacements: Vec<V>,
    },
    /// Some number is better for each player than any move, so the game is the simplest such number.
    Simplest,
}

impl<V> Simplification<V> {
    /// The same step with its values in another shape.
    pub fn try_map<W, E>(self, mut map: impl FnMut(V) -> Result<W, E>) -> Result<Simplification<W>, E> {
        Ok(match self {
            Self::Dominated { player, option, by } => {
                Simplification::Dominated { player, option: map(option)?, by: map(by)? }
            }
            Self::Reversible { player, option, through, replacements } => Simplification::Reversible {
                player,
                option: map(option)?,
                through: map(through)?,
                replacements: replacements.into_iter().map(map).collect::<Result<_, _>>()?,
            },
            Self::Simplest => Simplification::Simplest,
        })
    }
}

/// The pair that is in order if `player` likes `worse` no more than `better`.
#[inline]
fn for_player(player: Player, worse: Form, better: Form) -> [Form; 2] {
    if player == Player::First { [worse, better] } else { [better, worse] }
}

impl Calculator<'_> {
    /// The form of a number, ups and a nimber.
    pub fn simple(&self, simple: impl Into<Simple>) -> Result<Form, Limit> {
        self.store.simple(simple.into())
    }

    /// The value of the game with these options for Left and for Right. They are left in some other order.
    pub fn game(&mut self, [left, right]: [&mut Vec<Form>; 2]) -> Result<Form, Limit> {
        for options in [&mut *left, &mut *right] {
            options.sort_unstable();
            options.dedup();
        }
        self.charge(1 + left.len() + right.len(), 0)?;
        match self.number_between(left, right).or_else(|| self.mex(left, right)) {
            Some(simple) => self.simple(simple),
            None => self.simplified([left, right], |_| {}),
        }
    }

    /// The same, with the steps that lead there. No option may come twice on a side.
    pub fn game_in_steps(&mut self, options: [&[Form]; 2]) -> Result<(Form, Vec<Simplification<Form>>), Limit> {
        let mut steps = Vec::new();
        let Some(number) = self.number_between(options[0], options[1]) else {
            return Ok((self.simplified(options, |step| steps.push(step))?, steps));
        };
        for player in SIDES {
            self.best_of(player, options[player as usize], &mut |step| steps.push(step))?;
        }
        steps.push(Simplification::Simplest);
        Ok((self.simple(number)?, steps))
    }

    /// The simplest number that is not at most any of `left` nor at least any of `right`, if there is one.
    fn number_between(&self, left: &[Form], right: &[Form]) -> Option<Simple> {
        let low = left.iter().map(|&option| &self.node(option).floor).max();
        let high = right.iter().map(|&option| &self.node(option).ceiling).min();
        low.zip(high).is_none_or(|(low, high)| low < high).then(|| Cut::simplest_between(low, high).into())
    }

    /// The value, if both players have the same options and those differ only in their nimbers.
    fn mex(&self, left: &[Form], right: &[Form]) -> Option<Simple> {
        let number = &self.as_simple(*left.first().filter(|_| left == right)?)?.number;
        let nimber_of = |&option: &Form| {
            self.as_simple(option).filter(|own| own.ups == 0 && own.number == *number).map(|own| own.nimber)
        };
        let mut nimbers: Vec<u64> = left.iter().map(nimber_of).collect::<Option<_>>()?;
        nimbers.sort_unstable();
        let nimber = nimbers.iter().zip(0..).take_while(|(own, place)| *own == place).count() as u64;
        Some(Simple { nimber, ..number.clone().into() })
    }

    /// The game must be no number.
    fn simplified(
        &mut self,
        options: [&[Form]; 2],
        mut watch: impl FnMut(Simplification<Form>),
    ) -> Result<Form, Limit> {
        let mut best = [
            self.best_of(Player::First, options[0], &mut watch)?,
            self.best_of(Player::Second, options[1], &mut watch)?,
        ];
        // No step changes the value, so the game as it is now serves for all comparisons.
        let pending = Node::of_options(best.clone(), self.store);
        self.notes.comparisons.pending.clear();
        for player in SIDES {
            self.bypass_all(player, &mut best[player as usize], &pending, &mut watch)?;
        }
        self.canonical(best)
    }

    /// The form with these options, which are canonical and those of no number.
    pub(super) fn canonical(&self, options: [Options; 2]) -> Result<Form, Limit> {
        let simples = |own: &Options| own.iter().map(|&option| self.as_simple(option)).collect::<Option<Vec<_>>>();
        let is_infinitesimal = self.node(options[0][0]).floor.number == self.node(options[1][0]).ceiling.number;
        let simple = is_infinitesimal.then(|| Simple::with_options(&simples(&options[0])?, &simples(&options[1])?));
        simple.flatten().map_or_else(|| self.store.compound(options), |simple| self.simple(simple))
    }

    fn best_of(
        &mut self,
        player: Player,
        options: &[Form],
        watch: &mut impl FnMut(Simplification<Form>),
    ) -> Result<Options, Limit> {
        let mut best = Options::new();
        for &option in options {
            self.offer(player, option, &mut best, watch)?;
        }
        Ok(best)
    }

    /// Adds `new` to `best` unless one there is as good, and drops those that it beats.
    #[inline]
    fn offer(
        &mut self,
        player: Player,
        new: Form,
        best: &mut Options,
        watch: &mut impl FnMut(Simplification<Form>),
    ) -> Result<(), Limit> {
        self.charge(best.len() / 4, 0)?;
        for &old in best.iter() {
            if self.is_in_order(for_player(player, new, old), None)? {
                (new != old).then(|| watch(Simplification::Dominated { player, option: new, by: old }));
                return Ok(());
            }
        }
        for index in (0..best.len()).rev() {
            if self.is_in_order(for_player(player, best[index], new), None)? {
                watch(Simplification::Dominated { player, option: best.remove(index), by: new });
            }
        }
        best.push(new);
        Ok(())
    }

    fn bypass_all(
        &mut self,
        player: Player,
        best: &mut Options,
        pending: &Node,
        watch: &mut impl FnMut(Simplification<Form>),
    ) -> Result<(), Limit> {
        let mut irreversible = Options::new();
        while let Some(index) = best.iter().position(|option| !irreversible.contains(option)) {
            let Some(through) = self.reversal(player, best[index], pending)? else {
                irreversible.push(best[index]);
                continue;
            };
            let replacements = self.options(through, player)?;
            watch(Simplification::Reversible {
                player,
                option: best.remove(index),
                through,
                replacements: replacements.to_vec(),
            });
            for &replacement in replacements {
                self.offer(player, replacement, best, watch)?;
            }
        }
        Ok(())
    }

    /// The opponent's answer to `option` that reverses it, if there is one.
    #[inline]
    fn reversal(&mut self, player: Player, option: Form, pending: &Node) -> Result<Option<Form>, Limit> {
        // In a game that is no number, a number that could be reversed is dominated too.
        if self.as_simple(option).is_some_and(Simple::is_number) {
            return Ok(None);
        }
        for &answer in self.options(option, player.other())? {
            if self.is_in_order(for_player(player, answer, Form::PENDING), Some(pending))? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }
}
