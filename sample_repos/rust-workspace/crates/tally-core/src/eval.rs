use crate::ast::Expr;
use crate::error::Error;

pub fn evaluate(expr: &Expr) -> Result<i64, Error> {
    match expr {
        Expr::Number(n) => Ok(*n),
        Expr::Sum(a, b) => evaluate(a)?.checked_add(evaluate(b)?).ok_or(Error::Overflow),
    }
}
