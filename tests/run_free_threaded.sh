#!/usr/bin/env bash
# Runs the tests of the binding on a Python with no GIL, for `make test-free-threaded`. They use the
# package that `make build` has staged. PYTHON_FREE_THREADED names the interpreter; without it,
# micromamba installs one. Arguments go to pytest, in place of the usual paths.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$PWD/build/free-threaded
interpreter=${PYTHON_FREE_THREADED:-$folder/conda/bin/python}
python=$folder/venv/bin/python

if [[ -z ${PYTHON_FREE_THREADED:-} && ! -x $interpreter ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "Set PYTHON_FREE_THREADED to a free-threaded Python, or install micromamba." >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$folder/conda" -c conda-forge python-freethreading=3.14
fi

# The stamp says which interpreter the environment was made from, once it is complete.
if [[ $(cat "$folder/venv/stamp" 2>/dev/null) != "$interpreter" ]]; then
    "$interpreter" -m venv --clear "$folder/venv"
    "$python" -m pip install --quiet --only-binary :all: \
        'cffi>=2' 'numpy>=2' hypothesis pytest pytest-xdist threadpoolctl
    echo "$interpreter" >"$folder/venv/stamp"
fi

export C10LITE_TEST_BUILD=$PWD/build/dev PYTHONPATH=$PWD/build/dev/stage/python
# With PYTHON_GIL=0 the check below would pass even if a module asked for the GIL.
unset PYTHON_GIL
"$python" -c 'import sys, c10lite; sys.exit("the GIL is enabled" if sys._is_gil_enabled() else 0)'
# Many tests start an interpreter, which may have been told to write no bytecode.
"$python" -m compileall -q "$PYTHONPATH"

(($#)) || set -- tests/py/{thread,base,dispatch} tests/py/autograd/test_*.py
exec "$python" -m pytest -q --numprocesses auto --dist worksteal "$@"
