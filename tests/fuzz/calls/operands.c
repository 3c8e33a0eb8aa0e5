#include "calls/operands.h"

#include "base/common.h"
#include "harness.h"

typedef enum { UNIT, SIGNED, ZEROS, FEW_VALUES, SOME_EXTREME, STYLE_COUNT } value_style;

static int64_t integer_in(value_style style, uint64_t random) {
    if (style == SOME_EXTREME && random % 4 == 0)
        return extreme_integer(random / 4);
    if (style == SIGNED)
        return (int64_t)(random % 7) - 3;
    return style == ZEROS ? 0 : (int64_t)(random % (style == UNIT ? 2 : 4));
}

static double real_in(value_style style, uint64_t random) {
    if (style == SOME_EXTREME && random % 4 == 0)
        return extreme_real(random / 4);
    if (style == ZEROS || style == FEW_VALUES)
        return (double)integer_in(style, random);
    const double unit = (double)(random % 1024) / 1024;
    return style == UNIT ? unit : 16 * unit - 8;
}

static c10l_tensor *choose_values(choices *from, int64_t count, c10l_dtype dtype, int least) {
    static union {
        int64_t integer;
        double real;
    } values[MAX_ELEMENTS];
    const bool is_real = c10l_dtype_is_floating_point(dtype) || c10l_dtype_is_complex(dtype);
    const int number = choose_below(from, 256);
    const value_style style = (value_style)(number % STYLE_COUNT);
    uint64_t state = (uint64_t)number;
    for (int64_t i = 0; i < count; i++) {
        if (is_real)
            values[i].real = real_in(style, next_random(&state));
        else
            values[i].integer =
                (int64_t)((uint64_t)integer_in(style, next_random(&state)) + (uint64_t)least);
    }
    return c10l_defer(
        c10l_tensor_from_data(values, &count, 1, is_real ? C10L_FLOAT64 : C10L_INT64));
}

/* Of just this length, so that a sanitizer sees a step past it. */
static c10l_tensor *new_buffer(choices *from, operands *made, int64_t length, c10l_dtype dtype,
                               int least) {
    c10l_tensor *values = choose_values(from, length, dtype, least);
    if (made->requires_grad && c10l_dtype_is_floating_point(c10l_tensor_dtype(values)) &&
        !one_time_in(from, 4))
        c10l_set_requires_grad(values, true);
    c10l_tensor *buffer = c10l_defer(c10l_to_device(values, dtype, made->device, true));
    if (made->count < MAX_BUFFERS)
        made->buffers[made->count++] = buffer;
    return buffer;
}

static c10l_tensor *choose_buffer(choices *from, operands *made, int64_t length, c10l_dtype dtype,
                                  int least) {
    if (made->count > 0 && one_time_in(from, 6)) {
        c10l_tensor *earlier = made->buffers[choose_below(from, made->count)];
        if (c10l_tensor_dtype(earlier) == dtype && c10l_numel(earlier) >= length)
            return earlier;
    }
    return new_buffer(from, made, length, dtype, least);
}

static double element_count(const shape *of, bool counts_zeros) {
    double count = 1;
    for (int32_t d = 0; d < of->ndim; d++)
        count *= of->sizes[d] > 0 || counts_zeros ? (double)of->sizes[d] : 1;
    return count;
}

/* A tensor with no elements, or no data, may be as large as a shape can be. */
static void shrink_to_fit(shape *wanted, bool has_data) {
    const bool is_free = !has_data || element_count(wanted, true) == 0;
    while (element_count(wanted, false) > (is_free ? 0x1p58 : MAX_ELEMENTS)) {
        int64_t *largest = wanted->sizes;
        for (int32_t d = 0; d < wanted->ndim; d++)
            largest = wanted->sizes[d] > *largest ? &wanted->sizes[d] : largest;
        *largest /= 2;
    }
}

static void choose_strides(choices *from, const shape *of, bool may_be_odd, int64_t *strides) {
    const int32_t innermost = may_be_odd ? choose_below(from, MAX_RANK) : 0;
    int64_t dense = 1;
    for (int32_t i = of->ndim - 1; i >= 0; i--) {
        const int32_t d = (i + innermost) % of->ndim;
        enum { GAPS = 5, BROADCAST, OVERLAPPING, KINDS };
        const int kind = may_be_odd ? choose_below(from, KINDS) : 0;
        dense += kind == GAPS;
        strides[d] = kind == BROADCAST ? 0 : kind == OVERLAPPING ? 1 : dense;
        if (kind == GAPS && of->sizes[d] == 1)
            strides[d] = INT64_MAX; /* never used to reach an element */
        dense *= c10i_max(of->sizes[d], 1);
    }
}

static int64_t extent_of(const shape *of, const int64_t *strides) {
    int64_t extent = 1;
    for (int32_t d = 0; d < of->ndim; d++)
        extent += (of->sizes[d] - 1) * strides[d];
    return element_count(of, true) == 0 ? 0 : extent;
}

static c10l_tensor *strided(c10l_tensor *buffer, const shape *of, const int64_t *strides,
                            int64_t offset) {
    return c10l_defer(c10l_as_strided(buffer, of->sizes, of->ndim, strides, of->ndim, &offset));
}

c10l_tensor *choose_operand(choices *from, operands *made, shape wanted, c10l_dtype dtype,
                            int least) {
    shrink_to_fit(&wanted, made->device == C10L_CPU);
    if (element_count(&wanted, false) > MAX_ELEMENTS)
        return c10l_defer(c10l_empty_with(wanted.sizes, wanted.ndim, dtype, made->device));

    int64_t strides[MAX_RANK];
    const bool is_odd = one_time_in(from, 3);
    int64_t offset = is_odd ? choose_below(from, 3) : 0;
    choose_strides(from, &wanted, is_odd, strides);
    if (offset + extent_of(&wanted, strides) > MAX_ELEMENTS) {
        choose_strides(from, &wanted, false, strides);
        offset = 0;
    }
    c10l_tensor *buffer =
        choose_buffer(from, made, offset + extent_of(&wanted, strides), dtype, least);
    c10l_tensor *operand = strided(buffer, &wanted, strides, offset);
    expect(operand, "an operand");
    return operand;
}

c10l_tensor *choose_operand_like(choices *from, operands *made, const c10l_tensor *model) {
    shape wanted = {.ndim = (int32_t)c10i_min(c10l_dim(model), MAX_RANK)};
    for (int32_t d = 0; d < wanted.ndim; d++)
        wanted.sizes[d] = c10l_size(model, d);
    return choose_operand(from, made, wanted, c10l_tensor_dtype(model), 0);
}

static uint64_t hash_of(const c10l_tensor *buffer) {
    if (c10l_tensor_device(buffer) != C10L_CPU)
        return 0;
    const uint8_t *bytes = c10l_data(buffer);
    const int64_t count = c10l_numel(buffer) * c10l_dtype_size(c10l_tensor_dtype(buffer));
    uint64_t hash = 0;
    for (int64_t i = 0; i < count; i++)
        hash = hash * 31 + bytes[i];
    return hash;
}

void remember_contents(operands *made) {
    for (int i = 0; i < made->count; i++)
        made->hashes[i] = hash_of(made->buffers[i]);
}

bool have_same_contents(const operands *made) {
    for (int i = 0; i < made->count; i++) {
        if (made->hashes[i] != hash_of(made->buffers[i]))
            return false;
    }
    return true;
}
