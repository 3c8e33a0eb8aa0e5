/* Opening NCCL or RCCL, and translating its errors. */
#pragma once

#include "collectives/nccl_abi.h"

typedef struct nccl_library {
    ncclGetErrorString_type *describe_result;
    ncclGetLastError_type *last_warning;
    ncclGetUniqueId_type *make_id;
    ncclCommInitRank_type *open;
    ncclCommDestroy_type *destroy;
    ncclCommAbort_type *abort;
    ncclCommGetAsyncError_type *get_async_error;
    ncclGroupStart_type *start_group;
    ncclGroupEnd_type *end_group;
    ncclAllReduce_type *all_reduce;
    ncclReduce_type *reduce;
    ncclBroadcast_type *broadcast;
    ncclReduceScatter_type *reduce_scatter;
    ncclAllGather_type *all_gather;
    ncclSend_type *send;
    ncclRecv_type *receive;
} nccl_library;

/* The first call looks for the library. */
c10l_status nccl_load(void);

/* It is set, for good, once nccl_load has succeeded. */
extern nccl_library nccl;

/* Turns a call's result into ours. */
c10l_status nccl_check(int result, const char *call);
