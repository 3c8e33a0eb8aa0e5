#include "calls/trace.h"

#include "base/text.h"
#include "dispatch/value.h"

#include <c10lite/c10lite.h>
#include <inttypes.h>

static void trace_tensor(const c10l_tensor *tensor) {
    if (tensor == C10L_NONE) {
        fputs("None;", stderr);
        return;
    }
    fprintf(stderr, "%s %s%s by %s%s;",
            c10l_device_type_name(c10l_device_get_type(c10l_tensor_device(tensor))),
            c10l_dtype_name(c10l_tensor_dtype(tensor)),
            c10i_format_ints(c10l_sizes(tensor), c10l_dim(tensor)).chars,
            c10i_format_ints(c10l_strides(tensor), c10l_dim(tensor)).chars,
            c10l_requires_grad(tensor) ? " with grad" : "");
}

static void trace_scalar(const c10l_scalar *scalar) {
    fprintf(stderr, "(kind %d: %" PRId64 ", %g, %g)", scalar->kind, scalar->integer, scalar->real,
            scalar->imag);
}

static void trace_value(const c10l_value *value) {
    int32_t count;
    c10l_tensor *const *tensors = c10i_value_tensors(value, &count);
    for (int32_t i = 0; i < count; i++)
        trace_tensor(tensors[i]);
    switch (value->tag) {
    case C10L_TAG_BOOL:
    case C10L_TAG_INT:
    case C10L_TAG_DEVICE:
    case C10L_TAG_MEMORY_FORMAT:
    case C10L_TAG_LAYOUT:
        fprintf(stderr, "%" PRId64, value->integer);
        break;
    case C10L_TAG_DTYPE:
        fputs(c10l_dtype_name((c10l_dtype)value->integer), stderr);
        break;
    case C10L_TAG_FLOAT:
        fprintf(stderr, "%g", value->real);
        break;
    case C10L_TAG_SCALAR:
        trace_scalar(value->scalar);
        break;
    case C10L_TAG_SCALAR_LIST:
        for (int32_t i = 0; i < value->count; i++)
            trace_scalar(&value->scalar[i]);
        break;
    case C10L_TAG_FLOAT_LIST:
        for (int32_t i = 0; i < value->count; i++)
            fprintf(stderr, "%g;", value->reals[i]);
        break;
    case C10L_TAG_STRING:
        fputs(value->string, stderr);
        break;
    case C10L_TAG_INT_LIST:
    case C10L_TAG_BOOL_LIST:
        fputs(c10i_format_ints(value->integers, value->count).chars, stderr);
        break;
    }
}

void trace_call(const c10l_schema *schema, const c10l_value *args) {
    fputs(schema->name, stderr);
    for (int32_t i = 0; i < schema->param_count; i++) {
        fprintf(stderr, " %s=", schema->params[i].name);
        trace_value(&args[i]);
    }
    fputc('\n', stderr);
}
