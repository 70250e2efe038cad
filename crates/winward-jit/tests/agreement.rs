//! Native code and the interpreter give the same endings, moves and errors.

use std::collections::HashSet;
use std::sync::Arc;

use winward_core::{Batch, Budget, Game, Moves, Outcome, Points, Step};
use winward_lang::{Instance, Rules};
use winward_pack::{Native, Packed, Packing};
use winward_testing::{
    any_rules, any_rules_for_points, any_rules_that_split, any_rules_with_resizable_lists, bundled, seeds,
};

type Expansion = Result<(Option<(Outcome, Points)>, Vec<(Vec<u64>, Step, Points)>), String>;

fn expansion(game: &Packed, position: &[u64]) -> Expansion {
    let mut moves = Moves::new(game.words());
    let ending = game.expand_into_parts(position, &mut moves).map_err(|halt| halt.to_string())?;
    let is_for_points = game.instance().rules().is_for_points();
    let listed = moves.iter().enumerate().map(|(index, (child, step))| {
        let child = if step == Step::Beyond { Vec::new() } else { child.to_vec() };
        (child, step, if is_for_points { moves.gains(index) } else { Points::default() })
    });
    let paid = if is_for_points && ending.is_some() { moves.payoff() } else { Points::default() };
    Ok((ending.map(|outcome| (outcome, paid)), listed.collect()))
}

/// Checks that `positions` get the same moves in batches as one by one, as far as the first with an error.
fn compare_batches(game: &Packed, positions: &[u64]) {
    let (words, is_for_points) = (game.words(), game.instance().rules().is_for_points());
    let sound = positions.chunks(words).map_while(|key| Some((key, expansion(game, key).ok()?)));
    let (keys, expected): (Vec<&[u64]>, Vec<_>) = sound.unzip();
    let (keys, mut batch, mut found) = (keys.concat(), Batch::new(words), Vec::new());
    while found.len() < expected.len() {
        let earlier = found.len();
        batch.clear();
        game.expand_each(&keys[earlier * words..], &mut batch).unwrap();
        let points = |own: Points| if is_for_points { own } else { Points::default() };
        for (&ending, &payoff) in batch.endings().iter().zip(batch.payoffs()) {
            found.push((
                ending.checked_sub(1).map(|rank| (Outcome::ALL[usize::from(rank)], points(payoff))),
                Vec::new(),
            ));
        }
        for (index, ((child, step), tag)) in batch.moves.iter().zip(batch.moves.tags()).enumerate() {
            let child = if step == Step::Beyond { Vec::new() } else { child.to_vec() };
            let gains = if is_for_points { batch.moves.gains(index) } else { Points::default() };
            found[earlier + (tag >> Step::BITS) as usize].1.push((child, step, gains));
        }
    }
    assert_eq!(found, expected);
}

/// Compares the two on up to `most` positions. Returns how many had no error, and how many of those native code left
/// to the interpreter.
fn compare(text: &str, most: usize, horizon: Option<u64>) -> (usize, usize) {
    let rules = Rules::parse("test", text).unwrap_or_else(|report| panic!("{report}\n{text}"));
    let budget = Budget::unlimited();
    let instance =
        Instance::new(Arc::new(rules), &[], false, &budget).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let packing = |native| Packing { native, symmetry: false, horizon };
    let mut plain = Packed::new(&instance, [], packing(Native::Never), &budget).unwrap();
    let mut native = Packed::new(&instance, [], packing(Native::Always(winward_jit::compile)), &budget).unwrap();
    'widths: loop {
        let mut open = Vec::from_iter(plain.pack(instance.start()).unwrap());
        let mut seen = HashSet::new();
        let mut rng = fastrand::Rng::with_seed(0);
        let mut sound = 0;
        let mut declined = 0;
        while seen.len() < most && !open.is_empty() {
            let position = open.swap_remove(rng.usize(open.len().saturating_sub(30)..open.len()));
            if seen.insert(position.clone()) {
                let expected = expansion(&plain, &position);
                let before = native.interpreted();
                assert_eq!(expansion(&native, &position), expected, "\n{text}\nat {:?}", plain.unpack(&position));
                if let Ok((_, moves)) = expected {
                    sound += 1;
                    declined += usize::from(native.interpreted() > before);
                    open.extend(moves.into_iter().map(|(child, ..)| child).filter(|child| !child.is_empty()));
                } else if instance.rules().has_resizable_lists()
                    && let Some(wider) = widened_for(&plain, &position)
                {
                    plain = wider;
                    native = widened_for(&native, &position).unwrap();
                    continue 'widths;
                }
            }
        }
        if !instance.rules().has_split() {
            let mut met = Vec::from_iter(seen);
            met.sort_by_key(|position| (expansion(&plain, position).is_err(), position.clone()));
            compare_batches(&native, &met.concat());
        }
        return (sound, declined);
    }
}

/// The game with more room, if a move from `position` outgrows what it has.
fn widened_for(game: &Packed, position: &[u64]) -> Option<Packed> {
    game.widened(game.expand_into_parts(position, &mut Moves::new(game.words())).err()?).ok()
}

#[test]
fn generated_rules_agree() {
    let counts = seeds(300).map(|seed| compare(&any_rules(seed), 30, (seed % 10 == 0).then_some(2)));
    let (sound, declined) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
    assert!(
        sound as u64 > 3 * seeds(300).end && declined * 10 < sound,
        "{declined} of {sound} positions were interpreted"
    );
}

#[test]
fn generated_rules_with_lists_of_changing_length_agree() {
    let counts = seeds(120).map(|seed| compare(&any_rules_with_resizable_lists(seed), 30, None));
    let (sound, declined) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
    assert!(sound as u64 > 2 * seeds(120).end && declined * 10 < sound, "{declined} of {sound} were interpreted");
}

#[test]
fn bundled_games_agree_and_never_need_the_interpreter() {
    for (_, text) in bundled() {
        let (sound, declined) = compare(&text, 300, None);
        assert!(sound > 0 && declined == 0, "{text}");
    }
}

#[test]
fn generated_rules_for_points_and_with_parts_agree() {
    for generate in [any_rules_for_points, any_rules_that_split] {
        let counts = seeds(120).map(|seed| compare(&generate(seed), 30, None));
        let (sound, declined) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
        assert!(sound as u64 > 2 * seeds(120).end && declined * 10 < sound, "{declined} of {sound} were interpreted");
    }
}

#[test]
fn boards_of_several_words_agree() {
    for (rows, cols, domain) in [(6, 7, "0..2"), (9, 5, "0..4"), (1, 40, "0..2"), (40, 1, "0..2"), (11, 11, "0..2")] {
        for goal in
            ["line(b, other, 4)", "joins(b, other, \"down\", \"hex\")", "joins(b, other, \"across\", \"square\")"]
        {
            let text = format!(
                "state pad = 3\nstate b: {domain} = grid({rows}, {cols})\n\
                 move mark(r in indices(b), c in indices(b[0])) if b[r][c] == 0: b[r][c] = mover\nother wins if {goal}"
            );
            assert_eq!(compare(&text, 250, None).1, 0);
        }
    }
}

#[test]
fn positions_of_hundreds_of_words_get_native_code() {
    let walk = "state b: 0..3 = grid(80, 80)\nstate r: 0..79 = 70\nstate c: 0..79 = 3\n\
        move step(d in [[0, 1], [1, 0], [0, -1], [-9, 0]]) if get(b, r + d[0], c + d[1], 1) == 0:\n    \
        r += d[0]; c += d[1]; b[r][c] = mover";
    let long_row = "state p: 0..255 = [3] * 900\nmove take(i in 890..899) if p[i] > p[i - 800] - 2: p[i] -= 1";
    for text in [walk, long_row] {
        assert_eq!(compare(text, 40, None), (40, 0));
    }
}

#[test]
fn counts_of_cells_agree_however_they_are_spelt() {
    let counts = [
        "count(cell == mover for cell in flatten(b))",
        "count(0 == b[r][c] for r in 0..4)",
        "count(b[r][k] == b[0][c] for r in 0..4 for k in 0..6)",
        "count([b[0][c] == 1, b[0][c] == 1, b[1][c] == 2, b[4][6] == 1, n == 1])",
        "count(b[r][c] == n - 1 for r in 0..4 if r != n)",
        "count(b[r][c] == 1 for r in 0..n)",
        "count(count(cell == 0 for cell in row) == 6 for row in b)",
        "count(b[r][c] == 9 or b[r][c] == other for r in 0..4)",
    ];
    for (count, domain) in counts.into_iter().flat_map(|count| ["0..2", "-2..4"].map(|domain| (count, domain))) {
        let text = format!(
            "state n: 0..4 = 0\nstate b: {domain} = grid(5, 7)\n\
             move mark(c in 0..6) if b[n][c] == 0: b[n][c] = mover; n = ({count} + c) % 5"
        );
        assert_eq!(compare(&text, 150, None), (150, 0), "{text}");
    }
}

#[test]
fn a_guard_that_is_tested_early_or_shared_hides_no_error_and_makes_none() {
    let guards = [
        "b[i] == 0 and b[j] != 1 and count(cell == 1 for cell in b) < 3",
        // The last condition fails in every position that has the error.
        "b[i] == 0 and b[j + n] != 1 and n < 2",
        "b[i] == 0 and b[j + n] != 1 and i > 9",
        "n > 0 and 6 // n > j and b[i] == 0",
        "b[i] == 0 and (n == 0 or max(b[k] for k in 0..n - 1) > j % 2)",
        "b[i] == 0 and (j == 0 or is_low())",
    ];
    for (guard, choices) in guards.into_iter().flat_map(|guard| ["0..4", "0..4 // (3 - n)"].map(|own| (guard, own))) {
        let text = format!(
            "state n: 0..3 = 0\nstate b: 0..2 = [0] * 6\ndef is_low() = sum(b) < 4\nmove wait: n = (n + 1) % 4\n\
             move mark(i in 0..5, j in {choices}) if {guard}:\n    b[i] = mover\n    if is_low(): b[j] = 2"
        );
        assert!(compare(&text, 200, None).0 > 1, "{text}");
    }
}
