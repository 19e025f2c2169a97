#!/bin/sh
# Makes sure that the tests have a Chromium: one on PATH, the system's package, or Playwright's.
set -eu
if .venv/bin/python -c "from tests.driver import chromium_path; raise SystemExit(not chromium_path())"; then
  exit 0
fi
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium && exit 0
fi
.venv/bin/playwright install chromium
