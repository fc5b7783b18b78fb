use axum::http::StatusCode;

pub fn rejected(error: tally_core::Error) -> (StatusCode, String) {
    (StatusCode::BAD_REQUEST, format!("{error:?}"))
}
