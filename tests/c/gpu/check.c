/* Runs a computation on the CPU and on a CUDA device, and compares the results. */
#include "gpu/check.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const c10l_dtype float_dtypes[3] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16};

c10l_device cuda_device(void) {
    allow_lasting_allocations(); /* the module and its caches */
    const int32_t count = c10l_device_count(C10L_DEVICE_TYPE_CUDA);
    CHECK(count > 0);
    return c10l_device_make(C10L_DEVICE_TYPE_CUDA, count - 1);
}

void *fixture_variable(const char *setting, const char *name) {
    const char *path = getenv(setting);
    if (!path || !strstr(path, "/gpu/host/"))
        return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    CHECK(library);
    void *variable = dlsym(library, name);
    CHECK(variable);
    dlclose(library);
    return variable;
}

double tolerance_of(c10l_dtype dtype) {
    if (dtype == C10L_FLOAT32)
        return 1e-6;
    return dtype == C10L_FLOAT16 ? 1e-3 : dtype == C10L_BFLOAT16 ? 8e-3 : 0;
}

/* Its storage ends with its last element, so that an overrun leaves the allocation. */
static c10l_tensor *copy_on(c10l_tensor *tensor, c10l_device device) {
    if (tensor == C10L_NONE || c10l_is_number(tensor))
        return tensor;
    const int64_t ndim = c10l_dim(tensor);
    const int64_t offset = c10l_storage_offset(tensor);
    int64_t end = c10l_numel(tensor) > 0 ? offset + 1 : 0;
    for (int64_t d = 0; d < ndim && end > 0; d++)
        end += (c10l_size(tensor, d) - 1) * c10l_stride(tensor, d);
    c10l_tensor *flat =
        MADE(c10l_as_strided(MADE(c10l_detach(tensor)), INTS(end), INTS(1), (int64_t[]){0}));
    flat = MADE(c10l_to_device(flat, C10L_DTYPE_AUTO, device, true));
    c10l_tensor *copy =
        MADE(c10l_as_strided(flat, c10l_sizes(tensor), ndim, c10l_strides(tensor), ndim, &offset));
    CHECK_OK(c10l_set_requires_grad(copy, c10l_requires_grad(tensor)));
    return copy;
}

static c10l_tensor *run_on(c10l_device device, device_computation compute, const void *context,
                           c10l_tensor *const *inputs, int64_t count) {
    C10L_SCOPED(c10l_stream_begin(c10l_stream_from_pool(device, 0)));
    /* The current device is another, so a kernel that went by that would fail. */
    C10L_SCOPED(c10l_device_begin(c10l_device_make(C10L_DEVICE_TYPE_CUDA, 0)));
    c10l_tensor *copies[MOST_INPUTS];
    CHECK(count <= MOST_INPUTS);
    for (int64_t i = 0; i < count; i++)
        copies[i] = copy_on(inputs[i], device);
    const c10l_fallback_policy policy = c10l_get_fallback_policy();
    CHECK_OK(c10l_set_fallback_policy(C10L_FALLBACK_ERROR));
    c10l_tensor *result = compute(copies, context);
    CHECK(result && c10l_tensor_device(result) == device);
    CHECK_OK(c10l_set_fallback_policy(policy));
    return MADE(c10l_to_device(MADE(c10l_detach(result)), C10L_DTYPE_AUTO, C10L_CPU, false));
}

static bool is_near(double actual, double expected, double tolerance) {
    if (!isfinite(expected) || !isfinite(actual))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabs(actual - expected) <= tolerance * fmax(1, fabs(expected));
}

c10l_tensor *check_like_cpu(const char *file, int line, double tolerance,
                            device_computation compute, const void *context,
                            c10l_tensor *const *inputs, int64_t count) {
    c10l_tensor *actual = NULL;
    {
        C10L_SCOPED(c10l_scope_begin());
        const c10l_device device = cuda_device();
        c10l_tensor *expected = run_on(C10L_CPU, compute, context, inputs, count);
        actual = c10l_retain(run_on(device, compute, context, inputs, count));
        test_check_shape(file, line, actual, c10l_sizes(expected), c10l_dim(expected));
        test_check_eq(file, line, "the dtype", c10l_tensor_dtype(actual),
                      c10l_tensor_dtype(expected));
        const double *found = values_of(actual);
        const double *wanted = values_of(expected);
        for (int64_t i = 0; i < c10l_numel(actual); i++) {
            if (!is_near(found[i], wanted[i], tolerance))
                test_fail(file, line, "element %" PRId64 " of %s is %.9g, but on the CPU %.9g", i,
                          c10l_dtype_name(c10l_tensor_dtype(actual)), found[i], wanted[i]);
        }
        if (!c10l_dtype_is_floating_point(c10l_tensor_dtype(actual)) &&
            !same_bits(actual, expected))
            test_fail(file, line, "the results differ in bits that a double does not hold");
    }
    return MADE(actual);
}
