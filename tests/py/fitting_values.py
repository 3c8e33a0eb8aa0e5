"""Ordinary arguments for the sweep that suit a parameter's name and each other, as source text."""

import re

from hostile_values import ORDINARY, lines

SIDE = 2  # of every dimension, so that tensors fit whichever of their dimensions meet
# By kind and by the parameter's name, where the first match counts. {x} is the call's main tensor,
# {shape} is its shape, {inner} is that without one dimension, and {gates} counts a recurrent
# layer's rows of weights.
BY_NAME = {
    "Tensor": {
        r"(LU_)?pivots": "torch.ones({inner}).int()",
        r"index|indices": "torch.zeros({shape}).long(); torch.tensor([1, 0])",
        r"offsets": "torch.tensor([0, 1])",
        r"batch_sizes|repeats|\w+_lengths": "torch.tensor([1, 1])",
        r"mask|condition": "torch.ones({shape}).bool()",
        r"targets?": "{x}; {x}; torch.ones({inner}).long(); torch.ones({shape}).long()",
        r"vec\d?|bias|running_\w+|boundaries|q|tau": "torch.ones(2)",
        r"batch\d": "torch.ones(2, 2, 2)",
        r"mat\d?": "{x}; torch.ones(2, 2)",
        r"weight": "{x}; {x}; torch.ones(2)",
        r"value": "{x}; torch.tensor(1.0)",
        r"grid": "torch.zeros(*{inner}, len({shape}) - 2)",
        r"w_[ih]h|params": "torch.ones({gates}, 2)",
        r"b_[ih]h": "torch.ones({gates})",
        r"hx": "{x}; {x}; torch.ones(1, 2, 2); torch.ones(1, 2, 2)",
        r"theta": "torch.ones(2, 2, 3)",
    },
    "Out": {
        r"indices|rank": "torch.empty(0).long()",
        r"pivots|info": "torch.empty(0).int()",
        r".*": "{x}.new_empty(0); " * 4 + "torch.empty(0); torch.empty(0).long(); "
        "torch.empty(0).bool(); torch.empty(0, dtype=torch.complex64)",
    },
    "int": {
        r"dim[01]?|axis": "0; 0; 1; -1",
        r"dim2": "1",
        r"axes": "1; 2",
        r"\w*padding|pad": "0; 0; 0; 1",
        r"kernel_size|stride|dilation|\w*groups|num_layers|\w+_factor|step": "1; 1; 1; 2",
        r"\w*(size|shape|features|channels)|n|n_fft|sections|chunks|high": "2; 2; 2; 1",
    },
    "str": {
        r"url": "'file:saved.pt'",
        r"hash_prefix": "''",
        r"norm": "'ortho'; 'forward'",
        r"reduction": "'mean'; 'sum'; 'none'",
        r"reduce": "'mean'; 'amax'; 'prod'; 'add'",
        r"\w*mode": "'constant'; 'reflect'; 'nearest'; 'bilinear'; 'zeros'; 'reduced'; 'floor'",
        r"interpolation": "'linear'; 'nearest'",
        r"padding": "'same'; 'valid'",
        r"equation": "'...'; 'ij,jk'; 'i,i'",
        r"driver": "'gels'; 'gelsd'",
        r"filter": "'nearest'; 'linear'; 'cubic'",
        r"UPLO": "'L'; 'U'",
        r"side": "'left'; 'right'",
        r"ord|p": "'fro'; 'nuc'",
        r"approximate": "'none'; 'tanh'",
        r"indexing": "'ij'; 'xy'",
        r"nonlinearity": "'relu'; 'tanh'",
    },
}
# By the function's name and then the parameter's, for what no other function takes.
BY_FUNCTION = {
    r"\bquantize_weight": {"weight": "torch.ones(2, 2)", "bits": "4; 8"},
    r"quantized_|dequantize_weight": {
        "weight": "torch.quantize_weight(torch.ones(2, 2), 4)",
        "width": "2",
        "depth": "2",
    },
    r"quantized_embedding": {"input": "torch.tensor([1, 0])"},
    r"\.quantize_$": {"model": "torch.nn.Linear(2, 2)", "weights": "'int4'; 'int8'"},
    r"export\.(load|ExportedProgram)": {"f": "'linear.pt2'", "weights": "'int4'; 'int8'"},
    r"^torch\.load|_in_checkpoint": {"f": "'saved.pt'"},
    r"^torch\.save": {"f": "BytesIO()"},
    r"safetensors\.(load_|safe_open)": {"filename": "'saved.safetensors'"},
    r"autograd\.functional|func\.(.*[jv]p|linearize)": {
        "func": "lambda x: x.sin().sum()",
        "inputs": "torch.ones(2)",
        "v": "torch.ones(2); torch.tensor(1.0)",
    },
    r"\.distributed\.": {"src": "0", "dst": "0", "group": "torch.distributed.group.WORLD"},
    r"\.(weight_norm|spectral_norm|prune)\.": {"name": "'weight'"},
}
# Most calls want floats. The identity suits those that want a matrix that is positive definite.
MAIN_TENSORS = lines("""
    torch.ones({shape}); with_grad(*{shape}); with_grad(*{shape}); identities({shape})
    identities({shape}).requires_grad_(); identities({shape}); torch.ones({shape}).long()
    torch.ones({shape}, dtype=torch.complex64)
""")


class Fit:
    """What the arguments of one call agree on."""

    def __init__(self, function_name, random):
        self.random = random
        self.particular = {}
        for pattern, values in BY_FUNCTION.items():
            self.particular |= values if re.search(pattern, function_name) else {}
        if spatial := re.search(r"([123])[dD]", function_name):
            self.list_length = int(spatial[1])
            rank = self.list_length + random.choice([2, 2, 2, 1])
        else:
            self.list_length = random.choice([1, 1, 2, 2, 3])
            rank = random.choice([0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5])
        self.fields = {"shape": (SIDE,) * rank, "inner": (SIDE,) * (rank - 1)}
        gates = 4 if "lstm" in function_name else 3 if "gru" in function_name else 1
        self.fields["gates"] = gates * SIDE
        self.fields["x"] = random.choice(MAIN_TENSORS).format(**self.fields)

    def length(self, name):
        if name in ("input_size", "weight_size"):
            return len(self.fields["shape"])
        if name in ("hx", "params"):
            return 2
        return self.list_length * self.random.choice([1, 2] if "pad" in name else [1])

    def value(self, name, kind):
        if name in self.particular:
            return self.random.choice(lines(self.particular[name]))
        for pattern, values in BY_NAME.get(kind, {}).items():
            if re.fullmatch(pattern, name):
                return self.random.choice(lines(values)).format(**self.fields)
        if kind == "Tensor" and self.random.random() < 0.85:
            return self.fields["x"]
        return self.random.choice(ORDINARY[kind])
