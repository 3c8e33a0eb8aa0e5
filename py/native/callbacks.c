/* Calling Python from any thread. Unlike ffi.callback this needs no executable memory, loses no
 * exception, and is safe while the interpreter exits. */
#include "callbacks.h"

#include "python_api.h"

#include <dlfcn.h>
#include <pthread.h>

static void *interpreter;
static py_object *warn_function;

/* Making and deleting a thread state takes a lock of the interpreter's without the GIL. A fork at
 * that moment would leave the lock taken in the child, so forks take this one first. From 3.13 on
 * Python takes its own lock before it forks, and this one would then deadlock. */
static bool guards_forks;
static pthread_mutex_t thread_state_lock = PTHREAD_MUTEX_INITIALIZER;

/* glibc's hook for thread-local destructors, which runs while Python can still find the thread. */
static int (*at_thread_exit)(void (*run)(void *), void *argument, void *in_this_library);

static void lock_thread_states(void) {
    if (guards_forks)
        pthread_mutex_lock(&thread_state_lock);
}

static void unlock_thread_states(void) {
    if (guards_forks)
        pthread_mutex_unlock(&thread_state_lock);
}

static void delete_thread_state(void *thread) {
    if (!c10i_py_gate_enter())
        return;
    c10i_py.PyEval_RestoreThread(thread);
    c10i_py.PyThreadState_Clear(thread);
    c10i_py.PyEval_SaveThread();
    lock_thread_states();
    c10i_py.PyThreadState_Delete(thread);
    unlock_thread_states();
    c10i_py_gate_leave();
}

/* A thread of ours keeps one thread state for life, so that threading.local works on it. */
static void adopt_this_thread(void) {
    if (!at_thread_exit || c10i_py.PyGILState_GetThisThreadState())
        return;
    lock_thread_states();
    py_thread *thread = c10i_py.PyThreadState_New(interpreter);
    unlock_thread_states();
    if (thread)
        at_thread_exit(delete_thread_state, thread, (void *)&interpreter);
}

/* Gives false after Python's exit. */
static bool take_gil(int *previous) {
    if (!c10i_py_gate_enter())
        return false;
    adopt_this_thread();
    *previous = c10i_py.PyGILState_Ensure();
    c10i_py_gate_leave();
    return true;
}

static c10l_status fail_with_exception(void) {
    py_object *type;
    py_object *exception;
    py_object *traceback;
    c10i_py.PyErr_Fetch(&type, &exception, &traceback);
    c10i_py.PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        c10i_py.PyException_SetTraceback(exception, traceback);

    py_object *text = c10i_py.PyObject_Repr(exception);
    const char *message = text ? c10i_py.PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    c10i_py.PyErr_Clear();
    c10l_capsule *cause = c10i_py_hold(exception);
    c10l_set_error(C10L_ERROR_FOREIGN, message ? message : "a Python exception");
    c10l_set_error_cause(cause);
    c10l_release(cause);
    py_object *const references[] = {text, type, exception, traceback};
    for (size_t i = 0; i < sizeof references / sizeof(py_object *); i++)
        c10i_py.Py_DecRef(references[i]);
    return C10L_ERROR_FOREIGN;
}

/* `format` has an "L" for each of the four numbers that the callable takes. */
static c10l_status call_python(const c10l_capsule *callable, const char *format, long long first,
                               long long second, long long third, long long fourth) {
    int previous;
    if (!take_gil(&previous))
        return c10l_set_error(C10L_ERROR_CANCELLED,
                              "a Python callback was due after Python's exit");

    /* The callable takes and clears errors of its own, which must not touch one that is pending. */
    c10l_error *pending = c10l_error_take();
    py_object *result =
        c10i_py.PyObject_CallFunction(c10i_py_held(callable), format, first, second, third, fourth);
    const c10l_status status = result ? C10L_OK : fail_with_exception();
    c10i_py.Py_DecRef(result);
    if (pending && status == C10L_OK)
        c10l_error_restore(pending);
    c10l_release(pending);
    c10i_py.PyGILState_Release(previous);
    return status;
}

c10l_status c10l_python_kernel(void *context, const c10l_op *op, c10l_keyset keys,
                               const c10l_value *args, c10l_value *results) {
    return call_python(context, "LLLL", (intptr_t)op, (long long)keys, (intptr_t)args,
                       (intptr_t)results);
}

c10l_guard c10l_python_mode_begin(c10l_capsule *callable, bool keeps_symbols) {
    if (keeps_symbols)
        return c10l_dispatch_mode_begin_symint(c10l_python_kernel, c10l_retain(callable),
                                               c10l_release);
    return c10l_dispatch_mode_begin(c10l_python_kernel, c10l_retain(callable), c10l_release);
}

c10l_status c10l_python_range(void *context, int64_t begin, int64_t end) {
    return call_python(context, "LL", begin, end, 0, 0);
}

c10l_status c10l_python_map(void *context, int64_t begin, int64_t end, void *value) {
    *(int64_t *)value = begin;
    return call_python(context, "LLL", true, begin, end, 0);
}

c10l_status c10l_python_combine(void *context, void *left, const void *right) {
    return call_python(context, "LLL", false, *(int64_t *)left, *(const int64_t *)right, 0);
}

c10l_status c10l_python_task(void *context, void **result) {
    (void)result;
    return call_python(context, "", 0, 0, 0, 0);
}

c10l_status c10l_python_indexed_task(void *context, int32_t worker, void **result) {
    (void)result;
    return c10l_python_worker_init(context, worker);
}

c10l_status c10l_python_worker_init(void *context, int32_t worker) {
    return call_python(context, "L", worker, 0, 0, 0);
}

c10l_status c10l_python_call(void *context) {
    return call_python(context, "", 0, 0, 0, 0);
}

c10l_status c10l_python_hook(void *context, c10l_tensor *grad, c10l_tensor **replacement) {
    return call_python(context, "LL", (intptr_t)grad, (intptr_t)replacement, 0, 0);
}

c10l_status c10l_python_node_hook(void *context, const c10l_node_hook_args *args) {
    return call_python(context, "L", (intptr_t)args, 0, 0, 0);
}

c10l_status c10l_python_backward(void *context, const c10l_derivative_args *args) {
    return call_python(context, "LL", false, (intptr_t)args, 0, 0);
}

c10l_status c10l_python_forward(void *context, const c10l_derivative_args *args) {
    return call_python(context, "LL", true, (intptr_t)args, 0, 0);
}

c10l_status c10l_python_tracer(void *context, char *place, size_t size) {
    return call_python(context, "LL", (intptr_t)place, (long long)size, 0, 0);
}

static c10l_status pack(void *context, c10l_tensor *tensor, void **packed) {
    return call_python(context, "LLL", true, (intptr_t)tensor, (intptr_t)packed, 0);
}

static c10l_status unpack(void *context, void *packed, c10l_tensor **tensor) {
    return call_python(context, "LLL", false, (intptr_t)packed, (intptr_t)tensor, 0);
}

c10l_guard c10l_python_saved_tensor_hooks_begin(c10l_capsule *callable) {
    return c10l_saved_tensor_hooks_begin(pack, unpack, c10l_retain(callable), c10l_release);
}

/* The op that warns goes on, so a warning that the program has made an error can only be shown. */
static void warn_in_python(const char *message) {
    int previous;
    if (!take_gil(&previous))
        return;
    py_object *result = c10i_py.PyObject_CallFunction(warn_function, "y", message);
    if (!result)
        c10i_py.PyErr_WriteUnraisable(warn_function);
    c10i_py.Py_DecRef(result);
    c10i_py.PyGILState_Release(previous);
}

void c10i_py_callbacks_start(py_object *warn) {
    const bool is_first_import = interpreter == NULL;
    interpreter = c10i_py.PyInterpreterState_Get();
    c10i_py.Py_IncRef(warn);
    warn_function = warn;
    *(void **)&at_thread_exit = dlsym(RTLD_DEFAULT, "__cxa_thread_atexit_impl");
    const unsigned long *version = dlsym(RTLD_DEFAULT, "Py_Version");
    guards_forks = version && *version < 0x030D0000;
    if (is_first_import)
        pthread_atfork(lock_thread_states, unlock_thread_states, unlock_thread_states);
    c10l_set_warning_handler(warn_in_python);
}
