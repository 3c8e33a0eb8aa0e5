"""The C functions through which formulas call ops.

Filling an op's struct takes several times the code of a plain call, so all the steps that give one
op the same parameters share a function that does it.
"""

import c_types
from c_functions import op_constant
from op_table import Row
from schema import Op


class Callers:
    """Those of one C file."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # by what follows the name in the definition

    def name(self, row: Row, op: Op, given: list[str], promoted: int | None = None) -> str:
        """It takes the slots for the results, and the `given` parameters in the schema's order.

        With `promoted`, which is as for c10i_call_wide, it takes the precision before those.
        """
        params = ["c10l_value *slots"]
        params += [f"{c_types.member_type(p)}arg_{p.name}" for p in op.params if p.name in given]
        fields = [
            f".{p.name} = {f'arg_{p.name}' if p.name in given else c_types.member_from_default(p)}"
            for p in op.params
        ]
        struct = f"&(c10l_{row.stem}_args){{{', '.join(fields) or 0}}}"
        arguments = f"slots, {op_constant(row, op)}, {struct}"
        if promoted is None:
            call = f"c10i_call_into({arguments})"
        else:
            params.insert(0, "c10i_precision *precision")
            call = f"c10i_call_wide(precision, {arguments}, {promoted:#x})"
        rest = f"({', '.join(params)}) {{\n    return {call};\n}}\n"
        return self.names.setdefault(rest, f"call_{row.stem}_{len(self.names)}")

    def definitions(self) -> list[str]:
        return [f"static c10l_status {name}{rest}" for rest, name in self.names.items()]
