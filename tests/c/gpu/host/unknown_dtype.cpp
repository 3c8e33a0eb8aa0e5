/* Shows the module one of the library's dtypes under a number that it does not know, as a dtype
 * that is added later would be. The linker sends the module's calls that take or give a dtype here.
 */
#include <array>
#include <atomic>
#include <c10lite/c10lite.h>
#include <cstring>
#include <utility>

namespace {

constexpr c10l_dtype UNKNOWN = C10L_KNOWN_DTYPE_COUNT;
constexpr size_t MAX_KERNELS = 384;

std::atomic<c10l_dtype> hidden{C10L_DTYPE_INVALID};

c10l_dtype for_module(c10l_dtype dtype) {
    return dtype >= 0 && dtype == hidden ? UNKNOWN : dtype;
}

c10l_dtype for_library(c10l_dtype dtype) {
    return dtype == UNKNOWN ? hidden.load() : dtype;
}

c10l_device_kernel kernels[MAX_KERNELS];
size_t kernel_count;

c10l_status call_with_unknown_dtype(c10l_device_kernel kernel, const c10l_plan *plan,
                                    const void *args) {
    if (hidden < 0)
        return kernel(plan, args);
    c10l_plan shown = *plan;
    shown.dtype = for_module(plan->dtype);
    shown.result_dtype = for_module(plan->result_dtype);
    for (c10l_dtype &dtype : shown.iter.dtypes)
        dtype = for_module(dtype);
    return kernel(&shown, args);
}

/* A kernel has no context, so each registered one gets an instance of this. */
template <size_t NUMBER> c10l_status trampoline(const c10l_plan *plan, const void *args) {
    return call_with_unknown_dtype(kernels[NUMBER], plan, args);
}

template <size_t... NUMBERS> constexpr auto make_trampolines(std::index_sequence<NUMBERS...>) {
    return std::array<c10l_device_kernel, MAX_KERNELS>{trampoline<NUMBERS>...};
}

/* NULL on failure. */
c10l_device_kernel trampoline_for(c10l_device_kernel kernel) {
    static constexpr auto trampolines = make_trampolines(std::make_index_sequence<MAX_KERNELS>{});
    size_t number = 0;
    while (number < kernel_count && kernels[number] != kernel)
        number++;
    if (number == MAX_KERNELS) {
        c10l_fail(C10L_ERROR_RUNTIME, "raise MAX_KERNELS in " __FILE__);
        return nullptr;
    }
    if (number == kernel_count)
        kernels[kernel_count++] = kernel;
    return trampolines[number];
}

} // namespace

/* For tests: from now on, the module does not know the dtype of that name. */
extern "C" __attribute__((visibility("default"))) void host_cuda_hide_dtype(const char *name) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        if (strcmp(c10l_dtype_name(dtype), name) == 0)
            hidden = dtype;
    }
}

/* Declares the library's function, and begins the definition of the one that the module gets. */
#define WRAP(name, ...)                                                                            \
    extern "C" decltype(name) __real_##name;                                                       \
    extern "C" auto __wrap_##name(__VA_ARGS__)

WRAP(c10l_register_device_kernel, c10l_device_type type, const char *op,
     c10l_device_kernel kernel) {
    kernel = trampoline_for(kernel);
    return kernel ? __real_c10l_register_device_kernel(type, op, kernel) : c10l_last_error();
}

WRAP(c10l_register_internal_kernel, c10l_device_type type, const char *schema,
     c10l_device_kernel kernel) {
    kernel = trampoline_for(kernel);
    return kernel ? __real_c10l_register_internal_kernel(type, schema, kernel) : c10l_last_error();
}

WRAP(c10l_tensor_dtype, const c10l_tensor *tensor) {
    return for_module(__real_c10l_tensor_dtype(tensor));
}

WRAP(c10l_dtype_size, c10l_dtype dtype) {
    return __real_c10l_dtype_size(for_library(dtype));
}

WRAP(c10l_dtype_is_floating_point, c10l_dtype dtype) {
    return __real_c10l_dtype_is_floating_point(for_library(dtype));
}

WRAP(c10l_dtype_is_signed, c10l_dtype dtype) {
    return __real_c10l_dtype_is_signed(for_library(dtype));
}

WRAP(c10l_element_load, const void *element, c10l_dtype dtype) {
    return __real_c10l_element_load(element, for_library(dtype));
}

WRAP(c10l_element_store, void *element, c10l_dtype dtype, const c10l_scalar *value) {
    __real_c10l_element_store(element, for_library(dtype), value);
}

WRAP(c10l_plan_contiguous, c10l_tensor *tensor, c10l_dtype dtype) {
    return __real_c10l_plan_contiguous(tensor, for_library(dtype));
}

WRAP(c10l_plan_scratch, const c10l_plan *plan, const int64_t *sizes, int64_t ndim,
     c10l_dtype dtype) {
    return __real_c10l_plan_scratch(plan, sizes, ndim, for_library(dtype));
}
