#[test]
fn formats_row() {
    assert_eq!(gauge_export::format_row("beam", 3), "beam,3000");
}
