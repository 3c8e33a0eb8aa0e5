/* __enter__ and __exit__ of the Guard class. As Python functions, Ctrl-C could strike in one after
 * the guard had begun, or in the other before it had ended, and leave it open for good. */
#include "python_api.h"

/* Attribute names, interned once. */
static py_object *tokens_name;
static py_object *begin_name;
static py_object *after_exit_name;

static py_object *call_method(py_object *self, py_object *name) {
    py_object *method = c10i_py.PyObject_GetAttr(self, name);
    py_object *result = method ? c10i_py.PyObject_Vectorcall(method, NULL, 0, NULL) : NULL;
    c10i_py.Py_DecRef(method);
    return result;
}

/* Raises the pending error. */
static py_object *fail(py_object *self) {
    return c10i_py.PyObject_CallMethod(self, "_raise_pending_error", NULL);
}

/* One guard may be entered several times, and on several threads, which lock it to use its list. */
static bool keep_token(py_object *self, py_object *tokens, py_object *token) {
    py_critical_section section;
    c10i_py_lock(&section, self);
    const bool is_kept = c10i_py.PyList_Append(tokens, token) == 0;
    c10i_py_unlock(&section);
    return is_kept;
}

/* `self._begin` is a callable that runs no bytecode, and `self._tokens` a list. */
static py_object *enter(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)args, (void)count;
    py_object *tokens = c10i_py.PyObject_GetAttr(self, tokens_name);
    py_object *token = tokens ? call_method(self, begin_name) : NULL;
    const c10l_guard guard = token ? c10i_py.PyLong_AsUnsignedLongLong(token) : 0;
    const bool is_kept = guard && keep_token(self, tokens, token);
    if (guard && !is_kept)
        c10l_guard_end(guard);
    const bool begin_failed = token && !guard;
    c10i_py.Py_DecRef(token);
    c10i_py.Py_DecRef(tokens);
    if (!is_kept)
        return begin_failed ? fail(self) : NULL;
    c10i_py.Py_IncRef(self);
    return self;
}

/* Takes out the newest token that is this thread's, or gives 0. The guard must be locked. */
static c10l_guard take_own_token(py_object *tokens) {
    for (ptrdiff_t i = c10i_py.PyList_Size(tokens) - 1; i >= 0; i--) {
        const c10l_guard guard =
            c10i_py.PyLong_AsUnsignedLongLong(c10i_py.PyList_GetItem(tokens, i));
        if (c10l_guard_is_live(guard)) {
            c10i_py.PyList_SetSlice(tokens, i, i + 1, NULL);
            return guard;
        }
    }
    return 0;
}

static py_object *leave(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)args, (void)count;
    py_object *tokens = c10i_py.PyObject_GetAttr(self, tokens_name);
    if (!tokens)
        return NULL;
    py_critical_section section;
    c10i_py_lock(&section, self);
    const c10l_guard guard = take_own_token(tokens);
    c10i_py_unlock(&section);
    c10i_py.Py_DecRef(tokens);
    if (!guard)
        c10l_set_error(C10L_ERROR_RUNTIME, "the guard is not open on this thread");
    if (!guard || c10l_guard_end(guard) != C10L_OK)
        return fail(self);
    return call_method(self, after_exit_name);
}

py_object *c10i_py_guard_methods(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    static py_method methods[] = {
        {"__enter__", enter, METH_FASTCALL, NULL},
        {"__exit__", leave, METH_FASTCALL, NULL},
    };
    tokens_name = c10i_py.PyUnicode_InternFromString("_tokens");
    begin_name = c10i_py.PyUnicode_InternFromString("_begin");
    after_exit_name = c10i_py.PyUnicode_InternFromString("_after_exit");
    if (!tokens_name || !begin_name || !after_exit_name)
        return NULL;
    return c10i_py.Py_BuildValue("NN", c10i_py.PyDescr_NewMethod(args[0], &methods[0]),
                                 c10i_py.PyDescr_NewMethod(args[0], &methods[1]));
}
