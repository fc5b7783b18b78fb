use tally_core::{calculate, Error};

#[test]
fn adds() {
    assert_eq!(calculate("1 + 2"), Ok(3));
}

#[test]
fn needs_a_second_number() {
    assert_eq!(calculate("1 +"), Err(Error::Incomplete));
}
