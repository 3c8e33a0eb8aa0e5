"""Calls all of the public interface with hostile arguments: sweep.py SEED ROUNDS [PART_OF_NAME]

For each name it looks for ordinary arguments with which the call returns. Then it spoils a few of
those at a time, which gets past the first checks, and in every other round starts from new ones.

It writes into the current folder, where `last_call.txt` has the call that was running if it
crashes. Any ordinary exception is a fine answer. `returned.json` counts the calls that returned,
and `unswept.json` has a call for each class that one gave and whose members were not tried.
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
from types import MethodDescriptorType

import c10lite as torch
import public_interface
from c10lite._dispatch import overriding
from fitting_values import Fit
from hostile_values import ANYTHING, EXTREME, NAMESPACE
from program_cases import accumulator, floats, linear

MEMORY_CAP = 1 << 30
SECONDS_FOR_A_NAME = 60
SHARE_OF_ROUNDS_TO_FIND_A_FIT = 2 / 3
# For each kind of value, how an annotation or a schema asks for it. The first match counts.
KINDS = {
    "Callable": r"Callable|Kernel|Hook|^[FK]$",
    "Params": r"ParamsT",
    "Mapping": r"Mapping|dict",
    "float": r"^(Number|Scalar\b|float)",
    "Out": r"^Out$",
    "Distribution": r"Distribution|^_Base$",
    **{name: rf"\b{name}\b" for name in ("Categorical", "Constraint", "Transform")},
    "Storage": r"Storage",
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
# What a call must have to end soon, and to start no process.
FIXED_KEYWORDS = {
    "Timer.blocked_autorange": ["min_run_time=0"],
    "Timer.timeit": ["number=1"],
    "torch.distributed.init_process_group": ["timeout=timedelta(milliseconds=1)"],
    "torch.multiprocessing.spawn": ["nprocs=0"],
    "torch.multiprocessing.start_processes": ["nprocs=0"],
    "torch.utils.data.DataLoader": ["num_workers=0"],
}
# The defaults of these make a model of 44 million weights.
ALWAYS_GIVEN = {"d_model", "nhead", "dim_feedforward", "num_encoder_layers", "num_decoder_layers"}


@functools.cache
def kind_of(annotation):
    kind = next((kind for kind, pattern in KINDS.items() if re.search(pattern, annotation)), None)
    return kind, bool(re.search(r"Sequence|Iterable|tuple|list|\[\d*\]", annotation))


def must_be_given(parameter):
    """One that has two names has a bare object as its default."""
    lacks_default = parameter.default is parameter.empty or type(parameter.default) is object
    return lacks_default or parameter.name in ALWAYS_GIVEN


def parameters_of(function):
    """For each: its name, annotation, whether it must be given, and how."""
    if schema := getattr(function, "schema", None):
        schema = re.sub(r"\*, .*", lambda rest: re.sub(r"Tensor\(\w!\)", "Out", rest[0]), schema)
        listed = re.sub(r"\(\w!?( -> \*)?\)", "", schema).partition("(")[2].rpartition(") ->")[0]
        listed = re.sub(r"=\[[^]]*\]", "=[]", listed)  # its commas separate no parameters
        found = re.findall(r"(?:^|, )([A-Za-z][^ ]*) (\w+)(=)?", listed)
        keyword = inspect.Parameter.KEYWORD_ONLY
        return [(name, annotation, not default, keyword) for annotation, name, default in found]
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return [("args", "", True, inspect.Parameter.VAR_POSITIONAL)]
    return [(p.name, str(p.annotation), must_be_given(p), p.kind) for p in parameters]


def split_fixed(name, parameters):
    """The parameters that are free to choose, and the arguments for the others."""
    fixed = FIXED_KEYWORDS.get(name, [])
    return [p for p in parameters if not any(x.startswith(f"{p[0]}=") for x in fixed)], fixed


class Sweep:
    def __init__(self, seed, rounds, wanted):
        self.seed, self.rounds, self.wanted = seed, rounds, wanted
        self.log = os.open("last_call.txt", os.O_WRONLY | os.O_CREAT)
        self.returned = Counter()
        self.calls_by_class = {}  # of their results
        # Apart, so that the same ordinary arguments can be drawn again and spoiled in another way.
        self.random, self.spoiler = random.Random(), random.Random()
        self.hostility, self.fit = 0.0, None

    def spoiled(self, value, kind):
        kind = "Tensor" if kind == "Out" else kind
        is_extreme = kind in EXTREME and self.spoiler.random() < self.hostility
        return self.spoiler.choice(EXTREME[kind]) if is_extreme else value

    def value(self, name, annotation):
        kind, is_list = kind_of(annotation)
        kind = kind or self.random.choice(["int", "Tensor"])
        kind = "Out" if name == "out" else kind

        def one():
            return self.spoiled(self.fit.value(name, kind), kind)

        if is_list and kind not in ("Callable", "Mapping") and self.random.random() < 0.9:
            items = [one() for _ in range(self.fit.length(name))]
            if self.spoiler.random() < self.hostility / 3:
                items = self.spoiler.choice([items[1:], items + items[:1]])
            value = f"[{', '.join(items)}]"
        else:
            value = one()
        is_anything = self.spoiler.random() < self.hostility / 3
        return self.spoiler.choice(ANYTHING) if is_anything else value

    def arguments(self, parameters):
        given, by_position = [], True
        share_left_out = self.random.choice([0.5, 0.65, 0.9])
        for name, annotation, is_required, how in parameters:
            if name == "more" and not self.hostility:  # ordinary calls have the usual order
                continue
            if how is inspect.Parameter.VAR_POSITIONAL:
                count = self.random.choice([0, 1, 1, 2, 3]) * by_position
                given += [self.value(name, annotation) for _ in range(count)]
            elif how is inspect.Parameter.VAR_KEYWORD:
                continue
            elif not is_required and self.random.random() < share_left_out:
                by_position = False
            elif "?" in annotation and self.random.random() < 0.5:  # optional in a schema
                given.append(f"{name}=None")
            elif by_position and how is not inspect.Parameter.KEYWORD_ONLY:
                given.append(self.value(name, annotation))
            else:
                given.append(f"{name}={self.value(name, annotation)}")
        return given

    def run(self, source):
        """Whether it returned."""
        os.pwrite(self.log, f"{source}\0".encode(), 0)
        try:
            use(result := eval(source, NAMESPACE))
        except SystemError:
            raise
        except Exception:
            return False
        self.calls_by_class.setdefault(type(result), source)
        return True

    def repeat(self, name, write_call):
        """The calls that returned."""
        self.spoiler.seed(f"{self.seed} {name}")
        faulthandler.dump_traceback_later(SECONDS_FOR_A_NAME, exit=True)
        returned, fitting_seed = [], None
        with settings_restored(), memory_capped():
            for turn in range(self.rounds):
                is_looking = not returned and turn < self.rounds * SHARE_OF_ROUNDS_TO_FIND_A_FIT
                self.hostility = 0.0 if is_looking else (0.1, 0.3, 0.9, 0.5)[turn % 4]
                seed = fitting_seed if returned and turn % 2 else self.spoiler.getrandbits(64)
                self.random.seed(seed)
                self.fit = Fit(name, self.random)
                if self.run(source := write_call()):
                    returned.append(source)
                    fitting_seed = seed
        self.returned[name] += len(returned)
        return returned

    def call(self, name, function):
        parameters, fixed = split_fixed(name, parameters_of(function))
        return self.repeat(name, lambda: f"{name}({', '.join(self.arguments(parameters) + fixed)})")

    def call_member(self, cls, name, member, instances):
        is_property = isinstance(member, (property, torch.distributions.utils.lazy_property))
        parameters = [] if is_property else parameters_of(getattr(cls, name))
        if inspect.isfunction(member) or isinstance(member, MethodDescriptorType):
            parameters = parameters[1:]
        parameters, fixed = split_fixed(f"{cls.__name__}.{name}", parameters)

        def write_call():
            instance = (
                self.value("self", "Tensor")
                if cls is torch.Tensor
                else self.random.choice(instances)
            )
            if self.spoiler.random() < self.hostility / 8:
                instance = f"uninitialised({instance})"
            if not is_property:
                return f"({instance}).{name}({', '.join(self.arguments(parameters) + fixed)})"
            if getattr(member, "fset", None) and self.random.random() < 0.8:
                return f"assigned({instance}, {name!r}, {self.value(name, 'Tensor')})"
            return f"({instance}).{name}"

        self.repeat(f"{cls.__name__}.{name}", write_call)

    def everything(self):
        """Gives the code of the members that it tried."""
        instances = {torch.Tensor: []}  # first, or a subclass would get the calls of its methods
        for text in public_interface.INSTANCES + public_interface.named_objects():
            instances.setdefault(type(eval(text, NAMESPACE)), []).append(text)
        callables = public_interface.functions_and_classes() | public_interface.boxed_ops()
        for name, function in callables.items():
            if inspect.isclass(function):
                made = self.call(name, function)
                instances.setdefault(function, made or [f"{name}.__new__({name})"])
            elif self.wanted in name:
                self.call(name, function)
        owners = {}
        for cls in instances:
            for name, member in public_interface.members(cls).items():
                owners.setdefault((name, member), cls)
        # __init__ comes last, since it spoils an object that is shared, such as torch.sim.
        for name, member in sorted(owners, key=lambda key: key[0] == "__init__"):
            cls = owners[name, member]
            if self.wanted in f"{cls.__name__}.{name}":
                self.call_member(cls, name, member, instances[cls])
        return {code_of(member) for _, member in owners}

    def unswept(self, swept):
        return {
            cls.__name__: source
            for cls, source in self.calls_by_class.items()
            if not swept.issuperset(map(code_of, public_interface.members(cls).values()))
        }


def code_of(member):
    """Classes that are made at run time, as a parametrized layer's is, share only this."""
    return getattr(getattr(member, "fget", member), "__code__", member)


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
    torch.hub.set_dir("hub")  # in place of the cache in the home folder
    with torch.ThreadLocalState():
        yield
    overriding.state.modes.clear()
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
    torch.save({}, "saved.pt")
    accumulator().save("saved.pt2")
    linear(floats([1, 2], [3, 4])).save("linear.pt2")
    sweep = Sweep(seed, int(rounds), wanted)
    with settings_restored():
        swept = sweep.everything()
    assert (torch.ones(2, 3) @ torch.ones(3)).tolist() == [3, 3]
    Path("returned.json").write_text(json.dumps(sweep.returned))
    Path("unswept.json").write_text(json.dumps(sweep.unswept(swept)))


if __name__ == "__main__":
    main(*sys.argv[1:])
