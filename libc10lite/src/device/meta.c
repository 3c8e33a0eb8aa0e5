/* The meta back end, which allocates nothing and copies nothing. */
#include "device/meta.h"

c10l_status c10i_fail_no_data(void) {
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "a meta tensor has no data to read");
}

static int32_t meta_device_count(void) {
    return 1;
}

static c10l_status meta_allocate(int32_t index, size_t bytes, void **data) {
    (void)index, (void)bytes;
    *data = NULL;
    return C10L_OK;
}

static void meta_deallocate(int32_t index, void *data, size_t bytes) {
    (void)index, (void)data, (void)bytes;
}

static c10l_status meta_copy(int32_t index, void *stream, c10l_copy_kind kind, void *to,
                             const void *from, size_t bytes) {
    (void)index, (void)stream, (void)to, (void)from, (void)bytes;
    return kind == C10L_COPY_TO_HOST ? c10i_fail_no_data() : C10L_OK;
}

const c10l_backend c10i_meta_backend = {
    .struct_size = sizeof(c10l_backend),
    .name = "meta",
    .device_count = meta_device_count,
    .allocate = meta_allocate,
    .deallocate = meta_deallocate,
    .copy = meta_copy,
};
