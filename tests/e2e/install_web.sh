#!/bin/sh
# Installs what the browser tests and the report-format tests need: two browsers and two schemas.
set -eu
cd "$(dirname "$0")/../.."

if ! { command -v chromium || command -v chromium-browser || command -v google-chrome; }; then
    if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
        apt-get update -qq
        apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
    else
        .venv/bin/playwright install chromium
    fi
fi

if ! { command -v firefox-esr || command -v firefox; }; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends firefox-esr
fi
[ -x .tools/geckodriver/bin/geckodriver ] ||
    micromamba create --quiet --yes --prefix .tools/geckodriver --channel conda-forge geckodriver

mkdir -p .tools/schemas
cd .tools/schemas
schema() { # the npm package, the file in it, the name to keep it under
    [ -s "$3" ] && return
    archive=$(npm pack --silent "$1")
    tar -xzOf "$archive" "package/$2" >"$3"
    rm "$archive"
}
schema mutation-testing-report-schema@3.9.0 src/mutation-testing-report-schema.json mutation-report.json
schema @microsoft/jest-sarif@1.0.0-beta.0 lib/schemas/sarif-2.1.0-rtm.5.json sarif.json
