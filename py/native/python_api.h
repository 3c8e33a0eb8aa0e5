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
    py_object *(*PyErr_NoMemory)(void);
    void (*PyErr_NormalizeException)(py_object **, py_object **, py_object **);
    void (*PyErr_WriteUnraisable)(py_object *);
    void (*PyEval_RestoreThread)(py_thread *);
    py_thread *(*PyEval_SaveThread)(void);
    int (*PyException_SetTraceback)(py_object *, py_object *);
    int (*PyGILState_Ensure)(void);
    py_thread *(*PyGILState_GetThisThreadState)(void);
    void (*PyGILState_Release)(int);
    void *(*PyInterpreterState_Get)(void);
    int (*PyList_Append)(py_object *, py_object *);
    int (*PyList_Insert)(py_object *, ptrdiff_t, py_object *);
    py_object *(*PyList_GetItem)(py_object *, ptrdiff_t);
    int (*PyList_SetSlice)(py_object *, ptrdiff_t, ptrdiff_t, py_object *);
    ptrdiff_t (*PyList_Size)(py_object *);
    unsigned long long (*PyLong_AsUnsignedLongLongMask)(py_object *);
    void *(*PyLong_AsVoidPtr)(py_object *);
    py_object *(*PyLong_FromVoidPtr)(void *);
    py_object *(*PyNumber_Long)(py_object *);
    py_object *(*PyObject_CallFunction)(py_object *, const char *, ...);
    void (*PyObject_GC_UnTrack)(void *);
    py_object *(*PyObject_CallMethod)(py_object *, const char *, const char *, ...);
    py_object *(*PyObject_GetAttr)(py_object *, py_object *);
    ptrdiff_t (*PyObject_Hash)(py_object *);
    int (*PyObject_IsTrue)(py_object *);
    int (*PyObject_SetAttr)(py_object *, py_object *, py_object *);
    py_object *(*PyObject_Repr)(py_object *);
    py_object *(*PyObject_Vectorcall)(py_object *, py_object *const *, size_t, py_object *);
    void (*PyThreadState_Clear)(py_thread *);
    void (*PyThreadState_Delete)(py_thread *);
    py_thread *(*PyThreadState_New)(void *);
    py_object *(*PyType_GenericAlloc)(py_object *, ptrdiff_t);
    py_object *(*PyUnicode_InternFromString)(const char *);
    const char *(*PyUnicode_AsUTF8AndSize)(py_object *, ptrdiff_t *);
    py_object **PyExc_KeyboardInterrupt;

    /* These two are not in the stable ABI, and are NULL in a Python that has no need of them. */
    void (*PyCriticalSection_Begin)(py_critical_section *, py_object *);
    void (*PyCriticalSection_End)(py_critical_section *);
} py_api;

extern __attribute__((visibility("hidden"))) py_api c10i_py;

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

/* guard_methods(cls) gives the steps of guards.c as methods of that class. */
py_object *c10i_py_guard_methods(py_object *self, py_object *const *args, ptrdiff_t count);

/* From ownership.c. Each of these needs the GIL. */
void c10i_py_ownership_start(py_object *gc, py_object *release, py_object *cast);
py_object *c10i_py_prepare_new_tensor(py_object *self, py_object *const *args, ptrdiff_t count);
py_object *c10i_py_own_object(py_object *cast, void *object); /* takes it over, even on failure */
c10l_capsule *c10i_py_hold(py_object *object);
py_object *c10i_py_held(const c10l_capsule *capsule); /* borrowed */
int c10i_py_drain_dropped(void *unused);

/* From callbacks.c. */
void c10i_py_callbacks_start(py_object *warn);
