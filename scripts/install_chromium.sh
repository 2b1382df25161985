#!/bin/sh
# Finds Chromium for the browser tests, or installs Debian's package.
set -eu

[ -n "${QUASIPHRASE_CHROMIUM:-}" ] && exit 0
for name in chromium chromium-browser google-chrome chrome; do
    command -v "$name" > /dev/null && exit 0
done
if ! command -v apt-get > /dev/null; then
    echo "The browser tests need Chromium. Install it, or set QUASIPHRASE_CHROMIUM to its path." >&2
    exit 1
fi
[ "$(id -u)" = 0 ] && as_root="" || as_root="sudo"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-dejavu-core
