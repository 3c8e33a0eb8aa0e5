/* Recording a profile. */
#include "dispatch/profiler.h"

#include "base/lock.h"
#include "dispatch/op.h"
#include "dispatch/value.h"
#include "tensor/shape.h"
#include "thread/guard.h"

#include <string.h>

static c10l_profile *in_progress;

/* What the ops called by the thread's innermost running op have used so far. */
static _Thread_local struct usage {
    int64_t ns;
    int64_t bytes;
} used_by_children;

static c10i_text format_shapes(const c10l_value *args, int32_t count) {
    c10i_text text = {"["};
    for (int32_t i = 0; i < count; i++) {
        int32_t tensor_count;
        c10l_tensor *const *tensors = c10i_value_tensors(&args[i], &tensor_count);
        for (int32_t k = 0; k < tensor_count; k++) {
            if (tensors[k] != C10L_NONE)
                c10i_text_append(&text, "%s%s", text.chars[1] ? ", " : "",
                                 c10i_format_shape(tensors[k]).chars);
        }
    }
    c10i_text_append(&text, "]");
    return text;
}

static bool note_thread(c10l_profile *profile, int64_t id) {
    for (size_t i = 0; i < profile->thread_count; i++) {
        if (profile->threads[i].id == id)
            return true;
    }
    c10i_profiled_thread *threads = c10i_grow(profile->threads, &profile->thread_capacity,
                                              profile->thread_count + 1, sizeof *threads);
    if (!threads)
        return false;
    profile->threads = threads;
    threads[profile->thread_count].id = id;
    c10i_thread_get_name(threads[profile->thread_count++].name);
    return true;
}

static bool add_call(c10l_profile *profile, c10l_profile_record call) {
    c10i_records *calls = &profile->records[C10L_PROFILE_EACH_CALL];
    c10l_profile_record *items =
        c10i_grow(calls->items, &calls->capacity, calls->count + 1, sizeof *items);
    if (!items)
        return false;
    calls->items = items;
    const size_t shapes_size = strlen(call.shapes) + 1;
    const size_t name_size = strlen(call.name) + 1;
    char *texts = note_thread(profile, call.thread) ? c10i_malloc(shapes_size + name_size) : NULL;
    if (!texts)
        return false;
    call.shapes = memcpy(texts, call.shapes, shapes_size);
    call.name = memcpy(texts + shapes_size, call.name, name_size);
    call.start_ns -= profile->start_ns;
    items[calls->count++] = call;
    return true;
}

/* A failure to record is the profile's, and must not disturb the op's own error. */
static void record(uint64_t number, c10l_profile_record call) {
    c10i_error_record ops_error;
    c10i_error_move_out(&ops_error);
    c10i_lock(C10I_LOCK_PROFILES);
    for (c10l_profile *profile = in_progress; profile; profile = profile->next_in_progress) {
        if (profile->number == number && !add_call(profile, call))
            profile->lost_records = true;
    }
    c10i_unlock(C10I_LOCK_PROFILES);
    c10i_error_move_in(&ops_error);
}

/* A call that has started. */
typedef struct timing {
    uint64_t profile_number;
    struct usage siblings;
    int64_t entered_ns; /* before the work of recording it */
    int64_t start_ns;
    int64_t bytes_before;
} timing;

static timing start_timing(int64_t entered_ns) {
    const c10i_thread_state *state = c10i_state();
    const struct usage siblings = used_by_children;
    used_by_children = (struct usage){0};
    return (timing){state->settings.words[C10I_WORD_PROFILE], siblings, entered_ns, c10i_now_ns(),
                    state->allocated_bytes};
}

static void finish_timing(const timing *started, const char *name, const char *shapes) {
    c10l_profile_record call = {.name = name, .shapes = shapes, .count = 1};
    call.start_ns = started->start_ns;
    call.total_ns = c10i_now_ns() - call.start_ns;
    call.total_bytes = c10i_state()->allocated_bytes - started->bytes_before;
    call.self_ns = call.total_ns - used_by_children.ns;
    call.self_bytes = call.total_bytes - used_by_children.bytes;
    call.thread = c10i_thread_id();
    record(started->profile_number, call);

    /* The time spent on recording is kept out of the parent's self time too. */
    used_by_children = (struct usage){started->siblings.ns + c10i_now_ns() - started->entered_ns,
                                      started->siblings.bytes + call.total_bytes};
}

static c10l_status time_op(void *context, const c10l_op *op, c10l_keyset keys,
                           const c10l_value *args, c10l_value *results) {
    (void)context;
    const c10l_schema *schema = c10l_op_schema(op);
    const int64_t entered_ns = c10i_now_ns();
    const c10i_text shapes = format_shapes(args, schema->param_count);
    const timing started = start_timing(entered_ns);
    const c10l_status status = c10l_op_redispatch(op, keys, args, schema->param_count, results);
    finish_timing(&started, schema->name, shapes.chars);
    return status;
}

struct c10l_profile_range {
    c10i_object object;
    timing started;
    char name[];
};

static void finalize_range(void *object) {
    const c10l_profile_range *range = object;
    finish_timing(&range->started, range->name, "[]");
}

c10l_profile_range *c10l_profile_range_new(const char *name) {
    static const c10i_class range_class = {.finalize = finalize_range};
    if (!name) {
        c10i_null_argument("profile_range_new", "name");
        return NULL;
    }
    const size_t name_size = strlen(name) + 1;
    c10l_profile_range *range = c10i_object_new(&range_class, sizeof *range + name_size);
    if (range) {
        memcpy(range->name, name, name_size);
        range->started = start_timing(c10i_now_ns());
    }
    return range;
}

/* Returns false if another call has done so. */
static bool leave_progress(c10l_profile *profile) {
    c10i_lock(C10I_LOCK_PROFILES);
    c10l_profile **link = &in_progress;
    while (*link && *link != profile)
        link = &(*link)->next_in_progress;
    const bool found = *link != NULL;
    if (found)
        *link = profile->next_in_progress;
    c10i_unlock(C10I_LOCK_PROFILES);
    if (found)
        c10l_release(profile->fallback);
    return found;
}

static void finalize_profile(void *object) {
    c10l_profile *profile = object;
    leave_progress(profile);
    const c10i_records *calls = &profile->records[C10L_PROFILE_EACH_CALL];
    for (size_t i = 0; i < calls->count; i++)
        free((void *)calls->items[i].shapes);
    for (int grouping = 0; grouping < C10I_PROFILE_GROUPINGS; grouping++)
        free(profile->records[grouping].items);
    free(profile->threads);
}

c10l_profile *c10l_profile_new(void) {
    static const c10i_class profile_class = {.finalize = finalize_profile};
    static uint64_t last_number;
    c10l_registration *fallback =
        c10i_register_passing_kernel(NULL, C10L_KEY_PROFILER, time_op, NULL, NULL);
    c10l_profile *profile =
        fallback ? c10i_object_new_zeroed(&profile_class, sizeof *profile) : NULL;
    if (!profile) {
        c10l_release(fallback);
        return NULL;
    }
    profile->fallback = fallback;
    profile->start_ns = c10i_now_ns();
    c10i_lock(C10I_LOCK_PROFILES);
    profile->number = ++last_number;
    profile->next_in_progress = in_progress;
    in_progress = profile;
    c10i_unlock(C10I_LOCK_PROFILES);
    return profile;
}

c10l_guard c10l_profile_begin(c10l_profile *profile) {
    if (!profile) {
        c10i_null_argument("profile_begin", "profile");
        return 0;
    }
    const c10i_field fields[] = {
        {C10I_WORD_INCLUDED, C10L_KEY_BIT(C10L_KEY_PROFILER), UINT64_MAX},
        {C10I_WORD_PROFILE, UINT64_MAX, profile->number},
    };
    return c10i_guard_begin(fields, C10I_COUNT_OF(fields));
}

c10l_status c10l_profile_stop(c10l_profile *profile) {
    if (!profile)
        return c10i_null_argument("profile_stop", "profile");
    if (!leave_progress(profile))
        return c10l_fail(C10L_ERROR_RUNTIME, "profile_stop: the profile has already been stopped");
    const c10l_status status = c10i_profile_summarize(profile);
    atomic_store(&profile->stopped, true);
    if (status != C10L_OK || profile->lost_records)
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "profile_stop: out of memory for some records");
    return C10L_OK;
}
