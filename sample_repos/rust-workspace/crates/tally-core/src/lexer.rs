use crate::error::Error;
use crate::token::Token;

pub fn tokens(text: &str) -> Result<Vec<Token>, Error> {
    text.split_whitespace().map(token).collect()
}

fn token(word: &str) -> Result<Token, Error> {
    match word {
        "+" => Ok(Token::Plus),
        _ => word.parse().map(Token::Number).map_err(|_| Error::BadWord(word.into())),
    }
}
