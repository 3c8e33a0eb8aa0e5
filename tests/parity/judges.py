"""Rules for results whose values PyTorch leaves open: random, uninitialised or tied.

Each takes our result, PyTorch's and the call, and returns None to have the values compared after
all. The distributions themselves are tested in tests/py.
"""

import torch

import factorizations
from compare import mismatch, tensors_in
from convert import to_torch


def argument(call, position, name, default=None):
    return call.args[position] if position < len(call.args) else call.kwargs.get(name, default)


def within(values, low, high):
    return bool(((values.double() >= low) & (values.double() <= high)).all())


def anything(ours, theirs, call):
    return True


def same_strides(ours, theirs, call):
    return call.ours.stride() == call.theirs.stride()


def finite(ours, theirs, call):
    return torch.equal(ours.isfinite(), theirs.isfinite())


def unit_interval(ours, theirs, call):
    return within(ours, 0, 1)


def uniform(ours, theirs, call):
    bounds = torch.tensor([argument(call, 1, "from", 0), argument(call, 2, "to", 1)])
    return within(ours, *bounds.to(ours.dtype).tolist())


def integers(ours, theirs, call):
    low, high = [0, *(bound for bound in call.args if isinstance(bound, int))][-2:]
    return within(ours, low, high - 1) and torch.equal(ours.double(), ours.double().round())


def bernoulli(ours, theirs, call):
    return bool(((ours == 0) | (ours == 1)).all())


def multinomial(ours, theirs, call):
    ordered = ours.sort().values
    distinct = bool((ordered[..., 1:] != ordered[..., :-1]).all())
    possible = bool((call.args[0].gather(-1, ours) > 0).all())
    return possible and (distinct or argument(call, 2, "replacement", False))


def dropout(ours, theirs, call):
    p = argument(call, 1, "p", 0.5)
    if p in (0, 1) or not argument(call, 2, "training", True):
        return None
    return not mismatch(ours, torch.where(ours == 0, 0, call.args[0] / (1 - p)))


def rrelu(ours, theirs, call):
    x = call.args[0]
    if not argument(call, 3, "training", False):
        return None
    ends = [x * argument(call, 1, "lower", 1 / 8), x * argument(call, 2, "upper", 1 / 3)]
    nearest = ours.clamp(torch.minimum(*ends), torch.maximum(*ends))
    return not mismatch(ours, torch.where(x > 0, x, nearest))


def channel_dropout(ours, theirs, call):
    verdict = dropout(ours, theirs, call)
    if not verdict or ours.dim() < 3:
        return verdict
    channels = (ours == 0).flatten(2)
    return torch.equal(channels.all(-1), channels.any(-1))


def alpha_dropout(ours, theirs, call):
    """Each element is its input or SELU's least value, under one affine map."""
    p = argument(call, 1, "p", 0.5)
    if p in (0, 1) or not argument(call, 2, "training", False):
        return None
    least = torch.selu(torch.tensor(-torch.inf, dtype=torch.float64))
    scale = ((1 - p) * (1 + p * least**2)) ** -0.5
    kept, dropped = (scale * (x - p * least) for x in (call.args[0].double(), least))
    is_dropped = (ours - dropped).abs() < (ours - kept).abs()
    return not mismatch(ours, torch.where(is_dropped, dropped, kept).to(ours.dtype))


def positive(ours, theirs, call):
    return within(ours, 0, torch.inf)


def counts_from_one(ours, theirs, call):
    return within(ours, 1, torch.inf) and torch.equal(ours.double(), ours.double().round())


def attention_dropout(args, kwargs):
    """The probability, for either kind of attention."""
    return args[10] if len(args) > 10 else kwargs.get("dropout_p", 0)


def attention(ours, theirs, call):
    return finite(ours, theirs, call) if attention_dropout(call.args, call.kwargs) else None


def topk(ours, theirs, call):
    """Equal values may come from any of their places, and in any order unless they are sorted."""
    source, dim = call.args[0], argument(call, 2, "dim", -1)
    if source.dim() == 0:
        return None
    values, indices = map(to_torch, tensors_in(call.ours))
    expected = call.theirs[0]
    places = indices.sort(dim).values.diff(dim=dim)
    if not argument(call, 4, "sorted", True):
        expected, ordered = expected.sort(dim).values, values.sort(dim).values
    else:
        ordered = values
    found = source.gather(dim, indices)
    return not (mismatch(ordered, expected) or mismatch(found, values) or (places == 0).any())


def selected(dim_position):
    """The index may be that of any element with the right value."""

    def judge(ours, theirs, call):
        source, dim = call.args[0], argument(call, dim_position, "dim", -1)
        if source.dim() == 0 or isinstance(call.theirs, torch.Tensor):
            return None
        values, indices = map(to_torch, tensors_in(call.ours))
        places = indices if indices.dim() == source.dim() else indices.unsqueeze(dim)
        found = source.gather(dim, places).reshape(values.shape)
        return not (mismatch(values, call.theirs[0]) or mismatch(found, values))

    return judge


JUDGES = {
    **factorizations.JUDGES,
    **dict.fromkeys(["empty", "empty_like", "new_empty"], anything),
    **dict.fromkeys(["empty_strided", "new_empty_strided"], same_strides),
    **dict.fromkeys(["randn", "randn_like", "normal"], finite),
    **dict.fromkeys(["randint", "randint_like"], integers),
    "rand_like": unit_interval,
    "uniform": uniform,
    "bernoulli": bernoulli,
    "multinomial": multinomial,
    "nn.functional.dropout": dropout,
    "nn.functional.rrelu": rrelu,
    **dict.fromkeys(["nn.functional.dropout2d", "nn.functional.dropout3d"], channel_dropout),
    "nn.functional.alpha_dropout": alpha_dropout,
    "nn.functional.feature_alpha_dropout": alpha_dropout,
    "cauchy": lambda ours, theirs, call: not ours.isnan().any(),
    **dict.fromkeys(["exponential", "log_normal"], positive),
    "geometric": counts_from_one,
    "nn.functional.multi_head_attention_forward": attention,
    "nn.functional.scaled_dot_product_attention": attention,
    "topk": topk,
    "kthvalue": selected(2),
    "mode": selected(1),
}


def is_random(entry, sample):
    """Whether the derivative depends on what was drawn."""
    if entry.name == "nn.functional.rrelu":
        return sample.kwargs.get("training", False)
    return (
        "dropout" in entry.name
        or attention_dropout((sample.input, *sample.args), sample.kwargs) > 0
    )


def is_wrong_in_torch(entry, mode):
    """Whether PyTorch's own derivative fails against finite differences."""
    if (entry.name, mode) in factorizations.WRONG_IN_TORCH:
        return True
    if entry.name == "as_strided_scatter":
        return mode in ("grad", "gradgrad", "gradient")
    is_product = (entry.name, entry.variant_test_name) == ("scatter_reduce", "prod")
    return is_product and mode in ("jvp", "tangent")
