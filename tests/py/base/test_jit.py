"""Code with TorchScript's marks runs eagerly, and sees a build for the CPU."""

import typing

import pytest

import c10lite as torch
from c10lite import jit
from c10lite.jit.annotations import BroadcastingList2, List, Optional


class Marked(torch.nn.Module):
    scale: jit.Final[int] = 2

    @jit.unused
    @property
    def offset(self):
        return 1

    @jit.ignore(drop=True)
    def scaled(self, x):
        return x * self.scale

    @jit.export
    def forward(self, x):
        assert not jit.is_scripting()
        assert not jit.is_tracing()
        parts = jit.annotate(List[torch.Tensor], [])
        parts.append(self.scaled(x) + self.offset)
        return torch.cat(parts)


@pytest.mark.parametrize(
    "mark",
    [jit.script, jit.script_if_tracing, jit.export, jit.unused, jit.interface, jit.ignore],
)
def test_a_mark_gives_what_it_is_put_on(mark):
    assert mark(Marked.forward) is Marked.forward
    assert mark(Marked) is Marked


def test_a_scripted_module_computes_and_has_gradients():
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    (result := jit.script(Marked())(x)).sum().backward()
    assert (result.tolist(), x.grad.tolist()) == ([3, 5], [2, 2])


def test_annotations_can_be_evaluated():
    def pool(size: BroadcastingList2[int], stride: Optional[int]): ...

    assert typing.get_type_hints(pool) == {"size": list[int], "stride": int | None}


def test_the_version_names_no_toolkit_of_nvidia_or_intel():
    assert (torch.version.cuda, torch.version.xpu) == (None, None)
    assert torch.version.debug is False
