/* The suite that every back end must pass. C10LITE_TEST_DEVICE names its type,
 * which is sim by default. The back end supplies the op TYPE::hold(Tensor flag, Device device),
 * which stalls the current stream until a pinned flag is set. So a missing wait fails every time.
 */
#pragma once

#include "support/test.h"

/* A case that starts and ends with empty caches, and checks that nothing stays allocated. */
#define DEVICE_TEST(name) TEST_ON_DEVICES(name, 1)

/* The same for one that is reported as skipped on a machine with one device. */
#define TWO_DEVICE_TEST(name) TEST_ON_DEVICES(name, 2)

#define TEST_ON_DEVICES(name, count)                                                               \
    static void name##_body(void);                                                                 \
    TEST(name) {                                                                                   \
        run_on_clean_devices(#name, name##_body, count);                                           \
    }                                                                                              \
    static void name##_body(void)

void run_on_clean_devices(const char *name, void (*body)(void), int32_t devices);

/* 1, or 0 if there is only one device. */
int32_t other_index(void);

c10l_device_type tested_type(void);
c10l_device device_at(int32_t index);
c10l_stream side_stream(int32_t index);
c10l_memory_stats stats_of(int32_t index);

/* These are deferred. */
c10l_tensor *moved_to(c10l_tensor *tensor, c10l_device device);
c10l_tensor *floats_on(int32_t index, const double *values, int64_t count);
c10l_tensor *on_host(c10l_tensor *tensor);

/* Leaves room in the caches for small tensors on a stream, and for a few pinned ones. */
void warm_caches(c10l_stream stream);

/* Stalls a stream until the result is let go. A driver may wait for that stream in any call that
 * allocates or frees, so this first warms the caches for it and for its device's current stream. A
 * case warms those of any other stream that allocates meanwhile. */
c10l_tensor *hold(c10l_stream stream);
void let_go(c10l_tensor *flag);

bool is_idle(c10l_stream stream);
