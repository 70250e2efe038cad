//! Random games in which pieces are placed, moved and taken, so that play falls into tiers and may repeat.

use fastrand::Rng;

use super::{pick, rarely};

/// The rules of a game on a board of a few cells. It is for points if `for_points`, and its play then ends.
pub fn moving_pieces(rng: &mut Rng, for_points: bool) -> String {
    let (rows, cols) = *rng.choice(&[(2, 3), (2, 3), (3, 2), (1, 6), (2, 2), (2, 4)]).unwrap();
    let cell = format!("r in 0..{}, c in 0..{}", rows - 1, cols - 1);
    let step = format!("{cell}, d in [[0, 1], [1, 0], [0, -1], [-1, 0]]");
    let mut rules = String::new();
    // A counter that no move changes makes a key two words long, or moves the board to the second.
    rules += rarely(rng, &["state pad: int = 2**62\n", "state pad: 0..6 = 3\n"]);
    rules += &format!("state board: {} = grid({rows}, {cols}, 0)\n", pick(rng, &["0..2", "0..2", "-1..2", "0..5"]));
    rules += "def own() = count(cell == mover for cell in flatten(board))\n";
    rules += "def beside(r, c, d) = get(board, r + d[0], c + d[1], 7)\n";
    let reward = if for_points {
        pick(rng, &["; mover gains own() - 2", "; mover gains 100 * own()", "; other gains 1"])
    } else {
        ""
    };
    let most = if rows * cols > 6 { 2 } else { rng.usize(2..5) };
    let falls = if rng.u8(..3) == 0 { " and get(board, r + 1, c, 1) != 0" } else { "" };
    let again = rarely(rng, &["\n    if own() == 2: again"]);
    rules += &format!("move place({cell}) if board[r][c] == 0 and own() < {most}{falls}:\n");
    rules += &format!("    board[r][c] = mover{reward}{again}\n");

    if for_points {
        rules += rarely(rng, &["mover gains own() if stuck\n"]);
    } else {
        let when = pick(rng, &["", " and own() >= 2"]);
        let moves = [
            format!(
                "slide({step}) if board[r][c] == mover and beside(r, c, d) == 0{when}: board[r][c] = 0; board[r + d[0]][c + d[1]] = mover"
            ),
            format!(
                "swap({step}) if board[r][c] == mover and beside(r, c, d) == other: board[r][c] = other; board[r + d[0]][c + d[1]] = mover; again"
            ),
            format!(
                "turn({step}) if board[r][c] == mover and beside(r, c, d) == other and own() == 1: board[r + d[0]][c + d[1]] = mover"
            ),
            // It is so rare that random play may miss it, and guess a height that it raises.
            format!(
                "lift({cell}) if board[r][c] == other and own() == {most} and line(board, mover, 2): board[r][c] = 0"
            ),
            "wait if own() == 1: board[0][0] = board[0][0]".to_owned(),
        ];
        let has_cycles = rng.u8(..4) > 0;
        moves.iter().filter(|_| has_cycles && rng.u8(..5) < 2).for_each(|rule| rules += &format!("move {rule}\n"));
        rules += pick(rng, &["other wins if line(board, other, 3)\n", "mover wins if line(board, other, 2)\n", ""]);
        rules += pick(rng, &["", "draw if stuck\n", "draw if own() == 2 and line(board, mover, 2)\n"]);
        rules += pick(rng, &["", "", "first wins if endless\n", "second wins if endless\n"]);
    }
    let symmetries: &[&str] = if falls.is_empty() { &["mirror", "half_turn", "flips"] } else { &["mirror"] };
    if rng.bool() {
        rules += &format!("symmetry {}(board)\n", pick(rng, symmetries));
    }
    rules
}
