"""Describes a .pt2 file, says whether c10lite can run it, and times it on made-up inputs.

The exit status is 0 if it ran.
"""

import argparse
import ast
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import c10lite

from . import ExportedProgram, Port, PortSize, load

_SECONDS = 1.0  # of timed runs, unless their number is given
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: int.__add__,
    ast.Sub: int.__sub__,
    ast.Mult: int.__mul__,
    ast.FloorDiv: int.__floordiv__,
}


def _evaluate(node: ast.expr, values: dict[str, int]) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name) if name in values:
            return values[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand, values)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return _OPERATORS[type(operator)](_evaluate(left, values), _evaluate(right, values))
    raise ValueError(f"--size does not tell {ast.unparse(node)}")


def _names_in(size: PortSize) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", size.text))


def _size(size: PortSize, values: dict[str, int]) -> int:
    if _names_in(size).isdisjoint(values):
        return size.example
    return _evaluate(ast.parse(size.text, mode="eval").body, values)


def _made_up(port: Port, sizes: list[int], device: str) -> Any:
    """Integers are 1, which suits most masks, indices and lengths."""
    if port.type is not c10lite.Tensor:
        return port.type(sizes[0]) if port.type is int else port.type(1)
    is_real = port.dtype.is_floating_point or port.dtype.is_complex
    return (c10lite.randn(sizes) if is_real else c10lite.ones(sizes)).to(device, port.dtype)


def _seconds_of(call: Callable[[], object], device: str) -> float:
    start = time.perf_counter()
    call()
    if c10lite.device(device).type not in ("cpu", "meta"):
        c10lite.get_device_module(device).synchronize(device)
    return time.perf_counter() - start


def _report_runs(program: ExportedProgram, options: argparse.Namespace) -> None:
    values, device = dict(options.size), options.device
    sizes = [[_size(size, values) for size in port.sizes] for port in program.inputs]
    pairs = list(zip(program.inputs, sizes, strict=True))
    print("made-up inputs:", ", ".join(f"{port.name} {shape}" for port, shape in pairs) or "none")
    arguments = program._signature.example(_made_up(*pair, device) for pair in pairs)
    module = program.module().to(device)
    call = partial(module, *arguments)
    print(f"it runs: the first run took {1e3 * _seconds_of(call, device):.3f} ms")
    times: list[float] = []
    end = time.perf_counter() + _SECONDS
    while len(times) < (options.runs or 1) or (not options.runs and time.perf_counter() < end):
        module.reset_state()  # or a cache would fill up
        module._catch_up()
        times.append(1e3 * _seconds_of(call, device))
    print(
        f"{len(times)} more runs on {c10lite.get_num_threads()} threads: "
        f"median {statistics.median(times):.3f} ms, least {min(times):.3f} ms"
    )


def _named_size(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    if not value.removeprefix("-").isdecimal():
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER, not {text!r}")
    return name, int(value)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m c10lite.export", description=__doc__)
    parser.add_argument("file", help="what torch.export.save wrote")
    parser.add_argument(
        "--size",
        type=_named_size,
        action="append",
        default=[],
        metavar="NAME=NUMBER",
        help="a named size of the inputs; by default each is as it was at the export",
    )
    parser.add_argument("--runs", type=int, help="how many to time; by default, a second's worth")
    parser.add_argument("--device", default="cpu", help="where to run")
    parser.add_argument("--weights", choices=["int8", "int4"], help="quantize them at the load")
    options = parser.parse_args()
    try:
        program = load(options.file, trainable=False, weights=options.weights)
    except (OSError, ValueError, RuntimeError) as error:
        sys.exit(f"it cannot run: {error}")
    print(program, end="")
    names = {name for port in program.inputs for size in port.sizes for name in _names_in(size)}
    if unknown := dict(options.size).keys() - names:
        parser.error(f"the inputs have the sizes {sorted(names)}, and not {sorted(unknown)}")
    try:
        with c10lite.no_grad():
            _report_runs(program, options)
    except Exception as error:
        sys.exit(f"it loads, but did not run on these inputs: {error}")


if __name__ == "__main__":
    main()
