#!/bin/bash
# Opens a file in headless Chromium, and prints the title that its scripts leave. CHROMIUM names another browser.
set -euo pipefail

page=$(realpath "$1")
profile=$(mktemp -d)
trap 'rm -rf "$profile"' EXIT
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$profile")
# It will not start as root otherwise.
((EUID != 0)) || flags+=(--no-sandbox)
"${CHROMIUM:-chromium}" "${flags[@]}" --dump-dom "file://$page" | sed -n 's|^<title>\(.*\)</title>$|\1|p'
