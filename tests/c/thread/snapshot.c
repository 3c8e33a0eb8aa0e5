#include "device/registry.h"
#include "support/test.h"
#include "thread/guard.h"

#include <float.h>
#include <pthread.h>

static c10l_device last_device(void) {
    return c10l_device_make(C10L_DEVICE_TYPE_CUDA, C10L_MAX_DEVICES - 1);
}

static bool flushes(void) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *tiny = MADE(c10l_full(INTS(1 << 18), C10L_FLOAT(FLT_MIN)));
    c10l_tensor *halved = MADE(c10l_mul_scalar(tiny, C10L_FLOAT(0.5)));
    const uint32_t *bits = c10l_data(halved);
    for (int64_t i = 1; i < c10l_numel(halved); i++)
        CHECK(bits[i] == bits[0]);
    return bits[0] == 0;
}

static void check_state(bool changed) {
    CHECK_EQ(c10l_is_inference_mode_enabled(), changed);
    CHECK_EQ(c10l_is_multithreading_enabled(), !changed);
    CHECK_EQ(c10l_is_key_included(C10L_KEY_USER3), changed);
    CHECK_EQ(c10l_is_key_excluded(C10L_KEY_USER1), changed);
    CHECK_EQ(c10l_current_device(C10L_DEVICE_TYPE_CUDA), changed ? 5 : 0);
    CHECK_EQ(c10i_current_stream(last_device()), changed ? 40000 : 0);
    CHECK_EQ(c10i_current_stream(c10l_device_make(C10L_DEVICE_TYPE_CUDA, 14)), 0);
    CHECK_EQ(c10l_is_flush_denormal_enabled(), changed);
    CHECK_EQ(flushes(), changed);
}

static c10l_status check_state_in_range(void *changed, int64_t begin, int64_t end) {
    (void)begin, (void)end;
    check_state(changed != NULL);
    return C10L_OK;
}

static void *apply_elsewhere(void *snapshot) {
    check_state(false);
    const c10l_guard guard = c10l_snapshot_begin(snapshot);
    check_state(true);
    CHECK_OK(c10l_parallel_for(0, 12, 1, check_state_in_range, snapshot));
    CHECK_OK(c10l_guard_end(guard));
    check_state(false);
    CHECK_OK(c10l_parallel_for(0, 12, 1, check_state_in_range, NULL));
    return NULL;
}

TEST(a_snapshot_holds_all_of_the_state) {
    allow_lasting_allocations(); /* the workers' own state */
    const c10l_guard undo = c10l_snapshot_begin(MADE(c10l_snapshot_take()));
    const c10l_guard mode = c10l_inference_mode_begin(true);
    CHECK_OK(c10l_set_key_included(C10L_KEY_USER3, true));
    CHECK_OK(c10l_set_key_excluded(C10L_KEY_USER1, true));
    /* No back end with several devices is loaded, so the index is set directly. */
    c10i_set_field((c10i_field){C10I_WORD_DEVICES, 0xFF0000, 5 << 16});
    c10i_set_field(c10i_stream_field(last_device(), 40000));
    c10l_set_flush_denormal(true);
    check_state(true);
    c10l_snapshot *snapshot = MADE(c10l_snapshot_take());

    CHECK_OK(c10l_guard_end(undo));
    CHECK(c10l_is_inference_mode_enabled() && !c10l_is_flush_denormal_enabled());
    CHECK_OK(c10l_guard_end(mode));
    check_state(false);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, apply_elsewhere, snapshot) == 0);
    pthread_join(thread, NULL);
}

TEST(the_guards_below_autograd_exclude_their_keys) {
    c10l_tensor *x = MADE(c10l_ones(INTS(1)));
    {
        C10L_SCOPED(c10l_below_autograd_begin());
        CHECK(c10l_excluded_keys() == C10L_KEY_BIT(C10L_KEY_AUTOGRAD));
        CHECK_OK(c10l_neg_(x));
        C10L_SCOPED(c10l_below_inplace_or_view_begin());
        CHECK_OK(c10l_neg_(x));
    }
    CHECK_EQ(c10l_tensor_version(x), 1);
    CHECK(c10l_excluded_keys() == 0);
    CHECK_ERROR(c10l_set_key_included(C10L_KEY_CPU, true), C10L_ERROR_VALUE, "back end");
    CHECK_ERROR(c10l_set_key_excluded(64, true), C10L_ERROR_VALUE, "64 is not a dispatch key");
}
