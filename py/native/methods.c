/* Methods of Tensor whose usual call has less to do than entering a Python function takes. They
 * leave every other call to a general version in Python, and all calls while overrides are about.
 */
#include "python_api.h"

enum { METH_KEYWORDS = 0x02 };

static py_object *watched; /* a dict, with an item for each reason to look for overrides */
static py_object *general_size;
static py_object *general_contiguous;

static py_object *call_general(const char *name, py_object *function, py_object *self,
                               py_object *const *args, ptrdiff_t count, py_object *names) {
    const ptrdiff_t total = count + (names ? c10i_py.PyTuple_Size(names) : 0);
    if (total > 1)
        return c10i_py.PyErr_Format(*c10i_py.PyExc_TypeError,
                                    "%s: takes at most 1 argument, but %zd were given", name,
                                    total);
    py_object *const with_self[] = {self, total ? args[0] : NULL};
    return c10i_py.PyObject_Vectorcall(function, with_self, (size_t)count + 1, names);
}

static py_object *size(py_object *self, py_object *const *args, ptrdiff_t count, py_object *names) {
    const bool is_plain = !names && c10i_py.PyDict_Size(watched) == 0;
    if (is_plain && count == 0)
        return c10i_py_shape_of(NULL, &self, 1);
    int64_t dim = 0;
    if (is_plain && count == 1 && c10i_py_read_int(args[0], &dim)) {
        c10l_tensor *tensor;
        C10I_PY_LOCAL handle = c10i_py_handle_of(self, &tensor);
        if (!handle)
            return NULL;
        int64_t sizes[C10L_MAX_DIMS];
        const int64_t ndim = c10l_copy_layout(tensor, sizes, NULL);
        if (dim >= -ndim && dim < ndim)
            return c10i_py.PyLong_FromLongLong(sizes[dim < 0 ? dim + ndim : dim]);
    }
    return call_general("size", general_size, self, args, count, names);
}

static py_object *contiguous(py_object *self, py_object *const *args, ptrdiff_t count,
                             py_object *names) {
    if (count == 0 && !names && c10i_py.PyDict_Size(watched) == 0) {
        c10l_tensor *tensor;
        C10I_PY_LOCAL handle = c10i_py_handle_of(self, &tensor);
        if (!handle)
            return NULL;
        if (c10l_is_contiguous(tensor))
            return c10i_py_share(self);
    }
    return call_general("contiguous", general_contiguous, self, args, count, names);
}

/* quick_methods(cls, watched, general_size, general_contiguous) gives the two methods. */
py_object *c10i_py_quick_methods(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    /* The casts by way of another type of function say that the flags give the real signature. */
    static py_method methods[] = {
        {"size", (py_fast_function)(void (*)(void))size, METH_FASTCALL | METH_KEYWORDS,
         "size($self, /, dim=None)\n--\n\nThe shape, or the length of one dimension."},
        {"contiguous", (py_fast_function)(void (*)(void))contiguous, METH_FASTCALL | METH_KEYWORDS,
         "contiguous($self, /, *, memory_format=None)\n--\n\n"
         "self if it is dense in that format, by default row-major, or else a copy that is."},
    };
    c10i_py.Py_IncRef(watched = args[1]);
    c10i_py.Py_IncRef(general_size = args[2]);
    c10i_py.Py_IncRef(general_contiguous = args[3]);
    return c10i_py.Py_BuildValue("NN", c10i_py.PyDescr_NewMethod(args[0], &methods[0]),
                                 c10i_py.PyDescr_NewMethod(args[0], &methods[1]));
}
