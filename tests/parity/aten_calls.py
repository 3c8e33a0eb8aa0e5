"""Calls of each overload of ATen: those that op_db's samples make, and others derived from them."""

import copy
from collections import defaultdict
from contextlib import suppress
from itertools import islice

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from further_calls import make_further_calls
from spellings import REACHABLE, stem

DTYPES = (torch.float32, torch.int64)
SAMPLES_SEEN, SAMPLES_USED = 24, 5  # of each entry, in each dtype
MOST_ELEMENTS = 5000

# For a parameter that has no default, and that a related call lacks.
USUAL = {"bool": False, "int": 1, "float": 0.5, "number": 2, "ScalarType": torch.float64}
USUAL["Tensor"] = torch.tensor(0.5)


def overload(name):
    packet, _, overload_name = name.partition(".")
    return getattr(getattr(torch.ops.aten, packet), overload_name or "default")


def name_of(op):
    return op.name().removeprefix("aten::")


def tensors_of(nest):
    return [leaf for leaf in tree_leaves(nest) if isinstance(leaf, torch.Tensor)]


def is_plain(tensor):
    is_lazy = tensor.is_conj() or tensor.is_neg() or tensor._is_zerotensor()
    return tensor.layout == torch.strided and tensor.numel() <= MOST_ELEMENTS and not is_lazy


def by_name(op, args, kwargs):
    return dict(zip((x.name for x in op._schema.arguments), args, strict=False)) | kwargs


def call_by_name(op, arguments):
    if "no_stats" in op.name() and not arguments.get("training"):
        raise ValueError("PyTorch would crash, for lack of statistics")
    return op._op(**arguments)


class Recorder(TorchDispatchMode):
    """Notes each call, and then the calls that a composite is made of."""

    def __init__(self):
        super().__init__()
        self.calls = defaultdict(list)

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        arguments = by_name(op, args, kwargs or {})
        if all(map(is_plain, tensors_of(arguments))):
            self.calls[name_of(op)].append(arguments)
        key = torch._C.DispatchKey.CompositeImplicitAutograd
        if torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), key):
            with self, suppress(RuntimeError):
                return op._op_dk(key, *args, **kwargs or {})
        return op(*args, **kwargs or {})


def spread(items, count):
    """The last comes first, since op_db's samples begin with the plainest."""
    return items[:: -max(len(items) // count, 1)][:count]


def samples(entry, dtype, requires_grad=False):
    if dtype not in entry.supported_dtypes("cpu"):
        return []
    made = entry.sample_inputs_func(entry, "cpu", dtype, requires_grad)
    return spread(list(islice(made, SAMPLES_SEEN)), SAMPLES_USED)


def record(entry):
    """The calls of its samples, and those of one sample's gradients."""
    recorder = Recorder()
    dtypes = DTYPES if torch.float32 in entry.supported_dtypes("cpu") else (*DTYPES, torch.cfloat)
    for sample in (sample for dtype in dtypes for sample in samples(entry, dtype)):
        # Autograd's key would take the composites apart before a mode could see them.
        with suppress(Exception), torch._C._AutoDispatchBelowAutograd(), recorder:
            entry.op(sample.input, *sample.args, **sample.kwargs)
    if entry.supports_autograd and entry.name.startswith(("nn.", "native", "_", "sigmoid", "tanh")):
        for sample in samples(entry, torch.float32, requires_grad=True)[:2]:
            with suppress(Exception):
                result = tensors_of(entry.op(sample.input, *sample.args, **sample.kwargs))[0]
                gradient = torch.rand_like(result)
                with recorder:
                    result.backward(gradient)
    return recorder.calls


def recorded_calls():
    """By overload. Those of an entry of the same name come first, and then a few of the others."""
    torch.manual_seed(0)
    calls = defaultdict(list)
    for entry in op_db:
        for name, made in record(entry).items():
            made = tree_map_only(torch.Tensor, torch.Tensor.detach, made)
            is_own = stem(name).endswith(entry.name.rpartition(".")[2])
            if is_own:
                calls[name][:0] = made
            elif len(calls[name]) < 2 * SAMPLES_USED:
                calls[name] += made[:2]
    return calls


def further_calls():
    torch.manual_seed(0)
    with torch._C._AutoDispatchBelowAutograd(), Recorder() as recorder:
        make_further_calls()
    return recorder.calls


def type_of(param):
    """Such as "Tensor", "number" or "List[int]", whether or not it is optional."""
    kind = param.real_type
    kind = kind.getElementType() if isinstance(kind, torch.OptionalType) else kind
    return str(kind).replace("SymInt", "int")


def converted(value, kind):
    """Between numbers, tensors and lists, as the overloads of a name differ."""
    if isinstance(value, torch.Tensor) and kind in ("number", "float", "int"):
        return value.flatten()[0].item() if value.numel() else 1
    if isinstance(value, int | float) and kind == "Tensor":
        return torch.tensor(value)
    if isinstance(value, list | tuple) and kind == "int":
        return value[0] if value else 0
    return [value] if isinstance(value, int) and kind == "List[int]" else value


def adapted(arguments, donor, op):
    """The arguments of `op` that are like a call of `donor`, but for its outputs."""
    names = [param.name for param in op._schema.arguments]
    spare = [x.name for x in donor._schema.arguments if x.name not in names and not x.kwarg_only]
    result = {}
    for param in op._schema.arguments:
        is_optional = isinstance(param.real_type, torch.OptionalType)
        if arguments.get(param.name) is not None:
            result[param.name] = converted(arguments[param.name], type_of(param))
        elif param.is_out or param.has_default_value():
            continue
        elif spare and spare[0] in arguments and not param.kwarg_only:
            result[param.name] = converted(arguments[spare.pop(0)], type_of(param))
        else:
            result[param.name] = None if is_optional else USUAL.get(type_of(param))
    return result


def with_outputs(arguments, op, relatives):
    """They are like the results of a related overload."""
    outs = [param.name for param in op._schema.arguments if param.is_out]
    if not outs:
        return arguments
    names = {param.name for param in op._schema.arguments} - set(outs)
    for relative in relatives:
        params = relative._schema.arguments
        if names <= {x.name for x in params} and not any(x.is_out for x in params):
            with suppress(Exception):
                results = tensors_of(call_by_name(relative, copy.deepcopy(arguments)))
                return arguments | {
                    x: torch.zeros_like(y) for x, y in zip(outs, results, strict=True)
                }
    return arguments


def families():
    """For each overload, those with its name and then those that call a row of the same name."""
    by_stem, by_row = defaultdict(list), defaultdict(list)
    for name, line in REACHABLE.items():
        by_stem[stem(name)].append(name)
        by_row[stem(line.row.op.name)].append(name)
    return {
        name: list(dict.fromkeys([name, *by_stem[stem(name)], *by_row[stem(line.row.op.name)]]))
        for name, line in REACHABLE.items()
    }


def candidates(name, family, recorded):
    """Arguments by name, of which PyTorch may refuse any."""
    op, relatives = overload(name), list(map(overload, family))
    for donor in relatives:
        calls = recorded.get(name_of(donor), [])
        for arguments in spread(calls[: 8 * SAMPLES_USED], 2 * SAMPLES_USED):
            yield (
                arguments
                if donor is op
                else with_outputs(adapted(arguments, donor, op), op, relatives)
            )
