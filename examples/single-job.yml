# The shortest set-up. Only the sandbox stands between the project's code and a token that can
# write, so prefer traceback.yml wherever strangers can open issues.
name: Traceback

on:
  issues: { types: [labeled] }
  issue_comment: { types: [created] }

jobs:
  traceback:
    if: >-
      github.event.label.name == 'traceback' ||
      (contains(github.event.comment.body, '/traceback') && github.event.sender.type != 'Bot')
    runs-on: ubuntu-latest
    permissions:
      actions: write # /traceback stop
      checks: write
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false, lfs: true }
      - uses: actions/setup-python@v7
        with: { python-version: "3.13" }
      - run: python -m pip install --editable . pytest
      - uses: OWNER/traceback@v1
