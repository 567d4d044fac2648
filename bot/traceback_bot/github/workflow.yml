# Three jobs, so that the one that runs the project's code never holds a token that can write.
name: Traceback

on:
  issues:
    types: [labeled]
  issue_comment:
    types: [created]
  pull_request:
  schedule:
    - cron: "17 3 * * 1" # the audit
    - cron: "47 4 * * 2,5" # only keep-cache
  workflow_dispatch:

permissions: {}

# A push replaces the check of the one before. Nothing displaces a label, a command or a re-run.
concurrency:
  group: >-
    ${{ github.workflow }}-${{ github.run_attempt == 1 && github.event.pull_request.number ||
    format('run-{0}', github.run_id) }}
  cancel-in-progress: true

jobs:
  acknowledge:
    if: >-
      github.event.label.name == '<label>' ||
      (contains(github.event.comment.body, '/traceback') && github.event.sender.type != 'Bot')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: write # /traceback stop
      contents: write # /traceback accept
      issues: write
      pull-requests: write
    outputs:
      proceed: ${{ steps.traceback.outputs.proceed }}
    steps:
      - id: traceback
        uses: <action>
        with:
          step: acknowledge

  run:
    needs: acknowledge
    # Only a label or a comment is acknowledged first.
    if: >-
      !cancelled() && github.event.schedule != '47 4 * * 2,5' &&
      (needs.acknowledge.outputs.proceed == 'true' || !github.event.issue)
    runs-on: <image>
    permissions:
      contents: read
      issues: read
      pull-requests: read
    steps:
      - uses: actions/checkout@<checkout>
        with:
          persist-credentials: false
          lfs: <lfs>
      - uses: actions/setup-python@<setup-python>
        with:
          python-version: "<python>"
      - name: Install the project and its test dependencies
        run: |
          <install>
      - uses: <action>
        with:
          step: run
          # To use a model:
          # model: NAME
          # base-url: URL
          # api-key: ${{ secrets.MODEL_API_KEY }}

  publish:
    needs: [acknowledge, run]
    # Whoever asked gets an answer in any case. A push that was replaced needs none.
    if: >-
      always() && (needs.acknowledge.outputs.proceed == 'true' ||
      needs.run.result == 'success' || needs.run.result == 'failure')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      checks: write
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: <action>
        with:
          step: publish
          run-outcome: ${{ needs.run.result }}

  # GitHub drops a cache that is unused for seven days, which is the time between two audits.
  keep-cache:
    if: github.event.schedule == '47 4 * * 2,5'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: <action>
        with:
          step: keep-cache
