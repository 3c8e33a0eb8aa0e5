"""The work that is timed from Python. All is float32 unless it says otherwise."""

from collections.abc import Iterator, Mapping

from turns import Case

SMALL = {
    "add": "x + y",
    "scalar multiply": "x * 2.0",
    "view": "x.view(16)",
    "index": "x[1]",
    "sum": "x.sum()",
    "matmul": "x @ y",
    "no_grad block": "with torch.no_grad(): x + y",
}

SQUARE = "x, y, row = rand(n, n), rand(n, n), rand(n)"
SPACED = "x, y = rand(n, 2 * n)[:, ::2], rand(n, 2 * n)[:, ::2]"
POSITIVE = "x = abs(rand(n, n)) + 0.5"

# For each: the set-up, the statement, and NumPy's where it has the op.
KERNELS = {
    "add": (SQUARE, "x + y", "x + y"),
    "add, broadcast row": (SQUARE, "x + row", "x + row"),
    "multiply, broadcast column": (SQUARE, "x * row[:, None]", "x * row[:, None]"),
    "add, strided": (SPACED, "x + y", "x + y"),
    "add, one transposed": (SQUARE, "x + y.T", "x + y.T"),
    "scalar multiply": (SQUARE, "x * 2.5", "x * 2.5"),
    "compare": (SQUARE, "x < y", "x < y"),
    "where": (f"{SQUARE}; m = x < y", "torch.where(m, x, y)", "np.where(m, x, y)"),
    "relu": (SQUARE, "x.relu()", "np.maximum(x, 0)"),
    "exp": (SQUARE, "x.exp()", "np.exp(x)"),
    "exp, strided": (SPACED, "x.exp()", "np.exp(x)"),
    "log": (POSITIVE, "x.log()", "np.log(x)"),
    "sqrt": (POSITIVE, "x.sqrt()", "np.sqrt(x)"),
    "sin": (SQUARE, "x.sin()", "np.sin(x)"),
    "tanh": (SQUARE, "x.tanh()", "np.tanh(x)"),
    "sigmoid": (SQUARE, "x.sigmoid()", None),
    "gelu": (SQUARE, "F.gelu(x)", None),
    "cast to float16": (SQUARE, "x.half()", "x.astype(np.float16)"),
    "cast to bfloat16": (SQUARE, "x.bfloat16()", None),
    "cast to float64": (SQUARE, "x.double()", "x.astype(np.float64)"),
    "cast from int64": ("x = ints(1000, n, n)", "x.float()", "x.astype(np.float32)"),
    "sum": (POSITIVE, "x.sum()", "x.sum()"),
    "sum along 0": (SQUARE, "x.sum(0)", "x.sum(0)"),
    "sum along 1": (SQUARE, "x.sum(1)", "x.sum(1)"),
    "sum along 1, strided": (SPACED, "x.sum(1)", "x.sum(1)"),
    "amax along 0": (SQUARE, "x.amax(0)", "x.max(0)"),
    "amax along 1": (SQUARE, "x.amax(1)", "x.max(1)"),
    "var along 0": (SQUARE, "x.var(0)", "x.var(0, ddof=1)"),
    "var along 1": (SQUARE, "x.var(1)", "x.var(1, ddof=1)"),
    "argmax along 0": (SQUARE, "x.argmax(0)", "x.argmax(0)"),
    "argmax along 1": (SQUARE, "x.argmax(1)", "x.argmax(1)"),
    "softmax along 0": (SQUARE, "x.softmax(0)", None),
    "softmax along 1": (SQUARE, "x.softmax(1)", None),
    "2-norm along 1": (SQUARE, "x.norm(dim=1)", "np.linalg.norm(x, axis=1)"),
    "layer norm": (SQUARE, "F.layer_norm(x, [n], row, row)", None),
    "RMS norm": (SQUARE, "F.rms_norm(x, [n], row)", None),
    "transposed copy": (SQUARE, "x.T.contiguous()", "np.ascontiguousarray(x.T)"),
    "cat along 1": (SQUARE, "torch.cat([x, y], 1)", "np.concatenate([x, y], 1)"),
    "gather along 1": (
        "x, i = rand(n, n), ints(n, n, n)",
        "x.gather(1, i)",
        "np.take_along_axis(x, i, 1)",
    ),
    "select rows": ("x, i = rand(n, n), ints(n, n)", "x[i]", "x[i]"),
    "top 10 along 1": (SQUARE, "x.topk(10)", None),
}
SIDES = {"64K": 256, "1M": 1024, "16M": 4096}

PRODUCTS = {
    **{f"{m} x 1024 x 1024": f"rand({m}, 1024), rand(1024, 1024)" for m in (1, 8, 128, 1024)},
    **{
        f"{m} x 1024 x 1024, B.T": f"rand({m}, 1024), rand(1024, 1024).T" for m in (1, 8, 128, 1024)
    },
    "1024 x 1024 x 1024, A.T": "rand(1024, 1024).T, rand(1024, 1024)",
    "1024 x 1024 x 1024, A.T, B.T": "rand(1024, 1024).T, rand(1024, 1024).T",
    "128 x 384 x 1536, B.T": "rand(128, 384), rand(1536, 384).T",
    "37 x 211 x 97": "rand(37, 211), rand(211, 97)",
    "333 x 777 x 555": "rand(333, 777), rand(777, 555)",
    "64 of 64 x 64 x 64": "rand(64, 64, 64), rand(64, 64, 64)",
    "12 of 128 x 64 x 128, B.T": "rand(12, 128, 64), rand(12, 128, 64).mT",
    "1024 of 8 x 16 x 8": "rand(1024, 8, 16), rand(1024, 16, 8)",
}

ATTEND = "F.scaled_dot_product_attention"
LAYERS = {
    "attention, 8 x 12 x 128 x 64": ([(8, 12, 128, 64)] * 3, f"{ATTEND}(*x)"),
    "attention, causal, 8 x 1024 x 64": ([(1, 8, 1024, 64)] * 3, f"{ATTEND}(*x, is_causal=True)"),
    "conv2d, 3 x 3, 8 x 64 x 56 x 56": (
        [(8, 64, 56, 56), (64, 64, 3, 3)],
        "F.conv2d(*x, padding=1)",
    ),
    "conv2d, 1 x 1, 8 x 256 x 14 x 14": ([(8, 256, 14, 14), (256, 256, 1, 1)], "F.conv2d(*x)"),
    "conv2d, 7 x 7 by 2, 4 x 3 x 224 x 224": (
        [(4, 3, 224, 224), (64, 3, 7, 7)],
        "F.conv2d(*x, stride=2, padding=3)",
    ),
    "conv2d, depthwise, 8 x 96 x 56 x 56": (
        [(8, 96, 56, 56), (96, 1, 3, 3)],
        "F.conv2d(*x, padding=1, groups=96)",
    ),
}

# Calls of programs.py.
PROGRAMS = {
    "the demo's transformer, a training step": "training(library)",
    "the demo's transformer, 10 times the batch": "training(library, 10)",
    "a convolutional network, a training step": "image_training(library)",
    "MiniLM, 8 x 32 tokens": "encoder(library)",
    "MiniLM, 80 x 32 tokens": "encoder(library, 10)",
    "SmolLM2-135M, a prompt of 32 tokens and 8 more": "decoder(library, 32, 8)",
}

# Many calls, since the best of a few would find a moment when the other process is not running.
MID_SIZE = Case(
    "scaling", "500 GELUs of 256K", "x = rand(2**18)", "sum(len(F.gelu(x)) for _ in range(500))"
)

WEIGHT_BYTES = 2 * 65536 * 4096
ONE_ROW = Case(
    "bandwidth",
    "one row times 512 MiB of bfloat16",
    "x, w = rand(1, 4096).bfloat16(), rand(256, 4096).bfloat16().repeat(256, 1)",
    "F.linear(x, w)",
)


def layer_cases(group: str, layers: Mapping[str, tuple[object, str]]) -> Iterator[Case]:
    for name, (shapes, call) in layers.items():
        setup = f"x = [rand(*shape) for shape in {shapes}]"
        yield Case(group, f"{name}, forward", setup, call)
        setup += (
            f"; y = {call.replace('*x', '*[t.requires_grad_() for t in x]')}; g = rand(*y.shape)"
        )
        yield Case(group, f"{name}, backward", setup, "torch.autograd.grad(y, x, g, True)")


def op_cases() -> Iterator[Case]:
    for name, statement in SMALL.items():
        yield Case("small", name, "x, y = rand(4, 4), rand(4, 4)", statement)
        setup = "x, y = rand(4, 4).requires_grad_(), rand(4, 4)"
        yield Case("small", f"{name}, with grad", setup, statement)
    for name, (setup, statement, in_numpy) in KERNELS.items():
        for label, side in SIDES.items():
            others = {"numpy": in_numpy} if in_numpy else {}
            yield Case("kernels", f"{name}, {label}", f"n = {side}; {setup}", statement, others)
    for name, operands in PRODUCTS.items():
        yield Case("matmul", name, f"a, b = {operands}", "a @ b", {"numpy": "a @ b"})
    yield from layer_cases("layers", LAYERS)
