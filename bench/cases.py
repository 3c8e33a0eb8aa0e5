"""The work that is timed from Python. All is float32 unless it says otherwise."""

from collections.abc import Iterator
from pathlib import Path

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
    "asinh": (SQUARE, "x.asinh()", "np.arcsinh(x)"),
    "erfc": (SQUARE, "x.erfc()", None),
    "erfinv": ("x = rand(n, n).tanh()", "x.erfinv()", None),
    "lgamma": (POSITIVE, "x.lgamma()", None),
    "digamma": (POSITIVE, "x.digamma()", None),
    "i0": (SQUARE, "x.i0()", None),
    "xlogy": (POSITIVE, "x.xlogy(x)", None),
    "hypot": (SQUARE, "x.hypot(y)", "np.hypot(x, y)"),
    "logaddexp": (SQUARE, "x.logaddexp(y)", "np.logaddexp(x, y)"),
    "fmax": (SQUARE, "x.fmax(y)", "np.fmax(x, y)"),
    "nextafter": (SQUARE, "x.nextafter(y)", "np.nextafter(x, y)"),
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
    "scatter maxima along 1": (
        f"{SQUARE}; i = ints(n, n, n)",
        "x.scatter_reduce(1, i, y, 'amax')",
        None,
    ),
    "masked scatter": (f"{SQUARE}; m = x < y", "x.masked_scatter(m, y)", None),
    "bags of 16 rows": (
        "x, i = rand(n * n // 64, 64), ints(n * n // 64, n * n // 1024, 16)",
        "F.embedding_bag(i, x)",
        None,
    ),
    "top 10 along 1": (SQUARE, "x.topk(10)", None),
    "cumprod along 1": ("x = 1 + rand(n, n) / n", "x.cumprod(1)", "x.cumprod(1)"),
    "cummax along 1": (SQUARE, "x.cummax(1)", None),
    "logcumsumexp along 1": (SQUARE, "x.logcumsumexp(1)", None),
    "median along 1": (SQUARE, "x.median(1)", None),
    "mode along 1": ("x = ints(100, n, n)", "x.mode(1)", None),
    "quantile along 1": (SQUARE, "x.quantile(0.3, 1)", "np.quantile(x, 0.3, 1)"),
    "unique": ("x = ints(1000, n, n)", "x.unique()", "np.unique(x)"),
    "unique_consecutive": ("x = ints(2, n, n)", "x.unique_consecutive()", None),
    "searchsorted": (f"{SQUARE}; row = abs(row).cumsum(0) / n", "torch.searchsorted(row, x)", None),
    "isin": ("x, y = ints(9999, n, n), ints(9999, n)", "torch.isin(x, y)", "np.isin(x, y)"),
    "histc": (SQUARE, "x.histc(100)", None),
    "histogram": (SQUARE, "x.histogram(100)", "np.histogram(x, 100)"),
}
KERNELS |= {
    "binary cross entropy": (f"{SQUARE}; p = x.sigmoid()", "F.binary_cross_entropy(p, p)", None),
    "Huber loss": (SQUARE, "F.huber_loss(x, y)", None),
    "Cauchy values": (SQUARE, "x.cauchy_()", None),
    "exponential values": (SQUARE, "x.exponential_()", None),
    "geometric values": (SQUARE, "x.geometric_(0.2)", None),
    "log-normal values": (SQUARE, "x.log_normal_()", None),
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

# `a` is positive-definite, and `x` is any matrix.
FACTORIZATIONS = {
    "cholesky": "cholesky(a)",
    "solve": "solve(a, x)",
    "triangular solve": "solve_triangular(a, x, upper=False)",
    "inverse": "inv(a)",
    "determinant": "slogdet(a)",
    "QR": "qr(x)",
    "eigh": "eigh(a)",
    "eig": "eig(x)",
    "SVD": "svd(x)",
    "least squares": "lstsq(a, x)",
}
FACTORED_SHAPES = {"256 x 256": (256, 256), "1024 of 8 x 8": (1024, 8, 8)}

ATTEND = "F.scaled_dot_product_attention"
RECUR = "(lambda x, h, *w: torch.{}(x, {}, w, False, 1, 0.0, True, False, False)[0])(*x)"
LAYERS = {
    **{
        f"{name}, 8 x 96 x 56 x 56": ([(8, 96, 56, 56)], f"F.{name}(*x)")
        for name in ("relu6", "hardsigmoid", "hardswish", "mish", "selu", "glu")
    },
    "prelu, 8 x 96 x 56 x 56": ([(8, 96, 56, 56), (96,)], "F.prelu(*x)"),
    **{
        f"{name}, {steps} steps of {batch} x {width}": (
            [(steps, batch, width), (1, batch, width), *[(gates * width, width)] * 2],
            RECUR.format(name.lower(), states),
        )
        for name, gates, states in (("LSTM", 4, "[h, h]"), ("GRU", 3, "h"))
        for steps, batch, width in ((100, 1, 128), (50, 32, 256))
    },
    "attention, 8 x 12 x 128 x 64": ([(8, 12, 128, 64)] * 3, f"{ATTEND}(*x)"),
    "attention, causal, 8 x 1024 x 64": ([(1, 8, 1024, 64)] * 3, f"{ATTEND}(*x, is_causal=True)"),
    "reflection pad, 8 x 64 x 56 x 56": ([(8, 64, 56, 56)], "F.pad(*x, [1] * 4, 'reflect')"),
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
    "conv3d, 3 x 3 x 3, 2 x 32 x 8 x 28 x 28": (
        [(2, 32, 8, 28, 28), (32, 32, 3, 3, 3)],
        "F.conv3d(*x, padding=1)",
    ),
    "conv_transpose1d, 16 by 8, 256 x 200": (
        [(1, 256, 200), (256, 128, 16)],
        "F.conv_transpose1d(*x, stride=8, padding=4)",
    ),
    "conv_transpose2d, 4 x 4 by 2, 8 x 128 x 16 x 16": (
        [(8, 128, 16, 16), (128, 64, 4, 4)],
        "F.conv_transpose2d(*x, stride=2, padding=1)",
    ),
    "max_pool1d, 16 x 64 x 1000": ([(16, 64, 1000)], "F.max_pool1d(*x, 3, 2, 1)"),
    "max_pool3d, 2 x 16 x 16 x 56 x 56": ([(2, 16, 16, 56, 56)], "F.max_pool3d(*x, 2)"),
    "avg_pool3d, 2 x 16 x 16 x 56 x 56": ([(2, 16, 16, 56, 56)], "F.avg_pool3d(*x, 2)"),
    "adaptive_max_pool2d, 8 x 64 x 40 x 40": ([(8, 64, 40, 40)], "F.adaptive_max_pool2d(*x, 7)"),
    "max_pool2d and max_unpool2d, 8 x 32 x 56 x 56": (
        [(8, 32, 56, 56)],
        "F.max_unpool2d(*F.max_pool2d(*x, 2, return_indices=True), 2)",
    ),
    **{
        f"interpolate, {mode} by 2, 4 x 32 x 64 x 64": (
            [(4, 32, 64, 64)],
            f"F.interpolate(*x, scale_factor=2, mode={mode!r})",
        )
        for mode in ("nearest", "bilinear", "bicubic")
    },
    "interpolate, antialiased, 3 x 720 x 1280 to 224": (
        [(1, 3, 720, 1280)],
        "F.interpolate(*x, 224, mode='bicubic', antialias=True)",
    ),
    "grid_sample, 2 x 32 x 64 x 64": (
        [(2, 32, 64, 64), (2, 64, 64, 2)],
        "F.grid_sample(*x, align_corners=False)",
    ),
    "unfold, 3 x 3, 4 x 32 x 56 x 56": ([(4, 32, 56, 56)], "F.unfold(*x, 3, padding=1)"),
    "fold, 3 x 3, 4 x 32 x 56 x 56": ([(4, 288, 3136)], "F.fold(*x, 56, 3, padding=1)"),
}

COMPLEX = "x = rand({0}) + 1j * rand({0})"
TRANSFORMS = {
    "rfft, 3000 x 400": ("x = rand(3000, 400)", "rfft"),
    "irfft, 3000 x 400": (COMPLEX.format("3000, 201"), "irfft"),
    "fft, 256 x 1024": (COMPLEX.format("256, 1024"), "fft"),
    "fft, 4096": (COMPLEX.format(4096), "fft"),
    "fft, 1M": (COMPLEX.format("2**20"), "fft"),
    "rfft, 1M": ("x = rand(2**20)", "rfft"),
    "fft, the prime 100003": (COMPLEX.format(100003), "fft"),
    "fft2, 512 x 512": (COMPLEX.format("512, 512"), "fft2"),
    "rfft2, 64 x 56 x 56": ("x = rand(64, 56, 56)", "rfft2"),
}

LAYERS["CTC loss, 200 x 16 x 40"] = (
    [(200, 16, 40)],
    "F.ctc_loss(torch.log_softmax(*x, 2), ints(39, 16, 40) + 1, [200] * 16, [40] * 16, 0, 'none')",
)

# Their parameters are spread over both the small and the large, which take different paths.
SPREAD = "x = (2 * rand(256, 256) + 1).exp(); p = rand(256, 256).sigmoid()"
SAMPLERS = {
    "Poisson values": (SPREAD, "torch.poisson(x)"),
    "binomial values": (f"{SPREAD}; n = (10 * x).ceil()", "torch.binomial(n, p)"),
    "gamma values": (SPREAD, "torch._standard_gamma(x)"),
    "slopes of gamma values": (
        f"{SPREAD}; y = torch._standard_gamma(x)",
        "torch._standard_gamma_grad(x, y)",
    ),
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


def op_cases() -> Iterator[Case]:
    for name, statement in SMALL.items():
        yield Case("small", name, "x, y = rand(4, 4), rand(4, 4)", statement)
        setup = "x, y = rand(4, 4).requires_grad_(), rand(4, 4)"
        yield Case("small", f"{name}, with grad", setup, statement)
    for name, (setup, statement, in_numpy) in KERNELS.items():
        for label, side in SIDES.items():
            others = {"numpy": in_numpy} if in_numpy else {}
            yield Case("kernels", f"{name}, {label}", f"n = {side}; {setup}", statement, others)
    for name, (setup, statement) in SAMPLERS.items():
        yield Case("kernels", f"{name}, 64K", setup, statement)
    for name, operands in PRODUCTS.items():
        yield Case("matmul", name, f"a, b = {operands}", "a @ b", {"numpy": "a @ b"})
    for name, call in FACTORIZATIONS.items():
        for label, shape in FACTORED_SHAPES.items():
            setup = f"x = rand(*{shape}); a = x @ x.mT + torch.eye({shape[-1]})"
            yield Case("linalg", f"{name}, {label}", setup, f"torch.linalg.{call}")
    for name, (setup, fft) in TRANSFORMS.items():
        yield Case("spectral", name, setup, f"torch.fft.{fft}(x)", {"numpy": f"np.fft.{fft}(x)"})
    yield Case(
        "layers",
        "interpolate, antialiased, 720 x 1280 x 3 bytes to 224",
        "x = ints(256, 1, 720, 1280, 3).byte().permute(0, 3, 1, 2)",
        "F.interpolate(x, 224, mode='bilinear', antialias=True)",
    )
    for name, (shapes, call) in LAYERS.items():
        setup = f"x = [rand(*shape) for shape in {shapes}]"
        yield Case("layers", f"{name}, forward", setup, call)
        setup += (
            f"; y = {call.replace('*x', '*[t.requires_grad_() for t in x]')}; g = rand(*y.shape)"
        )
        yield Case("layers", f"{name}, backward", setup, "torch.autograd.grad(y, x, g, True)")


def program_cases(files: list[Path]) -> Iterator[Case]:
    setup = "import programs; run = programs.{}"
    yield Case("programs", "the demo's training", setup.format("training(library)"), "run()")
    encoder = setup.format("encoder(library)")
    yield Case("programs", "MiniLM, 8 x 32 tokens", encoder, "run()")
    yield Case(
        "onnx", "MiniLM, 8 x 32 tokens", encoder, "run()", {"onnxruntime": "run()"}, has_torch=False
    )
    for file in files:
        yield Case(
            "programs", file.stem, setup.format(f"from_file(library, {str(file)!r})"), "run()"
        )
