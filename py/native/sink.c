/* Exports the library's atomic replacement of files to Python. */
#include "sink.h"

#include "base/os_save.h"

static int32_t take_error_number(const c10i_sink *sink) {
    c10l_clear_error();
    return -sink->error_number;
}

void *c10l_python_sink_new(const char *path) {
    return c10i_sink_new(path);
}

int32_t c10l_python_sink_open(void *sink) {
    const c10i_sink *opened = sink;
    return c10i_sink_open(sink) == C10L_OK ? opened->descriptor : take_error_number(sink);
}

int32_t c10l_python_sink_commit(void *sink) {
    return c10i_sink_commit(sink) == C10L_OK ? 0 : take_error_number(sink);
}

void c10l_python_sink_discard(void *sink) {
    c10i_sink_discard(sink);
}
