pub fn address() -> String {
    std::env::var("TALLY_ADDRESS").unwrap_or_else(|_| "127.0.0.1:3000".into())
}
