use crate::ast::Expr;
use crate::error::Error;
use crate::token::Token;

pub fn parse(tokens: &[Token]) -> Result<Expr, Error> {
    match tokens {
        [Token::Number(n)] => Ok(Expr::Number(*n)),
        [Token::Number(n), Token::Plus, rest @ ..] => Ok(Expr::Sum(Expr::Number(*n).into(), parse(rest)?.into())),
        _ => Err(Error::Incomplete),
    }
}
