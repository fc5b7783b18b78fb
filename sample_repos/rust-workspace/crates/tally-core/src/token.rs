#[derive(Debug)]
pub enum Token {
    Number(i64),
    Plus,
}
