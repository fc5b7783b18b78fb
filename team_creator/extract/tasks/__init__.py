"""Read shell commands from task runners, CI configuration, pre-commit hooks and contributor documents."""
