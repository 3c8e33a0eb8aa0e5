#include "device/suite/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const char *tested_name(void) {
    const char *name = getenv("C10LITE_TEST_DEVICE");
    return name ? name : "sim";
}

c10l_device_type tested_type(void) {
    const c10l_device device = c10l_device_parse(tested_name());
    CHECK(device >= 0);
    return c10l_device_get_type(device);
}

c10l_device device_at(int32_t index) {
    return c10l_device_make(tested_type(), index);
}

c10l_stream side_stream(int32_t index) {
    const c10l_stream stream = c10l_stream_from_pool(device_at(index), 0);
    CHECK(stream >= 0);
    return stream;
}

c10l_memory_stats stats_of(int32_t index) {
    c10l_memory_stats stats;
    CHECK_OK(c10l_device_memory_stats(device_at(index), &stats));
    return stats;
}

int32_t other_index(void) {
    return c10l_device_count(tested_type()) > 1;
}

void run_on_clean_devices(const char *name, void (*body)(void), int32_t devices) {
    allow_lasting_allocations(); /* the module, and the threads of backward */
    CHECK(c10l_device_count(tested_type()) > 0);
    if (devices > other_index() + 1) {
        printf("skipped, since it needs two devices: %s\n", name);
        return;
    }
    {
        C10L_SCOPED(c10l_snapshot_begin(MADE(c10l_snapshot_take())));
        C10L_SCOPED(c10l_scope_begin());
        body();
    }
    CHECK_OK(c10l_empty_cache(tested_type()));
    c10l_memory_stats pinned;
    CHECK_OK(c10l_pinned_memory_stats(tested_type(), &pinned));
    CHECK_EQ(pinned.reserved_bytes.current, 0);
    for (int32_t index = 0; index <= other_index(); index++) {
        CHECK_OK(c10l_device_synchronize(device_at(index)));
        CHECK_EQ(stats_of(index).reserved_bytes.current, 0);
    }
}

c10l_tensor *moved_to(c10l_tensor *tensor, c10l_device device) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, device, false));
}

c10l_tensor *floats_on(int32_t index, const double *values, int64_t count) {
    return moved_to(vector_of(C10L_FLOAT32, values, count), device_at(index));
}

c10l_tensor *on_host(c10l_tensor *tensor) {
    return moved_to(tensor, C10L_CPU);
}

void warm_caches(c10l_stream stream) {
    enum { PINNED_TENSORS = 8 };
    C10L_SCOPED(c10l_stream_begin(stream));
    C10L_SCOPED(c10l_scope_begin());
    MADE(c10l_empty_with(INTS(1), C10L_UINT8, c10l_stream_device(stream)));
    for (int i = 0; i < PINNED_TENSORS; i++)
        MADE(c10l_pin_memory(counting(C10L_UINT8, INTS(1)), tested_type()));
}

c10l_tensor *hold(c10l_stream stream) {
    warm_caches(stream);
    warm_caches(c10l_current_stream(c10l_stream_device(stream)));
    C10L_SCOPED(c10l_stream_begin(stream));
    c10l_tensor *zero = MADE(c10l_full_with((int64_t[]){0}, 0, C10L_INT(0), C10L_INT32, C10L_CPU));
    c10l_tensor *flag = MADE(c10l_pin_memory(zero, tested_type()));
    char name[64];
    snprintf(name, sizeof name, "%s::hold", tested_name());
    const c10l_value args[] = {{.tag = C10L_TAG_TENSOR, .tensor = flag},
                               {.tag = C10L_TAG_DEVICE, .integer = c10l_stream_device(stream)}};
    CHECK_OK(c10l_op_call(c10l_op_find(name), args, 2, NULL));
    return flag;
}

void let_go(c10l_tensor *flag) {
    __atomic_store_n((int32_t *)c10l_data(flag), 1, __ATOMIC_RELEASE);
}

bool is_idle(c10l_stream stream) {
    bool is_done;
    CHECK_OK(c10l_stream_query(stream, &is_done));
    return is_done;
}
