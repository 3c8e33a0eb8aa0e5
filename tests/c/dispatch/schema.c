#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const c10l_schema *defined(const char *text) {
    allow_lasting_allocations(); /* an op's record is kept for good */
    return c10l_op_schema(c10l_registration_op(MADE(c10l_op_define(text))));
}

TEST(every_kind_of_parameter_is_read) {
    const c10l_schema *schema =
        defined(" test :: all.kinds( Tensor(a!) self, Tensor?[] picks, Tensor? bias = None, int[2] "
                "stride=3,"
                "float[]? scales=[0.5, -1e3], bool[] flags=[True,False], *, Scalar "
                "big=-9223372036854775808,"
                "Scalar small=1e-5, Scalar on=True, float limit=inf, str mode='it\\'s', ScalarType "
                "dtype=long,"
                "Device where=\"meta\", SymInt required) -> (Tensor(a!) same, int[] sizes, str?)");
    CHECK(strcmp(schema->name, "test::all.kinds") == 0 && schema->param_count == 14);
    const c10l_param *p = schema->params;
    CHECK(p[0].alias == 'a' && p[0].flags == C10L_PARAM_WRITTEN && strcmp(p[0].name, "self") == 0);
    CHECK_EQ(p[1].flags, C10L_PARAM_LIST | C10L_PARAM_OPTIONAL_ITEMS);
    CHECK_EQ(p[2].flags, C10L_PARAM_OPTIONAL | C10L_PARAM_HAS_DEFAULT);
    CHECK(p[3].length == 2 && p[3].default_value.count == 2 && p[3].default_value.integers[1] == 3);
    CHECK((p[4].flags & C10L_PARAM_OPTIONAL) && p[4].default_value.reals[1] == -1000);
    CHECK(p[5].default_value.tag == C10L_TAG_BOOL_LIST && p[5].default_value.integers[0] == 1);
    CHECK((p[6].flags & C10L_PARAM_KEYWORD_ONLY) && p[6].default_value.integer == INT64_MIN);
    CHECK(p[7].default_value.tag == C10L_TAG_FLOAT && p[7].default_value.real == 1e-5);
    CHECK(p[8].default_value.tag == C10L_TAG_BOOL && isinf(p[9].default_value.real));
    CHECK(strcmp(p[10].default_value.string, "it's") == 0);
    CHECK(p[11].default_value.integer == C10L_INT64 &&
          p[12].default_value.integer == c10l_device_parse("meta"));
    CHECK(p[13].type == C10L_TYPE_INT &&
          p[13].flags == (C10L_PARAM_KEYWORD_ONLY | C10L_PARAM_SYMBOLIC));
    CHECK(schema->result_count == 3 && strcmp(schema->results[1].name, "sizes") == 0);
    CHECK(schema->results[2].flags == C10L_PARAM_OPTIONAL && schema->results[2].name[0] == '\0');
    CHECK_EQ(defined("a::b()->()")->result_count, 0);
}

TEST(the_parser_reads_each_built_in_schema_as_the_generator_did) {
    for (const c10l_op *op = c10l_op_next(NULL);
         strncmp(c10l_op_schema(op)->name, "aten::", 6) == 0; op = c10l_op_next(op)) {
        const c10l_schema *built_in = c10l_op_schema(op);
        char text[512];
        snprintf(text, sizeof text, "copy%s", built_in->text + strlen("aten"));
        const c10l_schema *parsed = defined(text);
        CHECK(parsed->param_count == built_in->param_count &&
              parsed->result_count == built_in->result_count);
        for (int32_t i = 0; i < parsed->param_count; i++) {
            const c10l_param *a = &parsed->params[i];
            const c10l_param *b = &built_in->params[i];
            CHECK(strcmp(a->name, b->name) == 0 && a->type == b->type && a->flags == b->flags);
            CHECK(a->alias == b->alias && a->default_value.tag == b->default_value.tag);
            CHECK(a->default_value.tag >= C10L_TAG_STRING ||
                  a->default_value.integer == b->default_value.integer);
        }
    }
}

TEST(a_malformed_schema_gives_its_column) {
    const char *const cases[][2] = {
        {"", "expected a name at column 1 "},
        {"f(Tensor x) -> Tensor", "expected '::', as in 'namespace::name' at column 2 "},
        {"aten::f() -> ()", "kept for built-in ops at column 1 "},
        {"a::f.default() -> ()", "so leave it out at column 6 "},
        {"a::f(Tensr x) -> ()", "Generator) at column 6 "},
        {"a::f(Tensor) -> ()", "expected a name at column 12 "},
        {"a::f(int x int y) -> ()", "expected ',' or ')' at column 12 "},
        {"a::f(int x,) -> ()", "Generator) at column 12 "},
        {"a::f(int x, int x) -> ()", "a second parameter has this name at column 17 "},
        {"a::f(int x=1, int y) -> ()", "follows one that has one at column 19 "},
        {"a::f(int x=1.5) -> ()", "expected an int of at most 64 bits at column 12 "},
        {"a::f(int x=99999999999999999999) -> ()", "64 bits at column 12 "},
        {"a::f(int x=None) -> ()", "only an optional parameter can default to None at column 12 "},
        {"a::f(bool x=1) -> ()", "expected True or False at column 13 "},
        {"a::f(str x='\xC3\xA9', float y=z) -> ()", "expected a number at column 25 "},
        {"a::f(str x='open) -> ()", "the string has no end at column 12 "},
        {"a::f(Device d='gpu') -> ()", "expected a device such as 'cpu' at column 15 "},
        {"a::f(ScalarType d=real) -> ()", "expected a dtype such as float32 at column 19 "},
        {"a::f(int[] x=[1 2]) -> ()", "expected ',' at column 17 "},
        {"a::f(str[] x) -> ()",
         "a list must be of Tensor, int, SymInt, float or bool at column 6 "},
        {"a::f(Tensor(ab) x) -> ()", "expected one letter for the alias at column 13 "},
        {"a::f(*) -> ()", "expected ',' at column 7 "},
        {"a::f(Tensor x)", "expected '->' at column 15 "},
        {"a::f(Tensor(a) x) -> Tensor(a!)", "that is marked so at column 22 "},
        {"a::f() -> Tensor x y", "expected the end at column 20 "},
        {"a::f() -> (int, int, int, int, int, int, int, int, int)",
         "more than 8 results at column 52 "},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        CHECK_ERROR(!c10l_op_define(cases[i][0]), C10L_ERROR_RUNTIME, cases[i][1]);
}

TEST(a_damaged_schema_is_read_or_refused) {
    allow_lasting_allocations();
    static const char whole[] = "n::f.o(Tensor(a!)[] x, int[2]? y=[1,2], *, str s='\\n', Scalar "
                                "z=1.5) -> (Tensor? t, bool)";
    int refused = 0;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        for (uint64_t changes = 1 + random_below(2); changes > 0; changes--)
            text[random_below(sizeof whole - 1)] = whole[random_below(sizeof whole)];
        c10l_registration *definition = c10l_op_define(text);
        refused += !definition;
        if (!definition)
            CHECK_ERROR(true, C10L_ERROR_RUNTIME, " at column ");
        c10l_release(definition);
    }
    CHECK(refused > 15000 && refused < 20000);
}
