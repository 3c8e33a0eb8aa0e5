/* The steps of the context managers. As Python functions, Ctrl-C could strike in one after a guard
 * had begun, or in another before it had ended, and leave it open for good. */
#include "python_api.h"
#include "thread/guard_requests.h"

/* Attribute names, interned once. */
static py_object *tokens_name;
static py_object *begin_name;
static py_object *after_exit_name;
static py_object *flag_name;
static py_object *undo_name;

static py_object *none;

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

/* Block.__enter__ */
static py_object *give_self(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)args, (void)count;
    return c10i_py_share(self);
}

/* Block.__exit__. `self._after_exit` is None, or runs no bytecode and may give a C status. */
static py_object *finish(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)args, (void)count;
    py_object *step = c10i_py.PyObject_GetAttr(self, after_exit_name);
    if (!step || step == none)
        return step;
    py_object *result = c10i_py.PyObject_Vectorcall(step, NULL, 0, NULL);
    c10i_py.Py_DecRef(step);
    if (!result)
        return NULL;
    const bool has_failed = c10l_last_error() != C10L_OK && c10i_py.PyObject_IsTrue(result);
    c10i_py.Py_DecRef(result);
    return has_failed ? fail(self) : c10i_py_share(none);
}

/* One guard may be entered several times, and on several threads, which lock it to use its list of
 * tokens. That is sorted, and so has each thread's tokens together, oldest first. */
static c10l_guard token_at(py_object *tokens, ptrdiff_t index) {
    return c10i_py.PyLong_AsUnsignedLongLongMask(c10i_py.PyList_GetItem(tokens, index));
}

static ptrdiff_t count_up_to(py_object *tokens, c10l_guard last) {
    ptrdiff_t count = 0;
    for (ptrdiff_t limit = c10i_py.PyList_Size(tokens); count < limit;) {
        const ptrdiff_t middle = (count + limit) / 2;
        if (token_at(tokens, middle) <= last)
            count = middle + 1;
        else
            limit = middle;
    }
    return count;
}

static bool keep_token(py_object *self, py_object *tokens, py_object *token, c10l_guard guard) {
    py_critical_section section;
    c10i_py_lock(&section, self);
    const bool is_kept = c10i_py.PyList_Insert(tokens, count_up_to(tokens, guard), token) == 0;
    c10i_py_unlock(&section);
    return is_kept;
}

/* Guard.__enter__. `self._begin` is a callable that runs no bytecode. */
static py_object *enter(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)args, (void)count;
    py_object *tokens = c10i_py.PyObject_GetAttr(self, tokens_name);
    py_object *token = tokens ? call_method(self, begin_name) : NULL;
    const c10l_guard guard = token ? c10i_py.PyLong_AsUnsignedLongLongMask(token) : 0;
    const bool is_kept = guard && keep_token(self, tokens, token, guard);
    if (guard && !is_kept)
        c10l_guard_end(guard);
    const bool begin_failed = token && !guard;
    c10i_py.Py_DecRef(token);
    c10i_py.Py_DecRef(tokens);
    if (!is_kept)
        return begin_failed ? fail(self) : NULL;
    return c10i_py_share(self);
}

/* Takes out this thread's newest token, or else another thread's, or gives 0. */
static c10l_guard take_token(py_object *tokens, c10l_guard last_own) {
    ptrdiff_t end = count_up_to(tokens, last_own);
    c10l_guard guard = end > 0 ? token_at(tokens, end - 1) : 0;
    if (!guard || c10i_thread_of(guard) != c10i_thread_of(last_own)) {
        end = c10i_py.PyList_Size(tokens);
        if (end <= 0)
            return 0;
        guard = token_at(tokens, end - 1);
    }
    c10i_py.PyList_SetSlice(tokens, end - 1, end, NULL);
    return guard;
}

/* Guard.__exit__. In a generator, the block may have begun on another thread, or in a task whose
 * end has ended its guards. */
static py_object *leave(py_object *self, py_object *const *args, ptrdiff_t count) {
    py_object *tokens = c10i_py.PyObject_GetAttr(self, tokens_name);
    if (!tokens)
        return NULL;
    py_critical_section section;
    c10i_py_lock(&section, self);
    const c10l_guard guard = take_token(tokens, c10i_state()->last_token);
    c10i_py_unlock(&section);
    c10i_py.Py_DecRef(tokens);
    if (!guard) {
        c10l_set_error(C10L_ERROR_RUNTIME, "the guard is not open");
        return fail(self);
    }
    const c10l_status status =
        c10l_guard_is_live(guard) ? c10l_guard_end(guard) : c10i_request_guard_end(guard);
    return status == C10L_OK ? finish(self, args, count) : fail(self);
}

/* `set_grad_enabled(False)` sets its flag at once, since it cannot know whether a `with` follows.
 * Its object keeps the former value in a capsule. If Ctrl-C strikes before `__enter__`, the object
 * is freed while the KeyboardInterrupt is being raised, and the capsule then restores the flag. */
typedef struct flag_value {
    bool (*get)(void);
    void (*set)(bool);
    bool value;
} flag_value;

#define FLAG(name)                                                                                 \
    {                                                                                              \
        {c10l_is_##name##_enabled, c10l_set_##name##_enabled, false},                              \
        {c10l_is_##name##_enabled, c10l_set_##name##_enabled, true},                               \
    }

/* By FlagSetter._flag, and then by value. */
static flag_value flags[][2] = {
    FLAG(grad),        FLAG(forward_grad),       FLAG(multithreading),
    FLAG(view_replay), FLAG(grad_layout_policy), FLAG(anomaly_detection)};

static void restore_flag(py_object *capsule) {
    const flag_value *former = c10i_py.PyCapsule_GetPointer(capsule, NULL);
    former->set(former->value);
}

static void restore_if_interrupted(py_object *capsule) {
    if (c10i_py.PyErr_ExceptionMatches(*c10i_py.PyExc_KeyboardInterrupt))
        restore_flag(capsule);
}

/* set_flag(self, mode) */
static py_object *set_flag(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)count;
    py_object *index = c10i_py.PyObject_GetAttr(self, flag_name);
    if (!index)
        return NULL;
    flag_value *flag = flags[c10i_py.PyLong_AsUnsignedLongLongMask(index)];
    c10i_py.Py_DecRef(index);
    py_object *undo = c10i_py.PyCapsule_New(&flag[flag->get()], NULL, restore_if_interrupted);
    const bool is_kept = undo && c10i_py.PyObject_SetAttr(self, undo_name, undo) == 0;
    c10i_py.Py_DecRef(undo);
    if (!is_kept)
        return NULL;
    flag->set(c10i_py.PyObject_IsTrue(args[0]));
    return c10i_py_share(none);
}

/* unset_flag(self) undoes set_flag, the first time only, and gives `self`. */
static py_object *unset_flag(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)args, (void)count;
    py_object *undo = c10i_py.PyObject_GetAttr(self, undo_name);
    if (!undo)
        return NULL;
    if (undo != none)
        restore_flag(undo);
    c10i_py.Py_DecRef(undo);
    return c10i_py.PyObject_SetAttr(self, undo_name, none) == 0 ? c10i_py_share(self) : NULL;
}

py_object *c10i_py_guard_methods(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    static py_method methods[] = {
        {"__enter__", give_self, METH_FASTCALL, "__enter__($self)\n--\n\n"},
        {"__exit__", finish, METH_FASTCALL, "__exit__($self, *exception)\n--\n\n"},
        {"__enter__", enter, METH_FASTCALL, NULL},
        {"__exit__", leave, METH_FASTCALL, NULL},
        {"set_flag", set_flag, METH_FASTCALL, NULL},
        {"unset_flag", unset_flag, METH_FASTCALL, NULL},
    };
    none = c10i_py.Py_BuildValue("");
    tokens_name = c10i_py.PyUnicode_InternFromString("_tokens");
    begin_name = c10i_py.PyUnicode_InternFromString("_begin");
    after_exit_name = c10i_py.PyUnicode_InternFromString("_after_exit");
    flag_name = c10i_py.PyUnicode_InternFromString("_flag");
    undo_name = c10i_py.PyUnicode_InternFromString("_undo");
    if (!tokens_name || !begin_name || !after_exit_name || !flag_name || !undo_name)
        return NULL;
    py_object *made[C10I_COUNT_OF(methods)];
    for (size_t i = 0; i < C10I_COUNT_OF(methods); i++)
        made[i] = c10i_py.PyDescr_NewMethod(args[0], &methods[i]);
    return c10i_py.Py_BuildValue("NNNNNN", made[0], made[1], made[2], made[3], made[4], made[5]);
}
