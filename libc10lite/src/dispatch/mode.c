/* Dispatch modes. The stack itself is kept among the thread's guards. */
#include "base/capsule.h"
#include "base/error.h"
#include "dispatch/dispatch.h"
#include "thread/guard.h"

typedef struct mode {
    c10i_object object;
    c10l_boxed_kernel kernel;
    void *context;
    c10l_deleter deleter;
    c10i_symbol_use symbol_use;
} mode;

static void finalize_mode(void *object) {
    const mode *ended = object;
    if (ended->symbol_use == C10I_KEEPS_SYMBOLS)
        c10i_count_symbol_keeper(-1);
    c10i_run_deleter(ended->deleter, ended->context);
}

static const c10i_class mode_class = {.finalize = finalize_mode};

static c10l_guard begin_mode(c10l_boxed_kernel kernel, void *context, c10l_deleter deleter,
                             c10i_symbol_use symbol_use) {
    if (!kernel)
        c10i_null_argument("dispatch_mode_begin", "kernel");
    mode *pushed = kernel ? c10i_object_new(&mode_class, sizeof *pushed) : NULL;
    if (!pushed) {
        c10i_run_deleter(deleter, context);
        return 0;
    }
    pushed->kernel = kernel;
    pushed->context = context;
    pushed->deleter = deleter;
    pushed->symbol_use = symbol_use;
    if (symbol_use == C10I_KEEPS_SYMBOLS)
        c10i_count_symbol_keeper(1);
    const c10i_field key = {C10I_WORD_INCLUDED, C10L_KEY_BIT(C10L_KEY_MODE), UINT64_MAX};
    const c10l_guard guard = c10i_guard_begin_with_modes(&key, 1, (void *[]){pushed}, 1);
    c10l_release(pushed);
    return guard;
}

c10l_guard c10l_dispatch_mode_begin(c10l_boxed_kernel kernel, void *context, c10l_deleter deleter) {
    return begin_mode(kernel, context, deleter, C10I_TAKES_NUMBERS);
}

c10l_guard c10l_dispatch_mode_begin_symint(c10l_boxed_kernel kernel, void *context,
                                           c10l_deleter deleter) {
    return begin_mode(kernel, context, deleter, C10I_KEEPS_SYMBOLS);
}

static c10l_status run_innermost_mode(c10i_call *call) {
    mode *innermost = c10i_mode_start_running(&mode_class);
    if (!innermost)
        return c10i_dispatch(call);
    const c10l_status status =
        c10i_run_boxed(innermost->kernel, innermost->context, innermost->symbol_use, call);
    c10i_mode_stop_running(innermost);
    return status;
}

c10i_kernel c10i_mode_kernel = {.name = "dispatch modes", .builtin = run_innermost_mode};
