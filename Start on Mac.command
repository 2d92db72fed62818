#!/bin/sh
# Double-click to open mldcm. start.py does the work.

fail() {
  printf '%s\n' "$@" "Press Return to close."
  read -r _
  exit 1
}

script="$(dirname "$0")/start.py"
[ -f "$script" ] || fail "This file needs the rest of the mldcm folder beside it."

# Without Apple's developer tools, /usr/bin/python3 only offers to download them.
python=$(command -v python3)
if [ "$python" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ]; then
  xcode-select -p >/dev/null 2>&1 || python=
fi
[ -n "$python" ] || fail \
  "mldcm needs Python, which is free, and a Mac with an M-series chip." \
  "Install it from https://www.python.org/downloads/ and then double-click this file again."

"$python" "$script" "$@" || fail ""
