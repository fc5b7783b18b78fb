pub enum Expr {
    Number(i64),
    Sum(Box<Expr>, Box<Expr>),
}
