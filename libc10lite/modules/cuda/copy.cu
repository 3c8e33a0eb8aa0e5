/* A first version: same dtype only. */
#include "launch.cuh"

#include <string.h>

struct Item {
    char bytes[16];
};

static __global__ void copy_items(c10l_iter iter, Item value, bool fills, int size) {
    for (int64_t i = first_task(); i < iter.numel; i += task_stride()) {
        int64_t to = 0, from = 0, rest = i;
        for (int d = 0; d < iter.ndim; rest /= iter.sizes[d++]) {
            to += rest % iter.sizes[d] * iter.strides[d][0];
            from += fills ? 0 : rest % iter.sizes[d] * iter.strides[d][1];
        }
        for (int k = 0; k < size; k++)
            iter.data[0][to + k] = fills ? value.bytes[k] : iter.data[1][from + k];
    }
}

static c10l_status copy(const c10l_plan *plan, const c10l_copy_on_device_args *) {
    if (plan->iter.dtypes[0] != plan->iter.dtypes[1] || plan->host_operands)
        return C10L_DECLINED;
    return launch(plan, copy_items, blocks_for(plan, plan->iter.numel, 256), 256, plan->iter,
                  Item{}, false, static_cast<int>(c10l_dtype_size(plan->dtype)));
}

static c10l_status fill(const c10l_plan *plan, const c10l_fill_args *args) {
    alignas(16) Item value = {};
    c10l_element_store(value.bytes, plan->dtype, &args->value);
    return launch(plan, copy_items, blocks_for(plan, plan->iter.numel, 256), 256, plan->iter, value,
                  true, static_cast<int>(c10l_dtype_size(plan->dtype)));
}

c10l_status cuda_register_copy(void) {
    return register_kernels({{"copy_on_device_", untyped<copy>}, {"fill_", untyped<fill>}});
}
