mod eval;
mod health;

use axum::routing::{get, post};
use axum::Router;

pub fn router() -> Router {
    Router::new().route("/eval", post(eval::handle)).route("/health", get(health::handle))
}
