"""What each of the two parsers makes of a schema with no namespace, in one form.

That is the parameters and the results. Each is a list of its text, and then its default if it has
one.
"""

from dataclasses import replace

from c10lite._binding.boxing import unbox
from c10lite._binding.native import decode, lib, take_error
from schema import TYPES, Param, parse_schema

FLAGS = {
    "optional": lib.C10L_PARAM_OPTIONAL,
    "is_list": lib.C10L_PARAM_LIST,
    "optional_items": lib.C10L_PARAM_OPTIONAL_ITEMS,
    "keyword_only": lib.C10L_PARAM_KEYWORD_ONLY,
    "written": lib.C10L_PARAM_WRITTEN,
}


def text_of(param):
    type_text = "SymInt" * param.symbolic
    plain = replace(param, default=None, type_text=type_text, is_aliased_by_list=False)
    return "* " * param.keyword_only + str(plain)


def as_the_build_reads(schema):
    def reading(param):
        if param.default is None:
            return [text_of(param)]
        value = param.default_value
        return [text_of(param), list(value) if isinstance(value, tuple) else value]

    op = parse_schema(schema)
    return list(map(reading, op.params)), list(map(reading, op.results))


def as_the_library_reads(schema):
    def reading(param):
        flags = {name: bool(param.flags & flag) for name, flag in FLAGS.items()}
        flags["type_text"] = "SymInt" * bool(param.flags & lib.C10L_PARAM_SYMBOLIC)
        alias = param.alias.decode().strip("\0")
        text = text_of(
            Param(TYPES[param.type], decode(param.name), alias, length=param.length, **flags)
        )
        if not param.flags & lib.C10L_PARAM_HAS_DEFAULT:
            return [text]
        value = unbox(param.default_value)
        is_plain = value is None or isinstance(value, (int, float, str, list))
        return [text, value if is_plain else str(value).removeprefix("c10lite.")]

    if not (definition := lib.c10l_op_define(f"reading::{schema}".encode())):
        raise take_error()
    read = lib.c10l_op_schema(lib.c10l_registration_op(definition))
    lib.c10l_release(definition)
    params = [reading(read.params[i]) for i in range(read.param_count)]
    return params, [reading(read.results[i]) for i in range(read.result_count)]
