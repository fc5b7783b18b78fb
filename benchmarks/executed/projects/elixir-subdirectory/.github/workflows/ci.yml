name: CI
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: erlef/setup-beam@v1
      - run: mix deps.get
        working-directory: server
      - run: mix format --check-formatted
        working-directory: server
      - run: mix test --include slow
        working-directory: server
