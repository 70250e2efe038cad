//! What expressions mean, and the wording of diagnostics.

use std::sync::Arc;

use winward_core::Budget;
use winward_lang::{Error, Instance, Interpreter, Rules, Written};

#[test]
fn expressions_have_their_values() {
    for (text, value) in [
        ("[-7 // 2, -7 % 2, 7 % -2, 2 ** 10, -2 ** 2, 1 << 3 | 1]", "[-4, 1, -1, 1024, -4, 9]"),
        ("[1 < 2 <= 2, 3 not in 1..2, false and 1 // 0 == 0, [1] * 2 == [1] + [1]]", "[true, true, false, true]"),
        ("[a * b for a, b in [[1, 2], [3, 4]] if a > 1]", "[12]"),
        ("[(1..9)[2:4], (3..2), [1, 2][5:], sorted([3, 1]), reversed(1..2)]", "[[3, 4], [], [], [1, 3], [2, 1]]"),
        (
            "[subsets(1..3, 2), product([(0..1), [5]]), subsets([1], 0)]",
            "[[[1, 2], [1, 3], [2, 3]], [[0, 5], [1, 5]], [[]]]",
        ),
        (
            "[zeckendorf(100), digits(10, 3), divisors(12), bit_columns([3, 4, 5])]",
            "[[3, 8, 89], [1, 0, 1], [1, 2, 3, 4, 6, 12], [2, 1, 2]]",
        ),
        (
            "[floor_phi(10**15), trailing_zeros(0), gcd(12, -18), xor(3, 5), len(1..10**18)]",
            "[1618033988749894, 0, 6, 6, 1000000000000000000]",
        ),
        ("[is_prime(2**61 - 1), is_prime(3215031751), is_power(1, 7), is_fibonacci(0)]", "[true, false, true, true]"),
        ("[neighbours([[0, 2], [1, 0]], 0), reachable([[0, 2], [3, 4]], 2)]", "[[1, 2], [0, 2]]"),
        (
            "[joins([[0, 1], [1, 0]], 1, \"down\", \"hex\"), joins([[1, 0], [0, 1]], 1, \"down\", \"hex\")]",
            "[true, false]",
        ),
        (
            "[factors(360), factors(1), factors(999999937 * 999999929), divisors(36), divisors(0)]",
            "[[2, 2, 2, 3, 3, 5], [], [999999929, 999999937], [1, 2, 3, 4, 6, 9, 12, 18, 36], []]",
        ),
        (
            "[floor_sqrt(2, 10**18), floor_sqrt(2, -1), floor_sqrt(4, -3), floor_sqrt(0, 5)]",
            "[1414213562373095048, -2, -6, 0]",
        ),
        ("[without([4, 5, 6], 1), unique([2, 1, 2, 3, 1]), [index([7, 8, 8], 8)]]", "[[4, 6], [2, 1, 3], [1]]"),
        (
            "[permutations([3, 1, 2])[1:4], permutations([]), [permutations(1..25)[1][22:]]]",
            "[[[3, 2, 1], [1, 3, 2], [1, 2, 3]], [[]], [[23, 25, 24]]]",
        ),
        (
            "[path_graph(3), cycle_graph(2), cycle_graph(3), complete_graph(1)]",
            "[[[1], [0, 2], [1]], [[1], [0]], [[1, 2], [0, 2], [0, 1]], [[]]]",
        ),
        (
            "[edges_of(grid_graph(2, 2)), adjacency([[2, 0], [0, 2]], 3), grid_graph(0, 3), grid_graph(3, 0)]",
            "[[[0, 1], [0, 2], [1, 3], [2, 3]], [[2], [], [0]], [], []]",
        ),
        ("edges_of(graph6(\"DQc\"))", "[[0, 2], [0, 4], [1, 3], [3, 4]]"),
        (
            "[cells(\"XO|.X\", \".XO\"), cells(\"#.|\", \".#\"), [cells(\"OO\", \"O\")]]",
            "[[[1, 2], [0, 1]], [[1, 0]], [[0, 0]]]",
        ),
        ("[line([[0, 1], [1, 0]], 1, 2), any(6 // n == 6 for n in [1, 0])]", "[true, true]"),
    ] {
        assert_eq!(
            Written::parse("test", text, &Budget::unlimited())
                .unwrap()
                .value(&Budget::unlimited())
                .unwrap()
                .to_string(),
            value,
            "{text}"
        );
    }
}

#[test]
fn an_overflow_is_marked_as_one_wherever_it_arises() {
    for text in ["2**62 + 2**62", "sum([2**62, 2**62])", "gcd([-2**62 * 2])"] {
        let result = Written::parse("test", text, &Budget::unlimited()).unwrap().value(&Budget::unlimited());
        assert!(matches!(result, Err(Error::Invalid(report)) if report.is_overflow()), "{text}");
    }
}

fn complaint(text: &str) -> String {
    let play = || -> Result<_, Error> {
        let instance = Instance::new(Arc::new(Rules::parse("my.game", text)?), &[], false, &Budget::unlimited())?;
        Interpreter::new(&instance, &Budget::unlimited()).expand(instance.start())
    };
    play().expect_err(text).to_string()
}

#[test]
fn diagnostics_name_the_cause_the_place_and_the_fix() {
    for (line, words) in [
        ("move m: n = n / 2", &["my.game:3:15", "//"][..]),
        ("move m if n: n -= 1", &["expected a boolean, found a number", "`n != 0`"]),
        ("move m(t in n): n -= t", &["expected a list, found a number", "`1..n`"]),
        ("move m: pile[0] = 1", &["unknown name `pile`", "did you mean `piles`?"]),
        ("move m: n = piles[-1]", &["`len(piles) - 1`"]),
        ("move m if True: n = 0", &["`true`"]),
        ("move m: n = piles[n]", &["index 3 is out of range in a list of 2", "in the move m", "n = 3, piles = [1, 2]"]),
        ("move m: n -= 4", &["takes `n` below 0, to -1", "guard", ": nat", ": int"]),
        ("move m: piles = [1]", &["the move `m` changes the shape of `piles`"]),
        ("let k = sum(piles)\nmove m: n = k", &["a constant cannot read the state's values"]),
        ("def mine() = mover == 1\nrequire mine()\nmove m: n = 0", &["`require` cannot read `mover` or `other`"]),
        ("def f(x) = x[0]\nmove m: n = f(n)", &["my.game:3:12", "`f` is called so on line 4"]),
        ("move a: n = b\nmove c: n = true", &["unknown name `b`", "expected a number, found a boolean"]),
        ("move m: n = 0\nsymmetry order(n)", &["a symmetry rearranges a list, but `n` is a number"]),
    ] {
        let complaint = complaint(&format!("state n = 3\nstate piles = [1, 2]\n{line}\n"));
        assert!(words.iter().all(|word| complaint.contains(word)), "{complaint}");
    }
}
