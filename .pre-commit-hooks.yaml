- id: team-creator-check
  name: team-creator check
  description: Check that agents and skills are valid, and still true of the repository.
  entry: team-creator check
  language: python
  # Deleting any file can outdate an agent, and pre-commit passes no deleted files.
  always_run: true
  pass_filenames: false
