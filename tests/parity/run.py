"""Runs the samples and error cases of PyTorch's op_db in both libraries.

With no argument it runs every op, and holds the outcome against docs/compatibility.md.
"""

import argparse
import multiprocessing
import re
import sys
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import torch
from torch.utils._pytree import tree_leaves

import c10lite
import catalog
import factorizations
import precision
from compare import Call, Difference, tensors_in
from convert import name_of
from derivatives import MODES, Problem
from judges import JUDGES, attention, is_random, is_wrong_in_torch
from known_gaps import KNOWN_GAPS

COMPATIBILITY = Path(__file__).parents[2] / "docs" / "compatibility.md"
LEAST_OVERALL, LEAST_PER_OP = 0.995, 0.90
MOST_DIFFERENTIATED = 1_000_000  # elements in a sample, beyond which one takes many seconds


@dataclass
class Failure:
    op: str
    case: str  # as the documentation names it: "error 3" or "float32 7"
    detail: str
    is_silent: bool

    def __str__(self):
        return f"{self.op} [{self.case}] {'WRONG ' * self.is_silent}{self.detail}"


@dataclass
class Tally:
    name: str
    op: str  # with its variant
    counts: Counter = field(default_factory=Counter)
    failures: list = field(default_factory=list)
    seconds: float = 0


def summary(value):
    if isinstance(value, torch.Tensor):
        return f"{name_of(value.dtype)}{list(value.shape)}"
    if isinstance(value, (list, tuple)):
        return f"({', '.join(map(summary, value))})"
    if isinstance(value, dict):
        return ", ".join(f"{key}={summary(item)}" for key, item in value.items())
    return repr(value)


def overlaps_itself(value):
    """Then the result of an op in place is not defined."""
    if not isinstance(value, torch.Tensor) or value.is_meta or value.is_contiguous():
        return False
    places = torch.arange(value.untyped_storage().nbytes()).as_strided(value.shape, value.stride())
    return places.unique().numel() < value.numel()


def calls(entry, args, kwargs, is_error_case):
    """The main form must do as PyTorch does. So must each other one that PyTorch accepts."""
    rules = JUDGES.get(entry.name), catalog.tolerances(entry)
    main_form, other_forms = catalog.forms(entry)
    main = Call(main_form, args, kwargs, *rules)
    yield "call", main
    if is_error_case or main.torch_raised:
        return
    others = [(label, form, kwargs) for label, form in other_forms.items()]
    if any("place" in label for label in other_forms) and overlaps_itself(args[0]):
        others = [other for other in others if "place" not in other[0]]
    if entry.supports_out and main.their_tensors():
        outs = [torch.zeros(result.shape, dtype=result.dtype) for result in tensors_in(main.theirs)]
        others += [("out=", main.form, {**kwargs, "out": outs[0] if len(outs) == 1 else (*outs,)})]
    for label, form, keywords in others:
        call = Call(form, args, keywords, *rules)
        if not call.torch_raised:
            yield label, call


def run_case(tally, entry, case, sample, note=""):
    args, kwargs = (sample.input, *sample.args), sample.kwargs
    tally.counts["cases"] += 1
    in_float64 = False
    for label, call in calls(entry, args, kwargs, case.startswith("error")):
        tally.counts["calls"] += 1
        try:
            call.check()
        except Difference as difference:
            detail = f"{note}{label} {summary(args)} {summary(kwargs)}: {difference.text}"
            tally.failures.append(Failure(tally.op, case, detail, difference.is_silent))
            return
        in_float64 |= call.was_judged_in_float64
    tally.counts["settled in float64"] += in_float64


def problems(entry, sample):
    """The main form, and the method in place, where PyTorch takes the sample in them."""
    main_form, other_forms = catalog.forms(entry)
    main_form = factorizations.for_derivatives(catalog.full_name(entry), main_form)
    for label, form in (("call", main_form), ("in place", other_forms.get("in place"))):
        problem = Problem(form, (sample.input, *sample.args), sample.kwargs, label == "in place")
        if form and problem.varying and problem.runs_in_torch():
            yield label, problem


def run_derivatives(tally, entry, number, sample, note=""):
    found = list(problems(entry, sample))
    for mode in MODES if found else ():
        tally.counts["cases"] += 1
        try:
            for label, problem in found:  # noqa: B007
                tally.counts["calls"] += 1
                problem.check(mode, is_random(entry, sample) or is_wrong_in_torch(entry, mode))
        except Difference as difference:
            detail = f"{note}{label} {summary(problem.values)}: {difference.text}"
            tally.failures.append(
                Failure(tally.op, f"{mode} {number}", detail, difference.is_silent)
            )


def run_precision(tally, entry):
    modes = precision.MODES if catalog.is_differentiable(entry) else ["value"]
    modes = [mode for mode in modes if not is_wrong_in_torch(entry, mode)]
    form = factorizations.for_derivatives(catalog.full_name(entry), catalog.forms(entry)[0])
    for name, trial in precision.trials(entry, form):
        for mode in modes:
            try:
                tally.counts["cases"] += trial.check(mode)
            except Difference as difference:
                tally.counts["cases"] += 1
                detail = f"{summary(trial.values)}: {difference.text}"
                tally.failures.append(
                    Failure(tally.op, f"{mode} in {name}", detail, difference.is_silent)
                )


def run_entry(index, options):
    entry = catalog.entries()[index]
    tally = Tally(entry.name, catalog.full_name(entry))
    make_samples = entry.reference_inputs if options.reference else entry.sample_inputs
    if options.kind == "precision":
        if torch.float64 in catalog.dtypes(entry) and JUDGES.get(entry.name) in (None, attention):
            run_precision(tally, entry)
        return tally
    if options.kind == "derivatives":
        torch.manual_seed(0)
        differentiated = entry.supported_backward_dtypes("cpu") & set(catalog.dtypes(entry))
        samples = [
            sample
            for dtype in (torch.float64, torch.complex128)
            if dtype in differentiated
            for sample in make_samples("cpu", dtype, requires_grad=True)
        ]
        for i, sample in enumerate(samples):
            if (
                sum(
                    x.numel()
                    for x in tree_leaves([sample.input, sample.args])
                    if torch.is_tensor(x)
                )
                > MOST_DIFFERENTIATED
            ):
                tally.counts["samples left out as too large"] += 1
                continue
            run_derivatives(tally, entry, i, sample)
            run_derivatives(tally, entry, i, sample.noncontiguous(), "strided ")
        return tally
    for dtype in catalog.dtypes(entry):
        torch.manual_seed(0)
        c10lite.manual_seed(0)
        for i, sample in enumerate(list(make_samples("cpu", dtype))):
            case = f"{name_of(dtype)} {i}"
            run_case(tally, entry, case, sample)
            run_case(tally, entry, case, sample.noncontiguous(), "strided ")
    if entry.error_inputs_func:
        for i, error in enumerate(list(entry.error_inputs("cpu"))):
            run_case(tally, entry, f"error {i}", error.sample_input)
    return tally


def run_timed(index, options):
    start = time.process_time()
    tally = run_entry(index, options)
    tally.seconds = time.process_time() - start
    return tally


def take_known_gaps(tallies):
    """Removes their cases from the tallies, and counts them by gap."""
    found = Counter()
    for tally in tallies:
        for gap, pattern in KNOWN_GAPS.items():
            others = [failure for failure in tally.failures if not re.search(pattern, str(failure))]
            count = len(tally.failures) - len(others)
            found[gap] += count
            tally.counts["cases"] -= count
            tally.failures = others
    return +found


def documented_cases():
    """From rows such as: | `add` | error 1, 2; float32 7 | ... |"""
    cases = set()
    for op, listed in re.findall(
        r"^\| `([\w.]+)` \| (\w+ \d[^|]*)\|", COMPATIBILITY.read_text(), re.M
    ):
        for group in listed.split(";"):
            kind, *numbers = group.replace(",", " ").split()
            cases |= {(op, f"{kind} {number}") for number in numbers}
    return cases


def kind_of_run(case):
    return "derivatives" if case.split()[0] in MODES else "values"


def complaints(tallies, is_whole_run, kind):
    failures = [failure for tally in tallies for failure in tally.failures]
    names = {tally.op for tally in tallies}
    documented = {
        (op, case)
        for op, case in documented_cases()
        if (is_whole_run or op in names) and kind_of_run(case) == kind
    }
    for failure in failures:
        if failure.is_silent or (failure.op, failure.case) not in documented:
            yield str(failure)
    for op, case in sorted(documented - {(failure.op, failure.case) for failure in failures}):
        yield f"{op} [{case}] passes, but {COMPATIBILITY.name} lists it"
    for name, rate in rates_by_op(tallies).items():
        if rate < LEAST_PER_OP:
            yield f"{name} passes only {rate:.1%}"
    if is_whole_run and pass_rate(tallies) < LEAST_OVERALL:
        yield f"only {pass_rate(tallies):.2%} pass"


def pass_rate(tallies):
    failed = sum(len(tally.failures) for tally in tallies)
    return 1 - failed / sum(tally.counts["cases"] for tally in tallies)


def rates_by_op(tallies):
    """The variants of an op count together."""
    names = {tally.name for tally in tallies}
    return {name: pass_rate([x for x in tallies if x.name == name]) for name in sorted(names)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", help="names in op_db, such as nn.functional.gelu")
    parser.add_argument("--reference", action="store_true", help="use op_db's larger sets")
    parser.set_defaults(kind="values")
    for kind, text in (
        ("derivatives", "compare those, in float64 and complex128"),
        ("precision", "hold values and derivatives against float64, with awkward numbers"),
    ):
        parser.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    names = {entry.name for entry in catalog.entries()}
    if unknown := set(options.ops) - names:
        parser.error(f"not in the catalog: {sorted(unknown)}")
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)  # its pool does not survive a fork
    jobs = [
        index
        for index, entry in enumerate(catalog.entries())
        if entry.name in (options.ops or names)
        and (catalog.is_differentiable(entry) or options.kind != "derivatives")
    ]
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        tallies = [x for x in pool.map(partial(run_timed, options=options), jobs) if +x.counts]

    gaps = take_known_gaps(tallies)
    found = list(complaints(tallies, not options.ops, options.kind))
    counts = sum((tally.counts for tally in tallies), Counter())
    rates = rates_by_op(tallies)
    worst = min(rates, key=rates.get)
    print(*found, sep="\n")
    print(f"{len(rates)} ops, " + ", ".join(f"{n} {what}" for what, n in counts.items()))
    print(f"{sum(len(tally.failures) for tally in tallies)} fail; {pass_rate(tallies):.3%} pass")
    for gap, count in gaps.items():
        print(f"{count} more fail in a known gap: {gap}")
    print(f"lowest: {worst}, {rates[worst]:.1%}")
    slowest = sorted(tallies, key=lambda tally: -tally.seconds)[:8]
    print("slowest:", ", ".join(f"{tally.op} {tally.seconds:.0f} s" for tally in slowest))
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
