//! Answers the page's questions in a browser's worker. `worker/answer.js` is the other side.

use std::time::Duration;

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;
use winward::{Error, Options};
use winward_api::Request;

/// All the memory of a module is 4 GB, and a table that grows is held twice for a moment.
const MOST_MEGABYTES: u32 = 1536;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(stage: &str, done: f64, total: Option<f64>);

    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// A panic stops the module, so its message is handed over first.
#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
}

/// The answer to the question with this name, or a refusal. The request and the result are JSON.
#[wasm_bindgen]
pub fn answer(name: &str, request: &str) -> String {
    try_to_answer(name, request).unwrap_or_else(|error| error.to_json()).to_string()
}

fn try_to_answer(name: &str, request: &str) -> Result<Value, Error> {
    if name == "limits" {
        return Ok(json!({"time": null, "memory": MOST_MEGABYTES}));
    }
    let handler = winward_api::named(name).ok_or_else(|| Error::input(format!("there is no question `{name}`")))?;
    let request: Request = serde_json::from_str(request).map_err(|error| Error::input(error.to_string()))?;
    let megabytes = request.memory.unwrap_or(MOST_MEGABYTES).min(MOST_MEGABYTES);
    let options = Options::new().threads(1).memory((megabytes as usize) << 20).progress(|progress| {
        report_progress(progress.stage, progress.done as f64, progress.total.map(|total| total as f64));
    });
    match request.time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        Some(time) => handler(&request, &options.time(time)),
        None => handler(&request, &options),
    }
}
