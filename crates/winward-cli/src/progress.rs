//! Progress on standard error, for long work on a terminal.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use winward::Options;

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(700);

pub(crate) struct Meter(Option<ProgressBar>);

impl Meter {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}").expect("the template is valid");
        Self(std::io::stderr().is_terminal().then(|| ProgressBar::new_spinner().with_style(style)))
    }

    pub(crate) fn attach(&self, options: Options) -> Options {
        let Some(bar) = self.0.clone() else { return options };
        options.progress(move |progress| {
            if bar.elapsed() > DELAY {
                let total = progress.total.map_or(String::new(), |total| format!(" of {}", HumanCount(total)));
                let speed =
                    progress.speed.map_or(String::new(), |speed| format!(", {} positions a second", HumanCount(speed)));
                bar.set_message(format!("{}{total} {}{speed}", HumanCount(progress.done), progress.stage));
                bar.tick();
            }
        })
    }

    pub(crate) fn finish(&self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
