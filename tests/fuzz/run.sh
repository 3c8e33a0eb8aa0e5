#!/usr/bin/env bash
# run.sh [--seconds N] [TARGET...] fuzzes the targets, or all of them, side by side. It needs clang
# and its runtime (Debian's libclang-rt-dev). README.md says what to do with a finding.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=600
if [[ ${1:-} == --seconds ]]; then
    seconds=$2
    shift 2
fi
(($# > 0)) || set -- $(ls tests/fuzz/inputs)

build=$PWD/build/fuzz
inputs=$PWD/tests/fuzz/inputs
dictionaries=$PWD/tests/fuzz/dictionaries
fuzzer=$build/tests/fuzz/fuzzer
[[ -f $build/build.ninja ]] || CC=clang meson setup "$build" -Dtests=true -Dcuda=disabled \
    -Dmpi=disabled -Doptimization=1 -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args='-g1 -fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C "$build" tests/fuzz/fuzzer libc10lite/modules/libc10lite_sim.so

export C10LITE_MODULE_PATH=$build/libc10lite/modules
export ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0
export UBSAN_OPTIONS=print_stacktrace=1

# A finding ends libFuzzer, so it is started again on the same corpus until the time is up.
fuzz() {
    local name=$1 folder=$build/runs/$1 end=$((SECONDS + seconds)) priority=10 longest=1024
    [[ $name == program ]] && longest=8192
    [[ $name == ops ]] && priority=0 # it has by far the most to explore
    rm -rf "$folder"/{findings,seeds,tmp,log}
    mkdir -p "$folder"/{corpus,findings,seeds,tmp}
    cd "$folder"
    (cd seeds && "$fuzzer" --target="$name" --write-seeds)
    local sources=(corpus seeds "$inputs/$name") options=()
    [[ -f $dictionaries/$name ]] && options+=(-dict="$dictionaries/$name")
    while ((SECONDS < end)); do
        TMPDIR=tmp nice -n $priority "$fuzzer" --target="$name" -max_len=$longest -timeout=10 \
            -max_total_time=$((end - SECONDS > 0 ? end - SECONDS : 1)) -print_final_stats=1 \
            -artifact_prefix=findings/ "${options[@]}" "${sources[@]}" >>log 2>&1 || true
    done
    times >times
    awk -v name="$name" -v wall=$((SECONDS - end + seconds)) -v cpu="$(tail -1 times)" \
        -v findings="$(ls findings | wc -l)" '
        /^stat::number_of_executed_units/ { runs += $2 }
        /^#[0-9]+.* cov: / { for (i = 1; i < NF; i++) if ($i == "cov:") edges = $(i + 1) }
        END {
            printf "%s: %d s, CPU (user, system) %s, %d runs, %d edges, %d findings\n",
                name, wall, cpu, runs, edges, findings
            exit runs == 0 || findings > 0
        }' log
}

jobs=()
for name in "$@"; do
    fuzz "$name" &
    jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do
    wait "$job" || status=1
done
((status == 0)) || echo "See the findings and the log of each target in $build/runs"
exit $status
