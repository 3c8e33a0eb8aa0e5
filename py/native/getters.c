/* Tensor.shape, .dtype and .device, for which one call through cffi would take five times as long
 * as all the rest. Each reads the tensor anew, so none can be stale. */
#include "python_api.h"
#include "tensor/reassign.h"

#include <string.h>

static py_object *dtypes;      /* a tuple, by code */
static py_object *make_size;   /* from a tuple of ints */
static py_object *make_device; /* from a code */
static py_object *cpu_device;

/* prepare_getters(dtypes, make_size, make_device) */
py_object *c10i_py_prepare_getters(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10i_py.Py_IncRef(dtypes = args[0]);
    c10i_py.Py_IncRef(make_size = args[1]);
    c10i_py.Py_IncRef(make_device = args[2]);
    cpu_device = c10i_py.PyObject_CallFunction(make_device, "i", C10L_CPU);
    return cpu_device ? c10i_py_none() : NULL;
}

/* Anyone can call a getter, as the `fget` of its property. */
static py_object *sole_handle(py_object *const *args, ptrdiff_t count, c10l_tensor **tensor) {
    if (count == 1)
        return c10i_py_handle_of(args[0], tensor);
    c10i_py.PyErr_Format(*c10i_py.PyExc_TypeError, "expected one Tensor");
    return NULL;
}

py_object *c10i_py_dtype_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = sole_handle(args, count, &tensor);
    return handle ? c10i_py_share(c10i_py.PyTuple_GetItem(dtypes, c10l_tensor_dtype(tensor)))
                  : NULL;
}

py_object *c10i_py_device_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = sole_handle(args, count, &tensor);
    if (!handle)
        return NULL;
    const c10l_device device = c10l_tensor_device(tensor);
    return device == C10L_CPU ? c10i_py_share(cpu_device)
                              : c10i_py.PyObject_CallFunction(make_device, "i", device);
}

/* base_of(tensor) gives a new Tensor for what that is a view of, or None. */
py_object *c10i_py_base_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = sole_handle(args, count, &tensor);
    if (!handle)
        return NULL;
    c10l_tensor *base;
    {
        C10I_USE(tensor);
        base = c10l_retain(c10i_base_of(tensor));
    }
    return base ? c10i_py_wrap(base) : c10i_py_none();
}

static py_object *new_size(const int64_t *sizes, int64_t ndim) {
    C10I_PY_LOCAL items = c10i_py.PyTuple_New(ndim);
    for (int64_t d = 0; items && d < ndim; d++) {
        py_object *size = c10i_py.PyLong_FromLongLong(sizes[d]);
        if (!size)
            return NULL;
        c10i_py.PyTuple_SetItem(items, d, size);
    }
    return items ? c10i_py.PyObject_Vectorcall(make_size, &items, 1, NULL) : NULL;
}

/* A program has few shapes, and a Size never changes, so recent ones are found again by their
 * values. An entry fills a cache line. The table is under the lock of `make_size`. */
enum { RECENT_BITS = 7, RECENT_DIMS = 6 };

typedef struct recent_size {
    py_object *object;
    int64_t ndim;
    int64_t sizes[RECENT_DIMS];
} recent_size;

static recent_size recent_sizes[1 << RECENT_BITS];

static py_object *shared_size(const int64_t *sizes, int64_t ndim) {
    uint64_t hash = 0;
    for (int64_t d = 0; d < ndim; d++)
        hash = (hash + (uint64_t)sizes[d] + 1) * 0x9E3779B97F4A7C15; /* Fibonacci hashing */
    recent_size *entry = &recent_sizes[hash >> (64 - RECENT_BITS)];

    py_critical_section section;
    c10i_py_lock(&section, make_size);
    bool matches = entry->object && entry->ndim == ndim;
    for (int64_t d = 0; d < ndim; d++)
        matches &= entry->sizes[d] == sizes[d];
    py_object *size = matches ? c10i_py_share(entry->object) : NULL;
    c10i_py_unlock(&section);
    if (size || !(size = new_size(sizes, ndim)))
        return size;

    c10i_py_lock(&section, make_size);
    py_object *evicted = entry->object;
    *entry = (recent_size){c10i_py_share(size), ndim};
    memcpy(entry->sizes, sizes, (size_t)ndim * sizeof *sizes);
    c10i_py_unlock(&section);
    c10i_py.Py_DecRef(evicted);
    return size;
}

py_object *c10i_py_shape_of(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    c10l_tensor *tensor;
    C10I_PY_LOCAL handle = sole_handle(args, count, &tensor);
    if (!handle)
        return NULL;
    int64_t sizes[C10L_MAX_DIMS];
    const int64_t ndim = c10l_copy_layout(tensor, sizes, NULL);
    return ndim <= RECENT_DIMS ? shared_size(sizes, ndim) : new_size(sizes, ndim);
}
