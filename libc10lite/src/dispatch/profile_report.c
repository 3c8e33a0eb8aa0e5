/* Reading a profile: groups, the table and the trace file. */
#include "base/builder.h"
#include "base/error.h"
#include "base/os_save.h"
#include "base/os_thread.h"
#include "base/text.h"
#include "dispatch/profiler.h"

#include <inttypes.h>
#include <string.h>

static int compare_numbers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_start(const void *a, const void *b) {
    const c10l_profile_record *left = a;
    const c10l_profile_record *right = b;
    return compare_numbers(left->start_ns, right->start_ns);
}

static int by_falling_self_time(const void *a, const void *b) {
    const c10l_profile_record *left = a;
    const c10l_profile_record *right = b;
    return compare_numbers(right->self_ns, left->self_ns);
}

static int by_name(const void *a, const void *b) {
    const c10l_profile_record *left = a;
    const c10l_profile_record *right = b;
    return strcmp(left->name, right->name);
}

static int by_name_and_shapes(const void *a, const void *b) {
    const c10l_profile_record *left = a;
    const c10l_profile_record *right = b;
    return by_name(a, b) ? by_name(a, b) : strcmp(left->shapes, right->shapes);
}

static c10l_profile_record sum_of(const c10l_profile_record *calls, size_t count) {
    c10l_profile_record sum = calls[0];
    int64_t longest_ns = sum.total_ns;
    for (const c10l_profile_record *call = calls + 1; call < calls + count; call++) {
        sum.count++;
        sum.total_ns += call->total_ns;
        sum.self_ns += call->self_ns;
        sum.total_bytes += call->total_bytes;
        sum.self_bytes += call->self_bytes;
        if (call->total_ns > longest_ns) {
            longest_ns = call->total_ns;
            sum.shapes = call->shapes;
        }
        if (call->start_ns < sum.start_ns) {
            sum.start_ns = call->start_ns;
            sum.thread = call->thread;
        }
    }
    return sum;
}

/* The calls are sorted so that those of a group are adjacent. */
static c10l_status group(const c10i_records *calls, int (*compare)(const void *, const void *),
                         c10i_records *groups) {
    for (size_t first = 0, end = 0; first < calls->count; first = end) {
        while (end < calls->count && compare(&calls->items[first], &calls->items[end]) == 0)
            end++;
        c10l_profile_record *items =
            c10i_grow(groups->items, &groups->capacity, groups->count + 1, sizeof *items);
        C10I_TRY(c10i_status_of(items));
        groups->items = items;
        items[groups->count++] = sum_of(&calls->items[first], end - first);
    }
    qsort(groups->items, groups->count, sizeof *groups->items, by_falling_self_time);
    return C10L_OK;
}

c10l_status c10i_profile_summarize(c10l_profile *profile) {
    c10i_records *calls = &profile->records[C10L_PROFILE_EACH_CALL];
    if (calls->count == 0)
        return C10L_OK;
    qsort(calls->items, calls->count, sizeof *calls->items, by_name_and_shapes);
    c10l_status status = group(calls, by_name, &profile->records[C10L_PROFILE_BY_OP]);
    if (status == C10L_OK)
        status = group(calls, by_name_and_shapes, &profile->records[C10L_PROFILE_BY_OP_AND_SHAPES]);
    qsort(calls->items, calls->count, sizeof *calls->items, by_start);
    return status;
}

static c10l_status check_stopped(const char *function, const c10l_profile *profile) {
    if (!profile)
        return c10i_null_argument(function, "profile");
    if (!atomic_load(&profile->stopped))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s: the profile is still in progress", function);
    return C10L_OK;
}

int64_t c10l_profile_records(const c10l_profile *profile, c10l_profile_grouping grouping,
                             const c10l_profile_record **records) {
    if (check_stopped("profile_records", profile) != C10L_OK)
        return -1;
    if (!records || grouping < 0 || grouping >= C10I_PROFILE_GROUPINGS) {
        c10l_fail(C10L_ERROR_VALUE, "profile_records: 'records' is NULL, or %d is no grouping",
                  grouping);
        return -1;
    }
    *records = profile->records[grouping].items;
    return (int64_t)profile->records[grouping].count;
}

/* In integers, since printing a double follows the program's locale. */
static c10i_text format_thousandths(int64_t value) {
    c10i_text text = {""};
    c10i_text_append(&text, "%" PRId64 ".%03" PRId64, value / 1000, value % 1000);
    return text;
}

c10l_string *c10l_profile_table(const c10l_profile_record *records, int64_t count) {
    if (count < 0 || (!records && count > 0)) {
        c10i_null_argument("profile_table", "records");
        return NULL;
    }
    int width = (int)strlen("Op");
    for (int64_t i = 0; i < count; i++)
        width = (int)c10i_max(width, (int64_t)strlen(records[i].name));

    c10i_builder table = {0};
    c10i_append(&table, "%-*s  %7s  %10s  %10s  %12s  %s\n", width, "Op", "Calls", "Self ms",
                "Total ms", "Bytes", "Shapes");
    for (int64_t i = 0; i < count; i++) {
        const c10l_profile_record *row = &records[i];
        c10i_append(&table, "%-*s  %7" PRId64 "  %10s  %10s  %12" PRId64 "  %s\n", width, row->name,
                    row->count, format_thousandths(row->self_ns / 1000).chars,
                    format_thousandths(row->total_ns / 1000).chars, row->total_bytes, row->shapes);
    }
    return c10i_builder_finish(&table);
}

static void open_event(c10i_builder *trace, const char *name, const char *phase, int64_t thread) {
    c10i_append(trace, "%s\n{\"name\": ",
                trace->length > 0 && trace->chars[trace->length - 1] == '}' ? "," : "");
    c10i_append_json(trace, name);
    c10i_append(trace, ", \"ph\": \"%s\", \"pid\": %" PRId64 ", \"tid\": %" PRId64, phase,
                c10i_process_id(), thread);
}

static c10l_string *chrome_trace(const c10l_profile *profile) {
    c10i_builder trace = {0};
    c10i_append(&trace, "{\"traceEvents\": [");
    for (size_t i = 0; i < profile->thread_count; i++) {
        open_event(&trace, "thread_name", "M", profile->threads[i].id);
        c10i_append(&trace, ", \"args\": {\"name\": ");
        c10i_append_json(&trace, profile->threads[i].name);
        c10i_append(&trace, "}}");
    }
    const c10i_records *calls = &profile->records[C10L_PROFILE_EACH_CALL];
    for (size_t i = 0; i < calls->count; i++) {
        const c10l_profile_record *call = &calls->items[i];
        open_event(&trace, call->name, "X", call->thread);
        c10i_append(&trace,
                    ", \"ts\": %s, \"dur\": %s, \"args\": {\"shapes\": \"%s\", \"bytes\": %" PRId64
                    "}}",
                    format_thousandths(call->start_ns).chars,
                    format_thousandths(call->total_ns).chars, call->shapes, call->total_bytes);
    }
    c10i_append(&trace, "\n]}\n");
    return c10i_builder_finish(&trace);
}

c10l_status c10l_profile_export_chrome_trace(const c10l_profile *profile, const char *path) {
    C10I_TRY(check_stopped("export_chrome_trace", profile));
    if (!path)
        return c10i_null_argument("export_chrome_trace", "path");
    c10l_string *trace = chrome_trace(profile);
    const char *text = c10l_string_chars(trace);
    const c10l_status status =
        text ? c10i_save_file(path, text, strlen(text)) : c10i_pending_failure();
    c10l_release(trace);
    if (status != C10L_OK)
        c10i_error_add_context("export_chrome_trace");
    return status;
}
