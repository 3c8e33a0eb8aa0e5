#!/usr/bin/env bash
# The tests on a real GPU, for `make test-gpu`. With --help it lists its steps.
exec python3 "$(dirname "$0")/steps.py" "$@"
