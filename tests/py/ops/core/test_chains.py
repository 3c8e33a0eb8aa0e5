"""Random chains of views, subscripts and writes, done to a tensor and to an array alike.

Every tensor of a chain is compared after each step, so a write must show in exactly those that
share its memory. The elements are int64, whose arithmetic is exact in any order.
"""

import math
import operator

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import c10lite as torch
from support import assert_matches

SEEDED = settings(
    max_examples=400,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
MOST_DIMS, MOST_ELEMENTS = 5, 500


class Chain:
    """Pairs of a tensor and an array. Each step starts from one of them, `x` and `a`."""

    def __init__(self, data):
        self.draw = data.draw
        self.rng = np.random.default_rng(self.between(0, 999))
        shape = self.draw(st.lists(st.sampled_from([3, 2, 4, 1, 5]), min_size=1, max_size=3))
        self.a = np.arange(math.prod(shape)).reshape(shape)
        self.x = torch.tensor(self.a)
        self.pairs = [(self.x, self.a)]

    def run(self, steps):
        for _ in range(self.between(2, 8)):
            self.x, self.a = self.pairs[-1 - self.between(0, min(len(self.pairs) - 1, 2))]
            usable = steps if self.a.ndim > 0 else [step for step in steps if step in FOR_0D]
            made = self.draw(st.sampled_from(usable))(self)
            if made is not None:
                assert_matches(*made)
                if made[1].ndim <= MOST_DIMS and made[1].size <= MOST_ELEMENTS:
                    self.pairs.append(made)
            for x, a in self.pairs:
                assert_matches(x, a)

    def between(self, low, high):
        return self.draw(st.integers(low, high))

    def dim(self):
        return self.between(-self.a.ndim, self.a.ndim - 1)

    def integers(self, shape, low=-9, high=10):
        return np.asarray(self.rng.integers(low, high, shape))

    def tensor(self, array):
        """A tensor with those values, sometimes with its dimensions reversed in memory."""
        return torch.tensor(array.T).T if self.rng.random() < 0.5 else torch.tensor(array)

    def values(self, shape, may_broadcast=True):
        """A pair for that shape: often a part of the first tensor, which may overlap the target."""
        if may_broadcast:
            kept = shape[self.between(0, len(shape)) :] if self.between(0, 1) else shape
            shape = tuple(size if self.rng.random() < 0.8 else 1 for size in kept)
        (base, array), count = self.pairs[0], math.prod(shape)
        if count <= array.size and self.between(0, 1):
            start = self.between(0, array.size - count)
            part = slice(start, start + count)
            return base.view(-1)[part].view(shape), array.ravel()[part].reshape(shape).copy()
        fresh = self.integers(shape)
        return self.tensor(fresh), fresh


class Key:
    """A random key. As in PyTorch, its `basic` part applies before its `advanced` part."""

    def __init__(self, chain, kinds):
        self.chain, self.parts, self.basic, self.advanced = chain, [], [], []
        self.length = None  # of the indices' last dimension, once one has fixed it
        self.sizes = list(chain.a.shape)
        for _ in range(chain.between(0, 4)):
            kind = chain.draw(st.sampled_from(kinds))
            if self.sizes or kind in (Key.new_axis, Key.truth):
                kind(self)
        self.is_view = all(isinstance(part, slice) for part in self.advanced)
        self.key = self.parts[0] if len(self.parts) == 1 else tuple(self.parts)

    def of(self, array):
        view = array[(*self.basic, ...)]
        return view if self.is_view else view[tuple(self.advanced)].copy()

    def add(self, part, basic, advanced):
        self.parts.append(part)
        self.basic += basic
        self.advanced += advanced

    def integer(self):
        if self.sizes[0] > 0:
            size = self.sizes.pop(0)
            index = self.chain.between(-size, size - 1)
            self.add(torch.tensor(index) if self.chain.rng.random() < 0.2 else index, [index], [])

    def part(self):
        size = self.sizes.pop(0)
        start = self.chain.draw(st.sampled_from([None, 1, -2, -size - 1, size // 2]))
        end = self.chain.draw(st.sampled_from([None, -1, size + 1, size // 2 + 1]))
        part = slice(start, end, self.chain.between(1, 3))
        self.add(part, [part], [slice(None)])

    def new_axis(self):
        self.add(None, [None], [slice(None)])

    def ellipsis(self):
        if not any(part is ... for part in self.parts):
            whole = [slice(None)] * (len(self.sizes) - 1)
            self.add(..., whole, whole)
            del self.sizes[:-1]
            (self.part if self.sizes[0] == 0 else self.integer)()

    def indices(self):
        if self.sizes[0] > 0:
            size = self.sizes.pop(0)
            self.length = self.chain.between(1, 4) if self.length is None else self.length
            shape = self.chain.draw(st.sampled_from([(self.length,), (1,), (2, 1)]))
            index = self.chain.integers(shape, -size * self.chain.between(0, 1), size)
            forms = [self.chain.tensor(index), torch.tensor(index).int(), index]
            forms += [index.tolist()] * (index.ndim == 1)
            self.add(forms[self.chain.between(0, len(forms) - 1)], [slice(None)], [index])

    def mask(self):
        shape = self.sizes[: self.chain.between(1, len(self.sizes))]
        size = math.prod(shape)
        self.length = self.chain.between(0, size) if self.length is None else self.length
        if self.length <= size:
            del self.sizes[: len(shape)]
            mask = self.chain.rng.permutation(size).reshape(shape) < self.length
            given = mask.astype(np.uint8) if self.chain.rng.random() < 0.2 else mask
            self.add(self.chain.tensor(given), [slice(None)] * len(shape), list(mask.nonzero()))

    def truth(self):
        self.length = self.chain.between(0, 1) if self.length is None else self.length
        truth = self.length > 0
        given = torch.tensor(truth) if self.chain.between(0, 1) else truth
        self.add(given, [None], [np.zeros(int(truth), np.int64)])


BASIC = [Key.part, Key.integer, Key.new_axis, Key.ellipsis]
MIXED = [Key.indices, Key.mask, *BASIC, Key.truth]


def places_in(array):
    return np.arange(array.size).reshape(array.shape)


def write_in_order(array, places, values, combine=lambda old, new: new):
    for place, value in zip(places.flat, np.broadcast_to(values, places.shape).flat, strict=True):
        array.flat[place] = combine(array.flat[place], value)


def view(c):
    key = Key(c, BASIC)
    return c.x[key.key], key.of(c.a)


def permute(c):
    order = c.rng.permutation(c.a.ndim).tolist()
    return c.x.permute(order), c.a.transpose(order)


def reshape(c):
    """Both libraries give a view where they can, and else a copy."""
    sizes = c.rng.permutation(c.a.shape).tolist()
    cut = c.between(0, len(sizes))
    shape = [math.prod(sizes[:cut]), *sizes[cut:]]
    return c.x.reshape(shape), c.a.reshape(shape)


def diagonal(c):
    if c.a.ndim < 2:
        return None
    offset, dims = c.between(-1, 1), c.rng.permutation(c.a.ndim).tolist()[:2]
    array = c.a.diagonal(offset, *dims)
    array.flags.writeable = True
    return c.x.diagonal(offset, *dims), array


def split(c):
    dim = c.dim()
    size = c.a.shape[dim]
    first, which = c.between(0, size), c.between(0, 1)
    return c.x.split([first, size - first], dim)[which], np.split(c.a, [first], dim)[which]


def read(c):
    key = Key(c, MIXED)
    return c.x[key.key], key.of(c.a)


def read_expanded(c):
    mask = c.integers((2, *c.a.shape)) > 0
    expected = np.broadcast_to(c.a, mask.shape)[mask]
    return c.x.expand(mask.shape)[c.tensor(mask)], expected


def assign(c):
    key = Key(c, MIXED)
    places = key.of(places_in(c.a))
    x, a = c.values(places.shape) if c.between(0, 2) else (-7, -7)
    c.x[key.key] = x
    write_in_order(c.a, places, a)


def increment(c):
    key = Key(c, MIXED)
    c.x[key.key] += 100
    write_in_order(c.a, key.of(places_in(c.a)), key.of(c.a) + 100)


def arithmetic(c):
    x, a = c.values(c.a.shape)
    update = c.draw(st.sampled_from([operator.iadd, operator.isub, operator.ixor]))
    update(c.x, x)
    update(c.a, a)


def masked_fill(c):
    x, a = c.values(c.a.shape)
    c.x.masked_fill_(x > 2, 50)
    np.copyto(c.a, 50, where=a > 2)


def index_add(c):
    dim = c.dim()
    index = c.integers(c.between(0, 4) if c.a.shape[dim] else 0, 0, max(c.a.shape[dim], 1))
    places = places_in(c.a).take(index, dim)
    x, a = c.values(places.shape, may_broadcast=False)
    c.x.index_add_(dim, c.tensor(index), x, alpha=2)
    write_in_order(c.a, places, 2 * a, operator.add)


def scatter(c):
    dim = c.dim()
    index = c.integers(c.a.shape, 0, max(c.a.shape[dim], 1))
    places = np.take_along_axis(places_in(c.a), index, dim)
    assert_matches(c.x.gather(dim, c.tensor(index)), c.a.ravel()[places])
    x, a = c.values(places.shape, may_broadcast=False)
    if c.between(0, 1):
        c.x.scatter_(dim, c.tensor(index), x)
        write_in_order(c.a, places, a)
    else:
        c.x.scatter_add_(dim, c.tensor(index), x)
        write_in_order(c.a, places, a, operator.add)


VIEWS = [view, permute, reshape, diagonal, split]
FOR_0D = [view, read, read_expanded, assign, increment, arithmetic, masked_fill]


@SEEDED
@given(st.data())
def test_subscripts_read_and_write(data):
    Chain(data).run([assign, read, increment, view, permute])


@SEEDED
@given(st.data())
def test_writes_reach_through_views(data):
    writes = [arithmetic, assign, masked_fill, index_add, scatter]
    Chain(data).run([*VIEWS, *writes, read_expanded])
