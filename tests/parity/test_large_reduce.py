"""Scans, selections, searches and histograms beside PyTorch, at odd sizes above their grains."""

import torch

from test_large import COMPLEX, FLOATS, agree, cases, layouts
from test_large import three_threads_and_a_seed as three_threads_and_a_seed

WIDE_FLOATS = [torch.float32, torch.float64]
NUMBERS = [*WIDE_FLOATS, torch.bfloat16, torch.uint8, torch.int64]


@cases(
    (
        NUMBERS,
        """x.cummax(d); x.cummin(d); x.sign().cumprod(d); x.median(d);
        x.kthvalue(17, d).values; x.mode(d).values; (x[:, :5] > 0).unique(True, True, True, d);
        (x[:, :2] > 0).unique_consecutive(True, True, d)""",
    ),
    (
        FLOATS,
        "x.logcumsumexp(d); x.where(x > 0, t.nan).median(d); x.where(x > 0, t.nan).nanmedian(d)",
    ),
    (WIDE_FLOATS, "(1 + x / 100).cumprod(d); x.quantile(0.3, d); x.sqrt().nanquantile(0.8, d)"),
    (COMPLEX, "(1 + x / 100).cumprod(d); x.cumsum(d)"),
)
def test_along_a_dimension(expression, dtype):
    for x in layouts(dtype):
        for d in (0, 1):
            agree(expression, x=x, d=d)


@cases(
    (
        NUMBERS,
        """x.median(); x.flatten().median(0); x.unique(True, True, True);
        x.unique_consecutive(True, True); t.searchsorted(x.sort().values.contiguous(), x);
        t.bucketize(x, x[0].sort().values, right=True); t.isin(x, x[0, :7]); t.isin(x[0], x[1:])""",
    ),
    (
        WIDE_FLOATS,
        """x.quantile(x[0, :9].abs() / 4); x.histc(37); x.histc(10, -1, 2.5);
        x.histogram(32, range=(-2, 2)); x.histogram(x[0].sort().values);
        x.double().histogram(8, weight=x.double().abs(), density=True)""",
    ),
)
def test_all_elements(expression, dtype):
    for x in layouts(dtype):
        agree(expression, x=x)
