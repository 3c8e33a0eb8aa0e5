/* A kernel refuses a dtype that it has no loops for, before it writes. The kernels are called
 * directly, since their shape functions would refuse first. */
#include "cpu/driver/arrays.h"
#include "cpu/driver/isa.h"
#include "op_table.h"
#include "support/instruction_sets.h"
#include "support/test.h"
#include "tensor/iter.h"

#include <string.h>

/* The number that the next dtype will get. */
enum { FUTURE_DTYPE = C10L_KNOWN_DTYPE_COUNT };
enum { ELEMENTS = 4, UNWRITTEN = 0x5A };

typedef union any_args {
    c10l_scalar largest_field[C10L_MAX_PARAMS];
    char bytes[sizeof(c10l_scalar[C10L_MAX_PARAMS])];
} any_args;

/* Each tensor argument is `*tensor`, and each list of tensors holds just that. The rest is 0. */
static void fill_args(any_args *args, const c10l_op *op, c10l_tensor *const *tensor) {
    memset(args, 0, sizeof *args);
    for (int32_t i = 0; i < op->schema->param_count; i++) {
        const c10l_param *param = &op->schema->params[i];
        void *field = args->bytes + op->offsets[i];
        if (param->type == C10L_TYPE_TENSOR && param->flags & C10L_PARAM_LIST)
            *(c10l_tensors *)field = (c10l_tensors){tensor, 1};
        else if (param->type == C10L_TYPE_TENSOR)
            *(c10l_tensor **)field = *tensor;
        else if (param->type == C10L_TYPE_STRING && !(param->flags & C10L_PARAM_OPTIONAL))
            *(const char **)field = "none";
    }
}

/* Runs the op's kernel with one matrix, which claims to have `dtype`, as every input and output. */
static void check_refuses(const c10l_op *op, c10l_dtype dtype) {
    c10l_tensor *tensor = counting(C10L_COMPLEX128, INTS(2, ELEMENTS / 2));
    char before[ELEMENTS * C10I_MAX_ITEM_SIZE];
    memset(before, UNWRITTEN, sizeof before);
    memcpy(tensor->data, before, sizeof before);

    c10l_plan plan = {.device = C10L_CPU, .dtype = dtype, .result_dtype = dtype, .output_count = 1};
    for (int i = 0; i < C10L_MAX_OUTPUTS; i++)
        plan.outputs[i] = tensor;
    c10i_iter_start(&plan.iter, tensor->sizes, tensor->ndim);
    for (int k = 0; k < C10L_MAX_OPERANDS; k++) {
        c10i_iter_add(&plan.iter, tensor);
        plan.iter.dtypes[k] = dtype;
    }
    any_args args;
    fill_args(&args, op, &tensor);

    tensor->dtype = dtype;
    const int kernel_index = c10i_builtin_ops[op - c10i_ops].kernel_index;
    const c10l_status status =
        c10i_isa_kernels(first_instruction_set())[kernel_index](&plan, &args);
    tensor->dtype = C10L_COMPLEX128;
    if (status != C10L_ERROR_NOT_IMPLEMENTED || memcmp(tensor->data, before, sizeof before) != 0)
        FAIL("the kernel of %s took dtype %d, with status %d", op->schema->name, dtype, status);
    CHECK_ERROR(true, C10L_ERROR_NOT_IMPLEMENTED, c10l_dtype_name(dtype));
}

TEST(every_kernel_refuses_a_dtype_that_is_yet_to_come) {
    int checked = 0;
    for (int i = 0; i < c10i_op_count; i++) {
        if (c10i_builtin_ops[i].has_kernel) {
            check_refuses(&c10i_ops[i], FUTURE_DTYPE);
            checked++;
        }
    }
    CHECK(checked >= C10I_KERNEL_COUNT);
}

TEST(kernels_refuse_the_present_dtypes_that_they_have_no_loops_for) {
    static const struct {
        int op;
        c10l_dtype dtype;
    } cases[] = {
        {C10I_OP_exp, C10L_INT32},
        {C10I_OP_maximum, C10L_COMPLEX32},
        {C10I_OP_bitwise_and, C10L_FLOAT16},
        {C10I_OP_amax, C10L_COMPLEX64},
        {C10I_OP_prod, C10L_FLOAT8_E5M2},
        {C10I_OP_mean, C10L_INT64},
        {C10I_OP_norm, C10L_INT64},
        {C10I_OP_var, C10L_INT16},
        {C10I_OP_logsumexp, C10L_INT64},
        {C10I_OP_cumsum, C10L_FLOAT8_E5M2},
        {C10I_OP_sort, C10L_COMPLEX128},
        {C10I_OP_scatter_add, C10L_UINT16},
        {C10I_OP_index_add, C10L_COMPLEX32},
        {C10I_OP_rand, C10L_INT32},
        {C10I_OP_matmul, C10L_BOOL},
        {C10I_OP_matmul, C10L_COMPLEX32},
        {C10I_OP_softmax, C10L_INT16},
        {C10I_OP_native_layer_norm, C10L_INT16},
        {C10I_OP_native_attention, C10L_COMPLEX32},
        {C10I_OP_avg_pool2d, C10L_UINT32},
        {C10I_OP_sgd_step_, C10L_INT32},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        check_refuses(&c10i_ops[cases[i].op], cases[i].dtype);
}

TEST(an_operand_of_an_unknown_dtype_is_refused_among_known_ones) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(ELEMENTS));
    for (int unknown = 0; unknown < 3; unknown++) {
        c10l_plan plan = {.dtype = C10L_FLOAT32, .result_dtype = C10L_FLOAT32};
        c10i_iter_start(&plan.iter, x->sizes, x->ndim);
        for (int k = 0; k < 3; k++)
            c10i_iter_add(&plan.iter, x);
        plan.iter.dtypes[unknown] = FUTURE_DTYPE;
        CHECK_ERROR(
            c10i_isa_kernels(first_instruction_set())[C10I_KERNEL_mul](&plan, &(c10l_mul_args){0}),
            C10L_ERROR_NOT_IMPLEMENTED, "not implemented for");
        CHECK_VALUES(x, 0, 1, 2, 3);
    }
}

TEST(arrays_are_combined_only_in_a_dtype_that_the_op_has_loops_for) {
    int32_t values[] = {6, 8};
    const c10i_array array = {values, C10L_INT32};
    const c10i_array arrays[] = {array, array, array};
    CHECK_ERROR(c10i_combine_arrays(C10I_ARRAY_DIV, arrays, 2), C10L_ERROR_NOT_IMPLEMENTED,
                "int32");
    CHECK_OK(c10i_combine_arrays(C10I_ARRAY_MUL, arrays, 2));
    CHECK(values[0] == 36 && values[1] == 64);
}
