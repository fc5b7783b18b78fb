use crate::output::show;

pub fn run(text: &str) {
    show(tally_core::lexer::tokens(text));
}
