#!/usr/bin/env bash
# `make test-gpu`. It uses the machine's own python3, meson, ninja and toolkit, and no network.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=${GPU_BUILD:-build/gpu}
failed=()

step() {
    echo "== $1"
    "${@:2}" || failed+=("$1")
}

can_import() {
    python3 -c "import $1" 2>/dev/null
}

export PYTHONPATH="$PWD/$build/stage/python:$PWD/build/gpu-packages"
if ! can_import cffi && [ -d build/wheels ]; then
    python3 -m pip install --quiet --no-index --find-links build/wheels --target build/gpu-packages cffi
fi
has_python=$(can_import cffi && echo true || echo false)

[ -d "$build" ] || meson setup "$build" -Dcuda=enabled -Dtests=true -Dpython="$has_python" \
    --prefix="$PWD/$build/stage" --libdir=lib -Dpython.platlibdir=python -Dpython.purelibdir=python
meson install -C "$build" --quiet

export C10LITE_MODULE_PATH="${C10LITE_MODULE_PATH:-$PWD/$build/libc10lite/modules}"
export C10LITE_TEST_DEVICE=cuda C10LITE_FALLBACK=allow
# The suite stalls streams. Loading a kernel must not wait for those, nor may others queue behind them.
export CUDA_MODULE_LOADING=EAGER CUDA_DEVICE_MAX_CONNECTIONS=32
if [ -z "${C10LITE_CUBLAS:-}" ] && can_import nvidia; then
    C10LITE_CUBLAS=$(python3 -c 'import glob, nvidia; print(*glob.glob(list(nvidia.__path__)[0] + "/*/lib/libcublas.so.*")[:1])')
    export C10LITE_CUBLAS
fi

tests="$build/tests/c_tests"
step "the back-end suite" "$tests" device/suite
step "the kernels" "$tests" c/gpu/
step "the products without cuBLAS" env C10LITE_CUBLAS=off "$tests" c/gpu/linalg/matmul
for tool in memcheck racecheck synccheck; do
    step "compute-sanitizer $tool" env C10LITE_NO_MEMORY_CACHING=1 C10LITE_CUBLAS=off \
        compute-sanitizer --tool "$tool" --error-exitcode 1 "$tests" c/gpu/
done
if "$has_python"; then
    step "the Python tests" python3 -m pytest -q tests/py/device/test_{dtypes,interface,training}.py
    step "the benchmark" python3 bench/gpu.py
else
    failed+=("Python, which lacks cffi: run 'make gpu-wheels' where there is a network, and bring build/wheels")
fi

for name in "${failed[@]}"; do
    echo "FAILED: $name"
done
[ ${#failed[@]} = 0 ]
