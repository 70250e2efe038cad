//! The arguments that need no search, with the mirror, the pairs or the trees drawn on the board.

use winward_answer::reasoning::boards::{Answering, BoardArgument};
use winward_answer::reasoning::{MOST_LISTED, Played};
use winward_answer::{Move, Position};
use winward_core::{Budget, Player};
use winward_lang::{Error, Instance};
use winward_verify::Claim;
use winward_verify::boards::{Pairs, Stealing, Trees};
use winward_verify::claim::Symmetry;

use super::{figure, heading, move_in_full, move_name, paragraph, table, who, who_first};
use crate::claim::symmetry_phrase;
use crate::document::Block;
use crate::notation::{cell_name, spell};
use crate::picture::marked::{Marks, letters, marked};

/// With more pairs, the letters would hide the pattern.
const MOST_LETTERED: usize = 120;

pub(super) fn explain(position: &Position, argument: &BoardArgument, budget: &Budget) -> Result<Vec<Block>, Error> {
    Ok(match argument {
        BoardArgument::Mirror { argument, play, pairs, excuses_cells, keeps_apart } => {
            let mut blocks = mirror(position, argument.claim(), play, pairs, *excuses_cells);
            blocks.extend(why_a_mirror_wins(position, play, *keeps_apart, budget)?);
            blocks
        }
        BoardArgument::Trees(argument, play) => trees(position, argument, play),
        BoardArgument::Pairing(argument, sets) => {
            argument.players.iter().zip(sets).flat_map(|(pairs, sets)| pairing(position, pairs, sets)).collect()
        }
        BoardArgument::Stealing(argument) => stealing(position, argument),
        BoardArgument::SpareMove { argument, spare, example } => {
            spare_move(position, &argument.spare, spare.as_ref(), example.as_ref(), budget)?
        }
    })
}

fn drawn(position: &Position, marks: &Marks) -> Option<Block> {
    marked(position.single()?.plain()?, marks).map(|(picture, text)| Block::Figure(picture, text))
}

/// A letter for each group, on each of its cells.
fn lettered<'a>(groups: impl IntoIterator<Item = &'a [usize]>) -> Marks {
    let labels =
        groups.into_iter().enumerate().flat_map(|(index, cells)| cells.iter().map(move |&cell| (cell, letters(index))));
    Marks { labels: labels.collect(), ..Marks::default() }
}

fn opening_sentence(position: &Position, play: &Answering) -> String {
    let name = who_first(position, play.winner);
    match &play.opening {
        Some(opening) => format!("{name} begins with {}, and from then on only answers.", move_in_full(opening)),
        None => format!("{name} wins by answering each move."),
    }
}

fn mirror(
    position: &Position,
    claim: &Claim,
    play: &Answering,
    pairs: &[[usize; 2]],
    excuses_cells: bool,
) -> Vec<Block> {
    let Claim::Mirror { symmetry, width, swaps, .. } = claim else { return Vec::new() };
    let mut marks =
        if pairs.len() <= MOST_LETTERED { lettered(pairs.iter().map(|pair| &pair[..])) } else { Marks::default() };
    // A grid is drawn in its own rows, where a turn of its cells in rows of another width would look like none.
    let is_a_grid = |game: &Instance| {
        game.start()
            .state
            .iter()
            .any(|own| own.as_list().is_some_and(|rows| rows.iter().any(|row| row.as_list().is_some())))
    };
    let is_reshaped = width.is_some() && is_a_grid(position.parts()[0].game()) && !marks.labels.is_empty();
    let width = width.filter(|_| !is_reshaped);
    marks.width = width;
    marks.turn = if let Symmetry::Turn(turn) = symmetry
        && !is_reshaped
    {
        Some(*turn)
    } else {
        None
    };
    let picture = drawn(&play.opened, &marks).filter(|_| !pairs.is_empty());
    let has_letters = picture.is_some() && !marks.labels.is_empty();

    let mut text = opening_sentence(position, play);
    text += &match symmetry {
        _ if has_letters && marks.turn.is_none() => " Pair the cells as the letters show.".to_owned(),
        _ => format!(" Pair each cell with its image under {}.", symmetry_phrase(symmetry)),
    };
    text += &width.map_or(String::new(), |width| format!(" For that, read the list in rows of {width}."));
    text += if has_letters && marks.turn.is_some() { " Partners have the same letter." } else { "" };
    text += " Call a position symmetric if partners hold the same";
    text += &swaps.map_or(String::new(), |[a, b]| format!(", but with {a} and {b} swapped"));
    text += if excuses_cells { ", leaving aside the cells that can never change again." } else { "." };
    text += if play.opening.is_some() { " After her first move it is." } else { " This one is." };
    [heading("The mirror"), paragraph(text)].into_iter().chain(picture).collect()
}

fn why_a_mirror_wins(
    position: &Position,
    play: &Answering,
    keeps_apart: bool,
    budget: &Budget,
) -> Result<Vec<Block>, Error> {
    let why_legal = if keeps_apart {
        "No move that can still be made changes the partner of a cell that it uses. So after his move the partners of those cells \
         are as they were, and its image is legal."
    } else {
        "Some moves use a cell and its partner too, and a machine tried each of those in every symmetric position of its cells. \
         In none does his move prevent the answer."
    };
    let mut blocks = vec![
        heading("Why it wins"),
        paragraph(format!(
            "In a symmetric position, she answers each of her opponent's moves with its image. {why_legal} The answer makes the \
             position symmetric again. So she always has a move. Play must end, and it ends only when a player has none, so {} is \
             the one who is stuck, and loses.",
            who(position, play.winner.other())
        )),
    ];
    if let Some([reply, answer]) = &play.example {
        blocks.push(paragraph(format!("For example, she answers {} with {}:", move_name(reply), move_name(answer))));
        blocks.push(figure(&answer.left, budget)?);
    }
    Ok(blocks)
}

fn trees(position: &Position, argument: &Trees, play: &Answering) -> Vec<Block> {
    let (winner, loser) = (who(position, play.winner), who(position, play.winner.other()));
    let joiner = if argument.cuts { play.winner.other() } else { play.winner };
    let marks = |without: &[Option<usize>]| {
        let mut marks = Marks { links_of: Some(joiner.number()), ..lettered(argument.trees.iter().map(Vec::as_slice)) };
        marks.labels.retain(|&cell, _| !without.contains(&Some(cell)));
        marks
    };
    let (title, property, answer, ending) = match argument.cuts {
        false => (
            "Two trees",
            format!(
                "Each free cell is a possible link between two points, and {winner} must join two ends. Count as one point all that she \
                 has joined already, and each end as a whole. There are two sets of free links, A and B, with none in common. Each set on \
                 its own joins up the very same points, and both ends are among them."
            ),
            format!(
                "When {loser} takes a link of one set, that set may fall into two pieces. The other set still joins all the points, so one \
                 of its links runs from the one piece to the other. She takes that link. It now counts for both sets, so each joins up \
                 all the points again. If his move breaks neither set, she takes any free link."
            ),
            "So the two ends can always still be joined, and her opponent never cuts them apart. Every move uses up a free cell. When none \
             is left, both sets consist of her own links, and those join the ends.",
        ),
        true => (
            "Two forests",
            format!(
                "Each free cell is a possible link between two points, and {winner} must keep {loser} from joining two ends. Let him have \
                 every free link outside two sets, A and B, which have none in common. Imagine one more link, from end to end. With those, \
                 neither set on its own has a cycle. So neither joins the ends."
            ),
            format!(
                "When {loser} takes a link of one set, it counts for the other set too, and closes at most one cycle there. That cycle \
                 has a free link of the other set, since the first set had no cycle. She takes that link, and so neither set has a cycle \
                 again. If his move closes none, she takes any free link."
            ),
            "So his own links never close a cycle with the imagined one, which means that they never join the ends. Every move uses up a \
             free cell, so play ends, and she has won.",
        ),
    };
    let mut blocks = vec![heading(title), paragraph(format!("{} {property}", opening_sentence(position, play)))];
    blocks.push(
        drawn(&play.opened, &marks(&[]))
            .unwrap_or_else(|| paragraph("The board is too large to draw; `strategy` lists the two sets.")),
    );
    blocks.extend([heading("Why it wins"), paragraph(answer), paragraph(ending)]);
    if let Some([reply, answer]) = &play.example {
        let (his, hers) = (move_name(reply), move_name(answer));
        blocks.push(paragraph(format!("For example, if he takes {his} from A, she takes {hers} from B:")));
        blocks.extend(drawn(&answer.left, &marks(&[reply.cell, answer.cell])));
    }
    blocks
}

fn pairing(position: &Position, Pairs { player, wins, pairs }: &Pairs, sets: &[Vec<usize>]) -> Vec<Block> {
    let player = Player::from_number((*player).into()).unwrap_or(Player::First);
    let (name, opponent) = (who_first(position, player), who(position, player.other()));
    let game = position.parts()[0].game();
    let cells = |cells: &[usize]| {
        cells.iter().map(|&cell| cell_name(game, cell).replace('`', "")).collect::<Vec<_>>().join(" ")
    };
    let mut blocks = vec![heading(format!("{name} {} by pairs", if *wins { "wins" } else { "cannot lose" }))];
    let ending = if *wins { "When no cell is left, that is her win." } else { "So she does not lose." };
    if sets.is_empty() {
        blocks.push(paragraph(format!("Whatever is played, {opponent} can complete no winning set. {ending}")));
        return blocks;
    }
    let picture =
        drawn(position, &lettered(pairs.iter().map(|pair| &pair[..]))).filter(|_| pairs.len() <= MOST_LETTERED);
    blocks.push(paragraph(match picture {
        Some(_) => "Pair some of the free cells, as the letters show.",
        None => "Some of the free cells are paired. They are too many to draw, and `strategy` lists them.",
    }));
    blocks.extend(picture);
    blocks
        .push(paragraph(format!("Each winning set that {opponent} can still complete needs both cells of some pair.")));
    if sets.len() <= MOST_LISTED {
        let pair_in =
            |set: &[usize]| pairs.iter().position(|pair| pair.iter().all(|cell| set.contains(cell))).map(letters);
        blocks.push(table(["he needs", "pair"], sets.iter().map(|set| [cells(set), pair_in(set).unwrap_or_default()])));
    }
    blocks.push(paragraph(format!(
        "Whenever he takes a cell of a pair and its partner is free, she takes the partner. Otherwise she takes any free cell. Then he \
         never has both cells of a pair, and completes no set. {ending}"
    )));
    blocks
}

fn stealing(position: &Position, Stealing { swap, by_hex_theorem }: &Stealing) -> Vec<Block> {
    let (own, other) = (who(position, position.mover()), who(position, position.mover().other()));
    let no_draw = if *by_hex_theorem {
        "On a full board one player has joined his sides, by the Hex theorem."
    } else {
        "On a full board one player has joined his sides, since whatever cuts one player's sides apart is a path of the other's."
    };
    vec![
        heading("Stealing a strategy"),
        paragraph(format!(
            "Every move fills a cell, so play ends. {no_draw} So there is no draw, and one of the two players has a winning strategy. \
             Suppose that it is {other}."
        )),
        Block::List(vec![
            format!("The game is the same after {} with the two players exchanged. So {own}, if she moved second, would have a winning strategy too.", swap.words()),
            "She takes any cell, and then ignores it. She is now in effect the second to move, and follows that strategy.".to_owned(),
            "If it tells her to take the cell that she is ignoring, she has that already. She takes any other, and ignores that instead.".to_owned(),
            "One more cell of her own never stops her from joining her sides, nor helps her opponent. So she wins.".to_owned(),
        ]),
        paragraph(format!(
            "Then both players could force a win, which is a contradiction. So it is {own} who has a winning strategy. The argument does \
             not tell what it is."
        )),
    ]
}

fn spare_move(
    position: &Position,
    spelt: &str,
    spare: Option<&Played>,
    example: Option<&(Played, Move)>,
    budget: &Budget,
) -> Result<Vec<Block>, Error> {
    let (own, other) = (who(position, position.mover()), who(position, position.mover().other()));
    let mut blocks = vec![
        heading("Stealing a strategy"),
        paragraph(format!(
            "Play always ends, and never in a draw, so one of the two players has a winning strategy. Suppose that it is {other}. Then \
             he has a winning answer to every first move, and so to `{spelt}`."
        )),
    ];
    blocks.extend(spare.map(|spare| figure(&spare.left, budget)).transpose()?);
    let mut text =
        "Whatever he plays there, the position that he leaves can also be reached from the start in one move."
            .to_owned();
    if let Some((reply, at_once)) = example {
        text += &format!(
            " For example, `{spelt}` and then `{}` leave just what `{}` does at once:",
            spell(&reply.made),
            spell(at_once)
        );
    }
    blocks.push(paragraph(text));
    blocks.extend(example.map(|(reply, _)| figure(&reply.left, budget)).transpose()?);
    blocks.push(paragraph(format!(
        "His winning answer leaves a position that is lost for the player to move. But {own} could leave that very position with her \
         first move, and both players have the same moves, so she would win. That is a contradiction. So it is {own} who has a winning \
         strategy. The argument does not tell which move wins; only a search does."
    )));
    Ok(blocks)
}
