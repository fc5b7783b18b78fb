"""Runs the commands in generated agent text and judges each one. See docs/benchmarks.md."""
