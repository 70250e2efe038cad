//! Runs the library's work without the GIL, so that other threads go on and Ctrl-C is heard.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use winward::{Cancel, Error, Options, STACK_BYTES};

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// The limits and switches of one call, as `winward._limits.Limits` holds them.
#[derive(FromPyObject)]
pub(crate) struct Limits {
    time: Option<f64>,
    memory: Option<usize>,
    threads: Option<usize>,
    horizon: Option<u64>,
    symmetry: bool,
    interpret: bool,
    save: Option<std::path::PathBuf>,
}

impl Limits {
    fn options(&self) -> PyResult<Options> {
        let mut options = Options::new().symmetry(self.symmetry).interpret(self.interpret);
        if let Some(seconds) = self.time {
            let refusal = |_| PyValueError::new_err("time must be a number of seconds, 0 or more");
            options = options.time(Duration::try_from_secs_f64(seconds).map_err(refusal)?);
        }
        if let Some(bytes) = self.memory {
            options = options.memory(bytes);
        }
        if let Some(threads) = self.threads {
            options = options.threads(threads);
        }
        if let Some(horizon) = self.horizon {
            options = options.horizon(horizon);
        }
        if let Some(folder) = &self.save {
            options = options.save(folder);
        }
        Ok(options)
    }
}

/// The exception for `error`, with the whole diagnostic.
pub(crate) fn raised(py: Python<'_>, error: &Error) -> PyErr {
    let class = match error {
        Error::False(_) => "FalseError",
        Error::Limit(_) => "LimitError",
        _ => "InputError",
    };
    let exception = py
        .import("winward._errors")
        .and_then(|module| module.getattr(class)?.call1((error.to_string(), error.to_json().to_string())));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}

/// Runs `work` on a thread of its own. A signal cancels it, and a panic becomes an exception.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    limits: &Limits,
    work: impl FnOnce(&Options) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let cancel = Cancel::default();
    // Nothing is sent. The channel closes when the work ends, even by a panic.
    let (alive, ended) = mpsc::channel::<()>();
    let options = limits.options()?.cancel(cancel.clone());
    let ended = Mutex::new(ended);
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let _alive = alive;
            work(&options)
        })?;
        let is_running = || {
            ended
                .lock()
                .is_ok_and(|ended| ended.recv_timeout(BETWEEN_SIGNAL_CHECKS) == Err(mpsc::RecvTimeoutError::Timeout))
        };
        let mut signal = Ok(());
        while py.detach(is_running) {
            signal = signal.and_then(|()| py.check_signals().inspect_err(|_| cancel.cancel()));
        }
        let result = thread.join().map_err(|_| {
            PyRuntimeError::new_err("Winward has a fault and panicked; please report the rules that cause it")
        });
        signal.and(result)?.map_err(|error| raised(py, &error))
    })
}
