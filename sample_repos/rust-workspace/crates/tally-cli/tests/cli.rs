use std::process::Command;

#[test]
fn prints_the_sum() {
    let output = Command::new(env!("CARGO_BIN_EXE_tally-cli")).args(["eval", "1 + 2"]).output().unwrap();
    assert_eq!(output.stdout, b"3\n");
}
