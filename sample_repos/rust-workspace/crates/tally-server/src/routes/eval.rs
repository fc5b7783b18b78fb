use crate::error::rejected;
use axum::response::IntoResponse;

pub async fn handle(text: String) -> impl IntoResponse {
    tally_core::calculate(&text).map(|n| n.to_string()).map_err(rejected)
}
