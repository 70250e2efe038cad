//! Limits and switches, and what the questions of one run share.

use std::sync::{Arc, Mutex, PoisonError};

use winward_answer::plan::{Method, Plan};
use winward_core::Budget;
use winward_pack::Packing;
use winward_tiers::Cluster;

use crate::Save;
use crate::guess::Guesswork;
use crate::methods::theorem::Theorems;

/// Limits and switches for a question. They may leave an answer unknown, but never change one.
#[derive(Clone, Debug)]
pub struct Options {
    /// What the work may use.
    pub budget: Budget,
    /// How positions are packed.
    pub packing: Packing,
    /// The one method that may be used.
    pub method: Option<Method>,
    /// Where work is kept.
    pub save: Option<Arc<Save>>,
    /// The processes that help with a saved strong solve. This one leads them.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// Where the planner records its choices.
    pub log: Option<PlanLog>,
    /// Shared by clones, so that a game that is played or drawn is proved only once.
    pub(crate) theorems: Arc<Theorems>,
    /// Where a guess at the one position of the question goes, if one is wanted.
    pub(crate) guesswork: Option<Guesswork>,
}

/// A [`Plan`] that is still being written. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct PlanLog(Arc<Mutex<Plan>>);

impl PlanLog {
    /// The plan so far.
    pub fn read(&self) -> Plan {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Options {
    /// Any method, no saved work and no log.
    pub fn new(budget: Budget, packing: Packing) -> Self {
        Self {
            budget,
            packing,
            method: None,
            save: None,
            cluster: None,
            log: None,
            theorems: Arc::default(),
            guesswork: None,
        }
    }

    pub(crate) fn within(&self, budget: Budget) -> Self {
        Self { budget, ..self.clone() }
    }

    /// For a question that is asked on the way to another: any method will do, and the log does not hear of it.
    pub(crate) fn aside(&self) -> Self {
        Self { method: None, save: None, log: None, guesswork: None, ..self.clone() }
    }

    pub(crate) fn without_symmetry(&self) -> Self {
        Self { packing: Packing { symmetry: false, ..self.packing }, ..self.clone() }
    }

    /// Writes to the log, if there is one.
    pub(crate) fn record(&self, write: impl FnOnce(&mut Plan)) {
        if let Some(PlanLog(plan)) = &self.log {
            write(&mut plan.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}
