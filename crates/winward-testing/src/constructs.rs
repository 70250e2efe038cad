//! Random, well-typed rules that use every construct of the language.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    Boolean,
    List,
    Grid,
}

use Type::*;

const STATE: [(&str, Type); 4] = [("n", Number), ("x", List), ("b", Grid), ("on", Boolean)];

struct Generator {
    rng: Rng,
    /// Each name in scope, with whether it can be assigned.
    names: Vec<(String, Type, bool)>,
    fresh: usize,
    has_functions: bool,
    reads_turn: bool,
}

/// In a pattern, `N`, `B`, `L` and `G` stand for a number, a boolean, a list and a grid, and `I` for an index that is
/// likely to be in range. Braces hold what may use the variable `$`, and `@` is the function `f`.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(N // (1 + abs(N)))",
    "(N % 3)",
    "(N // N)",
    "(N % N)",
    "(N // 2)",
    "(N & N)",
    "(N | N)",
    "(N ^ N)",
    "(N << I)",
    "(N >> I)",
    "(N ** I)",
    "(2 ** I)",
    "(-N)",
    "abs(N)",
    "(N if B else N)",
    "min(N, N)",
    "max(L + [N])",
    "min(L)",
    "sum(L)",
    "xor(L)",
    "gcd(N, N)",
    "len(L)",
    "len(G)",
    "x[I]",
    "b[I][I]",
    "L[I]",
    "G[I][I]",
    "count({B} for $ in L)",
    "sum({N} for $ in L if {B})",
    "max({N} for $ in 0..I)",
    "get(G, N, N, N)",
    "isqrt(abs(N))",
    "bit_count(N)",
    "trailing_zeros(N)",
    "floor_phi(N)",
    "floor_sqrt(I, N)",
    "index(L + [1], I)",
    "index(G, L)",
    "@(N, L)",
    "(N * 2 ** 61)",
];
const BOOLEANS: &[&str] = &[
    "(N < N)",
    "(N <= N)",
    "(N == N)",
    "(N != N)",
    "(N > N >= N)",
    "(B and B)",
    "(B or B)",
    "(B or B or B)",
    "(not B)",
    "(B == B)",
    "(B ^ B)",
    "(N in L)",
    "(N not in L)",
    "(L in G)",
    "(L == L)",
    "(L < L)",
    "(G != G)",
    "any({B} for $ in L)",
    "all({B} for $ in L if {B})",
    "all([{B} for $ in L])",
    "is_prime(N)",
    "is_square(N)",
    "is_fibonacci(N)",
    "is_power(N, 2)",
    "line(b, N, 2)",
    "line(b, I, 3)",
    "line(G, N, N)",
    "joins(b, I, \"down\", \"hex\")",
    "joins(b, I, \"across\", \"square\")",
    "joins(G, N, \"across\", \"hex\")",
    "(B if B else B)",
];
const LISTS: &[&str] = &[
    "(I..I)",
    "(0..I)",
    "(N % 5..4)",
    "[N, N]",
    "[N, N, N]",
    "(L + L)",
    "(L * I)",
    "L[I:]",
    "L[I:I]",
    "[{N} for $ in L]",
    "[{N} for $ in L if {B}]",
    "[{N} for $ in L if {B} for _ in 0..I]",
    "sorted(L)",
    "reversed(L)",
    "indices(L)",
    "flatten(G)",
    "b[I]",
    "G[I]",
    "(L if B else L)",
    "divisors(N % 50)",
    "factors(abs(N) % 5000)",
    "unique(L)",
    "without(L, I)",
    "digits(abs(N), 3)",
    "zeckendorf(abs(N))",
    "bit_columns([I, I, 5])",
    "neighbours([[0, 1], [1, 2], [I, 3]], I)",
    "reachable([[0, 1], [2, 3]], I)",
    "max(G)",
    "([] if B else L)",
];
const GRIDS: &[&str] = &[
    "[L, L]",
    "grid(I, 2, N)",
    "grid(2, 2)",
    "product([L[:2], (0..I)])",
    "product(G[:2])",
    "subsets(L[:4], I)",
    "permutations(L[:3])",
    "unique(G)",
    "without(G, I)",
    "path_graph(I)",
    "cycle_graph(4)",
    "edges_of(grid_graph(2, I))",
    "adjacency([[0, I], [1, 2]], 3)",
    "[{L} for $ in L]",
    "sorted(G)",
    "reversed(G)",
    "(G + G)",
    "(G if B else G)",
];

/// Rules with a number, a list, a grid and a boolean as their state. Play may end in an error.
pub fn any_rules(seed: u64) -> String {
    Generator::rules(seed)
}

/// The same, in which the list and the grid may change their lengths.
pub fn any_rules_with_resizable_lists(seed: u64) -> String {
    let resizable = |line: &str| match line.strip_prefix("state ").and_then(|rest| rest.split_once(" = ")) {
        Some((head, start)) if head.starts_with(['x', 'b']) => {
            format!("state {}: list({}) = {start}\n", &head[..1], head.get(3..).unwrap_or("nat"))
        }
        _ => format!("{line}\n"),
    };
    let rules: String = any_rules(seed).lines().map(resizable).collect();
    rules
        + "move grow(v in 0..2) if len(x) < 6: x += [v]\nmove shrink if len(b) > 1: b = without(b, 0) + [x[:2]][:n % 2]\n"
}

/// The same for points. Each `again` also gains something, and so does each ending and the end of each move.
pub fn any_rules_for_points(seed: u64) -> String {
    // The gains stand inside moves that have named their own locals.
    let mut generator = Generator { fresh: 1000, ..Generator::of_the_state(seed) };
    let mut gain = || {
        let player = generator.pick(&["mover", "mover", "other", "first", "second"]);
        format!("{player} gains {}", generator.expression(Number, 1))
    };
    let mut text = String::new();
    for line in any_rules(seed).lines() {
        text += &match line.split_once(" if ") {
            Some((head, condition)) if head.ends_with("wins") || head == "draw" => {
                format!("{} if {condition}\n", gain())
            }
            _ if line.starts_with("move ") => format!("{line}\n    {}\n", gain()),
            _ if line.trim() == "again" => format!("{line}; {}\n", gain()),
            _ => format!("{line}\n"),
        };
    }
    text
}

/// The same with one more move, which leaves several parts.
pub fn any_rules_that_split(seed: u64) -> String {
    let mut generator = Generator::of_the_state(seed);
    let split = generator.pick(&[
        "split n into I, t",
        "split n into N, I, t",
        "split n, on into [I, B], [t, B]",
        "if B: split x into [t, I, I], x",
    ]);
    let rules = any_rules(seed);
    let kept = rules.lines().filter(|line| *line != "misere").map(|line| line.replace("again", "on = on"));
    let split = generator.fill(split, 1);
    kept.chain([format!("move cut(t in 0..1):\n    {split}\n")]).collect::<Vec<_>>().join("\n")
}

/// Rules on two unbounded numbers, with one random condition and one random value. Automata can express some of them.
pub fn any_rules_on_numbers(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let constants = [("x", List), ("b", Grid), ("on", Boolean)].map(|(name, ty)| (name.into(), ty, false));
    generator.names.extend(constants);
    generator.names.extend(["n", "m", "n", "m"].map(|name| (name.into(), Number, true)));
    let domain = generator.pick(&["nat", "nat", "int", "0..9"]);
    let (guard, value) = match generator.rng.bool() {
        true => (generator.expression(Boolean, 2), "m".into()),
        false => ("on".into(), generator.expression(Number, 2)),
    };
    let head = match generator.rng.u8(..4) {
        0 => format!("(t in [u for u in 1..n if u < m and {guard}])"),
        _ => format!("(t in 1..2) if {guard}"),
    };
    format!(
        "param k = 2\nlet steps = [1, 3, 1]\nlet x = [1, 0, 2]\nlet b = [[0, 1, 2], [1, 1, 0], [2, 0, 1]]\nlet on = true\n\
         state n: nat = 2\nstate m: {domain} = 1\nmove step{head}:\n    m = {value}\n    n -= t\n"
    )
}

impl Generator {
    fn new(seed: u64) -> Self {
        let names = vec![("k".into(), Number, false), ("steps".into(), List, false)];
        Self { rng: Rng::with_seed(seed), names, fresh: 0, has_functions: false, reads_turn: false }
    }

    /// One that can read the state of [`any_rules`].
    fn of_the_state(seed: u64) -> Self {
        let mut this = Self::new(seed);
        this.names.extend(STATE.map(|(name, ty)| (name.into(), ty, true)));
        this
    }

    fn rules(seed: u64) -> String {
        let mut this = Self::of_the_state(seed);
        let domains = ["", ": nat", ": int", ": 0..2", ": -3..9", ": [0, 1, 2, 5]", ": 0..2"];
        let [n, x, b] = [(); 3].map(|()| this.pick(&domains));
        let board = this.pick(&[
            "grid(3, 3)",
            "[[0, 1, 2], [1, 1, 0], [2, 0, 1]]",
            "grid(6, 7, 1)",
            "[[0, 1, 1], [2, 0, 0, 1], [1, 0, 0]]",
        ]);
        let mut text = format!(
            "param k = 2\nlet steps = [1, 3, 1]\nstate n{n} = 2\nstate x{x} = [1, 0, 2]\nstate b{b} = {board}\nstate on = true\n"
        );
        let body = this.scoped(&[("p", Number), ("q", List)], |this| this.expression(Number, 2));
        text += &format!("def f(p, q) = {body}\n");
        this.has_functions = true;
        if this.rng.u8(..4) == 0 {
            text += &format!("require n == 2 or {}\n", this.expression(Boolean, 1));
        }
        this.reads_turn = this.rng.bool();
        for index in 0..this.rng.usize(1..4) {
            text += &this.move_rule(index);
        }
        for _ in 0..this.rng.usize(..3) {
            let winner = this.pick(&["mover wins", "other wins", "first wins", "draw"]);
            text += &format!(
                "{winner} if {} and {}\n",
                this.pick(&["stuck", "n != 2", "(stuck or not on)"]),
                this.expression(Boolean, 2)
            );
        }
        text + this.pick(&["", "", "misere\n"])
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn name(&mut self) -> String {
        self.fresh += 1;
        format!("v{}", self.fresh)
    }

    fn scoped<T>(&mut self, names: &[(&str, Type)], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        self.names.extend(names.iter().map(|&(name, ty)| (name.into(), ty, true)));
        let result = work(self);
        self.names.truncate(outer);
        result
    }

    fn expression(&mut self, ty: Type, depth: usize) -> String {
        if depth > 0 && self.rng.u8(..5) > 0 {
            let patterns = [NUMBERS, BOOLEANS, LISTS, GRIDS][ty as usize];
            let pattern = self.pick(patterns);
            if self.has_functions || !pattern.contains('@') {
                return self.fill(pattern, depth - 1);
            }
        }
        match self.rng.u8(..8) {
            0 | 1 if ty == Number => self.rng.u8(..4).to_string(),
            2 if ty == Number && self.reads_turn => self.pick(&["mover", "other"]).into(),
            _ => {
                let names: Vec<String> =
                    self.names.iter().filter(|name| name.1 == ty).map(|name| name.0.clone()).collect();
                names[self.rng.usize(..names.len())].clone()
            }
        }
    }

    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let variable = self.name();
        let outer = self.names.len();
        let mut piece = |symbol: char| match symbol {
            'N' => self.expression(Number, depth),
            'B' => self.expression(Boolean, depth),
            'L' => self.expression(List, depth),
            'G' => self.expression(Grid, depth),
            'I' if self.rng.u8(..3) == 0 => self.rng.u8(..3).to_string(),
            'I' => format!("({} % 3)", self.expression(Number, depth)),
            '$' => variable.clone(),
            '@' => "f".into(),
            '{' | '}' => {
                self.names.truncate(outer);
                self.names.extend((symbol == '{').then(|| (variable.clone(), Number, false)));
                String::new()
            }
            other => other.into(),
        };
        pattern.chars().map(&mut piece).collect()
    }

    fn move_rule(&mut self, index: usize) -> String {
        self.scoped(&[], |this| {
            let mut choices = Vec::new();
            for _ in 0..this.rng.usize(..3) {
                let name = this.name();
                let (list, entry) = this.pick(&[(List, Number), (List, Number), (Grid, List)]);
                choices.push(format!("{name} in {}", this.expression(list, 1)));
                this.names.push((name, entry, true));
            }
            let guard = if this.rng.bool() { format!(" if {}", this.expression(Boolean, 2)) } else { String::new() };
            format!("move m{index}({}){guard}:\n{}", choices.join(", "), this.block(1))
        })
    }

    fn block(&mut self, level: usize) -> String {
        self.scoped(&[], |this| {
            (0..this.rng.usize(1..4)).map(|_| "    ".repeat(level) + &this.statement(level)).collect()
        })
    }

    fn statement(&mut self, level: usize) -> String {
        let name = self.name();
        let indent = "    ".repeat(level);
        match self.rng.u8(..if level < 3 { 13 } else { 8 }) {
            0 | 1 => {
                let ty = self.pick(&[Number, Boolean, List, Grid]);
                let value = self.expression(ty, 2);
                self.names.push((name.clone(), ty, true));
                format!("let {name} = {value}\n")
            }
            2..=4 => {
                let assignable: Vec<_> = self.names.iter().filter(|name| name.2).cloned().collect();
                let (target, ty, _) = assignable[self.rng.usize(..assignable.len())].clone();
                let patterns: [&[&str]; 4] = [
                    &[" = N % 4", " += I", " ^= I"],
                    &[" = B"],
                    &["[I] = I", "[I] += 1", " = [I, I, I]"],
                    &["[I][I] = I"],
                ];
                let pattern = if target.starts_with('v') && ty == List && self.rng.bool() {
                    " += L"
                } else {
                    self.pick(patterns[ty as usize])
                };
                format!("{target}{}\n", self.fill(pattern, 2))
            }
            5..=7 => {
                let pattern = self.pick(&[
                    "again",
                    "n -= 1",
                    "n = I",
                    "b[I][I] = I",
                    "b[I][I] = 1",
                    "b[0] = reversed(b[2])",
                    "x = sorted(x)",
                    "b[I] = b[I]",
                ]);
                self.fill(pattern, 1) + "\n"
            }
            8 => format!("if {}:\n{}", self.expression(Boolean, 2), self.block(level + 1)),
            9 => {
                let [first, second] = [(); 2].map(|()| self.expression(Boolean, 1));
                let ty = self.pick(&[Number, List]);
                let [a, b, c] = [(); 3].map(|()| {
                    format!("{}{indent}    let {name} = {}\n", self.block(level + 1), self.expression(ty, 1))
                });
                self.names.push((name, ty, true));
                format!("if {first}:\n{a}{indent}elif {second}:\n{b}{indent}else:\n{c}")
            }
            10 => format!(
                "for {name} in {}:\n{}",
                self.expression(List, 1),
                self.scoped(&[(&name, Number)], |this| this.block(level + 1))
            ),
            11 => {
                let pairs = self.fill("[[I, N], [N, 1]]", 0);
                let second = self.name();
                format!(
                    "for {name}, {second} in {pairs}:\n{}",
                    self.scoped(&[(&name, Number), (&second, Number)], |this| this.block(level + 1))
                )
            }
            _ => format!(
                "let {name} = {}\n{indent}while {name} < 3:\n{indent}    {name} += 1\n{}",
                self.fill("I", 0),
                self.block(level + 1)
            ),
        }
    }
}
