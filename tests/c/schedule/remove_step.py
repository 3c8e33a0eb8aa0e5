"""Copies the pool's source with one step removed: remove_step.py NAME SOURCE OUTPUT"""

import re
import sys
from pathlib import Path

# For each step, the code that takes it and what stands in its place.
STEPS = {
    "last_look": (r"if \(!is_open_to\(\(chunk_range\)\{.*?\}, thread_num\)\)", "(void)thread_num;"),
    "wake_signal": (r"atomic_fetch_add\(&pool.wake_signal, 1\);", ""),
    "caller_wake": (r"c10i_futex_wake\(&pool.finished, 1\);", "{}"),
    "unpark": (r"c10i_futex_wake\(&pool.thread_count, INT32_MAX\);", ""),
    "atomic_claim": (
        r"atomic_compare_exchange_weak_explicit\(&pool.unclaimed,.*?\)",
        "(atomic_store(&pool.unclaimed, rest.bits), true)",
    ),
}


def main():
    name, source, output = sys.argv[1:]
    changed, count = re.subn(*STEPS[name], Path(source).read_text(), flags=re.DOTALL)
    if count != 1:
        sys.exit(f"the step {name} appears {count} times in {source}")
    Path(output).write_text(changed)


if __name__ == "__main__":
    main()
