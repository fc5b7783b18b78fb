"""Run the team's commands on request. This is the only place where a repository's code is run."""
