"""The timed work for special functions, scans, searches, factorizations and the rarer layers."""

from collections.abc import Iterator
from dataclasses import replace

from cases import POSITIVE, SQUARE, layer_cases
from turns import Case

# For each: the set-up, in which n is 1024, and the statement.
KERNELS = {
    "asinh": (SQUARE, "x.asinh()"),
    "erfc": (SQUARE, "x.erfc()"),
    "erfinv": ("x = rand(n, n).tanh()", "x.erfinv()"),
    "lgamma": (POSITIVE, "x.lgamma()"),
    "digamma": (POSITIVE, "x.digamma()"),
    "i0": (SQUARE, "x.i0()"),
    "xlogy": (POSITIVE, "x.xlogy(x)"),
    "hypot": (SQUARE, "x.hypot(y)"),
    "logaddexp": (SQUARE, "x.logaddexp(y)"),
    "fmax": (SQUARE, "x.fmax(y)"),
    "nextafter": (SQUARE, "x.nextafter(y)"),
    "scatter maxima along 1": (f"{SQUARE}; i = ints(n, n, n)", "x.scatter_reduce(1, i, y, 'amax')"),
    "masked scatter": (f"{SQUARE}; m = x < y", "x.masked_scatter(m, y)"),
    "bags of 16 rows": (
        "x, i = rand(n * n // 64, 64), ints(n * n // 64, n * n // 1024, 16)",
        "F.embedding_bag(i, x)",
    ),
    "nansum": (f"{SQUARE}; x = x.sqrt()", "x.nansum()"),
    "cumprod along 1": ("x = 1 + rand(n, n) / n", "x.cumprod(1)"),
    "cummax along 1": (SQUARE, "x.cummax(1)"),
    "logcumsumexp along 1": (SQUARE, "x.logcumsumexp(1)"),
    "median along 1": (SQUARE, "x.median(1)"),
    "mode along 1": ("x = ints(100, n, n)", "x.mode(1)"),
    "quantile along 1": (SQUARE, "x.quantile(0.3, 1)"),
    "unique": ("x = ints(1000, n, n)", "x.unique()"),
    "unique_consecutive": ("x = ints(2, n, n)", "x.unique_consecutive()"),
    "searchsorted": (f"{SQUARE}; row = abs(row).cumsum(0) / n", "torch.searchsorted(row, x)"),
    "isin": ("x, y = ints(9999, n, n), ints(9999, n)", "torch.isin(x, y)"),
    "histc": (SQUARE, "x.histc(100)"),
    "histogram": (SQUARE, "x.histogram(128, range=(-4, 4))"),
    "binary cross entropy": (f"{SQUARE}; p = x.sigmoid()", "F.binary_cross_entropy(p, p)"),
    "Huber loss": (SQUARE, "F.huber_loss(x, y)"),
    "Cauchy values": (SQUARE, "x.cauchy_()"),
    "exponential values": (SQUARE, "x.exponential_()"),
    "geometric values": (SQUARE, "x.geometric_(0.2)"),
    "log-normal values": (SQUARE, "x.log_normal_()"),
}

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

# With larger weights the steps would be chaotic, and no two libraries would agree.
RECUR = (
    "(lambda x, h, *w: torch.{}(x, {}, [v / 32 for v in w], False, 1, 0.0, True, False, False)[0])"
    "(*x)"
)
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
    "reflection pad, 8 x 64 x 56 x 56": ([(8, 64, 56, 56)], "F.pad(*x, [1] * 4, 'reflect')"),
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
    "interpolate, linear by 2, one signal of 256K": (
        [(1, 1, 2**18)],
        "F.interpolate(*x, scale_factor=2, mode='linear')",
    ),
    "pdist, 512 x 64": ([(512, 64)], "F.pdist(*x)"),
    "grid_sample, 2 x 32 x 64 x 64": (
        [(2, 32, 64, 64), (2, 64, 64, 2)],
        "F.grid_sample(*x, align_corners=False)",
    ),
    "unfold, 3 x 3, 4 x 32 x 56 x 56": ([(4, 32, 56, 56)], "F.unfold(*x, 3, padding=1)"),
    "fold, 3 x 3, 4 x 32 x 56 x 56": ([(4, 288, 3136)], "F.fold(*x, 56, 3, padding=1)"),
    "CTC loss, 200 x 16 x 40": (
        [(200, 16, 40)],
        "F.ctc_loss(torch.log_softmax(*x, 2), ints(39, 16, 40) + 1, "
        "[200] * 16, [40] * 16, 0, 'none')",
    ),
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


def op_cases() -> Iterator[Case]:
    for name, (setup, statement) in KERNELS.items():
        case = Case("more", f"{name}, 1M", f"n = 1024; {setup}", statement)
        yield replace(case, tolerance=None) if name.endswith(" values") else case
    for name, (setup, statement) in SAMPLERS.items():
        yield Case("more", f"{name}, 64K", setup, statement, tolerance=None)
    for case in layer_cases("more", LAYERS):
        # The gradient of CTC is a difference of logarithms in the hundreds, so rough in float32.
        yield replace(case, tolerance=1e-3) if "CTC" in case.name else case
    yield Case(
        "more",
        "interpolate, antialiased, 720 x 1280 x 3 bytes to 224",
        "x = ints(256, 1, 720, 1280, 3).byte().permute(0, 3, 1, 2)",
        "F.interpolate(x, 224, mode='bilinear', antialias=True)",
    )
    yield Case(
        "more",
        "grid_sample, float64, 2 x 32 x 64 x 64",
        "x, grid = rand(2, 32, 64, 64).double(), rand(2, 64, 64, 2).double()",
        "F.grid_sample(x, grid, align_corners=False)",
    )
    for name, call in FACTORIZATIONS.items():
        for label, shape in FACTORED_SHAPES.items():
            setup = f"x = rand(*{shape}); a = x @ x.mT + torch.eye({shape[-1]})"
            # The signs and the order of vectors are open, and `a` is not well conditioned.
            tolerance = {"eig": None, "SVD": None, "least squares": 1e-3}.get(name, Case.tolerance)
            statement = f"torch.linalg.{call}"
            yield Case("linalg", f"{name}, {label}", setup, statement, tolerance=tolerance)
    for name, (setup, fft) in TRANSFORMS.items():
        yield Case("spectral", name, setup, f"torch.fft.{fft}(x)", {"numpy": f"np.fft.{fft}(x)"})
