/* Sharing memory with NumPy, through the C form of its array interface. */
#include "python_api.h"
#include "tensor/tensor.h"

#include <stdlib.h>

/* PyArrayInterface, which the capsule in an __array_struct__ points to. */
typedef struct array_struct {
    int two;
    int ndim;
    char kind;
    int item_size;
    int flags;
    int64_t *sizes;
    int64_t *steps; /* in bytes */
    void *data;
    py_object *dtype;
} array_struct;

enum { ALIGNED = 0x100, NOT_SWAPPED = 0x200, WRITEABLE = 0x400, HAS_DTYPE = 0x800 };

static c10l_dtype dtype_of(const array_struct *array) {
    static const struct {
        char kind;
        c10l_dtype dtype;
    } known[] = {{'f', C10L_FLOAT32},   {'f', C10L_FLOAT64},   {'i', C10L_INT64},
                 {'u', C10L_UINT8},     {'b', C10L_BOOL},      {'i', C10L_INT32},
                 {'i', C10L_INT16},     {'i', C10L_INT8},      {'u', C10L_UINT16},
                 {'u', C10L_UINT32},    {'u', C10L_UINT64},    {'f', C10L_FLOAT16},
                 {'c', C10L_COMPLEX64}, {'c', C10L_COMPLEX128}};
    for (int i = 0; i < C10I_COUNT_OF(known) && (array->flags & NOT_SWAPPED); i++) {
        if (known[i].kind == array->kind && c10i_item_size(known[i].dtype) == array->item_size)
            return known[i].dtype;
    }
    return C10L_DTYPE_INVALID;
}

/* import_array(array, array.__array_struct__) gives a tensor over the array's memory, or None if no
 * tensor has such a dtype or such strides. */
py_object *c10i_py_import_array(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    const array_struct *array = c10i_py.PyCapsule_GetPointer(args[1], NULL);
    if (!array)
        return NULL;
    const c10l_dtype dtype = dtype_of(array);
    if (dtype == C10L_DTYPE_INVALID)
        return c10i_py_none();
    int64_t strides[C10L_MAX_DIMS];
    bool is_empty = false;
    bool is_regular = true;
    for (int d = 0; d < c10i_min(array->ndim, C10L_MAX_DIMS); d++) {
        const bool is_whole = array->steps[d] >= 0 && array->steps[d] % array->item_size == 0;
        strides[d] = is_whole ? array->steps[d] / array->item_size : 1;
        is_regular &= is_whole || array->sizes[d] == 1;
        is_empty |= array->sizes[d] == 0;
    }
    if (!is_regular && !is_empty)
        return c10i_py_none();

    c10i_py_drain_dropped(NULL); /* as in hold() */
    c10l_capsule *owner = c10i_py_hold(args[0]);
    if (!owner)
        return c10i_py.PyErr_NoMemory();
    c10l_tensor *tensor = c10l_tensor_from_blob(array->data, array->sizes, strides, array->ndim,
                                                dtype, !(array->flags & WRITEABLE), owner);
    c10l_release(owner);
    return c10i_py_wrap(tensor);
}

typedef struct exported_array {
    array_struct array;
    c10l_tensor *alias; /* a reference */
    int64_t steps[];
} exported_array;

static void free_exported(py_object *capsule) {
    exported_array *exported = c10i_py.PyCapsule_GetPointer(capsule, NULL);
    c10i_py_release(exported->alias);
    free(exported);
}

/* Takes over the alias if it succeeds. */
static py_object *new_array_struct(c10l_tensor *alias, py_object *dtype) {
    exported_array *exported =
        c10i_malloc(sizeof *exported + (size_t)alias->ndim * sizeof(int64_t));
    if (!exported)
        return c10i_py_wrap(NULL);
    exported->alias = alias;
    exported->array = (array_struct){
        .two = 2,
        .ndim = alias->ndim,
        .item_size = (int)c10i_item_size(alias->dtype),
        .flags = ALIGNED | NOT_SWAPPED | HAS_DTYPE | (alias->storage->read_only ? 0 : WRITEABLE),
        .sizes = alias->sizes,
        .steps = exported->steps,
        .data = alias->data,
        .dtype = dtype,
    };
    for (int32_t d = 0; d < alias->ndim; d++)
        exported->steps[d] = alias->strides[d] * exported->array.item_size;
    py_object *capsule = c10i_py.PyCapsule_New(exported, NULL, free_exported);
    if (!capsule)
        free(exported);
    return capsule;
}

/* export_array(tensor, dtypes) gives an __array_struct__ that keeps the tensor's memory alive, or
 * None if there is none to share. `dtypes` is a lasting tuple with NumPy's for each code, or None.
 */
py_object *c10i_py_export_array(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = c10i_py_handle_of(args[0], &tensor);
    c10l_tensor *alias = handle ? c10i_py_alias(tensor) : NULL;
    if (!alias)
        return NULL;
    py_object *dtype = c10i_py.PyTuple_GetItem(args[1], alias->dtype);
    const bool can_share = alias->device == C10L_CPU && alias->numel > 0 && dtype != c10i_py.None &&
                           !(c10l_requires_grad(tensor) && c10l_is_grad_enabled());
    py_object *capsule = can_share ? new_array_struct(alias, dtype) : c10i_py_none();
    if (!capsule || !can_share)
        c10i_py_release(alias);
    return capsule;
}

enum { AS_ARRAYS = 0, ABOVE_ARRAYS = 1000 };

/* array_priority(dtypes, cast, get_handle, tensor) is Tensor.__array_priority__. `dtypes` has a bit
 * for each that NumPy has, and `cast` makes a cffi integer of a handle. NumPy ignores an exception
 * from it, so as a Python function it would swallow Ctrl-C.
 *
 * NumPy leaves `left + tensor` to the tensor if this is above the priority of `left`, which is 0
 * for an array and less for a scalar. An array keeps every tensor that it can read in full, since
 * for `array += tensor` giving way means binding the name to a tensor. */
py_object *c10i_py_array_priority(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    py_object *handle = c10i_py.PyObject_Vectorcall(args[2], &args[3], 1, NULL);
    py_object *integer = handle ? c10i_py.PyObject_Vectorcall(args[1], &handle, 1, NULL) : NULL;
    py_object *address = integer ? c10i_py.PyNumber_Long(integer) : NULL;
    py_object *priority = NULL;
    if (address) {
        const c10l_tensor *tensor = c10i_py.PyLong_AsVoidPtr(address);
        const uint64_t dtypes = c10i_py.PyLong_AsUnsignedLongLongMask(args[0]);
        const bool is_plain = c10l_tensor_device(tensor) == C10L_CPU &&
                              (dtypes >> c10l_tensor_dtype(tensor) & 1) &&
                              !c10l_is_differentiated(tensor);
        priority = c10i_py.Py_BuildValue("i", is_plain ? AS_ARRAYS : ABOVE_ARRAYS);
    }
    c10i_py.Py_DecRef(address);
    c10i_py.Py_DecRef(integer);
    c10i_py.Py_DecRef(handle);
    return priority;
}
