"""Compiles a formula, which is a little Python, to C.

A name stands for a C expression, and an assignment only binds it anew. Where paths meet with
different values for a name, after an `if` or between the turns of a loop, it gets a C variable.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import c_types
import formula_operators as operators
from formula_builtins import ERRORS, FORMATS
from formula_expressions import Expressions, named, unpacked
from formula_precision import mark_wide
from formula_values import Block, Names, Value, boxed, choice_among, common_type, held, origins_of
from op_table import Body
from schema import TableError

# Takes the expression that is returned, or None if the end is reached with none.
Deliver = Callable[[ast.expr | None, Names], None]


@dataclass
class Exit:
    """Where a `return` goes."""

    deliver: Deliver
    label: str
    is_used: bool = False


def assigned_names(body: Body) -> list[str]:
    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, ast.ListComp):  # whose names are its own
            for child in ast.iter_child_nodes(node):
                yield from names(child)

    return list(dict.fromkeys(name for statement in body for name in names(statement)))


def narrowed(names: Names, test: ast.expr, holds: bool) -> Names:
    """The names in a branch, where `x is None` may have shown that x is not."""
    match test:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as sign], _):
            if holds == isinstance(sign, ast.IsNot):
                return names.new_child({name: names[name].as_present()})
    return names


class Compiler(Expressions):
    def function(self, body: Body, names: Names, deliver: Deliver) -> None:
        """As in a notebook, an expression at the end is returned."""
        leave = Exit(deliver, self.writer.new_name())
        with self.writer.braces(""):
            if (last := self.block(body, names, leave, is_last=True)) is not None:
                deliver(None, last)
        if leave.is_used:
            self.writer.emit(f"{leave.label}:;")

    def block_values(self, body: Body, names: Names) -> list[Value]:
        declarations = self.writer.gap()
        paths: list[tuple[Block, list[Value]]] = []

        def deliver(last: ast.expr | None, inner: Names) -> None:
            values = [] if last is None else self.values(last, inner)
            paths.append((self.writer.gap(), values))

        self.function(body, names, deliver)
        if len(counts := {len(values) for _, values in paths}) > 1:
            raise TableError(f"the paths give {sorted(counts)} values")
        return [
            self.merged(declarations, [(place, values[i]) for place, values in paths])
            for i in range(max(counts, default=0))
        ]

    def merged(self, declarations: Block, paths: list[tuple[Block, Value]]) -> Value:
        """One value for those that the paths end with."""
        writer, kind = self.writer, common_type([value for _, value in paths])
        if len({value for _, value in paths}) == 1 and paths[0][1].code.startswith("args->"):
            return paths[0][1]  # an argument stays itself, and so can be a written result
        with writer.filling(declarations):
            result = writer.variable(kind)
        for place, value in paths:
            with writer.filling(place):
                value = writer.converted(value, kind.type, kind.optional)
                # A list may be in the stack frame of its branch.
                writer.emit(
                    f"{result.code} = {(self.owned(value) if kind.is_list else value).code};"
                )
        origin = choice_among([value for _, value in paths])
        return replace(result, slot=paths[0][1].slot if len(paths) == 1 else "", origin=origin)

    def owned(self, value: Value, slot: str = "") -> Value:
        """A copy of a tensor's reference or of a list, which outlives what it was borrowed from."""
        if value.type != "Tensor" and not value.is_list:
            return self.writer.variable(value, value.code)
        if value.is_list and value.optional:
            raise TableError(f"{value.name} is a list that may be None, so it cannot be reassigned")
        slot = slot or self.writer.new_slots()[0]
        self.writer.check(f"c10i_hold_copy(&{slot}, {boxed(value)})")
        return replace(
            held(slot, value.type, may_be_none=True),
            optional=value.optional,
            origin=choice_among([value]),
        )

    def block(self, body: Body, names: Names, leave: Exit, is_last: bool = False) -> Names | None:
        """The names at its end, or None if that is never reached."""
        for statement, following in zip(body, [*body[1:], None], strict=False):
            if following and isinstance(statement, (ast.Return, ast.Raise)):
                raise TableError(f"{ast.unparse(following)!r} is never reached")
            after = self.statement(statement, names, leave, is_last and not following)
            if after is None:
                return None
            names = after
        return names

    def statement(self, node: ast.stmt, names: Names, leave: Exit, is_last: bool) -> Names | None:
        match node:
            case ast.Expr(ast.Call(ast.Name("warn"), [text], [])):
                self.writer.emit(f"c10i_warn({self.message(text, names)});")
                return names
            case ast.Return(value=last) | ast.Expr(value=last) if is_last:
                leave.deliver(last, names)
                return None
            case ast.Return(value=last):
                leave.deliver(last, names)
                leave.is_used = True
                self.writer.emit(f"goto {leave.label};")
                return None
            case ast.Expr(ast.Call(ast.Name(name)) as call):
                self.effect(name, call, names)
                return names
            case ast.Assign(targets=[target], value=source):
                return names.new_child(unpacked(target, self.values(source, names)))
            case ast.AugAssign(ast.Name(name) as target, operator, operand):
                if (old := self.value(target, names)).type == "Tensor":
                    raise TableError(f"write `{name} = {name} ...`, or call the in-place op")
                new = self.binary(operator, old, self.value(operand, names))
                return names.new_child({name: named(new, name)})
            case ast.If():
                return self.branches(node, names, leave, is_last)
            case ast.For(orelse=[]):
                return self.for_loop(node, names, leave)
            case ast.Raise(ast.Call(ast.Name(kind), [text], []), None) if kind in ERRORS:
                self.writer.emit(f"return c10l_fail({ERRORS[kind]}, {self.message(text, names)});")
                return None
        raise TableError(f"cannot compile {ast.unparse(node)!r}")

    def effect(self, name: str, call: ast.Call, names: Names) -> None:
        """A call whose value is not used: a check, or an op that writes."""
        if name in self.table.c_functions and not call.keywords:
            args = [self.value(arg, names) for arg in call.args]
            self.writer.check(self.c_call(name, args, "c10l_status "))
            return
        found = self.table.find(name)
        if self.call(name, call, names) and not (found and found[1].written):
            raise TableError(f"the value of {ast.unparse(call)!r} is not used")

    def branches(self, node: ast.If, names: Names, leave: Exit, is_last: bool) -> Names | None:
        writer = self.writer
        test = self.value(node.test, names)
        # Where a definition is given None, the branch for anything else could not be compiled.
        if test.code in ("true", "false"):
            return self.block(
                node.body if test.code == "true" else node.orelse, names, leave, is_last
            )
        condition = operators.if_statement(writer, test)
        declarations = writer.gap()
        ends: list[tuple[Block, Names]] = []
        for holds, opening, body in ((True, condition, node.body), (False, "else", node.orelse)):
            start = narrowed(names, node.test, holds)
            with writer.braces(opening):
                if (end := self.block(body, start, leave, is_last)) is not None:
                    ends.append((writer.gap(), end))
                    survivor = start
        if not ends:
            return None
        changed = [
            name
            for name in assigned_names([node])
            if all(name in end for _, end in ends)
            and any(end[name] is not names.get(name) for _, end in ends)
        ]
        paths = {name: [(place, end[name]) for place, end in ends] for name in changed}
        merged = {name: named(self.merged(declarations, paths[name]), name) for name in changed}
        return (survivor if len(ends) == 1 else names).new_child(merged)

    def for_loop(self, node: ast.For, names: Names, leave: Exit) -> Names:
        """A name that the body assigns keeps its type. Its variable owns what it holds."""
        writer = self.writer
        count, values = self.sequence(node.iter, names)
        own = assigned_names([ast.Expr(node.target)])
        if hidden := [name for name in own if name in names]:
            raise TableError(f"the loop's {hidden} would hide what has that name")
        slots = {x: writer.new_slots()[0] for x in assigned_names(node.body) if x in names}
        carried = {x: named(self.owned(writer.data_of(names[x]), slots[x]), x) for x in slots}
        with self.loop(node.target, count, values) as bound:
            end = self.block(node.body, names.new_child(carried | bound), leave)
            if end is not None:
                self.carry(carried, slots, end)
        return names.new_child(carried)

    def carry(self, carried: dict[str, Value], slots: dict[str, str], end: Names) -> None:
        """All new values are copied before any old one goes, since they may borrow from those."""
        writer, moves = self.writer, []
        for name, old in carried.items():
            if end[name].type != old.type:
                raise TableError(
                    f"{name!r} is {old.type} before the loop, but {end[name].type} in it"
                )
            (spare,) = writer.new_slots()
            new = self.owned(writer.converted(end[name], old.type, old.optional), spare)
            if old.origin:
                old.origin.inputs += origins_of([new])
            if old.type == "Tensor" or old.is_list:
                moves += [f"c10l_value_clear(&{slots[name]});"]
                moves += [f"{slots[name]} = c10i_take(&{spare});"]
            else:
                moves += [f"{old.code} = {new.code};"]
        for move in moves:
            writer.emit(move)

    def message(self, node: ast.expr, names: Names) -> str:
        """A string or an f-string, as the arguments of printf."""
        text, arguments = "", []
        for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
            match part:
                case ast.Constant(value=str(plain)):
                    text += c_types.constant(plain.replace("%", "%%"))[1:-1]
                case ast.FormattedValue(inner, conversion, None) if conversion in (-1, ord("r")):
                    value = self.writer.present(self.value(inner, names))
                    if value.type not in FORMATS:
                        raise TableError(f"a message cannot show a {value.type}")
                    form, argument = FORMATS[value.type]
                    text += f"'{form}'" if conversion != -1 and value.type == "str" else form
                    arguments.append(argument.format(value.code))
                case _:
                    raise TableError(f"cannot compile {ast.unparse(part)!r} in a message")
        return ", ".join([f'"{text}"', *arguments])

    def c_function(
        self, prototype: str, name: str, params: str, args: str, dtype: str
    ) -> list[str]:
        """The statements as a function, and a second that gives it slots and clears them.

        `dtype` is the C expression for that of the result, which decides how wide the steps are.
        """
        count = self.writer.slot_count
        mark_wide(self.steps)
        lines = [f"static inline c10l_status {name}({params}, c10l_value *held) {{"]
        lines += [f"    {' '.join(f'(void){arg};' for arg in [*args.split(', '), 'held'])}"]
        if self.has_wide_steps:
            lines += [
                "    c10i_precision precision __attribute__((cleanup(c10i_drop_wide_copies)));"
            ]
            lines += ["    precision.count = 0;", f"    precision.dtype = {dtype};"]
        lines += [*self.writer.whole.lines(), "    return C10L_OK;", "}", "", f"{prototype} {{"]
        lines += [f"    c10l_value held[{max(count, 1)}] = {{0}};"]
        lines += [f"    const c10l_status status = {name}({args}, held);"]
        return [*lines, f"    c10i_values_clear(held, {count});", "    return status;", "}", ""]
