/* Finding the interpreter at import, and letting go of it at exit. */
#include "callbacks.h"
#include "python_api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

py_api c10i_py;

/* Sequentially consistent: either a thread sees the exit begin, or the exit waits for it. */
static atomic_bool exiting;
static atomic_int threads_in_gate;
static _Thread_local bool is_exiting_thread;

bool c10i_py_gate_enter(void) {
    atomic_fetch_add(&threads_in_gate, 1);
    /* The exiting thread may still have exit handlers to run, which may call ops. */
    if (!atomic_load(&exiting) || (is_exiting_thread && c10i_py.Py_IsInitialized()))
        return true;
    c10i_py_gate_leave();
    return false;
}

void c10i_py_gate_leave(void) {
    atomic_fetch_sub(&threads_in_gate, 1);
}

static void reset_in_child(void) {
    atomic_store(&threads_in_gate, 0);
}

#define FIND_AS(member, symbol) ((*(void **)&c10i_py.member = dlsym(RTLD_DEFAULT, symbol)) != NULL)
#define FIND(name) FIND_AS(name, #name)

static bool find_api(void) {
    if (FIND(PyCriticalSection_Begin) != FIND(PyCriticalSection_End))
        return false;
    return FIND(Py_AddPendingCall) && FIND(Py_DecRef) && FIND(Py_IncRef) &&
           FIND(Py_IsInitialized) && FIND(Py_BuildValue) && FIND(PyCapsule_GetPointer) &&
           FIND(PyCapsule_IsValid) && FIND(PyCapsule_New) && FIND(PyCapsule_SetName) &&
           FIND(PyCFunction_NewEx) && FIND(PyDescr_NewMethod) && FIND(PyDict_Size) &&
           FIND(PyErr_Clear) && FIND(PyErr_Fetch) && FIND(PyErr_NoMemory) &&
           FIND(PyErr_NormalizeException) && FIND(PyErr_WriteUnraisable) &&
           FIND(PyEval_RestoreThread) && FIND(PyEval_SaveThread) &&
           FIND(PyException_SetTraceback) && FIND(PyGILState_Ensure) &&
           FIND(PyGILState_GetThisThreadState) && FIND(PyGILState_Release) &&
           FIND(PyInterpreterState_Get) && FIND(PyList_Append) && FIND(PyList_GetItem) &&
           FIND(PyList_SetSlice) && FIND(PyList_Size) && FIND(PyLong_AsUnsignedLongLongMask) &&
           FIND(PyLong_AsVoidPtr) && FIND(PyLong_FromVoidPtr) && FIND(PyObject_CallFunction) &&
           FIND(PyObject_GC_UnTrack) && FIND(PyObject_CallMethod) && FIND(PyObject_GetAttr) &&
           FIND(PyObject_Hash) && FIND(PyObject_IsTrue) && FIND(PyObject_SetAttr) &&
           FIND(PyObject_Repr) && FIND(PyObject_Vectorcall) && FIND(PyThreadState_Clear) &&
           FIND(PyThreadState_Delete) && FIND(PyThreadState_New) && FIND(PyType_GenericAlloc) &&
           FIND(PyUnicode_InternFromString) && FIND(PyUnicode_AsUTF8AndSize) &&
           FIND(PyErr_ExceptionMatches) && FIND(PyExc_KeyboardInterrupt) && FIND(PyList_Insert) &&
           FIND(PyNumber_Long) && FIND(PyBool_FromLong) && FIND(PyErr_Format) &&
           FIND(PyErr_Occurred) && FIND(PyFloat_AsDouble) && FIND(PyFloat_FromDouble) &&
           FIND(PyList_AsTuple) && FIND(PyList_New) && FIND(PyList_SetItem) &&
           FIND(PyLong_AsLongLongAndOverflow) && FIND(PyLong_FromLongLong) &&
           FIND(PyObject_GetItem) && FIND(PyObject_Type) && FIND(PySequence_GetItem) &&
           FIND(PySequence_Size) && FIND(PySlice_Unpack) && FIND(PyTuple_GetItem) &&
           FIND(PyTuple_New) && FIND(PyTuple_SetItem) && FIND(PyTuple_Size) &&
           FIND(PyType_IsSubtype) && FIND(PyExc_TypeError) && FIND(PyExc_ValueError) &&
           FIND(PyBool_Type) && FIND(PyFloat_Type) && FIND(PyList_Type) && FIND(PyLong_Type) &&
           FIND(PySlice_Type) && FIND(PyTuple_Type) && FIND_AS(None, "_Py_NoneStruct") &&
           FIND_AS(Ellipsis, "_Py_EllipsisObject");
}

/* From here on callbacks fail, and what C still holds is left to the end of the process. */
static py_object *stop(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)args, (void)count;
    is_exiting_thread = true;
    atomic_store(&exiting, true);
    py_thread *thread = c10i_py.PyEval_SaveThread();
    while (atomic_load(&threads_in_gate) > 0)
        sched_yield();
    c10i_py.PyEval_RestoreThread(thread);
    c10i_py_drain_dropped(NULL);
    return c10i_py.Py_BuildValue("");
}

/* Replaces the items of the list by the builtins, in the order of `methods`. */
static void store_builtins(py_object *list) {
    static py_method methods[] = {
        {"own", c10i_py_own, METH_FASTCALL, NULL},
        {"new_tensor", c10i_py_new_tensor, METH_FASTCALL, NULL},
        {"prepare_new_tensor", c10i_py_prepare_new_tensor, METH_FASTCALL, NULL},
        {"hold", c10i_py_hold_builtin, METH_FASTCALL, NULL},
        {"held", c10i_py_held_builtin, METH_FASTCALL, NULL},
        {"guard_methods", c10i_py_guard_methods, METH_FASTCALL, NULL},
        {"export_dlpack", c10i_py_export_dlpack, METH_FASTCALL, NULL},
        {"import_dlpack", c10i_py_import_dlpack, METH_FASTCALL, NULL},
        {"array_priority", c10i_py_array_priority, METH_FASTCALL, NULL},
        {"prepare_getters", c10i_py_prepare_getters, METH_FASTCALL, NULL},
        {"shape_of", c10i_py_shape_of, METH_FASTCALL, NULL},
        {"dtype_of", c10i_py_dtype_of, METH_FASTCALL, NULL},
        {"device_of", c10i_py_device_of, METH_FASTCALL, NULL},
        {"call_with_ints", c10i_py_call_with_ints, METH_FASTCALL, NULL},
        {"basic_subscript", c10i_py_basic_subscript, METH_FASTCALL, NULL},
        {"number_of", c10i_py_number_of, METH_FASTCALL, NULL},
        {"lists_of", c10i_py_lists_of, METH_FASTCALL, NULL},
        {"tensor_of", c10i_py_tensor_of, METH_FASTCALL, NULL},
        {"import_array", c10i_py_import_array, METH_FASTCALL, NULL},
        {"export_array", c10i_py_export_array, METH_FASTCALL, NULL},
        {"base_of", c10i_py_base_of, METH_FASTCALL, NULL},
        {"quick_methods", c10i_py_quick_methods, METH_FASTCALL, NULL},
        {"stop", stop, METH_FASTCALL, NULL},
    };
    c10i_py.PyList_SetSlice(list, 0, c10i_py.PyList_Size(list), NULL);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        py_object *builtin = c10i_py.PyCFunction_NewEx(&methods[i], NULL, NULL);
        c10i_py.PyList_Append(list, builtin);
        c10i_py.Py_DecRef(builtin);
    }
}

bool c10l_python_start(void *list) {
    if (!find_api())
        return false;
    const int previous = c10i_py.PyGILState_Ensure(); /* cffi has let go of it */
    pthread_atfork(NULL, NULL, reset_in_child);
    c10i_py_ownership_start(c10i_py.PyList_GetItem(list, 0), c10i_py.PyList_GetItem(list, 1),
                            c10i_py.PyList_GetItem(list, 2), c10i_py.PyList_GetItem(list, 4));
    c10i_py_callbacks_start(c10i_py.PyList_GetItem(list, 3));
    store_builtins(list);
    c10i_py.PyGILState_Release(previous);
    return true;
}
