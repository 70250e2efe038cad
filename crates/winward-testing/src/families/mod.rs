//! Random games of each family that has an engine or an argument of its own, and their near misses.

pub mod boards;
mod moving;

use fastrand::Rng;

pub use self::moving::moving_pieces;

/// A game that is small enough for a naive solver.
pub struct Game {
    /// Its text.
    pub rules: String,
    /// A range of starts for a table, and for a theorem.
    pub range: Option<(&'static str, &'static str)>,
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn rarely<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    if rng.u8(..4) == 0 { pick(rng, choices) } else { "" }
}

fn amounts(rng: &mut Rng) -> String {
    format!("{:?}", (0..rng.usize(1..4)).map(|_| rng.u8(1..8)).collect::<Vec<_>>())
}

/// The families in which every list keeps its length.
const OF_FIXED_SHAPE: [fn(&mut Rng) -> Game; 16] = [
    heap,
    splitting_heap,
    counters,
    cycles,
    entries,
    placements,
    painting,
    graph_kayles,
    tokens,
    claims,
    hex,
    maker_breaker,
    switching,
    staircase,
    boards::stacks,
    boards::partisan,
];

/// A game of any family.
pub fn game(rng: &mut Rng) -> Game {
    match OF_FIXED_SHAPE.get(rng.usize(..=OF_FIXED_SHAPE.len())) {
        Some(family) => family(rng),
        None => changing_lists(rng),
    }
}

/// A game in which every list keeps its length, as each method but search requires.
pub fn game_of_fixed_shape(rng: &mut Rng) -> Game {
    OF_FIXED_SHAPE[rng.usize(..OF_FIXED_SHAPE.len())](rng)
}

fn heap(rng: &mut Rng) -> Game {
    let largest = *rng.choice(&[12, 60, 400]).unwrap();
    let mut rules = format!("state n: nat = {}\n", rng.u16(..largest));
    for index in 0..rng.usize(1..3) {
        let fixed = amounts(rng);
        let choices =
            pick(rng, &[&fixed, &fixed, &fixed, "1..n", "1..n // 2", "[(n + 1) // 2, 1]", "1..min(n, 5)"]).to_owned();
        let guard = rarely(
            rng,
            &[
                " if n % 3 != 1",
                " if is_prime(t)",
                " if is_square(t)",
                " if n != 9",
                " if mover == first",
                " if n > 2 * t",
            ],
        );
        let more = rarely(rng, &["\n    if t == 2: again", "", ""]);
        rules += &format!("move m{index}(t in {choices}){guard}:\n    n -= max(t, 1){more}\n")
            .replace("max(t, 1)", if choices.contains("n + 1") { "max(t, 1)" } else { "t" });
    }
    rules +=
        rarely(rng, &["draw if n == 1", "mover wins if n == 2", "other wins if n == 5", "draw if stuck and n > 0"]);
    Game { rules, range: Some(("n", "0..40")) }
}

fn splitting_heap(rng: &mut Rng) -> Game {
    let take = rng.u8(..3);
    let least = rng.u8(1..3);
    let guard = rarely(rng, &[" if 2 * a != n", " if a < 4", " if n % 2 == 0"]);
    let mut rules = format!(
        "state n: nat = {}\nmove cut(a in {least}..n - {}){guard}: split n into a, n - {take} - a\n",
        rng.u8(..12),
        take + least
    );
    if rng.bool() {
        rules += &format!("move take(t in {}): n -= t", amounts(rng));
    }
    Game { rules, range: Some(("n", "0..9")) }
}

fn counters(rng: &mut Rng) -> Game {
    let most = *rng.choice(&[6, 25]).unwrap();
    let mut rules = format!("state a: nat = {}\nstate b: nat = {}\n", rng.u8(..most), rng.u8(..most));
    for index in 0..rng.usize(1..4) {
        let fixed = amounts(rng);
        let choices = pick(rng, &[&fixed, &fixed, "1..a", "1..b"]).to_owned();
        let body = pick(
            rng,
            &[
                "a -= t",
                "b -= t",
                "a -= t; b -= t",
                "a -= t; b += 1",
                "a -= t; b = t",
                "b -= 2 * t",
                "a -= t; b = min(a, b)",
                "b -= t; again",
            ],
        );
        rules += &format!(
            "move m{index}(t in {choices}){}: {body}\n",
            rarely(rng, &[" if a > b", " if t <= 2 * b", " if mover == second", " if b % 2 == 0"])
        );
    }
    rules += rarely(rng, &["draw if a == b", "other wins if a == 0", "first wins if b == 3"]);
    Game { rules, range: Some(("a", "0..12")) }
}

fn cycles(rng: &mut Rng) -> Game {
    let size = *rng.choice(&[4, 9, 30]).unwrap();
    let mut rules = format!("state a: 0..{size} = {}\nstate b: 0..{size} = {}\n", rng.u8(..size), rng.u8(..size));
    for index in 0..rng.usize(2..5) {
        let body = pick(
            rng,
            &[
                "a += t",
                "b -= t",
                "a = (a * t + 1) % SIZE",
                "b = (a + b + t) % SIZE",
                "a = b; b = t % SIZE",
                "a -= t; again",
            ],
        );
        let guard = pick(rng, &["", "", " if mover == first", " if mover == second", " if a < b"]);
        rules += &format!("move m{index}(t in {}){guard}: {}\n", amounts(rng), body.replace("SIZE", &size.to_string()));
    }
    for _ in 0..rng.usize(..3) {
        let ending = pick(rng, &["draw if", "draw if", "other wins if", "mover wins if", "first wins if"]);
        rules += &format!("{ending} {} == {}\n", pick(rng, &["a", "b", "a + b"]), rng.u8(..size));
    }
    rules += pick(rng, &["", "first wins if endless", "second wins if endless"]);
    Game { rules, range: Some(("a", "0..4")) }
}

fn entries(rng: &mut Rng) -> Game {
    let start: Vec<_> = (0..rng.usize(2..5)).map(|_| rng.u8(..7)).collect();
    let fixed = amounts(rng);
    let mut rules = format!(
        "state x: nat = {start:?}\nmove take(i in indices(x), t in {}): x[i] -= t\n",
        pick(rng, &[&fixed, "1..x[i]", "1..x[i] // 2"])
    );
    rules += rarely(
        rng,
        &[
            "move two(i in indices(x), j in indices(x)) if i != j: x[i] -= 1; x[j] -= 1\n",
            "move top(i in indices(x)) if x[i] == max(x): x[i] -= 3\n",
        ],
    );
    rules += rarely(rng, &["draw if sum(x) == 1\n", "other wins if min(x) == 0\n"]);
    rules += pick(rng, &["", "symmetry order(x)"]);
    Game { rules, range: None }
}

fn placements(rng: &mut Rng) -> Game {
    let pieces: [&[[u8; 2]]; 6] = [
        &[[0, 0], [0, 1]],
        &[[0, 0], [1, 0]],
        &[[0, 0], [0, 1], [1, 0]],
        &[[0, 1], [1, 0], [1, 1]],
        &[[0, 0], [1, 1]],
        &[[0, 0], [0, 1], [0, 2]],
    ];
    let rows = rng.u8(2..5);
    let cols = rng.u8(3..5);
    let mut rules = format!("state board: 0..1 = grid({rows}, {cols})\n");
    let is_cram = rng.u8(..3) == 0;
    for index in 0..if is_cram { 2 } else { rng.usize(1..4) } {
        let piece = pieces[if is_cram { index } else { rng.usize(..pieces.len()) }];
        let [down, across] = [0, 1].map(|axis| piece.iter().map(|cell| cell[axis]).max().unwrap() + 1);
        let each =
            |sign: &str| piece.iter().map(|[r, c]| format!("board[r + {r}][c + {c}] {sign}")).collect::<Vec<_>>();
        let guard =
            if is_cram { "" } else { rarely(rng, &["mover == first and ", "mover == second and ", "r + c > 0 and "]) };
        rules += &format!(
            "move p{index}(r in 0..{}, c in 0..{}) if {guard}{}: {}\n",
            rows - down,
            cols - across,
            each("== 0").join(" and "),
            each("= 1").join("; ")
        );
    }
    rules += if is_cram { "symmetry flips(board)" } else { rarely(rng, &["other wins if board[0][0] == 1"]) };
    Game { rules, range: None }
}

/// Cells are painted where no neighbour forbids it, in one colour or in the mover's own.
fn painting(rng: &mut Rng) -> Game {
    let (rows, cols) = *rng.choice(&[(1, 5), (1, 6), (2, 3), (2, 4), (3, 3)]).unwrap();
    let neighbourhoods: [&[[i8; 2]]; 4] = [
        &[[0, 1], [0, -1], [1, 0], [-1, 0]],
        &[[0, 1], [0, -1], [1, 1], [-1, -1]],
        &[[0, 2], [0, -2], [1, 0], [-1, 0]],
        &[[0, 1], [1, 0]],
    ];
    let (largest, mark, forbidden) =
        *rng.choice(&[(1, "1", "1"), (2, "mover", "mover"), (2, "mover", "other")]).unwrap();
    let allows = |[down, across]: &[i8; 2]| format!(" and get(board, r + {down}, c + {across}, 0) != {forbidden}");
    let guard: String = rng.choice(neighbourhoods).unwrap().iter().map(allows).collect();
    let rules = format!(
        "state board: 0..{largest} = grid({rows}, {cols})\n\
         move paint(r in 0..{rows} - 1, c in 0..{cols} - 1) if board[r][c] == 0{guard}: board[r][c] = {mark}\n"
    );
    Game { rules, range: None }
}

/// A move takes a vertex whose neighbours are all still there. The graph is two copies of one, with a few more edges.
fn graph_kayles(rng: &mut Rng) -> Game {
    let half = rng.u8(3..6);
    let mut edges = Vec::new();
    for _ in 0..rng.u8(2..6) {
        let [a, b] = [rng.u8(..half), rng.u8(..2 * half)];
        edges.extend([[a, b], [a + half, (b + half) % (2 * half)]].into_iter().filter(|[a, b]| a != b));
    }
    edges.push([0, rng.u8(1..=half)]);
    edges.push([half, (edges[edges.len() - 1][1] + half) % (2 * half)]);
    let rules = format!(
        "let edges = {edges:?}\nstate taken: 0..1 = [0] * {}\n\
         move take(v in indices(taken)) if taken[v] == 0 and all(taken[w] == 0 for w in neighbours(edges, v)): taken[v] = 1\n",
        2 * half
    );
    Game { rules, range: None }
}

/// Tokens on the vertices of a sparse graph. A move may take some, push them on, or depend on a neighbour's.
fn tokens(rng: &mut Rng) -> Game {
    let (vertices, most) = *rng.choice(&[(9, 1), (8, 1), (6, 2), (5, 3)]).unwrap();
    let edges: Vec<_> = (1..vertices).map(|high| [high - 1 - rng.u8(..high.min(2)), high]).collect();
    let start: Vec<_> = (0..vertices).map(|_| most - rng.u8(..5) / 4).collect();
    let mut rules =
        format!("let edges = {edges:?}\nlet graph = adjacency(edges, {vertices})\nstate x: 0..{most} = {start:?}\n");
    let moves = [
        "(v in indices(x)) if x[v] > 0:\n    for u in [v] + graph[v]: x[u] = max(x[u] - 1, 0)",
        "(e in edges): x[e[0]] -= 1; x[e[1]] -= 1",
        "(e in edges) if x[e[0]] > 0 and x[e[1]] == 0: x[e[0]] = 0",
        "(v in indices(x)) if x[v] > 0 and sum(x[u] for u in graph[v]) % 2 == 1: x[v] = 0",
        "(e in edges) if x[e[0]] > x[e[1]]: x[e[0]] = x[e[1]]",
        "(e in edges) if x[e[0]] + x[e[1]] > 1: x[e[0]] -= 1; x[e[1]] = x[e[1]] // 2",
        "(v in 2..len(x) - 1): x[v - 2] -= 1; x[v - 1] -= 1; x[v] += 1",
    ];
    for index in 0..rng.usize(1..3) {
        rules += &format!("move m{index}{}\n", pick(rng, &moves));
    }
    Game { rules, range: None }
}

/// A game for points, all of whose play ends: on a few counters, on cells, or on a list that shrinks.
pub fn game_for_points(rng: &mut Rng) -> Game {
    let values: Vec<i64> = (0..7).map(|_| rng.i64(-4..9)).collect();
    let scale = pick(rng, &["1", "1", "1", "10**12"]);
    let (state, size, moves, range): (_, _, &[&str], _) = match rng.u8(..3) {
        0 => (
            "state a: nat = 9\nstate b: nat = 5",
            "a + b",
            &[
                "(t in 1..3): a -= t",
                "(t in 1..b): b -= t",
                "(t in [1, 2]): a -= 2 * t; b += 1",
                "(t in [1]) if a > b: a = b",
            ],
            Some(("a", "0..7")),
        ),
        1 => (
            "state x: 0..1 = [1] * 7",
            "sum(x)",
            &[
                "(t in indices(x)): x[t] -= 1",
                "(t in 0..5): x[t] -= 1; x[t + 1] -= 1",
                "(t in 1..6) if x[t - 1] == 0: x[t] -= 1",
            ],
            None,
        ),
        _ => (
            "state x: list(nat) = [3, 1, 4, 2]",
            "sum(x)",
            &[
                "(t in indices(x)): x = without(x, t)",
                "(t in indices(x)): x[t] -= 2",
                "(t in 1..len(x) - 1): x = x[t:]",
            ],
            None,
        ),
    };
    let mut rules = format!("let worth = [v * {scale} for v in {values:?}]\n{state}\n");
    let gain = |rng: &mut Rng, amount: &str| {
        let player = pick(rng, &["mover", "mover", "mover", "other", "first", "second"]);
        format!("{player} gains {}", pick(rng, &["1", amount, &format!("worth[({size}) % 7]")]))
    };
    for index in 0..rng.usize(1..4) {
        let again = rarely(rng, &["\n    if t % 2 == 1: again"]);
        let (head, body) = pick(rng, moves).split_once(": ").unwrap();
        rules += &format!("move m{index}{head}:\n    {body}\n    {}{again}\n", gain(rng, "worth[t % 7]"));
    }
    for _ in 0..rng.usize(..3) {
        rules += &format!("{} if {}\n", gain(rng, size), pick(rng, &["stuck", &format!("{size} < 3")]));
    }
    Game { rules, range }
}

const CLAIM_A_CELL: &str = "move claim(i in indices(owner)) if owner[i] == 0: owner[i] = mover\n";

/// The endings, in any order.
fn shuffled(rng: &mut Rng, mut endings: Vec<String>) -> String {
    rng.shuffle(&mut endings);
    endings.join("\n") + "\n"
}

/// A board on which some stones stand already, with a goal for each player or for one.
fn hex(rng: &mut Rng) -> Game {
    let (rows, cols) = *rng.choice(&[(2, 3), (3, 3), (3, 4), (4, 3)]).unwrap();
    let mut cells = vec![0; rows * cols];
    cells.iter_mut().skip(6).zip([1, 2].into_iter().cycle()).for_each(|(cell, stone)| *cell = stone);
    rng.shuffle(&mut cells);
    let down = "first wins if joins(board, first, \"down\", \"hex\")";
    let other = pick(rng, &["second wins if joins(board, second, \"across\", \"hex\")", "second wins if stuck"]);
    let rules = format!(
        "state board: 0..2 = {:?}\nmove claim(r in 0..{rows} - 1, c in 0..{cols} - 1) if board[r][c] == 0: board[r][c] = mover\n{}",
        cells.chunks(cols).collect::<Vec<_>>(),
        shuffled(rng, vec![down.into(), other.into()])
    );
    Game { rules, range: None }
}

/// One player, or either, wins by claiming all of some set.
fn maker_breaker(rng: &mut Rng) -> Game {
    let cells = rng.u8(5..8);
    let sets: Vec<_> = (0..rng.u8(1..4)).map(|_| rng.choose_multiple(0..cells, 3)).collect();
    let (maker, otherwise) = *rng
        .choice(&[("first", "second wins"), ("second", "first wins"), ("first", "draw"), ("other", "draw")])
        .unwrap();
    let makes = format!("{maker} wins if any(all(owner[i] == {maker} for i in cells) for cells in {sets:?})");
    let endings = shuffled(rng, vec![makes, format!("{otherwise} if stuck")]);
    Game { rules: format!("state owner: 0..2 = [0] * {cells}\n{CLAIM_A_CELL}{endings}"), range: None }
}

/// Shannon's game on a random graph, with loops and parallel edges.
fn switching(rng: &mut Rng) -> Game {
    let vertices = rng.u8(3..6);
    let edges: Vec<_> = (0..rng.u8(4..8)).map(|_| [rng.u8(..vertices), rng.u8(..vertices)]).collect();
    let (short, cut) = *rng.choice(&[("first", "second"), ("second", "first")]).unwrap();
    let joins = |test: &str| format!("1 in reachable([edges[i] for i in indices(edges) if owner[i] {test}], 0)");
    let cuts = if rng.bool() { "stuck".to_owned() } else { format!("not {}", joins(&format!("!= {cut}"))) };
    let rules = format!(
        "let edges = {edges:?}\nstate owner: 0..2 = [0] * len(edges)\n{CLAIM_A_CELL}{short} wins if {}\n{cut} wins if {cuts}\n",
        joins(&format!("== {short}"))
    );
    Game { rules, range: None }
}

fn claims(rng: &mut Rng) -> Game {
    let (rows, cols) = *rng.choice(&[(2, 2), (2, 3), (3, 3), (3, 3), (2, 4), (3, 2)]).unwrap();
    let mut rules = format!("state board: 0..2 = grid({rows}, {cols})\n");
    let guard = rarely(rng, &[" and get(board, r + 1, c, 1) != 0"]);
    rules += &format!(
        "move claim(r in 0..{rows} - 1, c in 0..{cols} - 1) if board[r][c] == 0{guard}: board[r][c] = mover\n"
    );
    let cells = pick(rng, &["hex", "hex", "square"]);
    let length = rng.u8(2..4);
    rules += &match rng.u8(..4) {
        0 => {
            shuffled(rng, vec![format!("other wins if line(board, other, {length})"), "draw if stuck".into()])
                + "symmetry mirror(board)\n"
        }
        1 => shuffled(rng, vec![format!("first wins if line(board, first, {length})"), "second wins if stuck".into()]),
        _ => format!(
            "first wins if joins(board, first, \"down\", \"{cells}\")\nsecond wins if joins(board, second, \"{}\", \"{cells}\")\n{}",
            pick(rng, &["across", "across", "across", "down"]),
            pick(rng, &["", "draw if stuck\n"])
        ),
    };
    Game { rules, range: None }
}

fn staircase(rng: &mut Rng) -> Game {
    let guard = pick(
        rng,
        &[" if r + c > 0", " if r + c > 0", "", " if r + c > 1", " if r + c > 0 and r != c", " if c % 2 == 1 or r > 0"],
    );
    let rules = format!(
        "state row: nat = {:?}\nmove bite(r in indices(row), c in 0..row[r] - 1){guard}:\n    for i in r..len(row) - 1: row[i] = min(row[i], c)\n",
        vec![rng.u8(1..7); rng.usize(1..5)]
    );
    Game { rules, range: None }
}

/// A list that shrinks, grows or regroups. All its play ends.
fn changing_lists(rng: &mut Rng) -> Game {
    let start: Vec<u8> = (0..rng.usize(1..4)).map(|_| rng.u8(1..5)).collect();
    let (start, moves) = if rng.u8(..3) > 0 {
        let moves = [
            "move drop(i in indices(x)): x = without(x, i)",
            "move cut(v in unique(x), t in 1..v - 1): x = without(x, index(x, v)) + [t, v - t]",
            "move clear(v in x) if v % 2 == 0: x = [w for w in x if w != v]",
            "move lower: x = [v - 1 for v in x] if len(x) > 0 else [-1]",
        ];
        (format!("{start:?}"), moves)
    } else {
        let moves = [
            "move drop(i in indices(x)) if len(x[i]) != 1: x = without(x, i)",
            "move chip(i in indices(x)) if len(x[i]) > 0: x[i] = x[i][1:]",
            "move halve(i in indices(x)) if sum(x[i]) > 1: x = without(x, i) + [[max(x[i]) // 2], []]",
            "move lower(i in indices(x), j in indices(x[i])): x[i][j] -= 2",
        ];
        (format!("[{start:?}, [2], []]"), moves)
    };
    let left_out = rng.usize(..4);
    let symmetry = pick(rng, &["", "symmetry order(x)\n"]);
    let moves: String =
        moves.iter().enumerate().filter(|(at, _)| *at != left_out).map(|(_, line)| format!("{line}\n")).collect();
    Game { rules: format!("state x: list(nat) = {start}\n{moves}{symmetry}"), range: None }
}
