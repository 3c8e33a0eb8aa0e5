/* Copies between two devices, whether they go directly or through the host. */
#include "device/registry.h"
#include "device/suite/fixture.h"

#include <stdio.h>

/* Asking also connects the two, which must not be left until a stream is held. */
static bool go_directly(int32_t from, int32_t to) {
    const c10l_backend *backend = c10i_backend(tested_type());
    if (backend->reaches_peer && backend->reaches_peer(from, to))
        return true;
    puts("skipped, since it needs peer access: the order of a direct copy");
    return false;
}

TWO_DEVICE_TEST(a_copy_to_another_device_converts_between_any_dtypes) {
    for (c10l_dtype from = 0; from < C10L_KNOWN_DTYPE_COUNT; from++) {
        for (c10l_dtype to = 0; to < C10L_KNOWN_DTYPE_COUNT; to++) {
            if (c10l_dtype_is_complex(from) && !c10l_dtype_is_complex(to))
                continue; /* which warns */
            C10L_SCOPED(c10l_scope_begin());
            c10l_tensor *host = counting(from, INTS(5));
            c10l_tensor *source = moved_to(host, device_at(to % 2));
            c10l_tensor *copy = MADE(c10l_to_device(source, to, device_at(1 - to % 2), false));
            CHECK(same_bits(on_host(copy), MADE(c10l_to_device(host, to, C10L_CPU, false))));
        }
    }
}

TWO_DEVICE_TEST(a_copy_to_another_device_broadcasts_and_checks_the_shapes) {
    c10l_tensor *row = floats_on(0, REALS(1, 2));
    c10l_tensor *whole = MADE(c10l_zeros_with(INTS(2, 3), C10L_INT32, device_at(1)));
    CHECK_OK(c10l_copy_(MADE(c10l_t(whole)), row));
    CHECK_VALUES(on_host(whole), 1, 1, 1, 2, 2, 2);
    c10l_tensor *with_gaps = MADE(c10l_slice(whole, 1, 0, 3, 2));
    CHECK_OK(c10l_copy_(with_gaps, row));
    CHECK_VALUES(on_host(whole), 1, 1, 2, 1, 2, 2);
    CHECK_OK(c10l_copy_(with_gaps, MADE(c10l_select(row, 0, 1))));
    CHECK_VALUES(on_host(whole), 2, 1, 2, 2, 2, 2);

    c10l_tensor *empty = MADE(c10l_empty_with(INTS(0, 2), C10L_FLOAT32, device_at(1)));
    CHECK_OK(c10l_copy_(empty, row));
    CHECK_EQ(c10l_numel(moved_to(empty, device_at(0))), 0);
    CHECK_ERROR(c10l_copy_(whole, row), C10L_ERROR_RUNTIME, "[2]");
    CHECK_ERROR(c10l_copy_(empty, floats_on(0, REALS(1, 2, 3))), C10L_ERROR_RUNTIME, "[3]");
    c10l_tensor *one_place = MADE(c10l_expand(floats_on(1, REALS(0)), INTS(2)));
    CHECK_ERROR(c10l_copy_(one_place, row), C10L_ERROR_RUNTIME, "");
    CHECK_VALUES(on_host(whole), 2, 1, 2, 2, 2, 2);
}

/* Each stream writes its side before the copy and uses it afterwards. A stride of 2 takes both
 * sides through a dense temporary. */
static void check_order(int32_t from, int32_t held, int64_t stride) {
    C10L_SCOPED(c10l_scope_begin());
    const c10l_stream streams[] = {side_stream(0), side_stream(1)};
    C10L_SCOPED(c10l_stream_begin(streams[0]));
    C10L_SCOPED(c10l_stream_begin(streams[1]));
    c10l_tensor *source =
        MADE(c10l_slice(floats_on(from, REALS(0, 0, 0)), 0, 0, stride + 1, stride));
    c10l_tensor *target =
        MADE(c10l_slice(floats_on(1 - from, REALS(0, 0, 0)), 0, 0, stride + 1, stride));

    c10l_tensor *flag = hold(streams[held]);
    CHECK_OK(c10l_fill_(source, C10L_INT(1)));
    CHECK_OK(c10l_fill_(target, C10L_INT(2)));
    c10l_tensor *before = MADE(c10l_add(target, target));
    CHECK_OK(c10l_stream_synchronize(streams[1 - held]));
    CHECK_OK(c10l_copy_(target, source));
    /* So the call has not waited, and the stream that is not held waits for the other. */
    CHECK(!is_idle(streams[0]) && !is_idle(streams[1]));
    CHECK_OK(c10l_fill_(source, C10L_INT(3)));
    c10l_tensor *after = MADE(c10l_add(target, target));
    let_go(flag);
    CHECK_VALUES(on_host(before), 4, 4);
    CHECK_VALUES(on_host(after), 2, 2);
}

TWO_DEVICE_TEST(a_direct_copy_is_in_order_with_the_streams_of_both_devices) {
    for (int32_t from = 0; from < 2 && go_directly(from, 1 - from); from++) {
        for (int32_t held = 0; held < 2; held++) {
            check_order(from, held, 1);
            check_order(from, held, 2);
        }
    }
}
