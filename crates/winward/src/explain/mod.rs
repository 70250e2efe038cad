//! The argument for an answer, as a textbook would give it. Every sentence comes from computed facts.

mod backwards;
mod document;
mod theorem;
mod values;

pub use self::document::{Block, Explanation};
use crate::play::best_move;
use crate::tree::Tree;
use crate::{Answer, Ask, Basis, Error, Options, Outcome, Position, Pruning};

/// A game with at most this many positions is worked backwards in full.
const SMALL: usize = 30;
/// The most moves, options or rows that one sentence or table lists.
const MOST_LISTED: usize = 24;

/// Which argument is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// Whichever suits the game.
    #[default]
    Best,
    /// By the Grundy values of the options.
    Grundy,
    /// By a theorem for all sizes, if one is found.
    Theorem,
}

fn figure(position: &Position, options: &Options) -> Result<Block, Error> {
    Ok(Block::Figure(position.picture(options)?, position.to_string()))
}

/// `a, b and c`.
fn listed(items: &[String]) -> String {
    match items {
        [all @ .., last] if !all.is_empty() => format!("{} and {last}", all.join(", ")),
        _ => items.concat(),
    }
}

impl Position {
    /// Says who wins and why.
    pub fn explain(&self, approach: Approach, options: &Options) -> Result<Explanation, Error> {
        let answer = self.solve(&Ask::new().certificate(true), options)?;
        let answer = Answer { chosen: answer.chosen.clone().filter(|_| self.surely_ends(options)), ..answer };
        let mut blocks = Vec::new();
        if answer.outcome.is_some() {
            blocks.push(figure(self, options)?);
        }
        blocks.push(Block::Paragraph(answer.verdict()));
        let mut limit = answer.limit;
        match answer.outcome.map(|_| self.argument(&answer, approach, options, &mut blocks)) {
            Some(Err(Error::Limit(reached))) => {
                blocks.push(Block::Paragraph(format!("The explanation stops here, since {reached}.")));
                limit = Some(reached);
            }
            other => drop(other.transpose()?),
        }
        blocks.extend(
            answer
                .assumes
                .iter()
                .map(|hint| Block::Paragraph(format!("This assumes `{hint}`, which held on every sample."))),
        );
        Ok(Explanation { title: self.rules().title().to_owned(), blocks, limit })
    }

    /// Adds the argument to `blocks`. What was added before a limit was reached still holds.
    fn argument(
        &self,
        answer: &Answer,
        approach: Approach,
        options: &Options,
        blocks: &mut Vec<Block>,
    ) -> Result<(), Error> {
        let whole = if approach == Approach::Theorem
            && let Some(whole) = theorem::explain(self, options)?
        {
            whole
        } else if approach == Approach::Grundy {
            values::by_options(self, options)?
        } else if let Some(whole) = values::as_a_sum(self, options)? {
            whole
        } else if let Some(argument) = &answer.argument {
            return self.without_search(argument, answer, options, blocks);
        } else if self.single().is_none() && !self.misere {
            values::by_options(self, options)?
        } else if let Some(tree) = Tree::new(self, Pruning::new(), SMALL, options)?.filter(|tree| tree.limit.is_none())
        {
            backwards::explain(&tree)
        } else if let Some(whole) = theorem::explain(self, options)? {
            whole
        } else {
            return self.by_search(answer, options, blocks);
        };
        blocks.extend(whole);
        Ok(())
    }

    /// A mirror, a pairing or stealing, with a picture of how it begins.
    fn without_search(
        &self,
        argument: &str,
        answer: &Answer,
        options: &Options,
        blocks: &mut Vec<Block>,
    ) -> Result<(), Error> {
        blocks.push(Block::Paragraph(argument.to_owned()));
        blocks.push(Block::Paragraph(match answer.basis {
            Some(Basis::Mirror) => "The position is then symmetric, and no legal move spoils its own image. So the image is always legal, and \
                it makes the position symmetric again. A player who always has an answer is never stuck.",
            Some(Basis::Stealing) => "Suppose that the opponent could force a win. Then the player to move could begin with the spare move, and from there on \
                 play just as the opponent would have. Both would win, which is absurd.",
            _ => "Whatever the opponent takes, its partner is still free and is taken at once. So the opponent never gets both, and needs both to win.",
        }.to_owned()));
        // A board that is too large to draw gets no example, which would also take long to find.
        if answer.basis == Some(Basis::Stealing) || self.values().iter().flatten().any(|(_, value)| value.size() > 400)
        {
            return Ok(());
        }
        let mut line = Vec::from_iter(answer.chosen.clone());
        let opened = line.iter().try_fold(self.clone(), |position, chosen| position.play(chosen, options))?;
        let Some((reply, replied)) = opened.first_moves(1, &options.budget)?.pop() else { return Ok(()) };
        line.push(reply);
        if let Some(response) = best_move(&replied, &Ask::new(), options)? {
            blocks.push(Block::Paragraph(format!(
                "For example, after `{}`, the answer `{response}` keeps the result:",
                line.join(" ")
            )));
            blocks.push(figure(&replied.play(&response, options)?, options)?);
        }
        Ok(())
    }

    /// Where no shorter reason is known: the best answer to each reply.
    fn by_search(&self, answer: &Answer, options: &Options, blocks: &mut Vec<Block>) -> Result<(), Error> {
        let ask = Ask::new().remoteness(!self.surely_ends(options));
        let reason = "No short argument was found, so this rests on a search of the positions.";
        blocks.push(Block::Paragraph(reason.to_owned()));
        let opening = if answer.outcome == Some(Outcome::Lose) { None } else { best_move(self, &ask, options)? };
        let position = opening.iter().try_fold(self.clone(), |position, chosen| position.play(chosen, options))?;
        let mut rows = vec![vec!["move".to_owned(), "answer".to_owned()]];
        let replies = position.first_moves(MOST_LISTED + 1, &options.budget)?;
        for (reply, next) in replies.iter().take(MOST_LISTED).filter(|(_, next)| next.mover() != position.mover()) {
            rows.push(vec![
                reply.clone(),
                best_move(next, &ask, options)?.unwrap_or_else(|| "none is needed: the game is over".to_owned()),
            ]);
        }
        if rows.len() > 1 && (opening.is_none() || position.mover() != self.mover()) {
            let scope = if replies.len() > MOST_LISTED { "the first moves" } else { "each move" };
            blocks.push(Block::Paragraph(
                opening.map_or(format!("Here is how the opponent meets {scope}."), |opening| {
                    format!("After `{opening}`, here is how to meet {scope} of the opponent.")
                }),
            ));
            blocks.push(Block::Table(rows));
        }
        Ok(())
    }
}
