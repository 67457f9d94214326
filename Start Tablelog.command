#!/bin/sh
# Sets Tablelog up if need be, and starts it. On macOS, a double click runs this file.
cd "$(dirname "$0")" || exit

# The newest Python may have no packages yet, so those that are known to work come first.
for python in python3.12 python3.13 python3.11 python3; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    exec "$python" -I -X utf8 service/laptop/set_up.py "$@"
  fi
done
cat docs/get-python.txt
exit 1
