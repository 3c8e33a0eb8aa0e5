/* The kernel's side of runtime/index_error.h: checking an index against its bounds. */
#pragma once

#include "device/launch.cuh"
#include "runtime/index_error.h"

struct IndexCheck {
    cuda_index_error *record;
    const char *op;

    /* Reports a bad index, for which the caller then skips the element. */
    __device__ bool accepts(int64_t index, int64_t size) const {
        if (index >= 0 && index < size)
            return true;
        volatile cuda_index_error *report = record;
        report->index = index;
        report->size = size;
        report->op = op;
        __threadfence_system(); /* the host sees the fields before the flag */
        report->is_set = 1;
        return false;
    }
};

/* `op` lives forever. */
inline c10l_status make_index_check(const c10l_plan *plan, const char *op, IndexCheck *check) {
    const OnDevice device(plan);
    CUDA_TRY(device.status());
    *check = {cuda_index_error_of(device_index_of(plan)), op};
    return check->record ? C10L_OK : c10l_last_error();
}
