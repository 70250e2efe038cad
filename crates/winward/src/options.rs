//! Limits and switches. None of them changes an answer that is given.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use winward_answer::plan::Method;
use winward_core::{Budget, Cancel, Progress};
use winward_pack::{Native, Packing};
use winward_plan::{Cluster, Save};

use crate::error::Error;
use crate::machine::Watch;
use crate::plan::Plan;

#[cfg(feature = "native")]
const NATIVE: Native = Native::OnceWarm(winward_jit::compile);
#[cfg(not(feature = "native"))]
const NATIVE: Native = Native::Never;

/// Limits and switches for a question. They may leave an answer unknown, but never change one.
#[derive(Clone, Debug)]
pub struct Options(pub(crate) winward_plan::Options);

/// A folder of saved work that is only read.
#[derive(Clone, Debug)]
pub struct Database {
    save: Arc<Save>,
    /// The params and the kind of play that it is for, as they are typed.
    pub settings: String,
}

impl Database {
    /// It fails if the folder holds no work.
    pub fn open(folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let (save, settings) = Save::read_only(folder.into())?;
        Ok(Self { save: Arc::new(save), settings })
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// No time limit, every core, and three quarters of the free memory.
    pub fn new() -> Self {
        let budget = Budget::unlimited().with_memory(crate::machine::default_memory());
        Self(winward_plan::Options::new(budget, Packing { native: NATIVE, ..Packing::default() }))
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.0.budget
    }

    fn with_budget(mut self, change: impl FnOnce(Budget) -> Budget) -> Self {
        self.0.budget = change(self.0.budget);
        self
    }

    /// Stops all work with these options once `time` has passed from now.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        self.with_budget(|budget| budget.with_time(time))
    }

    /// Stops all work with these options after so many units, each of up to some thousands of steps. On one thread that
    /// comes out the same on every machine, as time does not, so it suits tests.
    #[doc(hidden)]
    #[must_use]
    pub fn work(self, units: u64) -> Self {
        self.with_budget(|budget| budget.with_work(units))
    }

    /// Solves positions by this method alone. Where it does not apply, the answer is unknown.
    #[must_use]
    pub fn method(mut self, method: Method) -> Self {
        self.0.method = Some(method);
        self
    }

    /// Records in `plan` which methods are considered, and what becomes of each.
    #[must_use]
    pub fn plan(mut self, plan: &Plan) -> Self {
        self.0.log = Some(plan.0.clone());
        self
    }

    /// Uses about `bytes` of memory at most. Clones of these options share that amount.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        self.with_budget(|budget| budget.with_memory(bytes))
    }

    /// Also stops for want of memory while the whole process holds more than `ceiling` gives. That catches what the
    /// estimates behind [`Options::memory`] miss, and suits a process that does nothing else.
    #[doc(hidden)]
    #[must_use]
    pub fn process_memory(self, ceiling: impl Fn() -> usize + Send + Sync + 'static) -> Self {
        let watch = Watch::new(ceiling);
        self.with_budget(|budget| budget.with_checkpoint(move || watch.check()))
    }

    /// Uses at most this many threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        self.with_budget(|budget| budget.with_threads(threads.min(1024)))
    }

    /// Stops when `cancel` is switched.
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        self.with_budget(|budget| budget.with_cancel(cancel))
    }

    /// Tells `listener`, from any thread, how far the work has come.
    #[must_use]
    pub fn progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.with_budget(|budget| budget.with_progress(listener))
    }

    /// Keeps the work of [`crate::Setup::solve`] and [`crate::Setup::table`] in this folder as it goes, and goes on from
    /// what is there. Questions about a [`crate::Position`] are answered from it where they can be. The folder is locked
    /// from when it is first written until these options and their clones are dropped.
    #[must_use]
    pub fn save(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.save = Some(Arc::new(Save::new(folder.into())));
        self
    }

    /// Answers from a folder where that can, and never writes it.
    #[doc(hidden)]
    #[must_use]
    pub fn consult(mut self, database: &Database) -> Self {
        self.0.save = Some(Arc::clone(&database.save));
        self
    }

    /// Shares a saved strong solve with the other processes of `cluster`, which this one leads.
    #[doc(hidden)]
    #[must_use]
    pub fn leading(mut self, cluster: Arc<dyn Cluster>) -> Self {
        self.0.cluster = Some(cluster);
        self
    }

    /// Helps the leader of `cluster` within these options, until it dismisses this process.
    #[doc(hidden)]
    pub fn follow(&self, cluster: &dyn Cluster) {
        winward_plan::follow(cluster, &self.0);
    }

    /// Whether to use the interpreter alone, and no native code.
    #[must_use]
    pub fn interpret(mut self, interpret: bool) -> Self {
        self.0.packing.native = if interpret { Native::Never } else { NATIVE };
        self
    }

    /// Whether to use declared symmetries, as is the default.
    #[must_use]
    pub fn symmetry(mut self, symmetry: bool) -> Self {
        self.0.packing.symmetry = symmetry;
        self
    }

    /// Leaves each position that holds a number of greater magnitude unexplored.
    #[must_use]
    pub fn horizon(mut self, horizon: u64) -> Self {
        self.0.packing.horizon = Some(horizon);
        self
    }
}
