/* Snapshots: a thread's settings and dispatch modes, copied so that another can run under them. */
#include "thread/snapshot.h"

#include "base/cpu_features.h"
#include "base/error.h"
#include "base/object.h"
#include "thread/guard.h"

#include <c10lite/cpu.h>

struct c10l_snapshot {
    c10i_object object;
    c10i_settings settings;
    uint64_t float_control;

    /* A NULL, which hides the modes of the thread that applies the snapshot, and then a reference
     * to each mode, outermost first. */
    size_t mode_count;
    void **modes;
};

static void finalize_snapshot(void *object) {
    const c10l_snapshot *snapshot = object;
    for (size_t i = 0; i < snapshot->mode_count; i++)
        c10l_release(snapshot->modes[i]);
}

static const c10i_class snapshot_class = {.finalize = finalize_snapshot};

c10l_snapshot *c10i_default_snapshot(void) {
    static void *no_modes[] = {NULL};
    static c10l_snapshot defaults = {
        .object = {.counts = C10I_STRONG_ONE | C10I_WEAK_ONE, .type = &snapshot_class},
        .mode_count = 1,
        .modes = no_modes,
    };
    return c10l_retain(&defaults);
}

c10l_snapshot *c10l_snapshot_take(void) {
    const c10i_settings *settings = c10i_settings_of(c10i_state());
    const size_t visible = c10i_visible_modes(NULL, 0);
    c10l_snapshot *snapshot =
        c10i_object_new(&snapshot_class, sizeof *snapshot + (visible + 1) * sizeof(void *));
    if (!snapshot)
        return NULL;
    snapshot->settings = *settings;
    snapshot->float_control = c10i_float_control();
    snapshot->mode_count = visible + 1;
    snapshot->modes = (void **)(snapshot + 1);
    snapshot->modes[0] = NULL;
    c10i_visible_modes(snapshot->modes + 1, visible);
    for (size_t i = 1; i <= visible; i++)
        c10l_retain(snapshot->modes[i]);
    return snapshot;
}

c10l_guard c10l_snapshot_begin(const c10l_snapshot *snapshot) {
    if (!snapshot) {
        c10i_null_argument("snapshot_begin", "snapshot");
        return 0;
    }
    c10i_field fields[C10I_WORD_COUNT + 1];
    for (c10i_word word = 0; word < C10I_WORD_COUNT; word++)
        fields[word] = (c10i_field){word, UINT64_MAX, snapshot->settings.words[word]};
    fields[C10I_WORD_COUNT] =
        (c10i_field){C10I_WORD_FLOAT_CONTROL, UINT64_MAX, snapshot->float_control};
    return c10i_guard_begin_with_modes(fields, C10I_COUNT_OF(fields), snapshot->modes,
                                       snapshot->mode_count);
}

bool c10l_is_flush_denormal_enabled(void) {
    c10i_serve_guard_requests(c10i_state());
    return (c10i_float_control() & C10I_FLUSH_DENORMALS) == C10I_FLUSH_DENORMALS;
}

void c10l_set_flush_denormal(bool enabled) {
    c10i_set_field(
        (c10i_field){C10I_WORD_FLOAT_CONTROL, C10I_FLUSH_DENORMALS, enabled ? UINT64_MAX : 0});
}
