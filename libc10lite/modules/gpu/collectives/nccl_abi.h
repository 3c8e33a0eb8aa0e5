/* What we use of NCCL 2.13 and later, so that building needs no header of it. RCCL has the same
 * names and values. Its enums are ints. */
#pragma once

#include "vendor/api.h"

typedef struct ncclComm *nccl_handle;

typedef struct nccl_id {
    char bytes[128];
} nccl_id;

enum {
    NCCL_SUCCESS = 0,
    NCCL_UNHANDLED_CUDA_ERROR = 1,
    NCCL_SYSTEM_ERROR = 2,
    NCCL_INVALID_ARGUMENT = 4,
    NCCL_INVALID_USAGE = 5,
    NCCL_REMOTE_ERROR = 6,
    NCCL_IN_PROGRESS = 7,
};

enum { NCCL_SUM = 0, NCCL_PROD = 1, NCCL_MAX = 2, NCCL_MIN = 3, NCCL_AVG = 4 };

enum {
    NCCL_INT8 = 0,
    NCCL_UINT8 = 1,
    NCCL_INT32 = 2,
    NCCL_UINT32 = 3,
    NCCL_INT64 = 4,
    NCCL_UINT64 = 5,
    NCCL_FLOAT16 = 6,
    NCCL_FLOAT32 = 7,
    NCCL_FLOAT64 = 8,
    NCCL_BFLOAT16 = 9,
};

/* The type of each function is named after its symbol. */
typedef const char *ncclGetErrorString_type(int result);
typedef const char *ncclGetLastError_type(nccl_handle handle);
typedef int ncclGetUniqueId_type(nccl_id *id);
typedef int ncclCommInitRank_type(nccl_handle *handle, int size, nccl_id id, int rank);
typedef int ncclCommDestroy_type(nccl_handle handle);
typedef int ncclCommAbort_type(nccl_handle handle);
typedef int ncclCommGetAsyncError_type(nccl_handle handle, int *result);
typedef int ncclGroupStart_type(void);
typedef int ncclGroupEnd_type(void);

typedef int ncclAllReduce_type(const void *from, void *to, size_t count, int type, int op,
                               nccl_handle handle, cudaStream_t stream);
typedef int ncclReduce_type(const void *from, void *to, size_t count, int type, int op, int root,
                            nccl_handle handle, cudaStream_t stream);
typedef int ncclBroadcast_type(const void *from, void *to, size_t count, int type, int root,
                               nccl_handle handle, cudaStream_t stream);

/* Their count is that of one rank's part. */
typedef int ncclReduceScatter_type(const void *from, void *to, size_t count, int type, int op,
                                   nccl_handle handle, cudaStream_t stream);
typedef int ncclAllGather_type(const void *from, void *to, size_t count, int type,
                               nccl_handle handle, cudaStream_t stream);

typedef int ncclSend_type(const void *from, size_t count, int type, int peer, nccl_handle handle,
                          cudaStream_t stream);
typedef int ncclRecv_type(void *to, size_t count, int type, int peer, nccl_handle handle,
                          cudaStream_t stream);
