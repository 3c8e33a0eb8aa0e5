"""Calls off the beaten path, where a missing fast path would cost many times PyTorch's time."""

from collections.abc import Iterator

from cases import layer_cases
from turns import Case

SMALL = "x, one, array = rand(4, 4), rand(1), np.ones((4, 4), np.float32)"

# For each: the set-up and the statement.
BINDING = {
    "tensor of 0-d tensors": ("items = list(rand(100))", "torch.tensor(items)"),
    "tensor of three ints": ("", "torch.tensor([1, 2, 3])"),
    "tolist": (SMALL, "x.tolist()"),
    "from_numpy": (SMALL, "torch.from_numpy(array)"),
    "numpy": (SMALL, "x.numpy()"),
    "shape": (SMALL, "x.shape"),
    "dtype": (SMALL, "x.dtype is None"),
    "device": (SMALL, "x.device is None"),
    "to its own dtype": (SMALL, "x.to(torch.float32)"),
    "to its own device": (SMALL, "x.to('cpu')"),
    "bool": (SMALL, "bool(one)"),
    "index by a list": (SMALL, "x[[1, 2, 3]]"),
}

BYTES = "x, y = ints(256, 1024, 1024).byte(), ints(256, 1024, 1024).byte()"
DOUBLES = "x, y = rand(1024, 1024).double(), rand(1024, 1024).double()"
KERNELS = {
    "uint8 max": (BYTES, "x.max()"),
    "uint8 add": (BYTES, "x + y"),
    "uint8 multiply": (BYTES, "x * y"),
    "uint8 shift": (BYTES, "x >> 3"),
    "uint8 compare": (BYTES, "x < y"),
    "uint8 clamp": (BYTES, "x.clamp(16, 235)"),
    "int32 max": ("x = ints(2**30, 1024, 1024).int()", "x.max()"),
    "float64 max": (DOUBLES, "x.max()"),
    "float64 remainder": (DOUBLES, "x % y"),
    "float64 tanh": (DOUBLES, "x.tanh()"),
    "floor division": ("x, y = rand(1024, 1024), rand(1024, 1024)", "x // y"),
    "tril_": ("x = rand(1024, 1024)", "x.tril_()"),
    "sort rows of 4": ("x = rand(65536, 4)", "x.sort()"),
}
VECTORS = "u, v = rand(2**20).double(), rand(2**20).double()"
PRODUCTS = {
    "float64 dot": (VECTORS, "u.dot(v)"),
    "float64 vector times matrix": (DOUBLES, "x[0] @ y"),
    "float64 dots of rows": (DOUBLES, "torch.einsum('ij,ij->i', x, y)"),
    "int32 mv": ("x = ints(100, 1024, 1024).int()", "x.mv(x[0])"),
    "strided dot": ("u, v = rand(2**21)[::2], rand(2**21)[::2]", "u.dot(v)"),
    "bmm of tiny matrices": ("x, y = rand(100000, 3, 3), rand(100000, 3, 3)", "x.bmm(y)"),
}


# For each: the shapes of the operands, and the call.
WINDOWS = {
    "depthwise 7 x 7 on 7 x 7": (
        [(8, 768, 7, 7), (768, 1, 7, 7)],
        "F.conv2d(*x, padding=3, groups=768)",
    ),
    "conv2d on 1 x 1": ([(8, 960, 1, 1), (240, 960, 1, 1)], "F.conv2d(*x)"),
    "conv1d, 16 by 8": ([(2, 64, 4000), (128, 64, 16)], "F.conv1d(*x, stride=8)"),
}
LAST = "x = rand(8, 56, 56, 96).permute(0, 3, 1, 2)"
POOLED = LAST + ".requires_grad_(); g = rand(8, 28, 28, 96).permute(0, 3, 1, 2)"
SLIDING = {
    "depthwise, channels last": (
        f"{LAST}; w = rand(96, 1, 3, 3)",
        "F.conv2d(x, w, None, 1, 1, 1, 96)",
    ),
    "conv1d, 400 by 160": (
        "x, w = rand(2, 1, 48000), rand(256, 1, 400)",
        "F.conv1d(x, w, None, 160)",
    ),
    "conv1d, 400 by 160, backward": (
        "x = [rand(*shape).requires_grad_() for shape in [(2, 1, 48000), (256, 1, 400)]]; "
        "y = F.conv1d(*x, None, 160); g = rand(*y.shape)",
        "torch.autograd.grad(y, x, g, retain_graph=True)",
    ),
    "max_pool2d, channels last, with backward": (
        POOLED,
        "torch.autograd.grad(F.max_pool2d(x, 3, 2, 1), x, g)",
    ),
    "avg_pool2d, channels last, with backward": (
        POOLED,
        "torch.autograd.grad(F.avg_pool2d(x, 2), x, g)",
    ),
}


def op_cases() -> Iterator[Case]:
    yield from layer_cases("cliffs", WINDOWS)
    for name, (setup, statement) in (BINDING | KERNELS | PRODUCTS | SLIDING).items():
        yield Case("cliffs", name, setup, statement)
