#!/bin/sh
# Installs act, Gitea and git-lfs from conda-forge, and gathers the wheels that the workflows install.
set -eu
cd "$(dirname "$0")/../.."

if [ ! -x .tools/github/bin/act ] || [ ! -x .tools/github/bin/git-lfs ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "The act and Gitea tests need micromamba, mamba or conda; they will be skipped."
        exit 0
    }
    "$conda" create --yes --quiet --prefix "$PWD/.tools/github" --channel conda-forge \
        act=0.2.87 gitea=1.25.5 git-lfs
fi

.venv/bin/python -m pip download --quiet --disable-pip-version-check --dest .tools/github/wheels \
    --constraint constraints.txt . hatchling setuptools uv wheel
