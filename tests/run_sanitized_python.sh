#!/usr/bin/env bash
# Runs the Python tests on build/asan, for `make sanitize-python`. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$PWD/build/asan
reports=$build/sanitizer-reports

meson compile -C "$build"
rm -rf "$reports"
mkdir "$reports"

# Python is not built with ASan, whose runtime must come first and must find C++'s beside it.
runtime() { "${CC:-cc}" -print-file-name="$1"; }
# The interpreter frees little at exit; the C tests look for leaks. A report goes to a file, since
# pytest would swallow it, and a test may expect its subprocess to fail. ASan trips over its own
# signal stack in a daemon thread that Python has ended.
status=0
LD_PRELOAD="$(runtime libasan.so) $(runtime libstdc++.so.6)" \
    ASAN_OPTIONS="detect_leaks=0:allocator_may_return_null=1:malloc_context_size=5:use_sigaltstack=0:log_path='$reports/asan'" \
    UBSAN_OPTIONS="halt_on_error=1:print_stacktrace=1:log_path='$reports/ubsan'" \
    python tests/run_pytest.py "$build" --numprocesses auto --dist worksteal -m "not uninstrumented" "$@" || status=$?

# The other files only say that an allocation was refused, as many tests want.
if grep -rlZ -e "ERROR: " -e "runtime error: " "$reports" | xargs -0 -r cat | grep ""; then
    exit 1
fi
exit "$status"
