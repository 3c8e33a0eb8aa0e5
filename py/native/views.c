/* Views by plain ints and slices, which cffi would take longer to pass than C takes to make them.
 * Each builtin gives None for any other arguments, which Python then converts. */
#include "python_api.h"

static bool is_tuple_or_list(py_object *object) {
    py_object *type = c10i_py_type_of(object);
    return type == c10i_py.PyList_Type || c10i_py.PyType_IsSubtype(type, c10i_py.PyTuple_Type);
}

/* call_with_ints(function, tensor, items), for a C function such as c10l_view. The tuple `items`
 * holds the ints, or one sequence of them. */
py_object *c10i_py_call_with_ints(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    py_object *items = args[2];
    if (c10i_py.PyTuple_Size(items) == 1 && is_tuple_or_list(c10i_py.PyTuple_GetItem(items, 0)))
        items = c10i_py.PyTuple_GetItem(items, 0);
    C10I_PY_LOCAL copy = c10i_py_type_of(items) == c10i_py.PyList_Type
                             ? c10i_py.PyList_AsTuple(items)
                             : c10i_py_share(items);
    if (!copy)
        return NULL;
    int64_t ints[C10L_MAX_DIMS];
    const int64_t length = c10i_py.PyTuple_Size(copy);
    bool is_plain = length > 0 && length <= C10L_MAX_DIMS;
    for (int64_t i = 0; is_plain && i < length; i++)
        is_plain = c10i_py_read_int(c10i_py.PyTuple_GetItem(copy, i), &ints[i]);
    if (!is_plain)
        return c10i_py_none();

    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = c10i_py_handle_of(args[1], &tensor);
    c10l_tensor *(*function)(c10l_tensor *, const int64_t *, int64_t);
    if (!handle || !(*(void **)&function = c10i_py_address_in(args[0])))
        return NULL;
    py_thread *thread = c10i_py.PyEval_SaveThread();
    c10l_tensor *result = function(tensor, ints, length);
    c10i_py.PyEval_RestoreThread(thread);
    return c10i_py_wrap(result);
}

/* A bound's __index__ may raise anything, and all but a wrong type or value stays raised. */
static bool read_slice(py_object *slice, c10l_subscript_item *item) {
    ptrdiff_t start;
    ptrdiff_t end;
    ptrdiff_t step;
    if (c10i_py.PySlice_Unpack(slice, &start, &end, &step) == 0) {
        *item = (c10l_subscript_item)C10L_SLICE_BY(start, end, step);
        return step > 0;
    }
    if (c10i_py.PyErr_ExceptionMatches(*c10i_py.PyExc_TypeError) ||
        c10i_py.PyErr_ExceptionMatches(*c10i_py.PyExc_ValueError))
        c10i_py.PyErr_Clear();
    return false;
}

static bool read_item(py_object *part, c10l_subscript_item *item) {
    *item = (c10l_subscript_item)C10L_AT(0);
    if (part == c10i_py.None || part == c10i_py.Ellipsis) {
        item->kind = part == c10i_py.None ? C10L_SUBSCRIPT_NEW_AXIS : C10L_SUBSCRIPT_ELLIPSIS;
        return true;
    }
    return c10i_py_read_int(part, &item->start) ||
           (c10i_py_type_of(part) == c10i_py.PySlice_Type && read_slice(part, item));
}

/* basic_subscript(tensor, key), for a key of ints, slices, None and the ellipsis. */
py_object *c10i_py_basic_subscript(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    py_object *key = args[1];
    const bool is_tuple = c10i_py_type_of(key) == c10i_py.PyTuple_Type;
    const int64_t length = is_tuple ? c10i_py.PyTuple_Size(key) : 1;
    c10l_subscript_item items[C10L_MAX_DIMS];
    bool is_basic = length > 0 && length <= C10L_MAX_DIMS;
    for (int64_t i = 0; is_basic && i < length; i++)
        is_basic = read_item(is_tuple ? c10i_py.PyTuple_GetItem(key, i) : key, &items[i]);
    if (!is_basic)
        return c10i_py.PyErr_Occurred() ? NULL : c10i_py_none();

    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = c10i_py_handle_of(args[0], &tensor);
    if (!handle)
        return NULL;
    py_thread *thread = c10i_py.PyEval_SaveThread();
    c10l_tensor *result;
    if (!is_tuple && items->kind == C10L_SUBSCRIPT_INTEGER)
        result = c10l_select(tensor, 0, items->start);
    else if (!is_tuple && items->kind == C10L_SUBSCRIPT_SLICE)
        result = c10l_slice(tensor, 0, items->start, items->end, items->step);
    else
        result = c10l_subscript(tensor, items, length);
    c10i_py.PyEval_RestoreThread(thread);
    return c10i_py_wrap(result);
}
