/* Between CPU tensors and Python's numbers and lists, in the usual cases. Each builtin gives None
 * for any other, and for a mistake, and _tensor/lists.py then does the work or names the cause. */
#include "python_api.h"
#include "tensor/reassign.h"
#include "tensor/scalar.h"

/* Ctrl-C and other threads wait for a builtin, and so many elements take a few milliseconds. */
enum { MOST_ELEMENTS = 1 << 17 };

static py_object *new_number(c10l_scalar value) {
    switch (value.kind) {
    case C10L_SCALAR_BOOL:
        return c10i_py.PyBool_FromLong(value.integer);
    case C10L_SCALAR_INT:
        return c10i_py.PyLong_FromLongLong(value.integer);
    case C10L_SCALAR_UINT:
        return c10i_py.Py_BuildValue("K", (unsigned long long)value.integer);
    case C10L_SCALAR_FLOAT:
        return c10i_py.PyFloat_FromDouble(value.real);
    default:
        return c10i_py.Py_BuildValue("D", (double[]){value.real, value.imag});
    }
}

/* Whether it is a CPU tensor with one element. */
static bool read_single(const c10l_tensor *tensor, c10l_scalar *value, c10l_dtype *dtype) {
    C10I_USE(tensor);
    if (tensor->device != C10L_CPU || tensor->numel != 1)
        return false;
    *dtype = tensor->dtype;
    *value = c10i_scalar_load(tensor->data, tensor->dtype);
    return true;
}

/* number_of(tensor) */
py_object *c10i_py_number_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = c10i_py_handle_of(args[0], &tensor);
    if (!handle)
        return NULL;
    c10l_scalar value;
    c10l_dtype dtype;
    return read_single(tensor, &value, &dtype) ? new_number(value) : c10i_py_none();
}

/* NOLINTNEXTLINE(misc-no-recursion): a level for each dimension. */
static py_object *new_lists(const c10l_tensor *tensor, int32_t dim, const char *first) {
    if (dim == tensor->ndim)
        return new_number(c10i_scalar_load(first, tensor->dtype));
    const int64_t step = tensor->strides[dim] * c10i_item_size(tensor->dtype);
    C10I_PY_LOCAL list = c10i_py.PyList_New(tensor->sizes[dim]);
    for (int64_t i = 0; list && i < tensor->sizes[dim]; i++) {
        py_object *item = new_lists(tensor, dim + 1, first + i * step);
        if (!item)
            return NULL;
        c10i_py.PyList_SetItem(list, i, item);
    }
    return c10i_py_share(list);
}

/* lists_of(tensor) */
py_object *c10i_py_lists_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = c10i_py_handle_of(args[0], &tensor);
    c10l_tensor *alias = handle ? c10i_py_alias(tensor) : NULL;
    if (!alias)
        return NULL;
    const bool is_usual =
        alias->device == C10L_CPU && alias->numel > 0 && alias->numel <= MOST_ELEMENTS;
    py_object *lists = is_usual ? new_lists(alias, 0, alias->data) : c10i_py_none();
    c10i_py_release(alias);
    return lists;
}

/* Nested lists, on their way to a tensor. */
typedef struct nesting {
    int32_t ndim;
    int64_t sizes[C10L_MAX_DIMS];
    c10l_dtype promoted; /* of the items so far, or C10L_DTYPE_AUTO */
    c10l_tensor *result; /* NULL in the first pass, which only promotes */
    char *next;          /* of its elements */
} nesting;

/* -1 for anything but a list or a tuple. */
static int64_t length_of(py_object *object) {
    const py_object *type = c10i_py_type_of(object);
    const bool is_sequence = type == c10i_py.PyList_Type || type == c10i_py.PyTuple_Type;
    return is_sequence ? c10i_py.PySequence_Size(object) : -1;
}

/* Takes the shape from the first item at each level. */
static bool measure(py_object *data, nesting *nest) {
    C10I_PY_LOCAL level = c10i_py_share(data);
    for (int64_t numel = 1; level; nest->ndim++) {
        const int64_t length = length_of(level);
        if (length < 0)
            return true;
        if (length == 0 || length > MOST_ELEMENTS / numel || nest->ndim == C10L_MAX_DIMS)
            return false;
        numel *= nest->sizes[nest->ndim] = length;
        py_object *first = c10i_py.PySequence_GetItem(level, 0);
        c10i_py.Py_DecRef(level);
        level = first;
    }
    return false;
}

static bool read_leaf(py_object *leaf, bool ints_as_floats, c10l_scalar *value, c10l_dtype *dtype) {
    py_object *type = c10i_py_type_of(leaf);
    int64_t integer = 0;
    if (type == c10i_py.PyFloat_Type) {
        *value = *C10L_FLOAT(c10i_py.PyFloat_AsDouble(leaf));
    } else if (type == c10i_py.PyBool_Type) {
        *value = *C10L_TRUTH(c10i_py.PyObject_IsTrue(leaf));
    } else if (c10i_py_read_int(leaf, &integer)) {
        *value = ints_as_floats ? *C10L_FLOAT((double)integer) : *C10L_INT(integer);
    } else {
        c10l_tensor *tensor;
        C10I_PY_LOCAL handle = c10i_py_is_tensor(type) ? c10i_py_handle_of(leaf, &tensor) : NULL;
        return handle && read_single(tensor, value, dtype) && value->kind != C10L_SCALAR_COMPLEX;
    }
    *dtype = c10i_scalar_default_dtype(value);
    return true;
}

static bool take_leaf(py_object *leaf, nesting *nest) {
    const c10l_tensor *result = nest->result;
    const bool to_floats = result && c10i_kind_of(result->dtype) >= C10I_KIND_FLOAT;
    c10l_scalar value;
    c10l_dtype dtype;
    if (!read_leaf(leaf, to_floats, &value, &dtype))
        return false;
    if (!result) {
        const bool stands = nest->promoted == C10L_DTYPE_AUTO || nest->promoted == dtype;
        nest->promoted = stands ? dtype : c10l_promote_types(nest->promoted, dtype);
        return nest->promoted != C10L_DTYPE_INVALID;
    }
    if (c10i_kind_of(result->dtype) == C10I_KIND_INT &&
        (value.kind == C10L_SCALAR_FLOAT || c10i_check_fits(&value, result->dtype) != C10L_OK))
        return false;
    c10i_scalar_store(nest->next, result->dtype, &value);
    nest->next += c10i_item_size(result->dtype);
    return true;
}

/* Each pass checks the lengths, since another thread may change the lists.
 * NOLINTNEXTLINE(misc-no-recursion): a level for each dimension. */
static bool take_all(py_object *data, int32_t dim, nesting *nest) {
    if (dim == nest->ndim)
        return take_leaf(data, nest);
    bool is_usual = length_of(data) == nest->sizes[dim];
    for (int64_t i = 0; is_usual && i < nest->sizes[dim]; i++) {
        C10I_PY_LOCAL item = c10i_py.PySequence_GetItem(data, i);
        is_usual = item && take_all(item, dim + 1, nest);
    }
    return is_usual;
}

/* tensor_of(data, dtype), for lists and tuples of bools, ints, floats and tensors of one element.
 * `dtype` is a code, or None to promote theirs. It leaves a default device to Python. */
py_object *c10i_py_tensor_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    int64_t dtype = C10L_DTYPE_AUTO;
    const bool has_dtype = c10i_py_read_int(args[1], &dtype);
    nesting nest = {.promoted = (c10l_dtype)dtype};
    if (c10l_default_device() == C10L_CPU && measure(args[0], &nest) &&
        (has_dtype || take_all(args[0], 0, &nest))) {
        nest.result = c10i_tensor_new(nest.sizes, nest.ndim, nest.promoted, C10L_CPU);
        nest.next = nest.result ? nest.result->data : NULL;
        if (!nest.result || take_all(args[0], 0, &nest))
            return c10i_py_wrap(nest.result);
        c10l_release(nest.result);
    }
    c10l_clear_error();
    return c10i_py.PyErr_Occurred() ? NULL : c10i_py_none();
}
