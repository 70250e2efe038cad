//! What games are worth in sums, beyond what Grundy values tell.
//!
//! | the parts | are added by |
//! |---|---|
//! | Some are partisan. | `conway` |
//! | All are impartial, and some have cycles. | `smith` |
//! | Either, in misère play or for remoteness; or both at once. | `graph` |

pub(crate) mod conway;
mod graph;
mod smith;

use std::sync::Arc;

use winward_answer::{Answer, Assessment, Depth, MovesWanted, Theory, Wanted};
use winward_core::Limit;

use self::conway::no_value;
use crate::error::Failure;
use crate::methods::search::SumSolver;
use crate::question::Question;
use crate::{Error, Options, solve};

/// The answers for sums of which some part has no Grundy value. No kind of value is wanted.
pub(crate) fn answers(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    if question.is_misere() || question.wanted.depth > Depth::Outcome {
        return graph::answers(question, options);
    }
    match if question.is_impartial() { smith::answers(question, options) } else { conway::answers(question, options) } {
        Err(error) if error.is_cycle() => graph::answers(question, options),
        other => other,
    }
}

/// The answers, each with what it is worth by `theory`.
pub(crate) fn assessed(question: &Question<'_>, theory: Theory, options: &Options) -> Result<Vec<Answer>, Error> {
    let wanted = question.wanted;
    question.positions[0]
        .rules()
        .refuse_points("value in sums", "leave it out: the margin says what a position is worth")?;
    let is_all = wanted.depth == Depth::Outcome && !wanted.grundy && !question.is_misere();
    let own = &if is_all { *question } else { question.wanting(Wanted::by(theory)) };
    let assessed = match (theory, question.is_misere(), question.is_impartial()) {
        (Theory::Conway, false, _) => conway::answers(own, options)?,
        (Theory::Conway, true, true) => genera(own, options)?,
        (Theory::Conway, true, false) => {
            return Err(no_value("the play is misère, and only an impartial game has a genus").into());
        }
        (Theory::Smith, false, true) => smith::answers(own, options)?,
        (Theory::Smith, ..) => {
            return Err(Error::input("only an impartial game in normal play has a value of Smith's"));
        }
    };
    let rest = Wanted { theory: None, ..wanted };
    if is_all || rest == Wanted::moves(MovesWanted::Nothing) {
        return Ok(assessed);
    }
    let join = |(answer, assessed): (Answer, Answer)| Answer {
        assessment: assessed.assessment,
        limit: answer.limit.or(assessed.limit),
        worth: answer.worth.or(assessed.worth),
        ..answer
    };
    let answers = match solve::planned(&question.wanting(rest), options) {
        Err(Error::Limit(limit)) => vec![Answer::unknown(limit); assessed.len()],
        answers => answers?,
    };
    Ok(answers.into_iter().zip(assessed).map(join).collect())
}

fn genera(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let mut solver = SumSolver::new(question, options).map_err(|failure| match failure {
        Failure::Declined(_) => Limit::Size.into(),
        Failure::Error(error) => error,
    })?;
    question.answer_each(&options.budget, |position| {
        let assessment = Some(Arc::new(Assessment::Genus(solver.genus(position)?)));
        Ok(Answer { assessment, ..solver.answer(position, question.wanted)? })
    })
}
