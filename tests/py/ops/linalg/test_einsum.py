"""The values and the errors of einsum."""

import random
import string

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def operands_of(shapes):
    arrays = [random_array(shape, np.int64, seed) for seed, shape in enumerate(shapes)]
    return arrays, [torch.from_numpy(array) for array in arrays]


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("", [()]),
        (",i", [(), (3,)]),
        ("aB", [(2, 3)]),
        ("iii->i", [(3, 3, 3)]),
        ("ijij", [(2, 3, 2, 3)]),
        ("i...i", [(3, 2, 4, 3)]),
        (" i j , j k -> k i ", [(2, 3), (3, 4)]),
        ("bqhd,bkhd->bhqk", [(2, 3, 4, 5), (2, 6, 4, 5)]),
        ("...ij,...jk", [(2, 1, 3, 4), (5, 4, 2)]),
        ("i...,...->...i", [(2, 3), (4, 1)]),
        ("ij,jk", [(2, 0), (0, 3)]),
        ("ij,jk,kl,lm,m", [(2, 3), (3, 4), (4, 5), (5, 2), (2,)]),
        (",".join("i" * 40), [(2,)] * 40),
    ],
)
def test_equations(equation, shapes):
    arrays, tensors = operands_of(shapes)
    expected = np.einsum(equation, *arrays)
    assert_matches(torch.einsum(equation, *tensors), expected)
    assert_matches(torch.einsum(equation, tensors), expected)


def test_random_equations_with_broadcasting():
    rng = random.Random(0)
    for _ in range(400):
        sizes = {letter: rng.choice([0, 1, 2, 2, 3, 3, 4]) for letter in "abcDE"}
        groups = [rng.choices("abcDE", k=rng.randrange(4)) for _ in range(rng.randrange(1, 6))]
        shapes = []
        for group in groups:
            own = {letter: 1 if rng.random() < 0.2 else size for letter, size in sizes.items()}
            shapes.append([own[letter] for letter in group])
        used = sorted({letter for group in groups for letter in group})
        output = "->" + "".join(rng.sample(used, rng.randint(0, len(used))))
        equation = ",".join(map("".join, groups)) + rng.choice(["", output, output])
        arrays, tensors = operands_of(shapes)
        assert_matches(torch.einsum(equation, tensors), np.einsum(equation, *arrays))


def test_an_ellipsis_that_the_output_lacks_is_summed():
    (array,), tensors = operands_of([(2, 3, 4)])
    assert_matches(torch.einsum("...i->i", tensors), array.sum((0, 1)))


def test_sublists():
    (a, b), (x, y) = operands_of([(2, 3, 4), (4, 5)])
    assert_matches(torch.einsum(x, [..., 51], y, [51, 0]), a @ b)
    assert_matches(torch.einsum(x, [0, 1, 2], y, [2, 3], [3, 0]), (a @ b).sum(1).T)
    assert_matches(torch.einsum(y, [26, 25]), b.T)


def test_views_layouts_and_dtypes():
    x = torch.zeros(3, 3, dtype=torch.int32)
    torch.einsum("ii->i", x).fill_(1)
    assert_matches(x, np.eye(3, dtype=np.int32))
    assert torch.einsum("ij,kj->ki", x, x).is_contiguous()
    assert torch.einsum("ij,jk", x, x).dtype == torch.int32
    assert torch.einsum("ij,jk->k", x, x).dtype == torch.int64
    assert torch.einsum("ij,ij->ij", x, x / 2).dtype == torch.float32


@pytest.mark.parametrize(
    ("equation", "outermost_first"),
    [
        ("bsk,bko->obs", "bos"),
        ("bsUk,bko->obsU", "bso"),
        ("bskx,bko->obs", "bso"),
        ("sUk,ko->osU", "os"),
    ],
)
def test_the_order_of_a_product_in_memory(equation, outermost_first):
    """It decides which views work. U has size 1. The last case is contiguous, unlike PyTorch's."""
    operands, output = equation.split("->")
    shapes = [[1 if x == "U" else 2 for x in group] for group in operands.split(",")]
    result = torch.einsum(equation, [torch.ones(shape) for shape in shapes])
    assert [result.stride(output.index(x)) for x in outermost_first] == [4, 2, 1][
        -len(outermost_first) :
    ]


@pytest.mark.parametrize("equation", ["Ij,jK,K->I", "jK,Ij,K->I", "Ij,Kl,jl,K->I"])
def test_cheap_products_come_first(equation):
    """From left to right, an intermediate would have 2**80 elements."""
    groups = equation.partition("->")[0].split(",")
    shapes = [[2**40 if letter.isupper() else 2 for letter in group] for group in groups]
    tensors = [torch.empty(shape, device="meta") for shape in shapes]
    assert torch.einsum(equation, tensors).shape == (2**40,)


@pytest.mark.parametrize(
    ("equation", "shapes", "text"),
    [
        ("i$", [(2, 2)], r"position 1 .*'\$' is not a subscript"),
        ("ié", [(2, 2)], "position 1 .*byte 0xC3"),
        ("i-", [(2,)], "position 1 .*'-'"),
        ("i->i,", [(2,)], "position 4 .*','"),
        ("i..", [(2,)], "position 1 .*not part of an ellipsis"),
        ("...i...", [(2,)], "position 4 .*second ellipsis"),
        ("i,ij", [(2,), (2,)], "position 2 .*2 subscripts for operand 1"),
        ("i", [(2, 2)], "position 0 .*1 subscripts for operand 0"),
        ("i,j", [(2,)], "position 1 .*more operands"),
        ("i->i", [(2,), (2,)], "position 1 .*fewer operands"),
        ("i->j", [(2,)], "position 3 .*'j' is in the output, but in no operand"),
        ("i->ii", [(2,)], "position 4 .*twice"),
        ("i" * 65, [(2,)], "position 64 "),
        (f"{string.ascii_letters},...", [(1,) * 52, (1,) * 13], "65 different dimensions"),
        ("ii", [(1, 2)], "subscript i has size 2 in dimension 1 of operand 0, but size 1"),
        ("...,...", [(2,), (3,)], r"subscript \.\.\. has size 3"),
    ],
)
def test_bad_equations(equation, shapes, text):
    with pytest.raises(RuntimeError, match=text):
        torch.einsum(equation, [torch.ones(shape) for shape in shapes])


def test_bad_arguments():
    x = torch.ones(2)
    for args in [("i",), ("i", []), (x, [52]), (x, [-1])]:
        with pytest.raises(ValueError, match="einsum"):
            torch.einsum(*args)
    with pytest.raises(TypeError, match="must be a Tensor"):
        torch.einsum("i,i", x, 2)
    with pytest.raises(RuntimeError, match="same dtype"):
        torch.einsum("i,i", x, x.to(torch.float64))
