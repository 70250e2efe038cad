//! The laws of values, on generated games, against plain play.

use std::cmp::Ordering;
use std::collections::HashMap;

use fastrand::Rng;
use winward_core::{Budget, Limit, Player};
use winward_values::{Calculator, Class, Dyadic, Form, Misreading, Simple, Simplification};

fn with_calculator(job: impl FnOnce(&mut Calculator<'_>) -> Result<(), Misreading>) {
    Calculator::alone(&Budget::unlimited(), job).unwrap();
}

/// Games as they were generated, with no simplification: each player's options are earlier games.
struct Games {
    options: Vec<[Vec<usize>; 2]>,
    forms: Vec<Form>,
}

impl Games {
    fn new(seed: u64, calculator: &mut Calculator<'_>) -> Result<Self, Limit> {
        let rng = &mut Rng::with_seed(seed);
        let mut games = Self { options: vec![Default::default()], forms: vec![Form::ZERO] };
        // Every third lot is all small.
        let fewest = usize::from(seed.is_multiple_of(3));
        for count in 1..14 {
            let mut side = || (0..rng.usize(fewest..4)).map(|_| rng.usize(..count)).collect::<Vec<_>>();
            let options = [side(), side()];
            let mut forms = options.each_ref().map(|own| own.iter().map(|&option| games.forms[option]).collect());
            games.forms.push(calculator.game(forms.each_mut())?);
            games.options.push(options);
        }
        Ok(games)
    }

    /// Whether the player on `side` wins by moving first. A game with `true` is played with the sides swapped.
    fn wins(
        &self,
        sum: Vec<(usize, bool)>,
        side: usize,
        known: &mut HashMap<(Vec<(usize, bool)>, usize), bool>,
    ) -> bool {
        if let Some(&wins) = known.get(&(sum.clone(), side)) {
            return wins;
        }
        let wins = (0..sum.len()).any(|place| {
            self.options[sum[place].0][side ^ usize::from(sum[place].1)].iter().any(|&option| {
                let mut left = sum.clone();
                left[place].0 = option;
                !self.wins(left, 1 - side, known)
            })
        });
        *known.entry((sum, side)).or_insert(wins)
    }

    fn sign(&self, sum: &[(usize, bool)]) -> Option<Ordering> {
        match [0, 1].map(|side| self.wins(sum.to_vec(), side, &mut HashMap::new())) {
            [true, true] => None,
            [left, right] => Some(left.cmp(&right)),
        }
    }
}

#[test]
fn comparisons_and_sums_are_those_of_playing_the_difference() {
    with_calculator(|calculator| {
        for seed in 0..300 {
            let games = Games::new(seed, calculator)?;
            let rng = &mut Rng::with_seed(seed);
            for _ in 0..12 {
                let [a, b, c] = [(); 3].map(|()| rng.usize(..games.forms.len()));
                let [x, y, z] = [a, b, c].map(|own| games.forms[own]);
                assert_eq!(calculator.compare(x, y)?, games.sign(&[(a, false), (b, true)]));
                let sign = games.sign(&[(a, false), (b, false), (c, true)]);
                let sum = calculator.add(x, y)?;
                assert_eq!((calculator.compare(sum, z)?, calculator.sign_of_sum(&[x, y, -z])?), (sign, sign));
                // Equal values are one form only if every form is canonical.
                let (with_last, with_first) = (calculator.add(sum, z)?, calculator.add(y, z)?);
                assert_eq!(with_last, calculator.add(x, with_first)?);
                assert_eq!(calculator.sum(&[with_last, -y, -x])?, z);
            }
        }
        Ok(())
    });
}

#[test]
fn stops_means_temperatures_and_weights_obey_their_laws() {
    with_calculator(|calculator| {
        let mut weighed = 0;
        for seed in 0..300 {
            let games = Games::new(seed, calculator)?;
            let (x, y) = (games.forms[13], games.forms[12]);
            let sum = calculator.add(x, y)?;
            let [own, other, both] = [x, y, sum].map(|form| calculator.appraise(form).unwrap());
            assert_eq!(both.thermograph.mean, &own.thermograph.mean + &other.thermograph.mean);
            assert!(
                both.thermograph.temperature <= own.thermograph.temperature.clone().max(other.thermograph.temperature)
            );
            assert!(own.stops[1] <= own.thermograph.mean && own.thermograph.mean <= own.stops[0]);
            let feet = own.thermograph.walls.each_ref().map(|wall| wall.corners().next().unwrap()[1].clone());
            assert_eq!(feet, own.stops);
            assert_eq!(own.class, Class::of(games.sign(&[(13, false)])));
            if let [Some(own), Some(other), Some(both)] =
                [x, y, sum].map(|form| calculator.atomic_weight(form).unwrap())
            {
                assert_eq!(calculator.add(own, other)?, both);
                let two = calculator.simple(Dyadic::from(2))?;
                assert!(
                    !calculator.is_at_most(two, both)?
                        || calculator.compare(sum, Form::ZERO)? == Some(Ordering::Greater)
                );
                weighed += 1;
            }
        }
        assert!(weighed >= 100);
        Ok(())
    });
}

/// `form` with each move taxed by `tax`, unless it or a follower has frozen into a number before.
fn cooled(form: Form, tax: &Dyadic, calculator: &mut Calculator<'_>) -> Result<Form, Limit> {
    let thermograph = calculator.thermograph(form)?;
    if thermograph.temperature < *tax {
        return calculator.simple(thermograph.mean);
    }
    let mut options = [Vec::new(), Vec::new()];
    for (player, tax_for_left) in [(Player::First, -tax), (Player::Second, tax.clone())] {
        for &option in calculator.options(form, player)? {
            let (option, paid) = (cooled(option, tax, calculator)?, calculator.simple(tax_for_left.clone())?);
            options[player as usize].push(calculator.add(option, paid)?);
        }
    }
    calculator.game(options.each_mut())
}

#[test]
fn the_walls_are_the_stops_of_the_cooled_game() {
    with_calculator(|calculator| {
        let mut hot = 0;
        for seed in 0..400 {
            let rng = &mut Rng::with_seed(seed);
            let mut forms: Vec<Form> =
                (0..6).map(|_| calculator.simple(Dyadic::from(rng.i64(-9..9))).unwrap()).collect();
            for _ in 0..8 {
                let mut options =
                    [(); 2].map(|()| (0..rng.usize(1..3)).map(|_| forms[rng.usize(..forms.len())]).collect());
                forms.push(calculator.game(options.each_mut())?);
            }
            for form in forms {
                let thermograph = calculator.thermograph(form)?;
                hot += usize::from(thermograph.walls[0].corners().count() > 2);
                for (side, wall) in thermograph.walls.iter().enumerate() {
                    for [tax, stop] in wall.corners() {
                        let cooled = cooled(form, tax, calculator)?;
                        assert_eq!(calculator.stops(cooled)[side], *stop);
                    }
                }
            }
        }
        assert!(hot > 20, "{hot}");
        Ok(())
    });
}

#[test]
fn whatever_is_written_reads_back_in_any_store() {
    for seed in 0..300 {
        with_calculator(|calculator| {
            let games = Games::new(seed, calculator)?;
            let sum = calculator.add(games.forms[13], games.forms[9])?;
            for form in games.forms.into_iter().chain([sum]) {
                let (written, value) = (calculator.write(form)?, calculator.export(form)?);
                if !written.is_shortened {
                    assert_eq!(calculator.read(&written.text)?, form, "{written}");
                }
                with_calculator(|other| {
                    other.read("{3|^*2}+{0|v}")?;
                    let form = other.import(&value)?;
                    assert_eq!(other.write(form)?, written);
                    Ok(())
                });
            }
            Ok(())
        });
    }
}

/// The facts are from Winning Ways, volume 1, and the spellings are CGSuite's.
#[test]
fn known_values_have_their_usual_names() {
    with_calculator(|calculator| {
        for (typed, name) in [
            ("{|}", "0"),
            ("{1/4|1}", "1/2"),
            ("{-5|-1/2}", "-1"),
            ("{0,*|0}", "^*"),
            ("{0|^}", "^^*"),
            ("{0|*2}", "^*3"),
            ("{0,*,*3|0,*,*3}", "*2"),
            ("^+^+^", "^3"),
            ("0.5 + ⇓ + ∗2", "1/2vv*2"),
            ("−1↑", "-1^"),
            ("2-1^", "1v"),
            ("{1|-1}", "+-1"),
            ("{1*|-1*}", "+-(1*)"),
            ("3+-1", "{4|2}"),
            ("{*,^|*,v}", "+-{*,^}"),
            ("{2|{1|0}}", "{2||1|0}"),
            ("{{-1/2|-3}|{-13/4|-11/2}}", "{-1/2|-3||-13/4|-11/2}"),
            ("{0||0|-2}", "Tiny(2)"),
            ("{2||2|0}", "2Tiny(2)"),
            ("-(1+tiny(2))", "-1Miny(2)"),
            ("Tiny(0)", "^"),
            ("{100000000000000000000|}", "100000000000000000001"),
            ("{0|1/36893488147419103232}", "1/73786976294838206464"),
            ("+-{0,{{2|0},2Tiny(2)|{2|0},Miny(2)}}", "+-{0,{{2|0},2Tiny(2)|{2|0},Miny(2)}}"),
        ] {
            let form = calculator.read(typed)?;
            assert_eq!(calculator.write(form)?.text, name);
            assert_eq!(calculator.read(name)?, form);
        }
        for (typed, weight) in
            [("^^*", "2"), ("*5", "0"), ("{^^|v}", "1/2"), ("{^^|vv}", "*"), ("{^3|v3}", "+-1"), ("{0,^*|0}", "1")]
        {
            let form = calculator.read(typed)?;
            assert_eq!(calculator.appraise(form)?.atomic_weight.unwrap().text, weight, "{typed}");
        }
        Ok(())
    });
}

#[test]
fn a_malformed_value_gets_its_place() {
    with_calculator(|calculator| {
        for (typed, start) in [
            ("{1|", 0),
            ("1/3", 0),
            ("2+1/0", 2),
            ("", 0),
            ("1 2", 2),
            ("{1,|0}", 3),
            ("{1|0|2}", 4),
            ("{1}", 2),
            ("1|0", 1),
            ("(1}", 2),
            ("{1|0)", 4),
            ("{x|0}", 1),
            ("1+", 2),
            ("{…|0}", 1),
            ("*99999999999999999999", 0),
        ] {
            assert!(
                matches!(calculator.read(typed), Err(Misreading::Malformed(place, _)) if place.start == start),
                "{typed}"
            );
        }
        Ok(())
    });
}

#[test]
fn a_remote_star_of_any_size_compares_like_a_near_one() {
    with_calculator(|calculator| {
        for seed in (0..300).step_by(3) {
            let games = Games::new(seed, calculator)?;
            let ups = (seed % 5) as i64 - 2;
            let [near, far] =
                [40, 1 << 60].map(|nimber| calculator.simple(Simple { ups, ..Simple::nimber(nimber) }).unwrap());
            let sum = calculator.add(games.forms[13], near)?;
            assert_eq!(calculator.sign_of_sum(&[games.forms[13], far])?, calculator.compare(sum, Form::ZERO)?);
        }
        Ok(())
    });
}

#[test]
fn a_very_deep_value_needs_no_stack_and_is_shortened() {
    let job = || {
        with_calculator(|calculator| {
            const DEPTH: usize = 4000;
            let text: String = (0..DEPTH).map(|level| format!("{{{}|", 2 * (DEPTH - level))).collect();
            let form = calculator.read(&format!("{text}0{}", "}".repeat(DEPTH)))?;
            let (shifted, star) = (calculator.read("1/2")?, calculator.read("*")?);
            let sum = calculator.sum(&[form, shifted])?;
            assert_eq!(calculator.sign_of_sum(&[sum, -form, star])?, Some(Ordering::Greater));
            let appraisal = calculator.appraise(form)?;
            assert!(appraisal.written.is_shortened && appraisal.written.text.contains('…'));
            assert_eq!(calculator.import(&appraisal.value)?, form);
            Ok(())
        });
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(job).unwrap().join().unwrap();
}

#[test]
fn each_step_of_a_simplification_is_true() {
    with_calculator(|calculator| {
        let mut kinds = [0; 3];
        for seed in 0..300 {
            let games = Games::new(seed, calculator)?;
            let options = games.options[13].each_ref().map(|own| {
                std::collections::BTreeSet::from_iter(own.iter().map(|&option| games.forms[option]))
                    .into_iter()
                    .collect::<Vec<_>>()
            });
            let (form, steps) = calculator.game_in_steps([&options[0], &options[1]])?;
            assert_eq!(form, games.forms[13]);
            let as_left = |player: Player, form: Form| if player == Player::First { form } else { -form };
            for step in steps {
                match step {
                    Simplification::Dominated { player, option, by } => {
                        assert_eq!(
                            calculator.compare(as_left(player, option), as_left(player, by))?,
                            Some(Ordering::Less)
                        );
                        kinds[0] += 1;
                    }
                    Simplification::Reversible { player, option, through, .. } => {
                        assert!(calculator.options(option, player.other())?.contains(&through));
                        assert!(calculator.is_at_most(as_left(player, through), as_left(player, form))?);
                        kinds[1] += 1;
                    }
                    Simplification::Simplest => {
                        assert!(calculator.as_simple(form).is_some_and(Simple::is_number));
                        kinds[2] += 1;
                    }
                }
            }
        }
        assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");
        Ok(())
    });
}
