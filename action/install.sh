#!/usr/bin/env bash
# Installs Traceback into $RUNNER_TEMP with the first Python that can hold it.
#
# BOT_PYTHON names the only one to try; otherwise PATH is searched. The output `ready` says whether
# one worked. The arguments go to install.py.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
bot="$RUNNER_TEMP/traceback-bot"

if [ -f "$bot/made-with" ]; then # an earlier step of this job chose
  candidates=("$(cat "$bot/made-with")")
elif [ -n "${BOT_PYTHON:-}" ]; then
  candidates=("$BOT_PYTHON")
else
  candidates=()
  while IFS= read -r found; do
    candidates+=("$found")
  done < <(type -ap python3 python python3.{14,13,12,11} || true)
fi

# Prints the interpreter's own path, past any shim or link, if it is one that Traceback runs on.
locate() {
  "$1" -I -c 'import os, ssl, sys, venv
assert sys.version_info >= (3, 11)
print(os.path.realpath(sys.executable))' 2>/dev/null
}

tried=:
for python in ${candidates[@]+"${candidates[@]}"}; do
  libraries=${LD_LIBRARY_PATH:-}
  if ! real=$(locate "$python"); then
    # Outside a hosted runner's tool cache, setup-python's builds do not find their library.
    libraries="${libraries:+$libraries:}${python%/bin/*}/lib"
    real=$(LD_LIBRARY_PATH=$libraries locate "$python") || continue
  fi
  [[ $tried != *":$real:"* ]] || continue
  tried="$tried$real:"
  if LD_LIBRARY_PATH=$libraries "$python" -I "$here/install.py" "$bot" "$@"; then
    echo "$python" >"$bot/made-with"
    printf 'ready=true\nlibraries=%s\n' "$libraries" >>"$GITHUB_OUTPUT"
    echo "Traceback runs on $real."
    exit 0
  fi
  echo "Traceback could not be installed with $python."
  rm -rf "$bot"
done

if [ -n "${MUST_SUCCEED:-}" ]; then
  echo "::error::Traceback needs Python 3.11 or newer with pip, and a package index in reach;" \
    "name such an interpreter with the bot-python input."
  exit 2
fi
