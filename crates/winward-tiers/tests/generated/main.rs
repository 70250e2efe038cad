//! Generated games against a naive solver, with all pieces of the work so small that each is cut many times.

mod naive;
mod threads;

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use naive::Truth;
use winward_core::{Budget, Game, Halt, Limit};
use winward_pack::{Native, Packed, Packing};
use winward_store::Folder;
use winward_testing::{families, instance, seeds};
use winward_tiers::{Crew, Guess, Listing, Scale, Sizes, Solved, Summons, Task, dismiss};

const PATIENT: u64 = u64::MAX;

/// A game with its starts, and the truth about it.
struct Case {
    game: Packed,
    starts: Vec<u64>,
    scale: Scale,
    truth: Truth,
    sizes: Sizes,
}

impl Case {
    fn new(rules: &str, rng: &mut Rng) -> Option<Self> {
        println!("{rules}");
        let instance = instance(rules);
        let packing = Packing { native: Native::OnceWarm(winward_jit::compile), ..Packing::default() };
        let game = Packed::new(&instance, [], packing, &Budget::unlimited()).ok()?;
        let scale = if instance.rules().is_for_points() { Scale::Margins } else { Scale::Outcomes };
        let mut starts = game.pack(instance.start()).ok()??;
        game.canonical(&mut starts);
        let mut truth = Truth::new(&game, &starts, scale, 20_000)?;
        // A table starts from positions of several heights.
        if rng.u8(..4) == 0 {
            starts = rng.choose_multiple(&truth.0, 3).into_iter().flat_map(|(key, _)| key.clone()).collect();
            truth = Truth::new(&game, &starts, scale, usize::MAX)?;
        }
        let mut one_of = |sizes: [usize; 3]| sizes[rng.usize(..3)];
        let sizes = Sizes {
            block: one_of([3, 20, 200]),
            sample: one_of([4, 30, 1 << 14]),
            sketch: one_of([2000, 20_000, 1 << 20]),
            moves: one_of([1, 5000, 1 << 20]),
            listed: one_of([0, 0, 1 << 20]),
            resident: one_of([0, 2000, usize::MAX]),
        };
        println!("{sizes:?}");
        Some(Self { game, starts, scale, truth, sizes })
    }

    /// Pieces that move, a game for points, or a game of any other family.
    fn generated(seed: u64) -> Option<(Self, Rng)> {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let rules = match seed % 6 {
            0 => families::game(&mut rng).rules,
            kind => families::moving_pieces(&mut rng, kind == 1),
        };
        Some((Self::new(&rules, &mut rng)?, rng))
    }

    fn task<'a>(&'a self, is_saved: bool, budget: &'a Budget) -> Task<'a> {
        let mut task = match is_saved {
            true => Task::saved(&self.game, &self.starts, self.scale, budget),
            false => Task::new(&self.game, &self.starts, self.scale, PATIENT, budget),
        };
        (task.sizes, task.patience) = (self.sizes, PATIENT);
        task
    }

    fn assert_solved(&self, solved: &Solved) {
        let budget = Budget::unlimited();
        assert_eq!(solved.counts(), self.truth.counts());
        for (key, value) in &self.truth.0 {
            assert_eq!(solved.value(&self.game, key, &budget).unwrap(), Some(*value), "{:?}", self.game.unpack(key));
        }
        solved.check(&self.game, &budget).unwrap();
    }

    /// A saved solve by so many ranks, of which one stops after so much `work`.
    fn run_in(&self, place: &Path, ranks: usize, (weakest, work): (usize, u64)) -> Result<Option<Solved>, Halt> {
        let budget = |rank: usize| {
            let budget = Budget::unlimited().with_threads(1 + (rank + ranks) % 2);
            if rank == weakest { budget.with_work(work) } else { budget }
        };
        let cluster = threads::cluster(ranks);
        std::thread::scope(|scope| {
            for (rank, own) in cluster.iter().enumerate().skip(1) {
                scope.spawn(move || {
                    while let Some(summons) = Summons::next(own) {
                        assert_eq!(summons.briefing, b"briefing");
                        summons.answer(Ok((&self.task(true, &budget(rank)), &Folder::visit(place))));
                    }
                });
            }
            let crew = Crew { cluster: &cluster[0], briefing: b"briefing" };
            let solved = self.task(true, &budget(0)).solve_in(&Folder::open(place).unwrap(), Some(crew));
            dismiss(&cluster[0]);
            solved
        })
    }
}

#[test]
fn a_solve_in_memory_agrees() {
    let mut with_cycles = [0; 2];
    for (case, mut rng) in seeds(200).filter_map(Case::generated) {
        let budget = Budget::unlimited().with_threads(rng.usize(1..4));
        let mut guess = Guess::new(&case.game, &case.starts).unwrap();
        let solved = case.task(false, &budget).solve(&mut guess).unwrap().unwrap();
        case.assert_solved(&solved);
        with_cycles[usize::from(solved.has_cycles())] += 1;
    }
    assert!(with_cycles.iter().all(|&count| count > seeds(200).end / 5), "{with_cycles:?}");
}

#[test]
fn a_saved_solve_that_is_stopped_goes_on_with_any_number_of_ranks() {
    let (mut stops, mut shared) = (0, 0);
    for (case, mut rng) in seeds(48).filter_map(Case::generated) {
        let place = tempfile::tempdir().unwrap();
        let mut work = 20;
        let solved = loop {
            let ranks = rng.usize(1..5);
            match case.run_in(place.path(), ranks, (rng.usize(..ranks), work)) {
                Err(Halt::Limit(Limit::Work)) => (stops, work) = (stops + 1, work * 2),
                solved => break solved.unwrap().unwrap(),
            }
        };
        case.assert_solved(&solved);
        drop(solved);
        let folder = Folder::visit(place.path());
        case.assert_solved(&Solved::open(&folder, &case.game, &Budget::unlimited()).unwrap().unwrap());

        // Any file that is lost is made again, and nothing is left over.
        let names = folder.names().unwrap();
        shared += usize::from(names.iter().any(|name| name.contains("-2-of-")));
        assert!(names.iter().all(|name| !name.contains("listed") && !name.contains("scratch")), "{names:?}");
        for lost in rng.choose_multiple(names.iter().filter(|name| *name != "lock"), 2) {
            folder.remove(lost).unwrap();
        }
        assert!(Solved::open(&folder, &case.game, &Budget::unlimited()).unwrap().is_none());
        case.assert_solved(&case.run_in(place.path(), rng.usize(1..4), (0, u64::MAX)).unwrap().unwrap());
    }
    assert!(stops > seeds(48).end && shared > 3, "{stops} stops, and {shared} were shared");
}

#[test]
fn a_late_move_that_upsets_the_height_is_met_by_any_rank() {
    // Random play hardly ever takes the last of the first twelve cells while the thirteenth is free.
    let start = "state b: 0..1 = [0] * 13\nmove fill(i in 0..12) if b[i] == 0: b[i] = 1\n";
    for upset in ["b[0] = 0", "b[0] = 1", "b[12] = 1; b[0] = 0"] {
        let rules = format!("{start}move back if b == [1, 0] * 6 + [0]: {upset}");
        let case = Case {
            sizes: Sizes { block: 50, sample: 20, ..Sizes::default() },
            ..Case::new(&rules, &mut Rng::with_seed(1)).unwrap()
        };
        let mut guess = Guess::new(&case.game, &case.starts).unwrap();
        assert!(guess.height().is_strict());
        case.assert_solved(&case.task(false, &Budget::unlimited()).solve(&mut guess).unwrap().unwrap());
        let place = tempfile::tempdir().unwrap();
        case.assert_solved(&case.run_in(place.path(), 3, (0, u64::MAX)).unwrap().unwrap());
    }
}

#[test]
fn a_fault_that_another_rank_meets_is_the_game_s_own() {
    let rules = "state b: 0..1 = [0] * 12\nmove fill(i in 0..11) if b[i] == 0: b[i] = 1";
    let case = Case::new(rules, &mut Rng::with_seed(1)).unwrap();
    let faulty = instance(&format!("{rules}\nmove bad if b == [0] * 6 + [1] * 6: b[12] = 1"));
    let game = Packed::new(&faulty, [], Packing::default(), &Budget::unlimited()).unwrap();
    let case = Case { game, starts: vec![0], sizes: Sizes { block: 50, sample: 20, ..Sizes::default() }, ..case };
    let place = tempfile::tempdir().unwrap();
    let Err(Halt::Fault(fault)) = case.run_in(place.path(), 3, (0, u64::MAX)) else { panic!("it has a fault") };
    assert!(fault.to_string().contains("b[12] = 1"), "{fault}");
}

impl Listing for Truth {
    fn parts(&self) -> usize {
        self.0.len().div_ceil(100)
    }

    fn keys(&self, part: usize) -> Result<Vec<u64>, Halt> {
        Ok(self.0.chunks(100).nth(part).unwrap().iter().flat_map(|(key, _)| key.clone()).collect())
    }

    fn is_solved(&self) -> bool {
        true
    }

    fn values(&self, part: usize) -> Result<Vec<i64>, Halt> {
        Ok(self.0.chunks(100).nth(part).unwrap().iter().map(|(_, value)| *value).collect())
    }
}

#[test]
fn a_table_is_saved_as_one_tier_and_a_paused_look_up_holds_no_other_up() {
    for (case, _) in seeds(12).filter_map(Case::generated) {
        let place = tempfile::tempdir().unwrap();
        let (folder, unlimited) = (Folder::open(place.path()).unwrap(), Budget::unlimited());
        case.assert_solved(&case.task(true, &unlimited).save(&case.truth, &folder).unwrap());
        let solved = Solved::open(&folder, &case.game, &unlimited).unwrap().unwrap();
        let shared = Arc::new((case, solved));
        let value =
            |(case, solved): &(Case, Solved), budget: &Budget| solved.value(&case.game, &case.truth.0[0].0, budget);
        let other = Arc::clone(&shared);
        let pausing =
            unlimited.with_checkpoint(move || value(&other, &Budget::unlimited()).map(drop).or(Err(Limit::Time)));
        assert_eq!(value(&shared, &pausing).unwrap(), Some(shared.0.truth.0[0].1));
    }
}

/// The bytes that a finished solve of `rules` holds for each position, and whether it has cycles.
fn bytes_for_a_position(rules: &str) -> (f64, bool) {
    let (instance, budget) = (instance(rules), Budget::unlimited().with_memory(1 << 30));
    let packing = Packing { native: Native::Always(winward_jit::compile), symmetry: false, horizon: None };
    let game = Packed::new(&instance, [], packing, &budget).unwrap();
    let start = game.pack(instance.start()).unwrap().unwrap();
    let task = Task::new(&game, &start, Scale::Outcomes, PATIENT, &budget);
    let solved = task.solve(&mut Guess::new(&game, &start).unwrap()).unwrap().unwrap();
    (((1 << 30) - budget.memory_left()) as f64 / solved.counts().total() as f64, solved.has_cycles())
}

#[test]
fn boards_get_full_pages_however_they_are_spelt() {
    let by_rows = "state b: 0..2 = grid(4, 4)\nmove drop(c in 0..3) if b[0][c] == 0: b[count(row[c] == 0 for row in b) - 1][c] = mover";
    let by_columns = "state b: -1..1 = [0] * 16\nstate tops: 0..4 = [0] * 4\n\
        move drop(c in 0..3) if tops[c] < 4: b[4 * c + tops[c]] = 3 - 2 * mover; tops[c] += 1";
    let marks = "state b: 0..2 = [0] * 12\nmove mark(i in 0..11) if b[i] == 0: b[i] = mover";
    let sliding = "state b: 0..2 = [1, 1, 1, 2, 2, 2] + [0] * 10\n\
        move go(i in 0..15, d in [1, 5]) if b[i] == mover and b[(i + d) % 16] == 0: b[i] = 0; b[(i + d) % 16] = mover";
    for (rules, has_cycles) in [(by_rows, false), (by_columns, false), (marks, false), (sliding, true)] {
        let (bytes, cycles) = bytes_for_a_position(rules);
        // Without pages a position takes more than four.
        assert!(bytes < 2.5 && cycles == has_cycles, "{bytes} bytes for\n{rules}");
    }
}
