#!/bin/sh
# Installs each supported Python from conda-forge, with pytest versions from the oldest to the newest.
set -eu
cd "$(dirname "$0")/../.."

for pair in 3.9/7.0.1 3.9/8.4.2 3.10/7.4.4 3.11/8.0.2 3.12/8.3.5 3.12/9.0.2 3.13/7.4.4 3.13/9.2.0 \
    3.14/9.2.0; do
    python=${pair%/*} pytest=${pair#*/}
    base=$PWD/.tools/python-$python environment=.tools/matrix/$python-pytest-$pytest
    [ -x "$base/bin/python" ] || micromamba create --quiet --yes --prefix "$base" \
        --override-channels --channel conda-forge "python=$python"
    [ -x "$environment/bin/pytest" ] && continue
    "$base/bin/python" -m venv --without-pip "$environment"
    .venv/bin/python -m pip --python "$environment/bin/python" install --quiet "pytest==$pytest"
done
