# Audits a large project on several runners at once. Use it in place of the `schedule` and
# `workflow_dispatch` triggers of traceback.yml.
name: Traceback audit

on:
  schedule:
    - cron: "17 3 * * 1" # the audit
    - cron: "47 4 * * 2,5" # only keep-cache
  workflow_dispatch:

permissions: {}

concurrency:
  group: traceback-audit

jobs:
  run:
    if: github.event.schedule != '47 4 * * 2,5'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1/4, 2/4, 3/4, 4/4]
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          lfs: true
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --editable . pytest
      - uses: OWNER/traceback@v1
        with:
          step: run
          shard: ${{ matrix.shard }}

  publish:
    needs: run
    if: always() && needs.run.result != 'skipped'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      checks: write
      contents: write # these two only for `audit-pull-request`
      pull-requests: write
      issues: write
    steps:
      - uses: OWNER/traceback@v1
        with:
          step: publish
          run-outcome: ${{ needs.run.result }}

  # GitHub drops a cache that is unused for seven days, which is the time between two audits.
  keep-cache:
    if: github.event.schedule == '47 4 * * 2,5'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    strategy:
      matrix:
        shard: [1/4, 2/4, 3/4, 4/4]
    steps:
      - uses: OWNER/traceback@v1
        with:
          step: keep-cache
          shard: ${{ matrix.shard }}
