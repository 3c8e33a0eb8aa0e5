"""Calls all of the public interface with hostile arguments: sweep.py SEED ROUNDS [PART_OF_NAME]

It writes into the current folder, where `last_call.txt` has the call that was running if it
crashes. Any ordinary exception is a fine answer. `returned.json` counts the calls that returned.
"""

import contextlib
import datetime
import faulthandler
import functools
import inspect
import json
import os
import random
import re
import resource
import sys
import uuid
import warnings
from collections import Counter
from pathlib import Path

import c10lite as torch
import public_interface
from hostile_values import ANYTHING, EXTREME, NAMESPACE, ORDINARY

MEMORY_CAP = 1 << 30
SECONDS_FOR_A_NAME = 60
# For each kind of value, how an annotation or a schema asks for it. The first match counts.
KINDS = {
    "Callable": r"Callable|Kernel|Hook|^[FK]$",
    "Params": r"ParamsT",
    "Mapping": r"Mapping|dict",
    "float": r"^(Number|Scalar\b|float)",
    "Tensor": r"Tensor|Parameter",
    "Op": r"\bOp[NO]",
    "device": r"[Dd]evice",
    "dtype": r"dtype|ScalarType",
    "memory_format": r"^(memory_format|MemoryFormat)",
    "layout": r"^[Ll]ayout",
    **{name: name for name in ("Generator", "Module", "Optimizer", "Stream", "Event")},
    "bool": r"\bbool\b",
    "int": r"\b(int|SymInt)\b",
    "str": r"\bstr\b",
}
# What a call must have to end soon.
FIXED_KEYWORDS = {"torch.distributed.init_process_group": ["timeout=timedelta(milliseconds=1)"]}


@functools.cache
def kind_of(annotation):
    kind = next((kind for kind, pattern in KINDS.items() if re.search(pattern, annotation)), None)
    return kind, bool(re.search(r"Sequence|Iterable|tuple|list|\[\d*\]", annotation))


def parameters_of(function):
    """For each: its name, annotation, whether it must be given, and how."""
    if schema := getattr(function, "schema", None):
        listed = re.sub(r"\(\w!?\)", "", schema).partition("(")[2].rpartition(") ->")[0]
        listed = re.sub(r"=\[[^]]*\]", "=[]", listed)  # its commas separate no parameters
        found = re.findall(r"(?:^|, )([A-Za-z][^ ]*) (\w+)(=)?", listed)
        keyword = inspect.Parameter.KEYWORD_ONLY
        return [(name, annotation, not default, keyword) for annotation, name, default in found]
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return [("args", "", True, inspect.Parameter.VAR_POSITIONAL)]
    return [(p.name, str(p.annotation), p.default is p.empty, p.kind) for p in parameters]


class Sweep:
    def __init__(self, seed, rounds, wanted):
        self.seed, self.rounds, self.wanted = seed, rounds, wanted
        self.log = os.open("last_call.txt", os.O_WRONLY | os.O_CREAT)
        self.returned = Counter()
        self.random = random.Random()
        self.hostility = 0.0

    def value(self, annotation):
        kind, is_list = kind_of(annotation)
        if self.random.random() < self.hostility / 3:
            return self.random.choice(ANYTHING)
        kind = kind or self.random.choice(["int", "Tensor"])

        def one():
            is_extreme = kind in EXTREME and self.random.random() < self.hostility
            return self.random.choice((EXTREME if is_extreme else ORDINARY)[kind])

        if is_list and kind not in ("Callable", "Mapping") and self.random.random() < 0.8:
            return f"[{', '.join(one() for _ in range(self.random.choice([1, 2, 2, 3])))}]"
        return one()

    def arguments(self, parameters):
        given, by_position = [], True
        for name, annotation, is_required, how in parameters:
            if how is inspect.Parameter.VAR_POSITIONAL:
                count = self.random.choice([0, 1, 1, 2, 3]) * by_position
                given += [self.value(annotation) for _ in range(count)]
            elif how is inspect.Parameter.VAR_KEYWORD:
                continue
            elif not is_required and self.random.random() < 0.65:
                by_position = False
            elif by_position and how is not inspect.Parameter.KEYWORD_ONLY:
                given.append(self.value(annotation))
            else:
                given.append(f"{name}={self.value(annotation)}")
        return given

    def run(self, source):
        """Whether it returned."""
        os.pwrite(self.log, f"{source}\0".encode(), 0)
        try:
            use(eval(source, NAMESPACE))
        except SystemError:
            raise
        except Exception:
            return False
        return True

    def repeat(self, name, write_call):
        """The calls that returned."""
        self.random.seed(f"{self.seed} {name}")
        faulthandler.dump_traceback_later(SECONDS_FOR_A_NAME, exit=True)
        returned = []
        with settings_restored(), memory_capped():
            for turn in range(self.rounds):
                self.hostility = (0.1, 0.3, 0.5, 0.9)[turn % 4]
                if self.run(source := write_call()):
                    returned.append(source)
        self.returned[name] += len(returned)
        return returned

    def call(self, name, function):
        parameters, fixed = parameters_of(function), FIXED_KEYWORDS.get(name, [])
        parameters = [p for p in parameters if not any(x.startswith(f"{p[0]}=") for x in fixed)]
        return self.repeat(name, lambda: f"{name}({', '.join(self.arguments(parameters) + fixed)})")

    def call_member(self, cls, name, member, instances):
        is_property = isinstance(member, property)
        parameters = [] if is_property else parameters_of(getattr(cls, name))
        if inspect.isfunction(member):
            parameters = parameters[1:]

        def write_call():
            instance = (
                self.value("Tensor") if cls is torch.Tensor else self.random.choice(instances)
            )
            if self.random.random() < 0.05:
                instance = f"uninitialised({instance})"
            if not is_property:
                return f"({instance}).{name}({', '.join(self.arguments(parameters))})"
            if member.fset and self.random.random() < 0.8:
                return f"assigned({instance}, {name!r}, {self.value('Tensor')})"
            return f"({instance}).{name}"

        self.repeat(f"{cls.__name__}.{name}", write_call)

    def everything(self):
        instances = {type(eval(text, NAMESPACE)): [text] for text in public_interface.INSTANCES}
        callables = public_interface.functions_and_classes() | public_interface.boxed_ops()
        for name, function in callables.items():
            if inspect.isclass(function):
                made = self.call(name, function)
                instances.setdefault(function, made or [f"{name}.__new__({name})"])
            elif self.wanted in name:
                self.call(name, function)
        seen = set()
        for cls, sources in instances.items():
            for name, member in public_interface.members(cls).items():
                if member not in seen and self.wanted in f"{cls.__name__}.{name}":
                    seen.add(member)
                    self.call_member(cls, name, member, sources)


def use(result):
    """A bad argument may do its harm only when the result is used."""
    if isinstance(result, torch.library.Registration):
        result.remove()
    elif isinstance(result, torch.Tensor) and result.numel() < 1000:
        with contextlib.suppress(RuntimeError):
            result.clone()
            if result.requires_grad:
                result.backward(torch.ones_like(result))
    elif isinstance(result, torch.optim.Optimizer):
        result.step()
    elif hasattr(type(result), "_begin"):
        with result:
            pass


def assigned(target, name, value):
    setattr(target, name, value)
    return target


def uninitialised(model):
    subclass = type("Subclass", (type(model),), {})
    return object.__new__(subclass)


@contextlib.contextmanager
def settings_restored():
    if not torch.distributed.is_initialized():
        timeout = datetime.timedelta(milliseconds=10)
        torch.distributed.init_process_group("shm", f"sweep://{uuid.uuid4().hex}", timeout, 1, 0)
    with torch.ThreadLocalState():
        yield
    torch.set_default_dtype(torch.float32)
    torch.set_num_threads(2)
    torch.set_num_interop_threads(2)
    torch.set_printoptions(profile="default")
    torch.library.set_fallback_policy(None)
    with contextlib.suppress(RuntimeError):
        torch.autograd.forward_ad.exit_dual_level()


@contextlib.contextmanager
def memory_capped():
    """On top of what is mapped already, which under ASan is terabytes."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    usual = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (mapped + MEMORY_CAP, usual[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, usual)


def main(seed, rounds, wanted=""):
    faulthandler.enable()
    warnings.simplefilter("ignore")
    NAMESPACE.update(assigned=assigned, uninitialised=uninitialised)
    torch.safetensors.save_file({"weight": torch.ones(2)}, "saved.safetensors")
    sweep = Sweep(seed, int(rounds), wanted)
    with settings_restored():
        sweep.everything()
    assert (torch.ones(2, 3) @ torch.ones(3)).tolist() == [3, 3]
    Path("returned.json").write_text(json.dumps(sweep.returned))


if __name__ == "__main__":
    main(*sys.argv[1:])
