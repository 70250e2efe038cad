//! Random games for the searches on bit masks.

use fastrand::Rng;

use super::{Game, pick, rarely};

/// Discs fall into columns, which are written in one of several ways.
pub fn stacks(rng: &mut Rng) -> Game {
    let (rows, cols) = *rng.choice(&[(2, 4), (3, 3), (4, 2), (2, 3)]).unwrap();
    let (last_row, last_col) = (rows - 1, cols - 1);
    let oddity = rarely(
        rng,
        &[" and (c > 0 or mover == first)", " and (c > 0 or b[0][1] == 0)", " and (c > 0 or b[1][0] != other)"],
    );
    let drop = match rng.u8(..4) {
        3 => {
            let row = match rng.u8(..4) {
                0 => "let r = 0\n    while get(b, r + 1, c, 3) == 0: r += 1".to_owned(),
                1 => format!("let r = {last_row}\n    while b[r][c] != 0: r -= 1"),
                2 => format!("let r = {}(i for i in 0..{last_row} if b[i][c] == 0)", pick(rng, &["max", "min"])),
                _ => format!("let r = {last_row} - index([b[{last_row} - i][c] for i in 0..{last_row}], 0)"),
            };
            format!("move drop(c in 0..{last_col}) if b[0][c] == 0{oddity}:\n    {row}\n    b[r][c] = mover")
        }
        0 => format!(
            "move drop(c in 0..{last_col}) if b[0][c] == 0{oddity}:\n    b[count(b[r][c] == 0 for r in 0..{last_row}) - 1][c] = mover"
        ),
        1 => format!(
            "move drop(r in 0..{last_row}, c in 0..{last_col}) if b[r][c] == 0 and get(b, r + 1, c, 1) != 0{oddity}: b[r][c] = mover"
        ),
        _ => format!(
            "state h: 0..{rows} = [0] * {cols}\nmove drop(c in 0..{last_col}) if h[c] < {rows}{oddity}:\n    b[h[c]][c] = mover\n    h[c] += 1"
        ),
    };
    let sets: Vec<Vec<[usize; 2]>> = (0..rng.usize(2..7))
        .map(|_| (0..rng.usize(2..4)).map(|_| [rng.usize(..rows), rng.usize(..cols)]).collect())
        .collect();
    let holds = |who: &str| format!("any(all(b[p[0]][p[1]] == {who} for p in s) for s in {sets:?})");
    let endings = match rng.u8(..6) {
        0 => format!("other wins if {}\ndraw if stuck", holds("other")),
        1 => format!("first wins if {}\nsecond wins if stuck", holds("first")),
        2 => "other wins if line(b, other, 3)".to_owned(),
        3 => "draw if stuck\nother wins if line(b, other, 3)".to_owned(),
        _ => format!("other wins if line(b, other, {})\ndraw if stuck", rng.u8(2..4)),
    };
    Game { rules: format!("state b: 0..2 = grid({rows}, {cols})\n{drop}\n{endings}\n"), range: None }
}

/// The players lay different pieces, or capture each other's stones, or keep away from them.
pub fn partisan(rng: &mut Rng) -> Game {
    let (rows, cols) = *rng.choice(&[(2, 4), (3, 3), (1, 8), (2, 3)]).unwrap();
    let kind = rng.u8(..3);
    let cell = |rng: &mut Rng| if kind == 1 { rng.u8(..5).div_ceil(2) } else { u8::from(rng.u8(..8) == 0) };
    let board: Vec<Vec<u8>> = (0..rows).map(|_| (0..cols).map(|_| cell(rng)).collect()).collect();
    let (head, steps) = (format!("r in 0..{}, c in 0..{}", rows - 1, cols - 1), "[[0, 1], [1, 0], [0, -1], [-1, 0]]");
    let lay = |(name, player): (&str, &str), rng: &mut Rng| {
        let piece = pick(
            rng,
            &[
                "[[0, 0], [1, 0]]",
                "[[0, 0], [0, 1]]",
                "[[0, 0], [0, 1], [0, 2]]",
                "[[0, 0], [0, 1], [1, 0]]",
                "[[0, 0], [0, 2]]",
            ],
        );
        format!(
            "move {name}({head}) if mover == {player} and all(get(b, r + d[0], c + d[1], 1) == 0 for d in {piece}):\n    \
             for d in {piece}: b[r + d[0]][c + d[1]] = 1\n"
        )
    };
    let moves = match kind {
        0 => lay(("left", "first"), rng) + &lay(("right", "second"), rng),
        1 => format!(
            "move take({head}, d in {steps}) if b[r][c] == mover and get(b, r + d[0], c + d[1], 0) == other:\n    \
             b[r][c] = 0\n    b[r + d[0]][c + d[1]] = mover\n"
        ),
        _ => {
            let shunned = pick(rng, &["mover", "other"]);
            format!(
                "move paint({head}) if b[r][c] == 0 and all(get(b, r + d[0], c + d[1], 0) != {shunned} for d in {steps}): b[r][c] = mover\n"
            )
        }
    };
    let oddity =
        rarely(rng, &["misere\n", "draw if b[0][0] == 0 and b[0][1] == 1\n", "require b[0][0] + b[0][2] != 2\n"]);
    let oddity = if oddity.starts_with("require") && board[0][0] + board[0][2] == 2 { "" } else { oddity };
    Game { rules: format!("state b: 0..2 = {board:?}\n{moves}{oddity}"), range: None }
}
