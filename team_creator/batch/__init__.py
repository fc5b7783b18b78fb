"""Process many repositories. Only the parent process writes, so a worker can be killed at any time."""
