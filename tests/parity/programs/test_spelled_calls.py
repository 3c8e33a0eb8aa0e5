"""Runs each overload that a program can reach as a program of one node, and in PyTorch."""

import copy
import io
import re
from collections import Counter
from itertools import chain, islice

import pytest
import torch

import c10lite.export
import pt2_writer
from aten_calls import call_by_name, candidates, families, further_calls, overload, recorded_calls
from compare import Call, Difference, layout
from convert import name_of, share_storage
from pt2_writer import Program, Raw
from run import overlaps_itself, summary
from spellings import REACHABLE, stem

CALLS_OF_EACH, MOST_TRIES = 4, 60
SURE_OF_CHANCE = 200  # so many draws are not the same twice, unless they can have only one value

# PyTorch has these only on a GPU. tests/py/program has their values.
NOT_ON_THE_CPU = [
    f"{name}.{form}"
    for name in ("mm", "bmm", "addmm", "baddbmm")
    for form in ("dtype", "dtype_out")
]

# Results that may be any of several: which of equal elements, the phase of a vector, or what only
# PyTorch's own gradient reads. run.py judges the first two kinds.
OPEN_RESULTS = {
    **dict.fromkeys(
        ["topk", "kthvalue", "mode", "linalg_eig", "linalg_eigh", "_linalg_eigh"], (1,)
    ),
    "_linalg_det": (1, 2),
    "_linalg_slogdet": (2, 3),
    **dict.fromkeys(["svd", "linalg_svd", "_linalg_svd"], (0, 2)),
    **dict.fromkeys(["embedding_bag", "_embedding_bag", "_embedding_bag_forward_only"], (1, 2, 3)),
}

# Each is a pattern for the line that reports a difference. A run counts them.
KNOWN = {
    "addbmm_ that resizes": r"^addbmm_\(self=\w+\[1?\],",
    "dtypes that we lack": r"^(silu|native_dropout_backward).*not implemented for (complex|int)64",
    "PyTorch leaves `out` unwritten": r"^fft_i?hfft[2n]\.out\(.*dim=\(-?\d\)",
    "PyTorch reduces wrongly into `out`": r"^binary_cross_entropy\.out\(.*out=float32\[\]",
    "a real tensor's conjugate is a copy": r"^conj_physical\(self=(float|int).* is a copy",
    "PyTorch gives what was not asked for": r"^unique_consecutive.*dim=.*has shape \(0,\)",
    "rounding near 0": r"^fft_[hr]fft2.*self=int64.*absolute difference: 1\.\d+e-05",
}

FORMATS = [torch.contiguous_format, torch.channels_last, torch.channels_last_3d]


def node_argument(program, value, inputs):
    """Each tensor becomes an input, and is added to `inputs`."""
    match value:
        case c10lite.Tensor():
            inputs.append(value)
            given = program.input(f"x{len(inputs)}", [], "float32")
            layout = {"strides": value.stride(), "offset": value.storage_offset()}
            return given.shaped(value.shape, name_of(value.dtype), **layout)
        case list() | tuple():
            return [node_argument(program, item, inputs) for item in value]
        case c10lite.dtype():
            return pt2_writer.dtype(name_of(value))
        case c10lite.memory_format():
            names = [*map(name_of, FORMATS), "preserve_format"]
            return Raw("as_memory_format", 1 + names.index(name_of(value)))
        case c10lite.layout():
            return Raw("as_layout", 7)
        case c10lite.device():
            return Raw("as_device", pt2_writer.CPU)
        case complex():
            return Raw("as_complex", {"real": value.real, "imag": value.imag})
    return value


def kinds_of(result):
    if isinstance(result, list | tuple):
        return type(result)(map(kinds_of, result))
    return type(result).__name__ if isinstance(result, int | float) else "tensor"


def one_node(name, arguments, expected, zeroes_results=False):
    """The program and its inputs. `expected` tells what results the node has."""
    program, inputs = Program(), []
    named = {key: node_argument(program, value, inputs) for key, value in arguments.items()}
    made = program.call(f"aten.{name}", gives=kinds_of(expected), **named)
    results = []
    for value, theirs in zip(leaves(made), leaves(expected), strict=True):
        if isinstance(theirs, torch.Tensor):
            value.shaped(theirs.shape, name_of(theirs.dtype))
            if zeroes_results:
                program.call("aten.zero_", self=value)
        if theirs is not None:
            results.append(value)
    file = io.BytesIO(program.returns(tuple(results)).to_bytes())
    # The optimizer would make each output contiguous, and hide what the op gave.
    return c10lite.export.load(file, skipped_passes="all"), inputs


def leaves(results):
    return [x for part in results for x in (part if isinstance(part, list) else [part])]


def run_in_torch(name, arguments):
    """The results as a tuple, as a node has them."""
    op = overload(name)
    results = call_by_name(op, arguments)
    count = len(op._schema.returns)
    return (results,) if count == 1 else tuple(results) if count else ()


class NodeCall(Call):
    def __init__(self, name, arguments, expected, is_open):
        def form(library, **given):
            if library is torch:
                return [x for x in leaves(run_in_torch(name, given)) if x is not None]
            program, self.fed = one_node(name, given, expected)
            self.given = given
            return list(program.module()(*self.fed))

        self.name, self.expected = name, expected
        super().__init__(form, (), arguments, (lambda *_: True) if is_open else None)

    def check_result(self, position, ours, theirs):
        if position in OPEN_RESULTS.get(stem(self.name), ()):
            return
        super().check_result(position, ours, theirs)
        wanted = self.kwargs.get("memory_format")
        if wanted in FORMATS and theirs.numel() and layout(ours) != layout(theirs):
            raise Difference(f"has {layout(ours)}, not {layout(theirs)}")

    def check_aliasing(self, ours, theirs):
        """The loader must know of all memory that either library shares."""
        for their_input, our_input in self.inputs:
            is_shared = theirs.numel() and share_storage(theirs, their_input)
            if is_shared or (theirs.numel() and share_storage(ours, our_input)):
                program, _ = one_node(self.name, self.given, self.expected, zeroes_results=True)
                ports = zip(program.inputs, self.fed, strict=True)
                if not any(port.is_written for port, x in ports if share_storage(x, our_input)):
                    raise Difference("shares memory that ops/aten/shares.toml does not list")
            if (
                theirs.numel()
                and not theirs.is_conj()
                and is_shared != share_storage(ours, our_input)
            ):
                raise Difference(f"is a {'copy' if is_shared else 'view'}")


def accepted_calls(name, family, calls):
    """Each that PyTorch accepts, with its results and whether any values would be right."""
    for arguments in islice(candidates(name, family, calls), MOST_TRIES):
        if overload(name)._schema.is_mutable and any(map(overlaps_itself, arguments.values())):
            continue
        state = torch.get_rng_state()
        try:
            expected = run_in_torch(name, copy.deepcopy(arguments))
        except Exception:
            continue
        is_open = "empty" in name or stem(name) in ("resize", "resize_as")
        if not torch.equal(state, torch.get_rng_state()):
            first, again = (
                leaves(expected)[0],
                leaves(run_in_torch(name, copy.deepcopy(arguments)))[0],
            )
            is_open = first.numel() < SURE_OF_CHANCE or not torch.equal(first, again)
        yield arguments, expected, is_open


@pytest.mark.filterwarnings("ignore")
def test_each_overload_gives_what_pytorch_gives():
    recorded, further = recorded_calls(), further_calls()
    counts, failures = Counter(), []
    for name, family in families().items():
        calls = chain(
            islice(accepted_calls(name, family, recorded), CALLS_OF_EACH),
            islice(accepted_calls(name, family, further), 2 * CALLS_OF_EACH),
        )
        for arguments, expected, is_open in calls:
            counts[name] += 1
            try:
                NodeCall(name, arguments, expected, is_open).check()
            except Difference as difference:
                failures.append(f"{name}({summary(arguments)}) {difference.text}")
    print(f"{counts.total()} calls of {len(counts)} of the {len(REACHABLE)} overloads")
    for reason, pattern in KNOWN.items():
        left = [failure for failure in failures if not re.search(pattern, failure)]
        print(f"{len(failures) - len(left)} differ: {reason}")
        failures = left
    assert not failures, "\n".join(failures)
    assert set(REACHABLE) - set(counts) == set(NOT_ON_THE_CPU), "add to further_calls.py"
