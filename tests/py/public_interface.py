"""Finds everything public that can be called, by walking the package."""

import enum
import importlib
import inspect
import pkgutil
import re

import c10lite as torch

# Programs, which the tests run as such.
PROGRAMS = {"c10lite.run", "c10lite.distributed.run", "c10lite.__main__", "c10lite.export.__main__"}
# They need packages that these tests lack. tests/packaging and tests/parity have their tests.
OPTIONAL = {"c10lite.quasirandom", "c10lite.utils.tensorboard", "c10lite.utils.tensorboard.writer"}
PRIVATE = r"\._|\.nn\.modules\."
# Of the special methods, these are for the interpreter or for subclasses to call.
NOT_CALLED = {"__new__", "__init_subclass__", "__class_getitem__", "__del__", "__annotate_func__"}

# Objects of the classes that have no public name or no plain constructor, as source text.
INSTANCES = [
    "torch.sim",
    "torch.cuda",
    "torch.sim.Stream()",
    "torch.sim.Event(True)",
    "torch.sim.device(0)",
    "torch.float32",
    "torch.futures.collect_all([])",  # it is done, so waiting for it ends
    "torch.ops.aten.add",
    "torch.ops.aten.neg.default",
    "torch.nn.Module()",
    "torch.nn.GRU(2, 2)",
    "torch.nn.LSTM(2, 2, proj_size=1)",
    "(with_grad(1) * 2).grad_fn",
    "with_grad(1).register_hook(fail)",
    "torch.distributed.group.WORLD",
    "torch.library.Library('sweep', 'FRAGMENT')",
    "torch.library.Library('sweep', 'FRAGMENT').define('op(Tensor x) -> Tensor')",
    "torch.safetensors.safe_open('saved.safetensors')",
    "torch.export.load('saved.pt2')",
    "torch.export.load('saved.pt2').module()",
    "torch.export.load('linear.pt2', weights='int4').module()",
    "torch.quantization.quantize_(torch.nn.Linear(2, 2), 'int4')",
    "torch.quantization.quantize_(torch.nn.Embedding(2, 2), 'int8')",
    "torch.nn.utils.parametrizations.weight_norm(torch.nn.Linear(2, 2)).parametrizations.weight",
    "torch.nn.utils.rnn.pack_sequence([torch.ones(2, 2)])",
    "torch.nn.utils.parametrizations.weight_norm(torch.nn.Linear(2, 2)).parametrizations.weight[0]",
    "torch.nn.utils.parametrizations.weight_norm(torch.nn.Linear(2, 2))",
    "torch.nn.Module().load_state_dict({})",
    "torch.histogram(torch.ones(2))",
    "torch.launch(int)",
    "torch.autograd.forward_ad.dual_level()",
    "torch.distributions.constraints.dependent()",
    "torch.distributions.ExpTransform().inv",
    "iter(torch.utils.data.DataLoader([1, 2]))",
    "torch.compile(torch.nn.Linear(2, 2))",
    "torch.eye(2).to_sparse()",
    "torch.FloatTensor",
    "torch.ones(2).untyped_storage()",
    "torch.ones(2).share_memory_().untyped_storage()",
    "torch.distributed.all_reduce(torch.ones(2), async_op=True)",
    "torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(2, 2))",
]


def is_ours(value):
    return (getattr(value, "__module__", None) or "").startswith("c10lite")


def public_modules():
    names = [found.name for found in pkgutil.walk_packages(torch.__path__, "c10lite.")]
    public = [
        name for name in names if not re.search(PRIVATE, name) and name not in PROGRAMS | OPTIONAL
    ]
    return [torch, *map(importlib.import_module, public)]


def named_values():
    """Each with its name, as source text."""
    for module in public_modules():
        for name in getattr(module, "__all__", dir(module)):
            if not name.startswith("_"):
                yield f"{module.__name__.replace('c10lite', 'torch')}.{name}", getattr(module, name)


def named_objects():
    """One for each class whose objects the modules hold, such as torch.float32, as source text."""
    found = {}
    for name, value in named_values():
        if is_ours(type(value)) and not callable(value):
            found.setdefault(type(value), name)
    return list(found.values())


def functions_and_classes():
    """Each under its first name, as source text."""
    names = {}
    for name, value in named_values():
        if callable(value) and is_ours(value):
            names.setdefault(value, name)
    for name in ("Stream", "ExternalStream", "Event"):
        names[getattr(torch.sim, name)] = f"torch.sim.{name}"
    return {name: value for value, name in names.items()}


def boxed_ops():
    packets = {name: getattr(torch.ops.aten, name) for name in dir(torch.ops.aten)}
    return {
        f"torch.ops.aten.{name}.{overload}": getattr(packet, overload)
        for name, packet in packets.items()
        for overload in packet.overloads()
    }


def members(cls):
    """The methods and properties that the package gives a class, with the special ones."""
    if issubclass(cls, enum.Enum):
        return {}
    found = {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        for name in list(vars(base)):
            getattr(base, name, None)  # a method that is imported late takes its stand-in's place
            member = vars(base)[name]
            is_public = not name.startswith("_") or name.endswith("__")
            is_code = inspect.isroutine(member) or isinstance(member, property)
            if is_public and is_code and name not in NOT_CALLED:
                found[name] = member
            elif member is None:  # a subclass has switched the method off
                found.pop(name, None)
    return found
