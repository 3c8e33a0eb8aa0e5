"""The stand-in's `torch.ops.aten` has ATen's schemas, and gives its results."""

import json
import os
import subprocess
import sys

import pytest

from spellings import REACHABLE
from support import ROOT

PROGRAM = """
import json, sys, torch
aten = torch.ops.aten
x = torch.arange(6.0).view(2, 3)
image, weight = x.view(1, 1, 2, 3), torch.ones(1, 1, 1, 2)
results = [
    aten.add.Tensor(x, x, alpha=2),
    aten.add(x, 1),
    aten.add.out(x, x, out=torch.empty(0)),
    aten.mul_.Scalar(x.clone(), 3),
    aten.sum.dim_IntList(x, [1], True),
    *aten.max.dim(x, 1),
    aten.arange.start_step(1, 7, 2, dtype=torch.float32, pin_memory=False),
    aten.convolution(image, weight, None, [1, 1], [0, 0], [1, 1], False, [0, 0], 1),
    aten.slice.Tensor(x, 1, 1, None),
    aten.index.Tensor(x, [None, torch.tensor([2, 0])]),
    aten.where.ScalarOther(x > 2, x, 0),
    aten._to_copy(x, dtype=torch.int32),
]
def parameters(name):
    packet, _, overload = name.partition(".")
    op = getattr(getattr(aten, packet), overload or "default")
    return list(op._params) if hasattr(op, "_params") else [x.name for x in op._schema.arguments]
values = [[x.tolist(), str(x.dtype)] for x in results]
print(json.dumps([values, [*map(parameters, json.load(sys.stdin))]]))
"""


@pytest.fixture(scope="module")
def both():
    def run(*folders):
        path = os.pathsep.join([*map(str, folders), os.environ["PYTHONPATH"]])
        output = subprocess.check_output(
            [sys.executable, "-c", PROGRAM],
            input=json.dumps(sorted(REACHABLE)),
            env={**os.environ, "PYTHONPATH": path},
            text=True,
        )
        return json.loads(output)

    return run(ROOT / "py/standin"), run()


def test_calls_give_pytorchs_results(both):
    assert both[0][0] == both[1][0]


def test_every_overload_has_pytorchs_parameters(both):
    assert len(both[0][1]) > 1800
    assert both[0][1] == both[1][1]
