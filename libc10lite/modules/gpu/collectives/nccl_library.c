/* Binds the functions of NCCL or RCCL. */
#include "collectives/nccl_library.h"

#include "vendor/library.h"

#include <pthread.h>

nccl_library nccl;

static bool bind_functions(vendor_search *search) {
    const struct {
        const char *name;
        void *function;
    } symbols[] = {
        {"ncclGetErrorString", &nccl.describe_result},
        {"ncclGetLastError", &nccl.last_warning},
        {"ncclGetUniqueId", &nccl.make_id},
        {"ncclCommInitRank", &nccl.open},
        {"ncclCommDestroy", &nccl.destroy},
        {"ncclCommAbort", &nccl.abort},
        {"ncclCommGetAsyncError", &nccl.get_async_error},
        {"ncclGroupStart", &nccl.start_group},
        {"ncclGroupEnd", &nccl.end_group},
        {"ncclAllReduce", &nccl.all_reduce},
        {"ncclReduce", &nccl.reduce},
        {"ncclBroadcast", &nccl.broadcast},
        {"ncclReduceScatter", &nccl.reduce_scatter},
        {"ncclAllGather", &nccl.all_gather},
        {"ncclSend", &nccl.send},
        {"ncclRecv", &nccl.receive},
    };
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        if (!vendor_look_up(search, symbols[i].name, symbols[i].function))
            return false;
    }
    return true;
}

/* These are set once, by look_for_library. */
static vendor_search outcome = {.library = &vendor_collectives, .bind = bind_functions};
static bool is_found;

static void look_for_library(void) {
    is_found = vendor_find_library(&outcome);
}

c10l_status nccl_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_for_library);
    if (is_found)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "'nccl' needs %s 2.13 or later, whose file %s can name: %s",
                     vendor_collectives.name, vendor_collectives.variable, outcome.failure);
}

/* A result's own text is general. The warning has the cause, but may be that of an earlier call. */
c10l_status nccl_check(int result, const char *call) {
    if (result == NCCL_SUCCESS)
        return C10L_OK;
    const char *warning = nccl.last_warning(NULL);
    const bool has_warning = warning && warning[0];
    return c10l_fail(C10L_ERROR_RUNTIME, "%s: %s (%s error %d)%s%s", call,
                     nccl.describe_result(result), vendor_collectives.name, result,
                     has_warning ? "; its last warning: " : "", has_warning ? warning : "");
}
