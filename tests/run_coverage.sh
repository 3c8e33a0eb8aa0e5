#!/usr/bin/env bash
# Runs the C and Python tests on build/coverage, for `make coverage`, and fails if they reach less
# than 90% of the lines of either language. Each file's figures are left in that folder.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$PWD/build/coverage
least_percent=90

pip install --quiet -r requirements-coverage.txt
meson compile -C "$build"
find "$build" \( -name '*.gcda' -o -name '.coverage*' \) -delete
export COVERAGE_FILE=$build/.coverage

status=0
meson test -C "$build" --suite c --print-errorlogs || status=1
COVERAGE_PROCESS_START=$PWD/pyproject.toml \
    python tests/run_pytest.py "$build" --numprocesses auto --dist worksteal -m "not uninstrumented" || status=1

# The GPU module is left out, since only the suites `cuda` and `rocm` run it.
# A kernel has another name in each instruction set, and --merge-lines counts its lines once.
# Threads share the counters, which may lose counts but never turn a line's to 0.
gcovr --root . "$build" -j "$(nproc)" --filter libc10lite/ --filter py/native/ \
    --exclude libc10lite/modules/gpu/ \
    --merge-lines --merge-mode-functions merge-use-line-min --gcov-ignore-parse-errors all \
    --txt "$build/c.txt" --fail-under-line "$least_percent" 2>"$build/gcovr.log" || status=1
coverage combine --quiet
coverage report --include "$build/stage/*" --precision 1 --show-missing \
    --fail-under "$least_percent" >"$build/python.txt" || status=1

awk '/^TOTAL/ { printf "C:      %.1f%% of %d lines (%s)\n", 100 * $3 / $2, $2, FILENAME }' build/coverage/c.txt
awk '/^TOTAL/ { printf "Python: %s of %d lines (%s)\n", $4, $2, FILENAME }' build/coverage/python.txt
exit "$status"
