//! The web page, and the JSON interface behind it. It reads no file that a request names.

mod failure;
mod guard;
mod jobs;

use std::net::TcpListener;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use winward::{Database, STACK_BYTES};
use winward_api::Request;

use self::jobs::Jobs;
pub use self::jobs::Limits;

const MOST_REQUEST_BYTES: usize = 256 << 10;
const MOST_CERTIFICATE_BYTES: usize = 32 << 20;

/// The name and the text of each file in `page/`.
const PAGE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

async fn file(name: Option<Path<String>>) -> Response {
    let name = name.as_ref().map_or("index.html", |name| name.as_str());
    let Some((_, text)) = PAGE.iter().find(|(own, _)| *own == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = name.rsplit('.').next().filter(|&ending| ending != "js").unwrap_or("javascript");
    ([(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], *text).into_response()
}

async fn question(State(jobs): State<Arc<Jobs>>, Path(name): Path<String>, Json(request): Json<Request>) -> Response {
    let Some(answer) = winward_api::named(&name) else { return StatusCode::NOT_FOUND.into_response() };
    jobs.run(request, answer).await
}

async fn verify(jobs: State<Arc<Jobs>>, request: Json<Request>) -> Response {
    question(jobs, Path("verify".to_owned()), request).await
}

async fn limits(State(jobs): State<Arc<Jobs>>) -> Response {
    Json(jobs.limits()).into_response()
}

async fn progress(State(jobs): State<Arc<Jobs>>, Path(job): Path<String>) -> Response {
    Json(jobs.progress(&job)).into_response()
}

/// Serves on `listener` until the process ends. The positions that `database` holds are answered from there.
pub fn serve(listener: TcpListener, limits: Limits, database: Option<Database>) -> std::io::Result<()> {
    let router = Router::new()
        .route("/", get(file))
        .route("/{name}", get(file))
        .route("/api/{name}", post(question))
        .route("/api/verify", post(verify).layer(DefaultBodyLimit::max(MOST_CERTIFICATE_BYTES)))
        .route("/api/limits", get(self::limits))
        .route("/api/jobs/{job}", get(progress))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(axum::middleware::from_fn_with_state(listener.local_addr()?, guard::guard))
        .layer(axum::middleware::map_response(failure::in_json))
        .with_state(Arc::new(Jobs::new(limits, database)));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}
