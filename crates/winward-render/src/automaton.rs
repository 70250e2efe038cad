//! A theorem's automaton for people: as a table and as a picture. Letters that can lead to no valid position are left out.

use std::collections::BTreeMap;

use winward_automata::logic::Precision;
use winward_automata::{Automaton, Stop};
use winward_core::{Budget, Label, Outcome};
use winward_lang::Instance;
use winward_structure::symbolic::Coordinates;
use winward_verify::theorem::{Checker, STEPS, Theorem};

use crate::notation::{coordinate_names, title};
use crate::picture::Picture;
use crate::picture::graph::{Edge, Graph, Node, Outline};

/// An automaton with more states than this, or a state with more transitions, is left to the certificate.
const MOST_STATES: usize = 64;
const MOST_STEPS: usize = 16;
const NO_POSITION: i64 = -1;

/// An automaton, state by state.
pub(crate) struct Listed {
    title: String,
    /// How many states there are, and what it reads.
    caption: String,
    states: Vec<State>,
}

struct State {
    output: String,
    /// There is none where the digits so far are no valid position.
    outcome: Option<Outcome>,
    /// A digit for each track, or `*` for any, and the next state.
    steps: Option<Vec<(String, usize)>>,
}

/// `automaton` with the output [`NO_POSITION`] wherever its input is no valid position, as far as that can be told.
fn without_invalid_inputs(instance: &Instance, automaton: &Automaton) -> Result<Automaton, Stop> {
    let mut checker =
        Checker::new(instance, automaton.numeration(), Precision::default(), STEPS, &Budget::unlimited())?;
    let space = checker.compiler.space().clone();
    let invalid = checker.compiler.surely(!checker.sides[0].valid)?;
    let valid = space.well_formed(&space.not(&invalid), &automaton.tracks())?;
    space.combine(automaton, &valid, |output, is_valid| if is_valid == 1 { output } else { NO_POSITION })
}

impl Listed {
    pub(crate) fn new(instance: &Instance, theorem: &Theorem) -> Option<Self> {
        let names = coordinate_names(instance);
        let tracks = Coordinates::new(instance).bounds.len();
        let automaton = Automaton::load(theorem.automaton.as_ref()?, theorem.numeration, tracks).ok()?;
        let is_small = automaton.outputs().len() <= 4 * MOST_STATES;
        let automaton =
            is_small.then(|| without_invalid_inputs(instance, &automaton).ok()).flatten().unwrap_or(automaton);
        let dead = automaton.outputs().iter().enumerate().position(|(state, &output)| {
            output == NO_POSITION && automaton.transitions(state, 1).is_some_and(|steps| steps[0].1 == state)
        });
        let number = |state: usize| state - usize::from(dead.is_some_and(|dead| dead < state));
        let count = automaton.outputs().len() - usize::from(dead.is_some());
        let names = names[..tracks].join(", ");
        let step = |(tests, next): (Vec<(u32, u8)>, usize)| {
            let tested = |track: usize| tests.iter().find(|test| test.0 as usize == track);
            (
                (0..tracks)
                    .map(|track| tested(track).and_then(|test| char::from_digit(test.1.into(), 36)).unwrap_or('*'))
                    .collect(),
                number(next),
            )
        };
        let state = |(state, &output): (usize, &i64)| {
            let label = theorem.states.measure.label(output);
            let output = match label {
                Some(Label::Grundy(value)) => value.to_string(),
                Some(Label::Outcome(outcome)) => outcome.to_string(),
                None => "-".to_owned(),
            };
            let steps = automaton.transitions(state, 4 * MOST_STEPS);
            let steps =
                steps.map(|steps| steps.into_iter().filter(|step| Some(step.1) != dead).map(step).collect::<Vec<_>>());
            State { output, outcome: label.map(Label::outcome), steps: steps.filter(|steps| steps.len() <= MOST_STEPS) }
        };
        Some(Self {
            title: title(instance.rules()).to_owned(),
            caption: format!(
                "It has {count} states, starts in state 0, and reads [{names}] in {}, highest place first.",
                theorem.numeration
            ),
            states: automaton
                .outputs()
                .iter()
                .enumerate()
                .filter(|(state, _)| count <= MOST_STATES && Some(*state) != dead)
                .map(state)
                .collect(),
        })
    }

    pub(crate) fn text(&self) -> String {
        self.states.iter().enumerate().fold(self.caption.clone(), |text, (number, State { output, steps, .. })| {
            let spelt = |steps: &Vec<_>| {
                steps.iter().map(|(letter, next)| format!("{letter} → {next}")).collect::<Vec<_>>().join("  ")
            };
            format!("{text}\n  {number:>2} ({output:>4})  {}", steps.as_ref().map_or("…".to_owned(), spelt))
        })
    }

    pub(crate) fn picture(&self) -> Option<Picture> {
        // The graph wants its nodes in the order in which they are reached.
        let mut order = vec![0];
        let mut nodes = Vec::new();
        while let Some(&number) = order.get(nodes.len()) {
            let State { output, outcome, steps } = self.states.get(number)?;
            let mut letters = BTreeMap::<usize, Vec<&str>>::new();
            for (letter, next) in steps.as_ref()? {
                let to = order.iter().position(|known| known == next).unwrap_or(order.len());
                order.extend((to == order.len()).then_some(*next));
                letters.entry(to).or_default().push(letter);
            }
            nodes.push(Node {
                inner: Picture::of_text(&number.to_string(), 16.0),
                note: Some(output.clone()),
                outline: Outline::from(*outcome),
                edges: letters
                    .into_iter()
                    .map(|(to, letters)| Edge { to, label: letters.join(" "), is_doubled: false })
                    .collect(),
            });
        }
        Some(Graph { nodes }.picture(
            &self.title,
            &[&self.caption, "The state in which it stops gives the answer for the player to move. A * is any digit."],
        ))
    }
}
