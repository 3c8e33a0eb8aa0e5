#include "base/common.h"
#include "cpu/driver/choose_isa.h"
#include "support/instruction_sets.h"
#include "support/test.h"
#include "tensor/scalar.h"
#include "tensor/shape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local uint64_t random_state;

void test_restart_random(void) {
    random_state = 0;
}

uint64_t random_below(uint64_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 24) % limit;
}

typedef struct fenced_pages {
    void *start;
    size_t bytes;
} fenced_pages;

static void unmap_fenced(void *pointer) {
    fenced_pages *pages = pointer;
    munmap(pages->start, pages->bytes);
    free(pages);
}

static c10l_tensor *fenced_tensor(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    const int64_t page = getpagesize();
    const int64_t bytes = c10i_product(sizes, ndim) * c10l_dtype_size(dtype);
    fenced_pages *pages = malloc(sizeof *pages);
    CHECK(pages);
    pages->bytes = (size_t)(c10i_round_up(bytes, page) + page);
    pages->start =
        mmap(NULL, pages->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages->start != MAP_FAILED);
    char *fence = (char *)pages->start + pages->bytes - page;
    CHECK(mprotect(fence, (size_t)page, PROT_NONE) == 0);
    c10l_capsule *owner = MADE(c10l_capsule_new(pages, unmap_fenced));
    return MADE(c10l_tensor_from_blob(fence - bytes, sizes, NULL, ndim, dtype, false, owner));
}

static void set_element(c10l_tensor *tensor, int64_t index, double value) {
    c10i_scalar_store(tensor->data + index * c10i_item_size(tensor->dtype), tensor->dtype,
                      C10L_FLOAT(value));
}

c10l_tensor *vector_of(c10l_dtype dtype, const double *values, int64_t count) {
    c10l_tensor *tensor = fenced_tensor(dtype, &count, 1);
    for (int64_t i = 0; i < count; i++)
        set_element(tensor, i, values[i]);
    return tensor;
}

c10l_tensor *counting(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    c10l_tensor *tensor = fenced_tensor(dtype, sizes, ndim);
    for (int64_t i = 0; i < tensor->numel; i++)
        set_element(tensor, i, (double)i);
    return tensor;
}

c10l_tensor *random_tensor(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    c10l_tensor *tensor = fenced_tensor(dtype, sizes, ndim);
    for (int64_t i = 0; i < tensor->numel; i++) {
        const double unit = (double)random_below(1U << 31) / (1U << 30) - 1;
        if (dtype == C10L_BOOL)
            set_element(tensor, i, unit > 0);
        else
            set_element(tensor, i, unit * (c10i_kind_of(dtype) == C10I_KIND_INT ? 100 : 4));
    }
    return tensor;
}

/* By its own arithmetic, so that no check rests on the kernels under test. */
static const char *element_at(const c10l_tensor *tensor, int64_t index) {
    int64_t offset = tensor->contiguous ? index : 0;
    for (int32_t d = tensor->ndim - 1; d >= 0 && !tensor->contiguous; d--) {
        offset += index % tensor->sizes[d] * tensor->strides[d];
        index /= tensor->sizes[d];
    }
    return tensor->data + offset * c10i_item_size(tensor->dtype);
}

static double value_at(const c10l_tensor *tensor, int64_t index) {
    const c10l_scalar value = c10i_scalar_load(element_at(tensor, index), tensor->dtype);
    return c10i_scalar_to_double(&value);
}

const double *values_of(c10l_tensor *tensor) {
    CHECK(tensor);
    double *values = c10l_data(MADE(c10i_tensor_new(&tensor->numel, 1, C10L_FLOAT64, C10L_CPU)));
    for (int64_t i = 0; i < tensor->numel; i++)
        values[i] = value_at(tensor, i);
    return values;
}

/* -1 if there is none. */
static int64_t first_difference(const c10l_tensor *a, const c10l_tensor *b) {
    for (int64_t i = 0; i < a->numel; i++) {
        if (memcmp(element_at(a, i), element_at(b, i), (size_t)c10i_item_size(a->dtype)) != 0 &&
            !(isnan(value_at(a, i)) && isnan(value_at(b, i))))
            return i;
    }
    return -1;
}

bool same_bits(c10l_tensor *a, c10l_tensor *b) {
    return a && b && a->dtype == b->dtype && c10i_same_shape(a, b) && first_difference(a, b) < 0;
}

void test_check_values(const char *file, int line, c10l_tensor *tensor, const double *expected,
                       int64_t count) {
    test_check_eq(file, line, "the number of elements", c10l_numel(tensor), count);
    for (int64_t i = 0; i < count; i++) {
        const double value = value_at(tensor, i);
        if (value != expected[i] && !(isnan(value) && isnan(expected[i])))
            test_fail(file, line, "element %" PRId64 " is %.17g, expected %.17g", i, value,
                      expected[i]);
    }
}

void test_check_shape(const char *file, int line, const c10l_tensor *tensor, const int64_t *sizes,
                      int64_t ndim) {
    if (!tensor || !c10i_has_shape(tensor, sizes, ndim))
        test_fail(file, line, "the shape is %s, expected %s",
                  tensor ? c10i_format_shape(tensor).chars : "missing",
                  c10i_format_ints(sizes, ndim).chars);
}

static c10l_tensor *compute_with(c10i_isa isa, int32_t threads, test_computation compute,
                                 void *context) {
    const int32_t threads_before = c10l_get_num_threads();
    c10i_cpu_select(isa);
    c10l_set_num_threads(threads);
    c10l_tensor *result = compute(context);
    c10l_set_num_threads(threads_before);
    c10i_cpu_select(c10i_isa_choose());
    return result;
}

c10l_tensor *test_check_everywhere(const char *file, int line, test_computation compute,
                                   void *context) {
    const c10i_isa reference = first_instruction_set();
    c10l_tensor *expected =
        test_made(file, line, "the computation", compute_with(reference, 1, compute, context));
    for (c10i_isa isa = c10i_max(reference, C10I_ISA_DEFAULT + 1); isa < C10I_ISA_COUNT; isa++) {
        for (int32_t threads = isa == reference ? 3 : 1; threads <= 3 && c10i_isa_supported(isa);
             threads += 2) {
            c10l_tensor *actual = compute_with(isa, threads, compute, context);
            test_check_shape(file, line, actual, expected->sizes, expected->ndim);
            test_check_eq(file, line, "the dtype", actual->dtype, expected->dtype);
            const int64_t at = first_difference(actual, expected);
            if (at >= 0)
                test_fail(file, line,
                          "%s on %d threads has %a at %" PRId64 " of %s; portable has %a",
                          c10i_isa_name(isa), threads, value_at(actual, at), at,
                          c10i_format_shape(actual).chars, value_at(expected, at));
            c10l_release(actual);
        }
    }
    return expected;
}
