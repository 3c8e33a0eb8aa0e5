"""Small computations, to hold a device against the CPU in each dtype."""

import c10lite as torch
from c10lite.nn import functional as F


def indices(x):
    return torch.tensor([2, 0, 2], device=x.device)


# Their results are exact.
OPS = {
    "add": lambda x: x + x,
    "add_number": lambda x: x + 1,
    "mul": lambda x: x * x,
    "neg": lambda x: -x,
    "eq": lambda x: x == x.t(),
    "lt": lambda x: x < x.t(),
    "maximum": lambda x: torch.maximum(x, x.t()),
    "where": lambda x: torch.where(torch.eye(3, device=x.device) > 0, x, x.t()),
    "logical_not": torch.logical_not,
    "fill": lambda x: x.clone().fill_(1),
    "to_float": lambda x: x.to(torch.complex64 if x.is_complex() else torch.float32),
    "sum": lambda x: x.sum(1),
    "sum_in_own_dtype": lambda x: x.sum(1, dtype=x.dtype),
    "sum_of_integers_in_dtype": lambda x: indices(x).expand(3, 3).sum(1, dtype=x.dtype),
    "prod_in_own_dtype": lambda x: x.prod(0, dtype=x.dtype),
    "count_nonzero": lambda x: x.count_nonzero(1),
    "any": lambda x: x.any(1),
    "all": lambda x: x.all(1),
    "norm_0": lambda x: x.norm(0, 1),
    "amax": lambda x: x.amax(1),
    "argmin": lambda x: x.argmin(1),
    "max_values": lambda x: x.max(1).values,
    "matmul": lambda x: x @ x,
    "arange": lambda x: torch.arange(5, dtype=x.dtype, device=x.device),
    "cat": lambda x: torch.cat([x, x.t()]),
    "flip": lambda x: x.flip(0),
    "tril": torch.tril,
    "index_select": lambda x: x.index_select(1, indices(x)),
    "index_add": lambda x: x.index_add(0, indices(x), x),
    "index_of_dtype": lambda x: torch.eye(3, device=x.device)[indices(x).to(x.dtype)],
    "class_of_dtype": lambda x: F.nll_loss(torch.eye(3, device=x.device), indices(x).to(x.dtype)),
}

# Those of OPS that need only the size of an element.
BYTE_COPIES = {"cat", "fill", "flip", "index_select", "tril"}


def gradient(op):
    def differentiated(x):
        x = x.detach().requires_grad_()
        return torch.autograd.grad(op(x), x, x.detach())[0]

    return differentiated


def stepped(optimizer):
    def step(x):
        parameter = x.clone()
        parameter.grad = x
        optimizer([parameter], lr=0.5, weight_decay=1).step()
        return parameter.nan_to_num()

    return step


# A device's kernels may round these differently.
FLOAT_OPS = {
    "exp": torch.exp,
    "mean": lambda x: x.mean(1),
    "norm": lambda x: x.norm(2, 1),
    "var": lambda x: x.var(1),
    "logsumexp": lambda x: x.logsumexp(1),
    "softmax": lambda x: x.softmax(1),
    "layer_norm": lambda x: F.layer_norm(x, [3]),
    "cross_entropy": lambda x: F.cross_entropy(x, indices(x), reduction="none"),
    "softmax_backward": gradient(lambda x: x.softmax(1)),
    "layer_norm_backward": gradient(lambda x: F.layer_norm(x, [3])),
    "embedding_backward": gradient(lambda x: F.embedding(indices(x), x)),
    "sgd": stepped(torch.optim.SGD),
    "adam": stepped(torch.optim.Adam),
}


def sample(dtype):
    """With both zeros, and a -1 that sets the top bit of an unsigned dtype."""
    values = torch.tensor([[-0.0, 0, -0.0], [3, -1, 2], [1, 0, 5]])
    if dtype.is_complex:
        return torch.complex(values, values.tril(-2)).to(dtype)
    return (values if dtype.is_floating_point else values.long()).to(dtype)


def outcome(op, x):
    try:
        result = op(x)
    except (RuntimeError, TypeError, IndexError) as error:
        return type(error), str(error)
    return result.dtype, result.tolist()
