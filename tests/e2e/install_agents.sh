#!/bin/sh
# Installs mini-swe-agent and pre-commit, each of which the tests run as a user would.
set -eu
cd "$(dirname "$0")/../.."

[ -x .tools/agents/bin/python ] || .venv/bin/python -m venv .tools/agents
.tools/agents/bin/python -m pip install --quiet mini-swe-agent==2.4.6 pre-commit==4.7.0
