//! A case analysis: forced moves run on in one paragraph, and each fork begins numbered cases.

use rustc_hash::FxHashMap;
use winward_answer::Position;
use winward_answer::reasoning::Played;
use winward_answer::reasoning::analysis::{Analysis, Case, Defence, Options, Symmetry, Threat};
use winward_core::{Budget, Outcome};
use winward_lang::{Error, Instance};

use super::{figure, heading, move_in_full, move_name, paragraph, who, who_first};
use crate::document::Block;
use crate::notation::{cell_name, square_name};
use crate::picture::marked::{Marks, marked};
use crate::words::{listed, one_of};

/// With more lines than this, only the forks are drawn.
const MOST_DRAWN: usize = 8;

pub(super) fn explain(position: &Position, analysis: &Analysis, budget: &Budget) -> Result<Vec<Block>, Error> {
    let game = position.parts()[0].game();
    let result = if analysis.guarantee == Outcome::Win { "wins" } else { "holds the draw" };
    let mut teller = Teller {
        position,
        game,
        analysis,
        budget,
        draws_lines: lines(&analysis.defence) <= MOST_DRAWN,
        told: FxHashMap::default(),
        blocks: vec![heading(format!("How {} {result}", who(position, analysis.hero)))],
    };
    teller.introduction();
    let opening = analysis
        .opening
        .as_ref()
        .map(|own| format!("{} begins with {}.", who_first(position, analysis.hero), move_name(own)));
    teller.line("", Vec::from_iter(opening), &analysis.defence)?;
    Ok(teller.blocks)
}

fn lines(defence: &Defence) -> usize {
    match &defence.options {
        Options::Open { cases, .. } if !cases.is_empty() => cases.iter().map(|case| lines(&case.defence)).sum(),
        _ => 1,
    }
}

fn names(moves: &[Played]) -> Vec<String> {
    moves.iter().map(move_name).collect()
}

/// The verb for the opponent's move where `case` is the only one.
fn plays_only(case: &Case, has_no_other_moves: bool) -> &'static str {
    match (case.symmetric.is_empty() && case.likewise.is_empty(), has_no_other_moves) {
        (false, _) => "plays, say,",
        (true, true) => "can only play",
        (true, false) => "is forced to play",
    }
}

struct Teller<'a> {
    position: &'a Position,
    game: &'a Instance,
    analysis: &'a Analysis,
    budget: &'a Budget,
    draws_lines: bool,
    /// The case in which each orbit came to a fork.
    told: FxHashMap<usize, String>,
    blocks: Vec<Block>,
}

impl Teller<'_> {
    fn cells(&self, cells: &[usize]) -> Vec<String> {
        cells.iter().map(|&cell| cell_name(self.game, cell)).collect()
    }

    fn symmetry(&self, symmetry: &Symmetry) -> String {
        let cycle = |cells: &Vec<usize>| match &self.cells(cells)[..] {
            [a, b] => format!("exchanging {a} with {b}"),
            more => format!("moving {} round in that order", listed(more)),
        };
        match symmetry {
            Symmetry::Rows => "putting the rows in another order".to_owned(),
            Symmetry::Columns => "putting the columns in another order".to_owned(),
            Symmetry::Turn(turn) => turn.words().to_owned(),
            Symmetry::Cycles(cycles) => cycles.iter().map(cycle).collect::<Vec<_>>().join(" while "),
        }
    }

    fn introduction(&mut self) {
        let Analysis { hero, symmetries, patterns, opening, defence, .. } = self.analysis;
        let first_reply = if let Options::Open { cases, .. } = &defence.options {
            cases.first().map(|case| &case.reply)
        } else {
            None
        };
        if let Some(played) =
            opening.as_ref().or(first_reply).filter(|played| move_name(played) != move_in_full(played))
        {
            self.blocks.push(paragraph(format!("A move is named by its square, as with {}.", move_in_full(played))));
        }
        if !symmetries.is_empty() {
            self.blocks.push(paragraph("These changes, and any series of them, leave the game as it is. Positions that they relate are one case."));
            self.blocks.push(Block::List(symmetries.iter().map(|own| self.symmetry(own)).collect()));
        }
        if !patterns.is_empty() {
            let these = if patterns.len() == 1 { "this pattern" } else { "one of these patterns" };
            let images = if symmetries.is_empty() { "" } else { ", or of an image of it under those changes" };
            self.blocks.push(paragraph(format!(
                "{} has won as soon as she holds the starred cells of {these}{images}. However the other cells are filled, the game \
                 then ends in her favour.",
                who_first(self.position, *hero)
            )));
        }
        for pattern in patterns {
            let marks =
                Marks { labels: pattern.iter().map(|&cell| (cell, "*".to_owned())).collect(), ..Marks::default() };
            let drawn = marked(self.game, &marks).map(|(picture, text)| Block::Figure(picture, text));
            self.blocks.push(drawn.unwrap_or_else(|| paragraph(listed(&self.cells(pattern)) + ".")));
        }
    }

    /// What a settled position is worth, as a verb phrase.
    fn settles(&self) -> &'static str {
        if self.analysis.guarantee == Outcome::Win { "wins at once" } else { "leaves him no way to win" }
    }

    /// The sentence about the hero's threats, given how many of the opponent's moves meet them.
    fn threats(&self, threats: &[Threat], cases: usize, has_fatal_moves: bool) -> Option<String> {
        let threat =
            |own: &Threat| format!("{} (to hold {})", move_name(&own.played), listed(&self.cells(&own.completes)));
        let each: Vec<String> = threats.iter().map(threat).collect();
        let (moves, other) = (
            threats.iter().map(|own| move_name(&own.played)).collect::<Vec<_>>(),
            if cases > 0 || has_fatal_moves { "other " } else { "" },
        );
        Some(match (threats, cases) {
            ([], _) => return None,
            ([first, ..], _) if first.completes.is_empty() => {
                format!("After any {other}move of his, {} {}.", one_of(&moves), self.settles())
            }
            ([_], 0) => format!("That threatens {}, which he cannot stop.", each[0]),
            ([_, _], 0) => {
                format!("That is a double threat, of {} and of {}. He cannot stop both, so she wins.", each[0], each[1])
            }
            (_, 0) => format!("That threatens {}. He cannot stop them all, so she wins.", listed(&each)),
            _ => format!("That threatens {}.", listed(&each)),
        })
    }

    /// The opponent's move of a case, with those that are merged into it, and the answer.
    fn case(&self, Case { reply, symmetric, likewise, answer, .. }: &Case, verb: &str) -> String {
        let mut text = format!("{} {verb} {}", who_first(self.position, self.analysis.hero.other()), move_name(reply));
        if !symmetric.is_empty() {
            text += &format!(". By symmetry that covers {} too", listed(&names(symmetric)));
        }
        if !likewise.is_empty() {
            text += &format!(". Against {}, the very same moves of hers succeed", listed(&names(likewise)));
        }
        format!("{text}. {} answers {}.", who_first(self.position, self.analysis.hero), move_name(answer))
    }

    /// Tells the play from `defence` on, after `sentences`, as the case with this number.
    fn line(&mut self, number: &str, mut sentences: Vec<String>, defence: &Defence) -> Result<(), Error> {
        let mut forks: &[Case] = &[];
        match &defence.options {
            Options::Settled(_) if sentences.is_empty() => sentences.push("No move can change the result.".to_owned()),
            Options::Settled(cells) if cells.is_empty() => sentences.push(format!("That {}.", self.settles())),
            Options::Settled(cells) => {
                sentences.push(format!("She now holds {}, and has won.", listed(&self.cells(cells))))
            }
            Options::AsBefore => {
                let earlier = self
                    .told
                    .get(&defence.orbit)
                    .map_or("an earlier case".to_owned(), |number| format!("case {number}"));
                sentences.push(format!("Up to symmetry, that is the position at which {earlier} divides."));
            }
            Options::Open { fatal, threats, cases } => {
                if !fatal.is_empty() {
                    let fate = if self.analysis.guarantee == Outcome::Win {
                        "he loses at once"
                    } else {
                        "he has no way to win"
                    };
                    sentences.push(format!("If he plays {}, {fate}.", one_of(&names(fatal))));
                }
                // Threats that have no pattern to show are told after the moves that meet them.
                let are_named = threats.first().is_some_and(|first| !first.completes.is_empty());
                let threat = self.threats(threats, cases.len(), !fatal.is_empty());
                match &cases[..] {
                    [only] if are_named || threats.is_empty() => {
                        sentences.extend(threat);
                        sentences.push(self.case(only, plays_only(only, threats.is_empty() && fatal.is_empty())));
                        return self.line(number, sentences, &only.defence);
                    }
                    [only] => {
                        let met = [std::slice::from_ref(&only.reply), &only.symmetric, &only.likewise].concat();
                        let moves: Vec<String> = threats.iter().map(|own| move_name(&own.played)).collect();
                        sentences.push(format!(
                            "Unless he plays {}, she has a move that {}: {}.",
                            one_of(&names(&met)),
                            self.settles(),
                            one_of(&moves)
                        ));
                        sentences.push(self.case(only, plays_only(only, false)));
                        return self.line(number, sentences, &only.defence);
                    }
                    [] => sentences.extend(threat),
                    _ if are_named => sentences.push(format!(
                        "{} The moves that stop her make {} cases.",
                        threat.unwrap_or_default(),
                        cases.len()
                    )),
                    _ => sentences.push(
                        format!("There are {} cases. {}", cases.len(), threat.unwrap_or_default())
                            .trim_end()
                            .to_owned(),
                    ),
                }
                forks = cases;
            }
        }
        self.blocks.push(paragraph(sentences.join(" ")));
        let is_a_board =
            square_name(self.game, 0).is_some() || !forks.is_empty() && !self.game.rules().shows.is_empty();
        let is_the_start = defence.position.cells() == self.position.cells();
        if is_a_board && !is_the_start && (self.draws_lines || !forks.is_empty()) {
            self.blocks.push(figure(&defence.position, self.budget)?);
        }
        self.told.entry(defence.orbit).or_insert_with(|| number.to_owned());
        for (case, index) in forks.iter().zip(1..) {
            let number = if number.is_empty() { index.to_string() } else { format!("{number}.{index}") };
            self.line(&number, vec![format!("Case {number}. {}", self.case(case, "plays"))], &case.defence)?;
        }
        Ok(())
    }
}
