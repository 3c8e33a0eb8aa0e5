"""Times c10lite beside its peers. A plain run also rewrites docs/performance.md and the README."""

import argparse
import compileall
import os
import re
import sys
from pathlib import Path

import pages
import results
from jobs import own_jobs, standard_jobs
from native import Native, package_folder
from record import Record
from turns import Workers

THREADS, ROUNDS = [1, 2], 5
HELD_TO_AVX2 = {
    "C10LITE_CPU_CAPABILITY": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("filter", nargs="?", default="", help="a regular expression for 'group: case'")
    add("--build", type=Path, default="build/bench", help="default: %(default)s")
    add("--threads", type=int, nargs="+", default=THREADS)
    add("--rounds", type=int, default=ROUNDS)
    add("--programs", type=Path, nargs="+", default=[], help="more programs; see programs.py")
    add("--avx2", action="store_true", help="hold all libraries to AVX2")
    add = (
        parser.add_argument_group("from the saved results")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("--update", action="store_true", help="measure again the cases that match")
    add("--resume", action="store_true", help="measure the cases that failed or were not reached")
    add("--redraw", action="store_true", help="only rewrite the pages")
    args = parser.parse_args()

    args.saved = args.build / "results.json"
    args.continues = args.update or args.resume or args.redraw
    is_standard = (args.threads, args.rounds, args.avx2) == (THREADS, ROUNDS, False)
    args.is_recorded = is_standard and (args.continues or not args.filter)
    if args.continues and not is_standard:
        parser.error("saved results are for the default --threads and --rounds, without --avx2")
    if args.continues and not args.saved.exists():
        parser.error(f"{args.saved} does not exist: begin with a plain run")
    return args


def main() -> None:
    args = parse_arguments()
    os.environ.update(HELD_TO_AVX2 if args.avx2 else {})
    # As pip does. Compiling at each import would count as time and as memory.
    compileall.compile_dir(package_folder("c10lite"), quiet=1)
    workers = Workers(args.rounds)
    standard = standard_jobs(workers, Native(args.build, args.rounds), args.threads)
    jobs = own_jobs(workers, args.threads, args.programs) | standard
    labels = [label for label in jobs if re.search(args.filter, label)]
    if not labels:
        sys.exit(f"No case matches {args.filter!r}")

    record = Record.load(args.saved) if args.continues else Record()
    print(results.table(results.ROW_HEADER, []))
    try:
        for label in labels:
            if args.redraw or (args.resume and record.has(label)):
                continue
            record.run(label, jobs[label])
            if label in record.failures:
                workers.close()  # one may be dead, or owe an answer
            if args.is_recorded:
                record.save(args.saved)
    finally:
        workers.close()

    print(f"\n{results.summary(record.rows_of(labels))}")
    if args.is_recorded:
        pages.rewrite(Path(__file__).parents[1], record, list(standard))
    if failed := [f"{x} {record.failures[x]}" for x in labels if x in record.failures]:
        sys.exit("\n  ".join(["These failed:", *failed]))


if __name__ == "__main__":
    main()
