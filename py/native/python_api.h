/* The steps of the Python binding that cffi cannot do, because they need the GIL or must not have
 * bytecode between them. They are linked into the Python package's copy of the library only. This
 * is no extension module: it includes no Python header and finds stable-ABI functions by name, so
 * one build serves every Python version. docs/architecture.md gives the reasons.
 *
 * In a free-threaded Python, "the GIL" stands for an attached thread state, which excludes nobody.
 * So a static variable here is atomic, or is set once during the import. */
#pragma once

#include <c10lite/c10lite.h>

typedef struct py_object py_object;
typedef struct py_thread py_thread;
typedef py_object *(*py_fast_function)(py_object *self, py_object *const *args, ptrdiff_t count);

enum { METH_FASTCALL = 0x80 };

/* PyMethodDef */
typedef struct py_method {
    const char *name;
    py_fast_function function;
    int flags;
    const char *doc;
} py_method;

/* PyCriticalSection. It has two words in 3.13 and 3.14; the rest is room for it to grow. */
typedef struct py_critical_section {
    void *words[8];
} py_critical_section;

typedef struct py_api {
    int (*Py_AddPendingCall)(int (*)(void *), void *);
    void (*Py_DecRef)(py_object *);
    void (*Py_IncRef)(py_object *);
    int (*Py_IsInitialized)(void);
    py_object *(*Py_BuildValue)(const char *, ...);
    py_object *(*PyBool_FromLong)(long);
    void *(*PyCapsule_GetPointer)(py_object *, const char *);
    int (*PyCapsule_IsValid)(py_object *, const char *);
    py_object *(*PyCapsule_New)(void *, const char *, void (*)(py_object *));
    int (*PyCapsule_SetName)(py_object *, const char *);
    py_object *(*PyCFunction_NewEx)(py_method *, py_object *, py_object *);
    py_object *(*PyDescr_NewMethod)(py_object *, py_method *);
    ptrdiff_t (*PyDict_Size)(py_object *);
    void (*PyErr_Clear)(void);
    int (*PyErr_ExceptionMatches)(py_object *);
    void (*PyErr_Fetch)(py_object **, py_object **, py_object **);
    py_object *(*PyErr_Format)(py_object *, const char *, ...);
    py_object *(*PyErr_NoMemory)(void);
    void (*PyErr_NormalizeException)(py_object **, py_object **, py_object **);
    py_object *(*PyErr_Occurred)(void);
    void (*PyErr_WriteUnraisable)(py_object *);
    void (*PyEval_RestoreThread)(py_thread *);
    py_thread *(*PyEval_SaveThread)(void);
    int (*PyException_SetTraceback)(py_object *, py_object *);
    double (*PyFloat_AsDouble)(py_object *);
    py_object *(*PyFloat_FromDouble)(double);
    int (*PyGILState_Ensure)(void);
    py_thread *(*PyGILState_GetThisThreadState)(void);
    void (*PyGILState_Release)(int);
    void *(*PyInterpreterState_Get)(void);
    int (*PyList_Append)(py_object *, py_object *);
    py_object *(*PyList_AsTuple)(py_object *);
    py_object *(*PyList_GetItem)(py_object *, ptrdiff_t);
    int (*PyList_Insert)(py_object *, ptrdiff_t, py_object *);
    py_object *(*PyList_New)(ptrdiff_t);
    int (*PyList_SetItem)(py_object *, ptrdiff_t, py_object *);
    int (*PyList_SetSlice)(py_object *, ptrdiff_t, ptrdiff_t, py_object *);
    ptrdiff_t (*PyList_Size)(py_object *);
    long long (*PyLong_AsLongLongAndOverflow)(py_object *, int *);
    unsigned long long (*PyLong_AsUnsignedLongLongMask)(py_object *);
    void *(*PyLong_AsVoidPtr)(py_object *);
    py_object *(*PyLong_FromLongLong)(long long);
    py_object *(*PyLong_FromVoidPtr)(void *);
    py_object *(*PyNumber_Long)(py_object *);
    py_object *(*PyObject_CallFunction)(py_object *, const char *, ...);
    py_object *(*PyObject_CallMethod)(py_object *, const char *, const char *, ...);
    void (*PyObject_GC_UnTrack)(void *);
    py_object *(*PyObject_GetAttr)(py_object *, py_object *);
    py_object *(*PyObject_GetItem)(py_object *, py_object *);
    ptrdiff_t (*PyObject_Hash)(py_object *);
    int (*PyObject_IsTrue)(py_object *);
    py_object *(*PyObject_Repr)(py_object *);
    int (*PyObject_SetAttr)(py_object *, py_object *, py_object *);
    py_object *(*PyObject_Type)(py_object *);
    py_object *(*PyObject_Vectorcall)(py_object *, py_object *const *, size_t, py_object *);
    py_object *(*PySequence_GetItem)(py_object *, ptrdiff_t);
    ptrdiff_t (*PySequence_Size)(py_object *);
    int (*PySlice_Unpack)(py_object *, ptrdiff_t *, ptrdiff_t *, ptrdiff_t *);
    void (*PyThreadState_Clear)(py_thread *);
    void (*PyThreadState_Delete)(py_thread *);
    py_thread *(*PyThreadState_New)(void *);
    py_object *(*PyTuple_GetItem)(py_object *, ptrdiff_t);
    py_object *(*PyTuple_New)(ptrdiff_t);
    int (*PyTuple_SetItem)(py_object *, ptrdiff_t, py_object *);
    ptrdiff_t (*PyTuple_Size)(py_object *);
    py_object *(*PyType_GenericAlloc)(py_object *, ptrdiff_t);
    int (*PyType_IsSubtype)(py_object *, py_object *);
    const char *(*PyUnicode_AsUTF8AndSize)(py_object *, ptrdiff_t *);
    py_object *(*PyUnicode_InternFromString)(const char *);
    py_object **PyExc_KeyboardInterrupt;
    py_object **PyExc_TypeError;
    py_object **PyExc_ValueError;
    py_object *PyBool_Type;
    py_object *PyFloat_Type;
    py_object *PyList_Type;
    py_object *PyLong_Type;
    py_object *PySlice_Type;
    py_object *PyTuple_Type;
    py_object *None;
    py_object *Ellipsis;

    /* These two are not in the stable ABI, and are NULL in a Python that has no need of them. */
    void (*PyCriticalSection_Begin)(py_critical_section *, py_object *);
    void (*PyCriticalSection_End)(py_critical_section *);
} py_api;

extern __attribute__((visibility("hidden"))) py_api c10i_py;

static inline void c10i_py_drop_local(py_object **local) {
    c10i_py.Py_DecRef(*local);
}

/* The type of a variable that holds a reference, or NULL, until its scope ends. */
#define C10I_PY_LOCAL __attribute__((cleanup(c10i_py_drop_local), unused)) py_object *

/* A new reference to an object, or NULL for NULL. */
static inline py_object *c10i_py_share(py_object *object) {
    c10i_py.Py_IncRef(object);
    return object;
}

static inline py_object *c10i_py_none(void) {
    return c10i_py_share(c10i_py.None);
}

/* Borrowed from the object. */
static inline py_object *c10i_py_type_of(py_object *object) {
    py_object *type = c10i_py.PyObject_Type(object);
    c10i_py.Py_DecRef(type);
    return type;
}

/* Whether it is an int, of no subclass, that fits. It never raises. */
static inline bool c10i_py_read_int(py_object *object, int64_t *value) {
    int overflow = 1;
    if (c10i_py_type_of(object) == c10i_py.PyLong_Type)
        *value = c10i_py.PyLong_AsLongLongAndOverflow(object, &overflow);
    return overflow == 0;
}

/* Between these two, no other thread is between them for the same object. The GIL sees to that
 * where there is one, so the code in between must not let go of it. */
static inline void c10i_py_lock(py_critical_section *section, py_object *object) {
    if (c10i_py.PyCriticalSection_Begin)
        c10i_py.PyCriticalSection_Begin(section, object);
}

static inline void c10i_py_unlock(py_critical_section *section) {
    if (c10i_py.PyCriticalSection_End)
        c10i_py.PyCriticalSection_End(section);
}

/* A thread may start to use the interpreter only between these two, and only if the first said yes.
 * The interpreter's exit waits for those that are between them. */
bool c10i_py_gate_enter(void);
void c10i_py_gate_leave(void);

/* The builtins that the package gets, each described where it is defined. */
py_object *c10i_py_own(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_new_tensor(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_hold_builtin(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_held_builtin(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_export_dlpack(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_import_dlpack(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_array_priority(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_prepare_getters(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_shape_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_dtype_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_device_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_base_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_quick_methods(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_call_with_ints(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_basic_subscript(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_number_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_lists_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_tensor_of(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_import_array(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_export_array(py_object *self, py_object *const *args, ptrdiff_t count);

/* guard_methods(cls) gives the steps of guards.c as methods of that class. */
py_object *c10i_py_guard_methods(py_object *self, py_object *const *args, ptrdiff_t count);

/* From ownership.c. Each of these needs the GIL. */
void c10i_py_ownership_start(py_object *gc, py_object *release, py_object *cast,
                             py_object *to_integer);
py_object *c10i_py_prepare_new_tensor(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_own_object(py_object *cast, void *object); /* takes it over, even on failure */
c10l_capsule *c10i_py_hold(py_object *object);
py_object *c10i_py_held(const c10l_capsule *capsule); /* borrowed */
int c10i_py_drain_dropped(void *unused);
void c10i_py_release(void *object);           /* c10l_release, which may let go of the GIL */
void *c10i_py_address_in(py_object *pointer); /* of cffi; NULL if that raises */
bool c10i_py_is_tensor(py_object *type);

/* A new reference to a Tensor's handle, which keeps `*tensor` alive; or NULL with an exception. */
py_object *c10i_py_handle_of(py_object *wrapper, c10l_tensor **tensor);

/* A Tensor that takes over a new reference. For NULL it raises the pending error. */
py_object *c10i_py_wrap(c10l_tensor *tensor);

/* A new alias, whose layout neither another thread nor a finalizer can change; or NULL with an
 * exception. */
c10l_tensor *c10i_py_alias(const c10l_tensor *tensor);

/* From callbacks.c. */
void c10i_py_callbacks_start(py_object *warn);
