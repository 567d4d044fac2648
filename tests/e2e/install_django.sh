#!/bin/sh
# Installs PostgreSQL from conda-forge, and an environment with Django and its pytest plug-in.
set -eu
cd "$(dirname "$0")/../.."

[ -x .tools/django/bin/python ] || .venv/bin/python -m venv .tools/django
.tools/django/bin/python -m pip install --quiet 'django<6' pytest pytest-django 'psycopg[binary]'

for server in .tools/postgres/bin/postgres /usr/lib/postgresql/*/bin/postgres; do
    [ -x "$server" ] && exit 0
done
micromamba create --quiet --yes --prefix "$PWD/.tools/postgres" \
    --override-channels --channel conda-forge postgresql
