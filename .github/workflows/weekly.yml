name: weekly

# The slow checks, and early warnings of new releases. They do not hold up the book.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        command:
          - WEEKLY=1 .ci/run book
          - WEEKLY=1 .ci/run r
          - make sweep RUNS=3
          - make mutants
          - make newest
          - make conda-test
    steps:
      - uses: actions/checkout@v7
      - run: ${{ matrix.command }}
