//! Refusals that have no place in any rules. They have the same fields as those that do.

use axum::Json;
use axum::body::{Body, to_bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

/// No message of the framework's is longer, unless it quotes the request.
const MOST_MESSAGE_BYTES: usize = 1 << 12;

pub(crate) fn failure(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({"error": message, "diagnostics": []}))).into_response()
}

/// Rewrites a refusal in plain text, as the framework makes for malformed JSON, a body that is too large or an unknown route.
pub(crate) async fn in_json(response: Response) -> Response {
    let status = response.status();
    let is_json = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if is_json || !status.is_client_error() && !status.is_server_error() {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let text = to_bytes(body, MOST_MESSAGE_BYTES).await.unwrap_or_default();
    let message = if text.is_empty() { status.to_string() } else { String::from_utf8_lossy(&text).into_owned() };
    let (own_head, body): (_, Body) = failure(status, &message).into_parts();
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.extend(own_head.headers);
    Response::from_parts(head, body)
}
