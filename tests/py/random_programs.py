"""Random programs of views, subscripts and in-place ops, as text that any library can run.

A program reads two float64 vectors, `x` and `y`, and makes the tensors `v0`, `v1`, ...
"""

import math

from hypothesis import HealthCheck, settings

import c10lite

INPUT_LENGTH = 5
MOST_DIMS, MOST_ELEMENTS = 4, 80


def seeded(count):
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def wave(torch, shape, phase=0):
    """Distinct values from -1 to 1 that do not require grad."""
    return (torch.arange(math.prod(shape), dtype=torch.float64) * 1.3 + phase).sin().view(shape)


def names_for(torch, x, y):
    def tiled(vector, shape):
        count = math.prod(shape)
        return vector.repeat(count // len(vector) + 1)[:count].view(shape).clone()

    return {
        "torch": torch,
        "x": x,
        "y": y,
        "tiled": tiled,
        "constant": lambda shape, phase: wave(torch, shape, phase).clone(),
        "ints": lambda values, shape: torch.tensor(values, dtype=torch.int64).view(shape),
    }


def joined_results(names):
    made = [value.reshape(-1) for name, value in names.items() if name.startswith("v")]
    return names["torch"].cat(made)


class Program:
    """It runs each line without autograd as it is written, to learn the shapes. Each step starts
    from the tensor named `v`, and returns a line, or None if it does not suit that tensor.

    A `portable` program has no write whose result PyTorch leaves open: none to one place twice, and
    none from an operand that overlaps its target.
    """

    def __init__(self, random, steps, portable=False):
        self.random, self.portable = random, portable
        self.lines, self.tensors = [], []
        self.names = names_for(c10lite, *[wave(c10lite, [INPUT_LENGTH])] * 2)
        self.add(self.base())
        for _ in range(random.randint(2, 9)):
            self.take(random.choice(steps))

    def __str__(self):
        return "\n".join(self.lines)

    def take(self, step):
        self.v = self.random.choice(self.tensors[-3:] if self.chance(0.7) else self.tensors)
        self.shape = list(self.names[self.v].shape)
        if line := step(self):
            self.add(line)

    def add(self, line):
        with c10lite.no_grad():
            exec(line, self.names)
        self.lines.append(line)
        if (made := self.names.get(self.new)) is not None:
            if made.ndim <= MOST_DIMS and made.numel() <= MOST_ELEMENTS:
                self.tensors.append(self.new)
            else:
                del self.names[self.new], self.lines[-1]

    @property
    def new(self):
        return f"v{len(self.tensors)}"

    def chance(self, probability):
        return self.random.random() < probability

    def base(self):
        shape = self.random.choices([3, 2, 4, 1], [4, 3, 2, 1], k=self.random.randint(1, 3))
        values = f"tiled(x, {shape})" if self.chance(0.5) else f"constant({shape}, 0)"
        return f"{self.new} = {values}{self.random.choice(['', '.transpose(0, -1).clone()'])}"

    def dim(self):
        return self.random.randrange(-len(self.shape), len(self.shape))

    def integers(self, shape, size, distinct=False):
        count = math.prod(shape)
        draw = self.random.sample if distinct else self.random.choices
        return f"ints({draw(range(size), k=count)}, {shape})"

    def mask(self, shape):
        return f"({self.integers(shape, 2)} > 0)"

    def operand(self, shape, may_broadcast=True, is_saved=False):
        """A constant, a function of an input, or a part of one of the program's tensors."""
        if may_broadcast and self.chance(0.4):
            kept = shape[self.random.randint(0, len(shape)) :]
            shape = [size if self.chance(0.7) else 1 for size in kept]
        other, count = self.random.choice(self.tensors), math.prod(shape)
        if self.chance(0.4) and (spare := self.names[other].numel() - count) >= 0:
            part = f"{other}.reshape(-1).narrow(0, {self.random.randint(0, spare)}, {count})"
            return f"{part}.view({shape})" + ".clone()" * (self.portable or is_saved)
        if self.chance(0.35):
            return f"constant({shape}, {len(self.lines)})"
        return f"tiled({self.random.choice('xyy')}, {shape})"

    def basic_item(self, size):
        if size > 0 and self.chance(0.3):
            return str(self.random.randrange(-size, size))
        return self.random.choice([":", "1:", ":-1", "::2", "1::2", "-2:", ":2"])

    def key(self, is_advanced, is_written=False):
        items, sizes = [], self.shape[: self.random.randint(1, 4)]
        distinct = is_written and self.portable
        length = self.random.randint(1, 2 if distinct else 4)
        while sizes:
            if is_advanced and not any("ints" in item for item in items) and self.chance(0.25):
                taken = self.random.randint(1, len(sizes))
                items.append(self.mask(sizes[:taken]))
                sizes, is_advanced = sizes[taken:], False
            elif is_advanced and sizes[0] >= (length if distinct else 1) and self.chance(0.6):
                items.append(self.integers([length], sizes.pop(0), distinct))
            else:
                items.append(self.basic_item(sizes.pop(0)))
            items += ["None"] * self.chance(0.1)
        return ", ".join(items) or "..."

    def picked_shape(self, key):
        return list(eval(f"{self.v}[{key}]", self.names).shape)


def subscript(p):
    return f"{p.new} = {p.v}[{p.key(is_advanced=False)}]"


def permute(p):
    return f"{p.new} = {p.v}.permute({p.random.sample(range(len(p.shape)), len(p.shape))})"


def reshape(p):
    sizes, cut = p.random.sample(p.shape, len(p.shape)), p.random.randint(0, len(p.shape))
    return f"{p.new} = {p.v}.reshape({[math.prod(sizes[:cut]), *sizes[cut:]]})"


def diagonal(p):
    if len(p.shape) < 2:
        return None
    first, second = p.random.sample(range(len(p.shape)), 2)
    return f"{p.new} = {p.v}.diagonal({p.random.randint(-1, 1)}, {first}, {second})"


def unfold(p):
    if not p.shape or p.shape[dim := p.dim()] == 0:
        return None
    size = p.random.randint(1, p.shape[dim])
    return f"{p.new} = {p.v}.unfold({dim}, {size}, {size + p.random.randint(0, 1)})"


def chunk(p):
    return p.shape and f"{p.new} = {p.v}.chunk(2, {p.dim()})[{p.random.randint(-1, 0)}]"


def restride(p):
    return f"{p.v}.{p.random.choice(['transpose_(0, -1)', 'squeeze_()', 'unsqueeze_(0)'])}"


def new_base(p):
    return p.base()


def read(p):
    """PyTorch may lay out the result differently, which decides whether a reshape copies."""
    return f"{p.new} = {p.v}[{p.key(is_advanced=True)}]" + ".contiguous()" * p.portable


def read_expanded(p):
    return f"{p.new} = {p.v}.expand({[2, *p.shape]}) * constant({[2, *p.shape]}, 1)"


def watch(p):
    """A view whose elements share memory. No step starts from it, but it sees later writes."""
    has_windows = p.shape and p.shape[-1] > 2 and p.chance(0.5)
    call = "unfold(-1, 2, 1)" if has_windows else f"expand({[2, *p.shape]})"
    return f"view{len(p.lines)} = {p.v}.{call}"


def assign(p):
    key = p.key(p.chance(0.6), is_written=True)
    return f"{p.v}[{key}] = {p.operand(p.picked_shape(key)) if p.chance(0.8) else 0.5}"


def update(p):
    key, sign = p.key(p.chance(0.5), is_written=True), p.random.choice("+-*")
    return f"{p.v}[{key}] {sign}= {p.operand(p.picked_shape(key), is_saved=sign == '*')}"


def combine(p):
    name = p.random.choice(["add_", "sub_", "copy_", "mul_"])
    return f"{p.v}.{name}({p.operand(p.shape, is_saved=name == 'mul_')})"


def modify(p):
    calls = ["mul_(-1.5)", "add_(1)", "neg_()", "sin_()", "zero_()", "fill_(2)"]
    calls += [f"masked_fill_({p.mask(p.shape)}, 3)"] + ["tril_()"] * (len(p.shape) > 1)
    return f"{p.v}.{p.random.choice(calls)}"


def index_add(p):
    if not p.shape or p.shape[dim := p.dim()] == 0:
        return None
    shape = list(p.shape)
    shape[dim] = p.random.randint(1, 3)
    index, source = p.integers([shape[dim]], p.shape[dim]), p.operand(shape, may_broadcast=False)
    return f"{p.v}.index_add_({dim}, {index}, {source}, alpha=2)"


def scatter(p):
    if not p.shape or p.shape[dim := p.dim()] == 0:
        return None
    name, shape = p.random.choice(["scatter_", "scatter_add_"]), list(p.shape)
    shape[dim] = 1 if p.portable and name == "scatter_" else p.random.randint(1, 3)
    index, source = p.integers(shape, p.shape[dim]), p.operand(shape, may_broadcast=False)
    return f"{p.v}.{name}({dim}, {index}, {source})"


def save_result(p):
    """Backward fails if a later step writes to the same memory."""
    return 0 not in p.shape and f"{p.v}.{p.random.choice(['exp_', 'tanh_', 'sigmoid_'])}()"


VIEWS = [subscript, subscript, permute, reshape, diagonal, unfold, chunk, restride]
WRITES = [assign, assign, update, combine, combine, modify, index_add, scatter]
STEPS = [*VIEWS, *WRITES, new_base, read, read_expanded, watch]
