//! Native code and the interpreter give the same endings, moves and errors.

use std::collections::HashSet;
use std::sync::Arc;

use winward_core::{Budget, Game, Moves, Outcome, Points, Step};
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
