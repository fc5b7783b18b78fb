use std::fmt::Debug;
use tally_core::Error;

pub fn show(result: Result<impl Debug, Error>) {
    match result {
        Ok(value) => println!("{value:?}"),
        Err(error) => eprintln!("error: {error:?}"),
    }
}
