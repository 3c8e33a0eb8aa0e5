"""The statistical tests are seeded, with bounds that a sound generator misses once in a million."""

import itertools
import math

import numpy as np
import pytest

import c10lite as torch
from sample_statistics import distance_from_uniform, doubles, normal_cdf, worst_deviation
from support import assert_matches

N = 100_000
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(1)


def test_the_statistics_notice_a_small_bias():
    fractions = np.random.default_rng(0).random(N)
    assert distance_from_uniform(fractions) < 2.7 < distance_from_uniform(fractions**1.04)
    tenths = (fractions * 10).astype(int)
    assert worst_deviation(tenths, [1] * 10) < 5.5 < worst_deviation(tenths, [1.1] + [1] * 9)


@pytest.mark.parametrize("dtype", FLOATS)
def test_uniform_and_normal_distributions(dtype):
    assert distance_from_uniform(doubles(torch.rand(N, dtype=dtype))) < 2.7
    shifted = torch.empty(N, dtype=dtype).uniform_(-3, 5)
    assert distance_from_uniform((doubles(shifted) + 3) / 8) < 2.7
    assert distance_from_uniform(normal_cdf(doubles(torch.randn(N, dtype=dtype)))) < 2.7
    shifted = torch.empty(N, dtype=dtype).normal_(2, 3)
    assert distance_from_uniform(normal_cdf((doubles(shifted) - 2) / 3)) < 2.7


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_normals_have_tails_and_are_independent(dtype):
    values = doubles(torch.randn(10 * N, dtype=dtype))
    edges = np.array([-4, -3, 3, 4])
    assert worst_deviation(np.digitize(values, edges), np.diff([0, *normal_cdf(edges), 1])) < 5.5
    following = doubles(torch.randn(N, dtype=dtype))
    for other in [following, *(values[lag : N + lag] for lag in (1, 2, 4, 16, 32, 512))]:
        for power in (1, 2):
            assert abs(np.corrcoef(values[:N] ** power, other**power)[0, 1]) < 5.5 / N**0.5


@pytest.mark.parametrize(("dtype", "real"), [("cfloat", "float32"), ("cdouble", "float64")])
def test_a_complex_number_is_two_real_ones(dtype, real):
    for make, scale in [(torch.rand, 1), (torch.randn, 0.5**0.5)]:
        parts = make(601, 2, dtype=getattr(torch, real), generator=torch.Generator()).numpy()
        actual = make(601, dtype=getattr(torch, dtype), generator=torch.Generator())
        assert_matches(actual, (parts[:, 0] + 1j * parts[:, 1]) * scale, rtol=1e-6)
    assert torch.randn(3, dtype=torch.complex32).to(torch.complex64).numpy().imag.all()


@pytest.mark.parametrize(("dtype", "digits"), list(zip(FLOATS, (11, 8, 24, 53), strict=True)))
def test_uniform_stays_inside_its_bounds(dtype, digits):
    x, step = torch.empty(20_000, dtype=dtype), 2.0 ** (1 - digits)
    assert doubles(x.uniform_()).max() < 1
    assert set(doubles(x.uniform_(1, 1 + 2 * step))) == {1, 1 + step}
    assert set(doubles(x.uniform_(-1 - 2 * step, -1))) == {-1 - 2 * step, -1 - step}
    assert set(doubles(x.uniform_(3, 3))) == {3}
    assert doubles(x.uniform_(-(2.0**-20), 0)).max() < 0
    if dtype != torch.float64:
        assert set(doubles(x.uniform_(1 + step / 4, 1 + 2.25 * step))) == {1 + step}


def test_normal_with_tensors():
    mean, std = torch.tensor([[-5.0], [5.0]]), torch.linspace(0, 2, 700)
    unit = torch.randn(2, 700, generator=torch.Generator())
    for m, s in [(mean, std), (mean.expand(2, 700), 2), (3, std.expand(2, 700))]:
        assert torch.normal(m, s, generator=torch.Generator()).equal(unit * s + m)
    assert torch.normal(3, 2, (2, 700), generator=torch.Generator()).equal(unit * 2 + 3)
    assert torch.normal(mean.half(), std).dtype == torch.normal(0, std.half()).dtype == torch.half
    assert torch.normal(std, std, generator=torch.Generator(), out=std.clone()).equal(
        torch.normal(std, std, generator=torch.Generator(), out=std)
    )


@pytest.mark.parametrize("dtype", [*INTEGERS, *FLOATS, torch.uint32, torch.uint64])
def test_randint(dtype):
    values = torch.randint(3, 10, (N,), dtype=dtype)
    assert values.dtype == dtype
    assert worst_deviation(values.long().numpy(), [0] * 3 + [1] * 7) < 5.5


def test_randint_has_no_bias_in_a_huge_range():
    # Of 3 * 2^62 numbers, a remainder would favour the first third, and a product every third one.
    values = torch.randint(-(2**63), 2**62, (N,)).numpy()
    assert worst_deviation((values >> 62) + 2, [1] * 3) < 5.5
    assert worst_deviation(values % 3, [1] * 3) < 5.5
    values = torch.empty(N, dtype=torch.int64).random_(-(2**63), None).numpy()
    assert worst_deviation(values.view(np.uint8), [1] * 256) < 5.5


def test_the_ways_to_give_bounds():
    like = torch.empty(5000, dtype=torch.int8)
    for values, low, high in [
        (torch.randint(4, (99,)), 0, 4),
        (torch.randint(4, size=[99]), 0, 4),
        (torch.randint(high=4, size=[99]), 0, 4),
        (torch.randint(-2, high=4, size=[99]), -2, 4),
        (torch.randint_like(like, 4), 0, 4),
        (torch.randint_like(like, low=-128, high=128), -128, 128),
        (like.clone().random_(), 0, 128),
        (like.clone().random_(4), 0, 4),
        (like.clone().random_(to=4), 0, 4),
        (like.clone().random_(120, None), 120, 128),
        (like.bool().random_(), 0, 2),
        (like.bfloat16().random_(), 0, 257),
    ]:
        assert set(doubles(values)) == set(range(low, high))
    assert set(doubles(like.bfloat16().random_(257, 264))) == {258, 260, 262}
    assert set(doubles(like.bfloat16().random_(-263, -256))) == {-262, -260, -258}


def test_randperm():
    for n, dtype in [(0, None), (1, None), (1300, None), (256, torch.uint8), (2049, torch.half)]:
        assert sorted(torch.randperm(n, dtype=dtype).tolist()) == list(range(n))
    orders = list(itertools.permutations(range(4)))
    seen = [orders.index(tuple(torch.randperm(4).tolist())) for _ in range(6000)]
    assert worst_deviation(seen, [1] * 24) < 5.5
    assert abs(np.corrcoef(torch.randperm(N).numpy(), np.arange(N))[0, 1]) < 5.5 / N**0.5


@pytest.mark.parametrize("p", [0, 2**-10, 0.25, 1])
@pytest.mark.parametrize("dtype", [torch.bool, torch.int64, torch.float16, torch.float64])
def test_bernoulli(dtype, p):
    x, each = torch.empty(N, dtype=dtype), torch.full((N,), float(p))
    for draw in (
        lambda: x.bernoulli_(p),
        lambda: x.bernoulli_(torch.tensor(float(p)).half()),
        lambda: torch.bernoulli(each, out=x),
        lambda: x.bernoulli(p),
    ):
        values = draw()
        assert values.dtype == dtype
        assert worst_deviation(values.long().numpy(), [1 - p, p]) < 5.5


def test_bernoulli_reads_probabilities_as_they_were():
    p = (torch.arange(2000) % 3 == 0).float()
    expected = p[:-1].clone()
    assert p.bernoulli().equal(p)
    assert p[1:].bernoulli_(p[:-1]).equal(expected)


@pytest.mark.parametrize("dtype", FLOATS)
def test_multinomial_with_replacement(dtype):
    weights = [[0, 1, 5, 0, 2, 0.5, 0], [3, 0, 0, 1, 1, 0, 4]]
    chosen = torch.tensor(weights, dtype=dtype).multinomial(N, replacement=True)
    assert (chosen.shape, chosen.dtype) == ((2, N), torch.int64)
    for row, expected in zip(chosen.numpy(), weights, strict=True):
        assert worst_deviation(row, expected) < 5.5


def test_multinomial_without_replacement():
    weights = np.array([1, 0, 2, 3, 4.0])
    chosen = torch.multinomial(torch.from_numpy(weights).expand(N, 5), 2).numpy()
    pairs = weights[:, None] * weights / (10 - weights[:, None]) * (1 - np.eye(5))
    assert worst_deviation(chosen[:, 0] * 5 + chosen[:, 1], pairs.ravel()) < 5.5
    assert sorted(torch.multinomial(torch.rand(1300), 1300).tolist()) == list(range(1300))


def test_multinomial_with_extreme_weights():
    weights = torch.tensor([0, 5e-324, 1.5e308, 0, 1.5e308, 1], dtype=torch.float64)
    assert torch.multinomial(weights, 6).tolist()[2:] == [5, 1, 0, 3]
    assert worst_deviation(torch.multinomial(weights, N, True).numpy(), [0, 0, 1, 0, 1, 0]) < 5.5
    assert torch.multinomial(torch.ones(1), 2, True).tolist() == [0, 0]
    assert torch.multinomial(torch.ones(0, 3), 2).shape == (0, 2)


@pytest.mark.parametrize("fill", ["uniform_", "normal_", "random_", "bernoulli_"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.float32])
def test_values_go_by_row_major_position(fill, dtype):
    def filled(tensor):
        assert getattr(tensor, fill)(generator=torch.Generator()) is tensor
        return tensor

    expected = filled(torch.empty(3000, dtype=dtype))
    base = torch.full((37, 5, 14), -9, dtype=dtype)
    assert filled(base[..., ::2].permute(2, 0, 1)).flatten().equal(expected[: 37 * 5 * 7])
    assert set(doubles(base[..., 1::2])) == {-9}
    assert filled(torch.empty((), dtype=dtype)).equal(expected[0])


FACTORIES = {
    "rand": lambda **options: torch.rand(2, 3, **options),
    "randn": lambda **options: torch.randn((2, 3), **options),
    "randint": lambda **options: torch.randint(9, (2, 3), **options),
    "randperm": lambda **options: torch.randperm(6, **options),
    "normal": lambda **options: torch.normal(1, 2, (2, 3), **options),
}


@pytest.mark.parametrize("make", FACTORIES.values(), ids=FACTORIES)
def test_out_gives_the_dtype_and_only_a_real_result_takes_a_draw(make):
    before = torch.get_rng_state()
    expected = make(dtype=torch.float64, generator=torch.Generator())
    out = torch.empty(0, dtype=torch.float64)
    assert make(out=out, generator=torch.Generator()) is out
    assert out.equal(expected)
    assert make(device="meta").shape == expected.shape
    with pytest.raises(RuntimeError, match="dtype"):
        make(out=out, dtype=torch.float32)
    with pytest.raises(RuntimeError, match="cannot grow"):
        make(out=out.flatten()[-1:])
    assert torch.get_rng_state().equal(before)


def test_a_like_keeps_the_layout():
    x = torch.empty(3, 4, dtype=torch.float16).T
    for made in (torch.rand_like(x), torch.randn_like(x), torch.randint_like(x, 5)):
        assert (made.shape, made.stride(), made.dtype) == (x.shape, x.stride(), x.dtype)
    assert torch.rand_like(x.to("meta"), dtype=torch.float64).dtype == torch.float64


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: torch.rand(2, dtype=torch.int64), NotImplementedError, "int64"),
        (lambda x: torch.randn_like(x.long()), NotImplementedError, "int64"),
        (lambda x: torch.randn(-1), RuntimeError, "negative"),
        (lambda x: x.uniform_(3, -1), RuntimeError, "3 and -1"),
        (lambda x: x.uniform_(0, math.inf), RuntimeError, "finite"),
        (lambda x: x.uniform_(-3e38, 3e38), RuntimeError, "overflow"),
        (lambda x: x[:1].expand(3).uniform_(), RuntimeError, "single memory location"),
        (lambda x: x.normal_(0, -1), RuntimeError, "std must be at least 0"),
        (lambda x: torch.normal(x, math.nan), RuntimeError, "std must be at least 0"),
        (lambda x: torch.normal(0, x - 1, out=x), RuntimeError, "one is -1"),
        (lambda x: torch.normal(0, 1), TypeError, "size"),
        (lambda x: torch.randint(0, 5), TypeError, "size"),
        (lambda x: torch.randint(3, 3, (2,)), RuntimeError, "3 and 3"),
        (lambda x: torch.randint(257, (2,), dtype=torch.uint8), RuntimeError, "out of bounds"),
        (lambda x: torch.randint(-1, 2, (2,), dtype=torch.uint8), RuntimeError, "out of bounds"),
        (lambda x: torch.randint(3, (2,), dtype=torch.bool), RuntimeError, "out of bounds"),
        (lambda x: x.random_(2**24 + 1, 2**24 + 2), RuntimeError, "out of bounds"),
        (lambda x: torch.randperm(-1), RuntimeError, "negative"),
        (lambda x: torch.randperm(2050, dtype=torch.half), RuntimeError, "up to 2048"),
        (lambda x: x.bernoulli_(1.5), RuntimeError, "is 1.5"),
        (lambda x: x.bernoulli_(x), RuntimeError, "one is 2"),
        (lambda x: x.bernoulli_(torch.ones(2, 3)), RuntimeError, "cannot be expanded"),
        (lambda x: torch.bernoulli(x / 0), RuntimeError, "nan"),
        (lambda x: torch.multinomial(x - 1, 1), RuntimeError, "one is -1"),
        (lambda x: torch.multinomial(1 / x, 1), RuntimeError, "one is inf"),
        (lambda x: torch.multinomial(torch.stack([x, 0 * x]), 1), RuntimeError, "row 1"),
        (lambda x: torch.multinomial(x, 4), RuntimeError, "4 of 3"),
        (lambda x: torch.multinomial(x, 0), RuntimeError, "positive"),
        (lambda x: torch.multinomial(x[:0], 1, True), RuntimeError, "there are 0"),
        (lambda x: torch.multinomial(x.long(), 1), RuntimeError, "floating-point"),
        (lambda x: torch.multinomial(x, 3, out=x), RuntimeError, "int64"),
    ],
)
def test_a_bad_call_writes_nothing_and_takes_no_draw(call, error, text):
    x, before = torch.tensor([0.0, 1, 2]), torch.get_rng_state()
    with pytest.raises(error, match=text):
        call(x)
    assert (x.tolist(), torch.get_rng_state().tolist()) == ([0, 1, 2], before.tolist())
