"""Compares what a library computes on the stand-in with what it computes on PyTorch.

    PYTHON_WITH_PYTORCH SCRIPT record FOLDER [PATTERN...] [--failed | --resume] [--jobs N]
    PYTHON_WITH_STANDIN SCRIPT check FOLDER [PATTERN...] [--failed | --resume] [--jobs N]

A script gives `main` its cases: functions that return tensors, arrays and plain values, in any
nesting of dicts, lists and tuples. Each runs in a forked process, so what the script has imported
is imported once. FOLDER keeps PyTorch's results, and each case's last verdict and output.
"""

import argparse
import gc
import os
import pickle
import signal
import sys
import traceback
import zlib
from collections import Counter
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import torch

TOLERANCE = 1e-3  # of an array's largest finite value
IS_STANDIN = "c10lite" in torch.__version__
RUNS, AGREES, RAISES, DIFFERS, DIES = "runs", "agrees", "raises", "differs silently", "dies"
NOT_RUN = "not run"
# A case's limit is on CPU time, which a busy machine does not use up. One that hangs uses none, so
# it is ended after this many times as long by the clock.
PATIENCE = 30

remarks = []  # what the running case wants printed beside a verdict that it agrees


def generator(name):
    """The same random numbers on both sides."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def randn(*shape, name="input"):
    return torch.from_numpy(generator(name).standard_normal(shape, dtype=np.float32))


def images(*shape, name="input"):
    return randn(*shape, name=name).sigmoid()


def labels(classes, *shape):
    return torch.from_numpy(generator("labels").integers(classes, size=shape))


def gradients(loss, model):
    """As one vector, since a gradient that should be 0 is only rounding."""
    loss.backward()
    return loss, torch.cat([x.grad.flatten() for x in model.parameters() if x.grad is not None])


def fill_weights(module):
    """Gives a module parameters that depend on their names alone, and that keep values near 1."""
    with torch.no_grad():
        for name, weight in module.named_parameters():
            if weight.is_floating_point() and weight.numel():
                noise = randn(*weight.shape, name=name) if weight.ndim else torch.tensor(0.5)
                if weight.ndim > 1:
                    weight.copy_(noise * (weight.shape[0] / weight.numel()) ** 0.5)
                else:
                    weight.copy_(noise * 0.1 + (0 if "bias" in name else 1))
    return module


def let_torchvision_import():
    """PyPI's torchvision is built for CUDA. Beside PyTorch's CPU build it lacks two schemas."""
    if torch.__version__.endswith("+cpu"):
        for op in ("nms", "qnms"):
            torch.library.define(f"torchvision::{op}", "(Tensor a, Tensor b, float c) -> Tensor")


def leaves(value, path="result"):
    """Each path with its kind and value. Objects of other types, such as caches, are left out."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}")
    elif isinstance(value, (list, tuple)):
        yield from leaves(dict(enumerate(value)), path)
    elif isinstance(value, torch.Tensor):
        is_narrow = value.is_floating_point() and value.element_size() < 4
        tensor = value.detach().float() if is_narrow else value.detach()
        yield path, (str(value.dtype), np.array(tensor.numpy()))
    elif isinstance(value, (np.ndarray, np.generic, int, float, complex, str, bytes)):
        yield path, (type(value).__name__, np.array(value))


def difference(got, want, tolerance):
    """In words, or None."""
    (got_kind, got), (want_kind, want) = got, want
    if (got_kind, got.shape) != (want_kind, want.shape):
        return f"is {got_kind} {got.shape}, not {want_kind} {want.shape}"
    if want.dtype.kind not in "fc":
        return None if np.array_equal(got, want) else "has other values"
    # Masked scores are near the lowest float, and would hide every error.
    is_ordinary = np.abs(want) < 1e30
    scale = np.abs(want[is_ordinary]).max(initial=0)
    limit = np.where(is_ordinary, tolerance * scale, 0)
    if np.isclose(got, want, rtol=1e-5, atol=limit, equal_nan=True).all():
        return None
    error = np.abs(got[is_ordinary] - want[is_ordinary]).max(initial=0)
    return f"is off by {error:.3g} in {scale:.3g}"


def judge(case, action, path, tolerance):
    """The verdict and its reason."""
    try:
        results = dict(leaves(case()))
        if not results:
            raise ValueError("the case returned nothing to compare")
    except Exception as error:
        traceback.print_exc()
        return RAISES, " ".join(f"{type(error).__name__}: {error}".split())[:200]
    if action == "record":
        path.write_bytes(pickle.dumps(results))
        return RUNS, ""
    expected = pickle.loads(path.read_bytes())
    if unmatched := results.keys() ^ expected.keys():
        return DIFFERS, f"only one side has {min(unmatched)}"
    for key, want in expected.items():
        if reason := difference(results[key], want, tolerance):
            return DIFFERS, f"{key} {reason}"
    return AGREES, "; ".join(remarks)


def start(name, case, action, folder, tolerance, seconds):
    """Forks a process that runs the case and writes its verdict."""
    sys.stdout.flush()
    verdict = folder / f"{name}.{action}"
    verdict.unlink(missing_ok=True)
    if not (child := os.fork()):
        try:
            log = os.open(f"{verdict}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
            os.dup2(log, 1)
            os.dup2(log, 2)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            signal.alarm(PATIENCE * seconds)
            np.random.seed(0)
            torch.manual_seed(0)
            verdict.write_text("\n".join(judge(case, action, folder / f"{name}.pkl", tolerance)))
            sys.stdout.flush()
        finally:
            os._exit(0)
    return child


def note_death(verdict, status, seconds):
    if not verdict.exists():
        reasons = {
            -signal.SIGPROF: f"after {seconds} s of CPU time",
            -signal.SIGALRM: f"after {PATIENCE * seconds} s",
        }
        verdict.write_text(f"{DIES}\n" + reasons.get(status, f"with status {status}"))


def parse_options():
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("action", choices=["record", "check"])
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("patterns", nargs="*", default=["*"], help="of the cases to run")
    parser.add_argument("--failed", action="store_true", help="skip what passed the last time")
    parser.add_argument("--resume", action="store_true", help="skip what has any verdict")
    parser.add_argument("--jobs", type=int, default=1, help="how many cases run at once")
    options = parser.parse_args()
    if (options.action == "check") != IS_STANDIN:
        parser.error("record needs PyTorch, and check needs the stand-in")
    return options


def main(cases, tolerance=TOLERANCE, seconds=120):
    """`cases` is a dict by name, or a list of functions. `check` fails unless all agree."""
    if not isinstance(cases, Mapping):
        cases = {case.__name__: case for case in cases}
    options = parse_options()
    action, folder = options.action, options.folder
    folder.mkdir(parents=True, exist_ok=True)

    def last(name, action):
        path = folder / f"{name}.{action}"
        return path.read_text().split("\n") if path.exists() else [NOT_RUN, ""]

    good = RUNS if action == "record" else AGREES
    names = [name for name in cases if action == "record" or last(name, "record")[0] == RUNS]
    chosen = [name for name in names if any(fnmatch(name, x) for x in options.patterns)]
    gc.freeze()  # or each child's collector would copy the whole heap
    waiting = [x for x in chosen if not (options.failed and last(x, action)[0] == good)]
    waiting = [x for x in waiting if not options.resume or last(x, action)[0] == NOT_RUN]
    running = {}
    while waiting or running:
        if waiting and len(running) < options.jobs:
            name = waiting.pop(0)
            running[start(name, cases[name], action, folder, tolerance, seconds)] = name
            continue
        child, status = os.wait()
        if name := running.pop(child, None):
            note_death(folder / f"{name}.{action}", os.waitstatus_to_exitcode(status), seconds)
            if (verdict := last(name, action)) != [good, ""]:
                print(name, *verdict, sep=": ")
    on_pytorch = Counter(last(name, "record")[0] for name in cases)
    print(f"{len(cases)} cases. On PyTorch: {dict(on_pytorch)}")
    if action == "check":
        print(f"On c10lite: {dict(Counter(last(name, action)[0] for name in names))}")
        sys.exit(not chosen or any(last(name, action)[0] != good for name in chosen))
