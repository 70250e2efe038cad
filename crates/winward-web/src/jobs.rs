//! Runs each request's work on its own thread, within limits.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use winward::{Cancel, Database, Options, Progress};
use winward_api::{Handler, Request};

use crate::failure::failure;

const MOST_JOBS: usize = 8;
/// The pages of the program, its stacks and its compiler, which a job may be the first to touch.
const LEAST_FOR_A_JOB: usize = 32 << 20;

/// What one request may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    time: Duration,
    memory: usize,
    work: u64,
}

impl Limits {
    /// A minute and 512 MB, unless given.
    pub fn new(time: Option<Duration>, memory: Option<usize>) -> Self {
        Self { time: time.unwrap_or(Duration::from_secs(60)), memory: memory.unwrap_or(512 << 20), work: u64::MAX }
    }

    /// The same with an allowance of work for each request, as [`Options::work`] counts it.
    #[doc(hidden)]
    #[must_use]
    pub fn work(self, work: u64) -> Self {
        Self { work, ..self }
    }
}

pub(crate) struct Jobs {
    limits: Limits,
    database: Option<Database>,
    places: Arc<Semaphore>,
    progress: Mutex<HashMap<String, Progress>>,
}

/// Dropped when the client goes away, which is how a job is cancelled.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Jobs {
    pub(crate) fn new(limits: Limits, database: Option<Database>) -> Self {
        Self { limits, database, places: Arc::new(Semaphore::new(MOST_JOBS)), progress: Mutex::default() }
    }

    fn reports(&self) -> MutexGuard<'_, HashMap<String, Progress>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn progress(&self, job: &str) -> Value {
        match self.reports().get(job) {
            Some(progress) => json!({"stage": progress.stage, "done": progress.done, "total": progress.total}),
            None => Value::Null,
        }
    }

    /// The `time` in seconds and the `memory` in megabytes that a request may use.
    pub(crate) fn limits(&self) -> Value {
        json!({"time": self.limits.time.as_secs_f64(), "memory": self.limits.memory >> 20})
    }

    /// A client may ask for less than the server allows, never more.
    fn options(self: &Arc<Self>, request: &Request) -> Options {
        let asked_for = request.time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let time = asked_for.unwrap_or(Duration::MAX).min(self.limits.time);
        let jobs = Arc::clone(self);
        let name = request.job.clone();
        let report = move |progress| {
            jobs.reports().insert(name.clone(), progress);
        };
        let Limits { memory, work, .. } = self.limits;
        let memory =
            request.memory.map_or(memory, |megabytes| (megabytes as usize).saturating_mul(1 << 20).min(memory));
        let options = self.database.iter().fold(Options::new(), Options::consult);
        options.time(time).work(work).memory(memory).process_memory(self.ceiling()).progress(report)
    }

    /// What the process may hold while a job that starts now runs. The system cannot tell whose memory is whose, so it is
    /// what the process holds already, and the limit with some slack for each job that has run beside this one.
    fn ceiling(&self) -> impl Fn() -> usize + use<> {
        let before = winward::resident_bytes();
        let for_each_job = self.limits.memory.saturating_add(self.limits.memory / 8).max(LEAST_FOR_A_JOB);
        let places = Arc::clone(&self.places);
        let most_at_once = AtomicUsize::new(1);
        move || {
            let running = MOST_JOBS - places.available_permits();
            let jobs = most_at_once.fetch_max(running, Relaxed).max(running);
            before.saturating_add(jobs.saturating_mul(for_each_job))
        }
    }

    pub(crate) async fn run(self: Arc<Self>, request: Request, answer: Handler) -> Response {
        let Ok(place) = Arc::clone(&self.places).try_acquire_owned() else {
            return failure(StatusCode::SERVICE_UNAVAILABLE, "The server is busy; try again in a moment.");
        };
        let cancel = CancelOnDrop(Cancel::default());
        let options = self.options(&request).cancel(cancel.0.clone());
        let result = tokio::task::spawn_blocking(move || {
            let _place = place;
            let result = answer(&request, &options).map(|answer| answer.to_string());
            self.reports().remove(&request.job);
            result
        });
        match result.await {
            Ok(Ok(answer)) => ([(axum::http::header::CONTENT_TYPE, "application/json")], answer).into_response(),
            Ok(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, Json(error.to_json())).into_response(),
            Err(_) => failure(
                StatusCode::INTERNAL_SERVER_ERROR,
                "Winward has a fault and panicked; please report the rules that cause it.",
            ),
        }
    }
}
