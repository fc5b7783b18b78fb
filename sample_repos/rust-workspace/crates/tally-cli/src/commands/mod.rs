mod eval;
mod tokens;

use crate::args::Command;

pub fn run(command: Command) {
    match command {
        Command::Eval { text } => eval::run(&text),
        Command::Tokens { text } => tokens::run(&text),
    }
}
