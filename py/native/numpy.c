/* Tensor.__array_priority__. NumPy ignores an exception from it, so as a Python function it would
 * swallow Ctrl-C.
 *
 * NumPy leaves `left + tensor` to the tensor if this is above the priority of `left`, which is 0
 * for an array and less for a scalar. An array keeps every tensor that it can read in full, since
 * for `array += tensor` giving way means binding the name to a tensor. */
#include "python_api.h"

enum { AS_ARRAYS = 0, ABOVE_ARRAYS = 1000 };

/* array_priority(dtypes, cast, get_handle, tensor). `dtypes` has a bit for each that NumPy has, and
 * `cast` makes a cffi integer of a handle. */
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
