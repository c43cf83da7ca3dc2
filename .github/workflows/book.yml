name: book

# No schedule here: GitHub disables a workflow that has one in forks, and after 60 idle
# days, which would stop publication. See weekly.yml.
on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/cache
      - run: .ci/run book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    needs: check
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # Publication waits for neither: house style makes nothing false, and R is not pinned.
  besides:
    name: ${{ matrix.part }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        part: [style, r]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/cache
        with:
          name: ${{ matrix.part }}
      - run: .ci/run ${{ matrix.part }}
