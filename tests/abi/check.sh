#!/usr/bin/env bash
# Holds an installation's exported functions, struct layouts and constants against the baseline.
# Additions pass. With --write it records a new baseline. Needs gcc and Debian's abigail-tools.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
prefix=${ABI_PREFIX:-$here/../../build/dev/stage}
baseline=${ABI_BASELINE:-$here/baseline.xml}

case "$*" in
'' | --write) ;;
*) echo "usage: $0 [--write]" >&2 && exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The library has no debug information, and that of a second build would be full of private types.
# So abigail gets a stand-in, which has one variable for each public name, of that name's type.
echo '#include <c10lite/c10lite.h>' >"$work/probe.c"
gcc -E -P -I"$prefix/include" "$work/probe.c" >"$work/declarations"
{
    nm --dynamic --defined-only --just-symbols "$prefix/lib/libc10lite.so" |
        sed 's/.*/__typeof__(&) *&_type;/'
    grep -oP '\b(struct|union) c10l_\w+(?= *\{)' "$work/declarations" |
        sed -E 's/(\w+) (\w+)/\1 \2 \2_layout;/'
    # A constant that counts others grows with every addition.
    grep -oP '\bC10L_\w+' "$work/declarations" | grep -v '_COUNT$' | sort -u |
        sed 's/.*/enum &_enum { &_value = & } &_constant;/'
} >>"$work/probe.c"
gcc -std=c11 -g -shared -fPIC -nostdlib -I"$prefix/include" "$work/probe.c" -o "$work/probe.so"

# The attributes that sed drops are paths, or the same everywhere.
abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs \
    --type-id-style hash "$work/probe.so" |
    sed -E -e 's/^ +//' \
        -e "s/ (path|mangled-name|visibility|binding|access|naming-typedef-id)='[^']*'//g" \
        >"$work/current.xml"

if [[ $* == --write ]]; then
    cp "$work/current.xml" "$baseline"
elif ! abidiff --no-default-suppression --no-added-syms "$baseline" "$work/current.xml"; then
    echo "The ABI differs from the baseline. If that is meant, run: make abi-baseline" >&2
    exit 1
fi
