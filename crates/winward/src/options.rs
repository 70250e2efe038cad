//! Limits and switches. None of them changes an answer that is given.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use winward_core::{Budget, Cancel, Progress};
use winward_pack::{Native, Packing};

use crate::Method;
use crate::saved::Save;

#[cfg(feature = "native")]
const NATIVE: Native = Native::OnceWarm(winward_jit::compile);
#[cfg(not(feature = "native"))]
const NATIVE: Native = Native::Never;

/// Limits and switches for a question. They may leave an answer unknown, but never change one.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) budget: Budget,
    pub(crate) packing: Packing,
    pub(crate) method: Option<Method>,
    pub(crate) save: Option<Arc<Save>>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// No time limit, every core, and three quarters of the free memory.
    pub fn new() -> Self {
        Self {
            budget: Budget::unlimited().with_memory(crate::machine::default_memory()),
            packing: Packing { native: NATIVE, ..Packing::default() },
            method: None,
            save: None,
        }
    }

    /// Stops all work with these options once `time` has passed from now.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { budget: self.budget.with_time(time), ..self }
    }

    /// Stops all work with these options after so many units, each of up to some thousands of steps. On one thread that
    /// comes out the same on every machine, as time does not, so it suits tests.
    #[doc(hidden)]
    #[must_use]
    pub fn work(self, units: u64) -> Self {
        Self { budget: self.budget.with_work(units), ..self }
    }

    /// Solves positions by this method alone. Where it does not apply, the answer is unknown.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Uses about `bytes` of memory at most. Clones of these options share that amount.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { budget: self.budget.with_memory(bytes), ..self }
    }

    /// Uses at most this many threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { budget: self.budget.with_threads(threads.min(1024)), ..self }
    }

    /// Stops when `cancel` is switched.
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { budget: self.budget.with_cancel(cancel), ..self }
    }

    /// Tells `listener`, from any thread, how far the work has come.
    #[must_use]
    pub fn progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { budget: self.budget.with_progress(listener), ..self }
    }

    /// Keeps the work of [`crate::Setup::solve`] and [`crate::Setup::table`] in this folder as it goes, and goes on from
    /// what is there. Questions about a [`crate::Position`] are answered from it where they can be. The folder is locked
    /// from its first use until these options and their clones are dropped.
    #[must_use]
    pub fn save(self, folder: impl Into<PathBuf>) -> Self {
        Self { save: Some(Arc::new(Save::new(folder.into()))), ..self }
    }

    /// Whether to use the interpreter alone, and no native code.
    #[must_use]
    pub fn interpret(mut self, interpret: bool) -> Self {
        self.packing.native = if interpret { Native::Never } else { NATIVE };
        self
    }

    /// Whether to use declared symmetries, as is the default.
    #[must_use]
    pub fn symmetry(mut self, symmetry: bool) -> Self {
        self.packing.symmetry = symmetry;
        self
    }

    /// Leaves each position that holds a number of greater magnitude unexplored.
    #[must_use]
    pub fn horizon(mut self, horizon: u64) -> Self {
        self.packing.horizon = Some(horizon);
        self
    }
}
