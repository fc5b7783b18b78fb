#[cfg(feature = "csv")]
pub fn format_row(name: &str, metres: u32) -> String {
    format!("{name},{}", gauge_units::convert_to_millimetres(metres))
}
