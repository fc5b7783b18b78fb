#[derive(Debug, PartialEq)]
pub enum Error {
    BadWord(String),
    Incomplete,
    Overflow,
}
