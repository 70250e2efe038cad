//! A proof by what each move does to a few quantities.

use winward_answer::reasoning::Example;
use winward_answer::reasoning::invariant::{Answer, Case, Effect, Invariant, Kind, Members, Quantity, Range, Remark};
use winward_core::{Outcome, Player};
use winward_structure::symbolic::Wide;

use super::formula::clause;
use super::theorem::{claim, example_table};
use super::{heading, paragraph, why_play_ends};
use crate::document::Block;
use crate::notation::{one_line, spell};
use crate::words::{listed, one_of, outcome_adjective};

pub(super) fn explain(proof: &Invariant) -> Vec<Block> {
    let mut blocks = vec![heading("The claim"), paragraph(claim(proof.game.rules(), &proof.claim).unwrap_or_default())];
    let teller = Teller(proof);
    blocks.extend(teller.setting());
    let steps = [
        (Outcome::Lose, "From a lost position, every move leads to a won one"),
        (Outcome::Win, "From a won position, some move leads to a lost one"),
        (Outcome::Draw, "From a drawn position, no move leads to a lost one, and some move keeps the draw"),
    ];
    for (outcome, title) in steps {
        let cases: Vec<&Case> = proof.cases.iter().filter(|case| case.outcome == outcome).collect();
        if !cases.is_empty() {
            blocks.push(heading(title));
            blocks.extend(teller.every_move(&cases).into_iter().chain(teller.answers(&cases)));
        }
    }
    blocks.extend([heading("Play ends"), paragraph(teller.conclusion())]);
    blocks.extend(teller.here().into_iter().flat_map(|text| [heading("This position"), paragraph(text)]));
    blocks
}

/// `a`, or `(a, b)` for several.
fn tuple(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
}

fn definitions<'a>(quantities: impl Iterator<Item = &'a Quantity>) -> Option<String> {
    let each: Vec<String> = quantities
        .filter(|own| own.name != own.formula)
        .map(|own| format!("`{} = {}`", own.name, own.formula))
        .collect();
    (!each.is_empty()).then(|| listed(&each))
}

fn transposed(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect()
}

/// `rows` without each column that is empty below its heading.
fn without_empty_columns(rows: &[Vec<String>]) -> Block {
    let columns: Vec<_> =
        transposed(rows).into_iter().filter(|column| column[1..].iter().any(|cell| !cell.is_empty())).collect();
    Block::Table(transposed(&columns))
}

struct Teller<'a>(&'a Invariant);

impl Teller<'_> {
    fn names(&self) -> String {
        tuple(self.0.quantities.iter().map(|own| own.name.clone()))
    }

    fn class(&self, values: &[Wide]) -> String {
        let shown = |(quantity, value): (&Quantity, &Wide)| {
            let player = value
                .narrowed()
                .and_then(|own| Player::from_number(own.as_int()?))
                .filter(|_| quantity.formula == "mover");
            player.map_or_else(|| value.to_string(), |player| self.0.game.rules().player_name(player))
        };
        tuple(self.0.quantities.iter().zip(values).map(shown))
    }

    /// The names, and the positions that the cases leave out.
    fn setting(&self) -> Vec<Block> {
        let Invariant { range, quantities, helpers, lose, .. } = self.0;
        let mut blocks = Vec::new();
        let mut sentences = Vec::new();
        match range {
            Range::Whole => {}
            Range::Large(condition, small) => {
                let introduction = "The smallest positions can be worked out one by one, each from those before it. They agree with the claim.";
                blocks.extend([paragraph(introduction), example_table(small)]);
                sentences.push(format!("From here on, let `{condition}`."));
            }
            Range::Early(condition) => {
                sentences.push(format!("Play goes on only while `{condition}`, so let that hold."))
            }
        }
        let names = definitions(quantities.iter());
        sentences.extend(names.as_ref().map(|names| format!("Write {names}.")));
        if !sentences.is_empty() && Some(lose) != self.0.claim.lose.as_ref() {
            sentences.push(format!("The claim is then that a position is lost just if `{lose}`."));
        }
        sentences.extend(definitions(helpers.iter()).map(|names| format!("Write also {names}.")));
        sentences.push("Until the proof is done, lost and won are only the claim's names for positions.".to_owned());
        if !matches!(range, Range::Early(_)) {
            sentences.push("The tables are about those at which play goes on.".to_owned());
        }
        blocks.push(paragraph(sentences.join(" ")));
        blocks
    }

    fn members(&self, case: &Case) -> String {
        match &case.members {
            Members::Class(values) => self.class(values),
            Members::Where(condition) => clause(self.0.game.rules(), condition).replace('`', ""),
            Members::All => String::new(),
        }
    }

    fn effect(&self, effect: &Effect) -> String {
        let classes: Vec<String> = effect.classes.iter().map(|class| self.class(class)).collect();
        let terms = tuple(effect.terms.iter().cloned());
        let is_a_run = effect.classes.len() > 2
            && effect
                .classes
                .windows(2)
                .all(|pair| matches!((&pair[0][..], &pair[1][..]), ([Wide::Int(a)], [Wide::Int(b)]) if a + 1 == *b));
        match (&effect.remark, &classes[..]) {
            _ if effect.terms.is_empty() => classes.concat(),
            (_, [first, .., last]) if is_a_run => format!("{terms}, which is from {first} to {last}"),
            (_, [_, ..]) => format!("{terms}, which is {}", one_of(&classes)),
            (Some(Remark::Between(least, most)), _) => format!("{terms}, which is from {least} to {most}"),
            (Some(Remark::Remainder(2, remainder)), _) => {
                format!("{terms}, which is {}", if *remainder == 0 { "even" } else { "odd" })
            }
            (Some(Remark::Remainder(modulus, remainder)), _) => {
                format!("{terms}, which is {remainder} modulo {modulus}")
            }
            (None, _) => terms,
        }
    }

    /// What each kind of move does in `cases`, which are lost or drawn.
    fn every_move(&self, cases: &[&Case]) -> Vec<Block> {
        let outcome = cases[0].outcome;
        if outcome == Outcome::Win {
            return Vec::new();
        }
        let (names, kinds) = (self.names(), &self.0.kinds);
        let column_heading = |case: &&Case| match &case.members {
            Members::Class(_) => format!("from {}", self.members(case)),
            Members::Where(_) => format!("where {}", self.members(case)),
            Members::All => format!("{names} becomes"),
        };
        let cell =
            |case: &Case, kind: usize| case.moves[kind].as_ref().map_or("not legal".to_owned(), |own| self.effect(own));
        // What a move adds to a lone heap is plain from the rules.
        let adds = |(index, quantity): (usize, &Quantity)| {
            let dividend = quantity.dividend.as_ref().filter(|dividend| dividend.contains([' ', '(']))?;
            let changes: Vec<String> = kinds.iter().map(|kind| kind.changes[index].clone()).collect::<Option<_>>()?;
            Some([vec![format!("adds to {dividend}")], changes].concat())
        };
        let mut columns =
            vec![["move".to_owned()].into_iter().chain(kinds.iter().map(|kind| kind.spelling.clone())).collect()];
        columns.extend(self.0.quantities.iter().enumerate().filter_map(adds));
        let has_sums = columns.len() > 1;
        columns.extend(cases.iter().map(|case| {
            [column_heading(case)].into_iter().chain((0..kinds.len()).map(|kind| cell(case, kind))).collect()
        }));
        let rows = if cases.len() > kinds.len().max(3) && !has_sums { columns } else { transposed(&columns) };

        let adjective = outcome_adjective(Some(outcome));
        let mut introduction = match &cases[0].members {
            Members::Class(_) => {
                let classes: Vec<String> = cases.iter().map(|case| self.members(case)).collect();
                format!(
                    "In a {adjective} position `{names}` is {}. The table shows what it is after each move.",
                    one_of(&classes)
                )
            }
            Members::Where(_) => {
                let tests: Vec<String> = cases.iter().map(|case| self.members(case)).collect();
                format!(
                    "The table shows what `{names}` is after each move from a {adjective} position, where {}.",
                    tests.join(", and where ")
                )
            }
            Members::All if outcome == Outcome::Lose => format!("Suppose that `{}`.", self.0.lose),
            Members::All => "Suppose that the position is drawn.".to_owned(),
        };
        for Kind { spelling, choices, .. } in kinds.iter().filter(|kind| !kind.choices.is_empty()) {
            introduction += &format!(" The move `{spelling}` needs `{}`.", choices.join("` and `"));
        }
        for (spelling, guard) in &self.0.guards {
            introduction +=
                &format!(" The entries for `{spelling}` are meant only where `{guard}`, as its rule demands.");
        }
        let result = match outcome {
            Outcome::Lose if self.0.claim.draw.as_deref() != Some("false") => "Each of these is won.".to_owned(),
            _ => format!("After none of these does `{}` hold.", self.0.lose),
        };
        vec![paragraph(introduction), Block::Table(rows), paragraph(result)]
    }

    /// The moves that keep the outcome of `cases`, which are won or drawn.
    fn answers(&self, cases: &[&Case]) -> Vec<Block> {
        let outcome = cases[0].outcome;
        if outcome == Outcome::Lose {
            return Vec::new();
        }
        let names = self.names();
        let first_heading =
            if matches!(cases[0].members, Members::Class(_)) { names.clone() } else { "where".to_owned() };
        let mut rows = vec![vec![
            first_heading,
            "and".to_owned(),
            "play".to_owned(),
            "legal if".to_owned(),
            format!("{names} becomes"),
        ]];
        for case in cases {
            for (index, answer) in case.answers.iter().enumerate() {
                rows.push(self.answer_row(case, answer, index));
            }
        }
        if rows[1..].iter().all(|row| row[0].is_empty()) {
            rows[0][1] = "where".to_owned();
        }
        let answers = || cases.iter().flat_map(|case| &case.answers);
        let range = match (&answers().collect::<Vec<_>>()[..], outcome) {
            ([Answer { before: Some(Remark::Between(least, most)), .. }], Outcome::Win) => {
                Some(paragraph(format!("In a won position `{names}` is from `{least}` to `{most}`.")))
            }
            _ => None,
        };
        let mut result = match outcome {
            Outcome::Win => format!("Each move leaves `{}`, and so a lost position.", self.0.lose),
            _ => "Each of these moves leaves a drawn position.".to_owned(),
        };
        result += if answers().all(|answer| answer.is_always_legal) {
            " Each is legal where it is called for."
        } else if cases
            .iter()
            .filter(|case| case.answers.len() > 1)
            .flat_map(|case| &case.answers)
            .all(|own| own.needs.is_some())
        {
            " Where a case has several moves, at least one is legal: their conditions cannot all fail in that case."
        } else {
            " Where a case has several moves, at least one is legal."
        };
        range.into_iter().chain([without_empty_columns(&rows), paragraph(result)]).collect()
    }

    fn answer_row(&self, case: &Case, answer: &Answer, index: usize) -> Vec<String> {
        let follows_a_condition = index > 0 && case.answers[index - 1].condition.is_some();
        let condition = answer.condition.clone().or(follows_a_condition.then(|| "otherwise".to_owned()));
        let or_else = if index > 0 && !follows_a_condition { "or else " } else { "" };
        let needs = answer.needs.clone().or((!answer.is_always_legal).then(|| "the rules allow it".to_owned()));
        vec![
            if index == 0 { self.members(case) } else { String::new() },
            condition.unwrap_or_default(),
            format!("{or_else}{}", answer.spelling()),
            needs.unwrap_or_default(),
            self.effect(&answer.effect),
        ]
    }

    fn conclusion(&self) -> String {
        let ending = |Example { position, outcome, .. }: &Example| {
            format!("at `{}`, which is {}", one_line(position), outcome_adjective(Some(*outcome)))
        };
        let endings = match &self.0.endings {
            Some(all) => {
                format!("It ends {}, just as the claim says.", all.iter().map(ending).collect::<Vec<_>>().join(", or "))
            }
            None if self.0.game.rules().endings.is_empty() && !self.0.game.is_misere() => {
                "It ends when a player has no move, and loses. A won position has a move, so the claim calls that one lost.".to_owned()
            }
            None => "Wherever it ends, the rules give the result that the claim does.".to_owned(),
        };
        let draws = if self.0.claim.draw.as_deref() == Some("false") {
            ""
        } else {
            " From a drawn position either player can keep the draw, and whoever leaves it hands the other a won position."
        };
        format!(
            "{} {endings} A player who has a won position can move to a lost one, and then gets a won one back. She does so \
             until play ends, and so wins.{draws}",
            why_play_ends(&self.0.ranking)
        )
    }

    fn here(&self) -> Option<String> {
        let here = self.0.here.as_ref()?;
        let (names, values) = (self.names(), self.class(&here.values));
        Some(match &here.answer {
            Some((made, after)) => {
                format!("Here `{names}` is {values}, so play `{}`, which makes it {}.", spell(made), self.class(after))
            }
            None => format!("Here `{names}` is {values}, so the position is lost."),
        })
    }
}
