//! The questions that the web page asks, as JSON. The server and the WebAssembly build both answer them from here.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod examples;
mod gallery;
mod playing;
mod request;
mod studying;
mod writing;

use serde_json::Value;
use winward::{Error, Options};

pub use self::request::Request;

/// Answers one kind of question. It reads no file.
pub type Handler = fn(&Request, &Options) -> Result<Value, Error>;

/// What answers the question with this name, if there is one.
pub fn named(name: &str) -> Option<Handler> {
    Some(match name {
        "games" => gallery::games,
        "parse" => writing::parse,
        "examples" => examples::examples,
        "position" => playing::position,
        "board" => playing::board,
        "understand" => playing::understand,
        "solve" => playing::solve,
        "choose" => playing::choose,
        "value" => studying::value,
        "table" => studying::table,
        "tree" => studying::tree,
        "branches" => studying::branches,
        "explain" => studying::explain,
        "prove" => studying::prove,
        "verify" => studying::verify,
        _ => return None,
    })
}
