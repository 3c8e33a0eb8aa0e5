"""The names that every formula has: constants, a tensor's attributes, and plain functions."""

import math
import sys
from typing import NamedTuple

from formula_values import Value, Writer, held, literal
from schema import DTYPES, NAMED_VALUES

CONSTANTS = {
    "pi": literal(math.pi),
    "nan": literal(math.nan),
    "inf": literal(math.inf),
    **{name: Value(f"C10L_{name.upper()}", "ScalarType") for name in DTYPES},
    **{
        name: Value(f"C10L_{name.upper()}", "MemoryFormat") for name in NAMED_VALUES["MemoryFormat"]
    },
    "float32_eps": literal(2.0**-23),
    "float64_eps": literal(sys.float_info.epsilon),
}

# The C code and the type of each attribute of a tensor, and then of a dtype. It is read where it is
# used, which is right since a formula cannot call the ops that give a tensor another layout.
TENSOR_ATTRIBUTES = {
    "shape": ("(c10l_ints){{{0}->sizes, {0}->ndim}}", "int[]"),
    "strides": ("(c10l_ints){{{0}->strides, {0}->ndim}}", "int[]"),
    "offset": ("{0}->offset", "int"),
    "ndim": ("(int64_t){0}->ndim", "int"),
    "numel": ("{0}->numel", "int"),
    "dtype": ("{0}->dtype", "ScalarType"),
    "device": ("{0}->device", "Device"),
    "is_meta": ("(c10i_device_type({0}->device) == C10L_DEVICE_TYPE_META)", "bool"),
    "is_contiguous": ("{0}->contiguous", "bool"),
    "is_number": ("{0}->is_number", "bool"),
    "is_complex": ("c10l_dtype_is_complex({0}->dtype)", "bool"),
    "is_floating_point": ("c10l_dtype_is_floating_point({0}->dtype)", "bool"),
}
DTYPE_ATTRIBUTES = {
    "is_complex": ("c10l_dtype_is_complex({0})", "bool"),
    "is_floating_point": ("c10l_dtype_is_floating_point({0})", "bool"),
}

ERRORS = {
    "RuntimeError": "C10L_ERROR_RUNTIME",
    "ValueError": "C10L_ERROR_VALUE",
    "TypeError": "C10L_ERROR_TYPE",
    "IndexError": "C10L_ERROR_INDEX",
    "NotImplementedError": "C10L_ERROR_NOT_IMPLEMENTED",
    "LinAlgError": "C10L_ERROR_LINALG",
}

# How a message shows each type: the printf format, and its argument.
FORMATS = {
    "int": ('%" PRId64 "', "(int64_t){0}"),
    "float": ("%g", "{0}"),
    "bool": ("%s", '({0} ? "True" : "False")'),
    "str": ("%s", "{0}"),
    "Scalar": ("%s", "c10i_format_scalar((c10l_scalar[]){{{0}}}).chars"),
    "int[]": ("%s", "c10i_format_ints({0}.items, {0}.count).chars"),
    "ScalarType": ("%s", "c10l_dtype_name({0})"),
    "Device": ("%s", "c10i_format_device({0}).chars"),
}


class Builtin(NamedTuple):
    name: str
    params: tuple[str, ...]
    result: str
    c_function: str
    can_fail: bool = False

    def call(self, writer: Writer, args: list[Value]) -> Value:
        pairs = zip(args, self.params, strict=True)
        codes = [writer.converted(arg, kind).code for arg, kind in pairs]
        if not self.can_fail:
            # In a variable, since a later write to a tensor may change the answer.
            return writer.variable(Value("", self.result), f"{self.c_function}({', '.join(codes)})")
        if not self.result.endswith("[]"):
            return writer.computed(self.result, self.c_function, *codes)
        (slot,) = writer.new_slots()
        writer.check(f"{self.c_function}(&{slot}, {', '.join(codes)})")
        return held(slot, self.result)

    def takes(self, args: list[Value]) -> bool:
        also = {"float": ("bool", "int", "Scalar"), "int": ("bool",)}
        return len(args) == len(self.params) and all(
            arg.type == kind or arg.type in also.get(kind, ())
            for arg, kind in zip(args, self.params, strict=True)
        )


# The first that takes a call's arguments is meant. If none does, it is the op of that name.
BUILTINS = [
    Builtin("sqrt", ("float",), "float", "sqrt"),
    Builtin("log", ("float",), "float", "log"),
    Builtin("float", ("float",), "float", "(double)"),
    Builtin("equals", ("Scalar", "float"), "bool", "c10i_builtin_equals"),
    Builtin("as_factor", ("Scalar", "ScalarType"), "Scalar", "c10i_builtin_as_factor", True),
    Builtin("conjugate", ("Scalar",), "Scalar", "c10i_builtin_conjugate"),
    Builtin("max", ("int", "int"), "int", "c10i_max"),
    Builtin("min", ("int", "int"), "int", "c10i_min"),
    Builtin("prod", ("int[]",), "int", "c10i_builtin_prod", can_fail=True),
    Builtin("int", ("Tensor",), "int", "c10i_builtin_int", can_fail=True),
    Builtin("int", ("float",), "int", "c10i_builtin_truncate", can_fail=True),
    Builtin("bool", ("Tensor",), "bool", "c10i_builtin_bool", can_fail=True),
    Builtin("item", ("Tensor",), "Scalar", "c10i_builtin_item", can_fail=True),
    Builtin("wrap_dim", ("int", "int"), "int", "c10i_builtin_wrap_dim", can_fail=True),
    Builtin("broadcast_shapes", ("int[]", "int[]"), "int[]", "c10i_builtin_broadcast", True),
    Builtin("expands_to", ("Tensor", "int[]"), "bool", "c10i_builtin_expands_to"),
    Builtin("has_format", ("Tensor", "MemoryFormat"), "bool", "c10l_has_format"),
    Builtin("result_type", ("Tensor[]",), "ScalarType", "c10i_builtin_result_type", can_fail=True),
    Builtin("widened", ("ScalarType",), "ScalarType", "c10i_widened_dtype"),
    Builtin("floating", ("ScalarType",), "ScalarType", "c10i_floating_dtype"),
    Builtin("real_dtype", ("ScalarType",), "ScalarType", "c10i_builtin_real_dtype"),
    Builtin("is_dual", ("Tensor",), "bool", "c10i_builtin_is_dual"),
    Builtin("is_differentiated", ("Tensor",), "bool", "c10l_is_differentiated"),
]
