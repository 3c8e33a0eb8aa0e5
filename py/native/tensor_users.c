/* Refusing to give a tensor another layout while a call on another thread is reading the old one.
 *
 * To note each use would slow every op down, so the rare writer does the work. A tensor that is in
 * a C call is a local of the function that made the call. The writer looks there, and keeps the GIL
 * until it is done, so that no new call begins. Nothing here may run bytecode, which would drop it.
 */
#include "autograd/streams.h"
#include "python_api.h"
#include "tensor/reassign.h"

/* The locals, `*args` or `**kwargs` among them, and a list of tensors in that. */
enum { CONTAINER_DEPTH = 3 };

/* For a thread that has no GIL to give back. */
enum { UNGUARDED = -1 };

static py_object *library; /* cffi's `lib` */

static bool has_type(py_object *value, py_object *type) {
    py_object *actual = c10i_py.PyObject_Type(value);
    const bool matches = c10i_py.PyType_IsSubtype(actual, type);
    c10i_py.Py_DecRef(actual);
    return matches;
}

/* Autograd reads the layout of a view's base. */
static bool depends_on(const c10l_tensor *used, const c10l_tensor *tensor) {
    return used && (used == tensor || (used->base == tensor && tensor->history));
}

static bool reaches(py_object *value, const c10l_tensor *tensor, int depth) {
    if (has_type(value, c10i_py_tensor_class()))
        return depends_on(c10i_py_tensor_in(value), tensor);
    if (depth == 0)
        return false;
    bool found = false;
    py_object *item;
    if (has_type(value, c10i_py.PyList_Type)) {
        for (ptrdiff_t i = 0; !found && i < c10i_py.PyList_Size(value); i++)
            found = reaches(c10i_py.PyList_GetItem(value, i), tensor, depth - 1);
    } else if (has_type(value, c10i_py.PyTuple_Type)) {
        for (ptrdiff_t i = 0; !found && i < c10i_py.PyTuple_Size(value); i++)
            found = reaches(c10i_py.PyTuple_GetItem(value, i), tensor, depth - 1);
    } else if (has_type(value, c10i_py.PyDict_Type)) {
        for (ptrdiff_t i = 0; !found && c10i_py.PyDict_Next(value, &i, NULL, &item);)
            found = reaches(item, tensor, depth - 1);
    }
    return found;
}

static bool passes_tensors_to_c(py_object *globals) {
    return c10i_py.PyDict_GetItemString(globals, "lib") == library &&
           !c10i_py.PyDict_GetItemString(globals, "_ONLY_CARRIES_TENSORS");
}

/* These three leave an exception set if Python runs out of memory. */
static bool frame_uses(py_object *frame, const c10l_tensor *tensor) {
    py_object *globals = c10i_py.PyObject_GetAttrString(frame, "f_globals");
    const bool matters = globals && passes_tensors_to_c(globals);
    py_object *locals = matters ? c10i_py.PyObject_GetAttrString(frame, "f_locals") : NULL;
    py_object *values = locals ? c10i_py.PyMapping_Values(locals) : NULL;
    const bool found = values && reaches(values, tensor, CONTAINER_DEPTH);
    c10i_py.Py_DecRef(values);
    c10i_py.Py_DecRef(locals);
    c10i_py.Py_DecRef(globals);
    return found;
}

static bool stack_uses(py_object *top, const c10l_tensor *tensor) {
    bool found = false;
    py_object *frame = top;
    c10i_py.Py_IncRef(frame);
    while (frame && frame != c10i_py.None && !found) {
        found = frame_uses(frame, tensor);
        py_object *caller =
            c10i_py.PyErr_Occurred() ? NULL : c10i_py.PyObject_GetAttrString(frame, "f_back");
        c10i_py.Py_DecRef(frame);
        frame = caller;
    }
    c10i_py.Py_DecRef(frame);
    return found;
}

static bool another_thread_uses(const c10l_tensor *tensor) {
    py_object *list_tops = c10i_py.PySys_GetObject("_current_frames");
    py_object *tops = list_tops ? c10i_py.PyObject_Vectorcall(list_tops, NULL, 0, NULL) : NULL;
    py_object *thread;
    py_object *top;
    bool found = false;
    for (ptrdiff_t i = 0; tops && !found && !c10i_py.PyErr_Occurred() &&
                          c10i_py.PyDict_Next(tops, &i, &thread, &top);) {
        const pthread_t other = (pthread_t)c10i_py.PyLong_AsUnsignedLongLong(thread);
        if (!pthread_equal(other, pthread_self()) && !c10i_works_for(other))
            found = stack_uses(top, tensor);
    }
    c10i_py.Py_DecRef(tops);
    return found;
}

static c10l_status check_unused(const c10l_tensor *tensor) {
    const bool was_collecting = c10i_py.PyGC_Disable();
    bool is_used;
    uint64_t releases;
    /* To read `f_locals` may free an old value of a local, which lets other threads run. */
    do {
        releases = c10i_py_release_count;
        is_used = another_thread_uses(tensor);
    } while (!is_used && !c10i_py.PyErr_Occurred() && releases != c10i_py_release_count);
    if (was_collecting)
        c10i_py.PyGC_Enable();
    if (c10i_py.PyErr_Occurred())
        return c10i_py_fail_with_exception();
    if (is_used)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the tensor cannot get another shape or other memory "
                         "while another thread is using it; write in place, as with copy_ or -=");
    return C10L_OK;
}

static c10l_status keep_threads_out(const c10l_tensor *tensor, int *token) {
    if (!c10i_py_take_gil(token)) {
        *token = UNGUARDED;
        return c10i_py_is_exiting_thread()
                   ? C10L_OK
                   : c10l_fail(C10L_ERROR_CANCELLED, "a tensor was resized after Python's exit");
    }
    const c10l_status status = check_unused(tensor);
    if (status != C10L_OK)
        c10i_py.PyGILState_Release(*token);
    return status;
}

static void let_threads_in(int token) {
    if (token != UNGUARDED)
        c10i_py.PyGILState_Release(token);
}

void c10i_py_tensor_users_start(py_object *lib) {
    static const c10i_reassign_guard guard = {keep_threads_out, let_threads_in};
    c10i_py.Py_IncRef(library = lib);
    c10i_set_reassign_guard(&guard);
}
