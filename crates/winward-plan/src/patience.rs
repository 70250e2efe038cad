//! How long work may go on that would never end by itself, or that an answer can do without.
//!
//! No method has a clock of its own. These are all the limits on time that the user did not set.

use std::time::Duration;

use winward_core::Budget;

/// Looking for a theorem where nothing else can answer. The search for a pattern has no natural end.
const FOR_A_THEOREM: Duration = Duration::from_secs(60);
/// The same where a search has had its chance too. It is several times what the benchmark's slowest theorem takes.
const FOR_A_THEOREM_BESIDE_A_SEARCH: Duration = Duration::from_secs(20);
/// Looking for a formula, when the answer is known and a table would do to show it.
const FOR_A_FORMULA: Duration = Duration::from_secs(5);
/// Looking for a pattern to guess by; and what the other methods get first, within which most answers come.
const FOR_A_GUESS: Duration = Duration::from_secs(3);
const BEFORE_A_GUESS: Duration = Duration::from_secs(2);
/// Looking for the winning move as a formula, once a theorem is proved.
const FOR_A_REPLY: Duration = Duration::from_secs(2);
/// Looking for a detail that is left out if it is not found, such as the fastest of several wins.
const FOR_A_DETAIL: Duration = Duration::from_secs(1);

/// The user's limit if there is one, since that says how long they will wait.
fn unless_timed(budget: &Budget, default: Duration) -> Budget {
    if budget.time_left().is_some() { budget.clone() } else { budget.clone().with_time(default) }
}

/// At most half of the time that is left, so that what comes after still has some.
fn share_of(budget: &Budget, most: Duration) -> Budget {
    budget.clone().with_time(budget.time_left().map_or(most, |left| most.min(left / 2)))
}

pub(crate) fn for_a_theorem(budget: &Budget) -> Budget {
    unless_timed(budget, FOR_A_THEOREM)
}

/// A quotient may be infinite. Some time is left for checking the one that was reached.
pub(crate) fn for_a_quotient(budget: &Budget) -> Budget {
    budget.clone().with_time(budget.time_left().map_or(FOR_A_THEOREM, |left| left / 4 * 3))
}

pub(crate) fn for_a_theorem_beside_a_search(budget: &Budget) -> Budget {
    unless_timed(budget, FOR_A_THEOREM_BESIDE_A_SEARCH)
}

pub(crate) fn for_a_formula(budget: &Budget) -> Budget {
    share_of(budget, FOR_A_FORMULA)
}

/// For each kind of proof that an explanation tries. A user who sets a limit lets each have a third of what is left.
pub(crate) fn for_an_argument(budget: &Budget) -> Budget {
    budget.clone().with_time(budget.time_left().map_or(FOR_A_FORMULA, |left| left / 3))
}

/// For the theorem that an explanation is asked to rest on. If there is none, time is left to explain the one game.
pub(crate) fn for_a_family(budget: &Budget) -> Budget {
    share_of(budget, budget.time_left().unwrap_or(FOR_A_THEOREM))
}

pub(crate) fn for_a_guess(budget: &Budget) -> Budget {
    share_of(budget, FOR_A_GUESS)
}

pub(crate) fn before_a_guess(budget: &Budget) -> Duration {
    budget.time_left().map_or(BEFORE_A_GUESS, |left| BEFORE_A_GUESS.min(left / 8))
}

pub(crate) fn for_a_reply(budget: &Budget) -> Duration {
    budget.time_left().map_or(FOR_A_REPLY, |left| FOR_A_REPLY.min(left / 8))
}

pub(crate) fn for_a_detail(budget: &Budget) -> Budget {
    share_of(budget, FOR_A_DETAIL)
}

/// For work that takes no time if it succeeds at all. It is granted even once a limit has been reached.
pub(crate) fn for_a_last_look(budget: &Budget) -> Budget {
    budget.or_grace().with_time(Budget::GRACE)
}
