mod args;
mod commands;
mod output;

use clap::Parser;

fn main() {
    commands::run(args::Args::parse().command);
}
