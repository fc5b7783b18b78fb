#!/bin/sh
set -e
cargo publish -p tally-core
cargo publish -p tally-cli
