/* The record of a bad index that each device has, made at its first use and never freed. */
#include "runtime/index_error.h"

#include "runtime/runtime.h"

#include <stdatomic.h>
#include <string.h>

static _Atomic(cuda_index_error *) records[C10L_MAX_DEVICES];

cuda_index_error *cuda_index_error_of(int32_t index) {
    cuda_index_error *record = records[index];
    if (record)
        return record;
    const unsigned flags = cudaHostAllocPortable | cudaHostAllocMapped;
    if (cuda_check(cudaHostAlloc((void **)&record, sizeof *record, flags), "cudaHostAlloc") !=
        C10L_OK)
        return NULL;
    memset(record, 0, sizeof *record);
    if (!atomic_compare_exchange_strong(&records[index], &(cuda_index_error *){NULL}, record))
        cudaFreeHost(record);
    return records[index];
}

c10l_status cuda_raise_index_error(int32_t index) {
    cuda_index_error *record = records[index];
    /* Acquire: a kernel sets the flag last, after a fence. */
    if (!record || !__atomic_exchange_n(&record->is_set, 0, __ATOMIC_ACQUIRE))
        return C10L_OK;
    if (record->size == CUDA_BAD_VALUE)
        return c10l_fail(C10L_ERROR_RUNTIME, "an earlier %s on cuda:%d failed at element %lld",
                         record->op, index, record->index);
    return c10l_fail(
        C10L_ERROR_INDEX,
        "an earlier %s on cuda:%d had the index %lld, which is out of range for size %lld",
        record->op, index, record->index, record->size);
}
