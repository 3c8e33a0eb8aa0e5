"""Calls off the beaten path, where a missing fast path would cost many times PyTorch's time."""

from collections.abc import Iterator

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


def op_cases() -> Iterator[Case]:
    for name, (setup, statement) in (BINDING | KERNELS | PRODUCTS).items():
        yield Case("cliffs", name, setup, statement)
