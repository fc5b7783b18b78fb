mod ast;
mod error;
mod eval;
pub mod lexer;
mod parser;
mod token;

pub use error::Error;

pub fn calculate(text: &str) -> Result<i64, Error> {
    eval::evaluate(&parser::parse(&lexer::tokens(text)?)?)
}
