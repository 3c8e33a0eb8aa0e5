/* Copying with broadcasting and conversion, and filling, both as loops for c10i_map. */
#include "cpu/driver/block.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/map.h"
#include "cpu_kernels.h"
#include "tensor/scalar.h"
#include "tensor/tensor.h"

#include <stdalign.h>

static void cast_loop(void *out, const void *const *in, const void *constants, int64_t count) {
    const c10l_dtype *dtypes = constants;
    c10i_cast(out, dtypes[0], in[0], dtypes[1], count);
}

c10l_status c10i_cpu_copy_on_device(const c10l_plan *plan, const c10l_copy_on_device_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self, args->src));
    const c10l_dtype to = args->self->dtype;
    const c10l_dtype from = args->src->dtype;
    return c10i_map(&(c10i_map_job){
        .iter = &plan->iter,
        .loop = cast_loop,
        .constants = plan->iter.dtypes,
        .loop_dtypes = {to, from},
        .via_dtypes = {to, from},
    });
}

typedef struct fill_value {
    alignas(C10I_MAX_ITEM_SIZE) char bytes[C10I_MAX_ITEM_SIZE];
    int64_t size;
} fill_value;

static void fill_loop(void *out, const void *const *in, const void *constants, int64_t count) {
    (void)in;
    const fill_value *value = constants;
    c10i_copy_block((c10i_block){out, value->size, 0}, (c10i_block){(char *)value->bytes, 0, 0},
                    count, 1, value->size);
}

c10l_status c10i_cpu_fill(const c10l_plan *plan, const c10l_fill_args *args) {
    C10I_TRY(c10i_check_among(plan->dtype, C10I_CPU_STORABLE));
    fill_value value = {.size = c10i_item_size(plan->dtype)};
    c10i_scalar_store(value.bytes, plan->dtype, &args->value);
    return c10i_map(&(c10i_map_job){
        .iter = &plan->iter,
        .loop = fill_loop,
        .constants = &value,
        .loop_dtypes = {plan->dtype},
        .via_dtypes = {plan->dtype},
    });
}
