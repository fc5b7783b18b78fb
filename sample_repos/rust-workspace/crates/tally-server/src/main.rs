mod config;
mod error;
mod routes;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let listener = tokio::net::TcpListener::bind(config::address()).await?;
    axum::serve(listener, routes::router()).await
}
