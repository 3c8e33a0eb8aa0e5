/* The few steps of the Python binding that must run with the GIL held and no bytecode in between,
 * which cffi cannot do. This is linked into the Python package's copy of the library only. It is no
 * extension module: it includes no Python header and finds stable-ABI functions by name, so one
 * build serves every Python version. docs/architecture.md gives the reasons. */
#include <c10lite/c10lite.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct py_object py_object;
typedef py_object *(*py_fast_function)(py_object *self, py_object *const *args, ptrdiff_t count);

/* PyMethodDef */
typedef struct py_method {
    const char *name;
    py_fast_function function;
    int flags;
    const char *doc;
} py_method;

enum { METH_FASTCALL = 0x80 };

static struct {
    void (*Py_IncRef)(py_object *);
    void (*Py_DecRef)(py_object *);
    int (*Py_AddPendingCall)(int (*)(void *), void *);
    py_object *(*PyCFunction_NewEx)(py_method *, py_object *, py_object *);
    py_object *(*PyErr_NoMemory)(void);
    py_object *(*PyLong_FromVoidPtr)(void *);
    void (*PyObject_GC_UnTrack)(void *);
    py_object *(*PyObject_Vectorcall)(py_object *, py_object *const *, size_t, py_object *);
    py_object *(*PyTuple_Pack)(ptrdiff_t, ...);
} py;

static py_object *attach_destructor; /* ffi.gc */
static py_object *release_function;  /* lib.c10l_release */

/* own(function, *args) is ffi.gc(function(*args), c10l_release), with two differences. Ctrl-C
 * cannot strike between the two calls and leak the handle. And the result is hidden from the cycle
 * collector, so it is released when its last holder is freed, not among a cycle's finalizers. */
static py_object *own(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    py_object *handle = py.PyObject_Vectorcall(args[0], args + 1, (size_t)count - 1, NULL);
    if (!handle)
        return NULL;
    py_object *const gc_args[] = {handle, release_function};
    py_object *owned = py.PyObject_Vectorcall(attach_destructor, gc_args, 2, NULL);
    py.Py_DecRef(handle);
    if (owned)
        py.PyObject_GC_UnTrack(owned);
    return owned;
}

/* A Python object that C holds. The last release may come on any thread and without the GIL, so it
 * only moves the node to `dropped`, for the interpreter to drain. */
typedef struct held_object {
    py_object *object;
    struct held_object *next;
} held_object;

static _Atomic(held_object *) dropped;
static atomic_bool drain_requested;
static atomic_bool interpreter_exiting;
static atomic_int threads_requesting; /* those that may be about to call into the interpreter */

static int drain_dropped(void *unused) {
    (void)unused;
    atomic_store(&drain_requested, false);
    for (held_object *node = atomic_exchange(&dropped, NULL), *next; node; node = next) {
        next = node->next;
        py.Py_DecRef(node->object);
        free(node);
    }
    return 0;
}

static void drop_held(void *pointer) {
    held_object *node = pointer;
    node->next = atomic_load(&dropped);
    while (!atomic_compare_exchange_weak(&dropped, &node->next, node)) {
    }
    /* Sequentially consistent: either this sees the exit begin, or the exit waits for this. */
    atomic_fetch_add(&threads_requesting, 1);
    if (!atomic_load(&interpreter_exiting) && !atomic_exchange(&drain_requested, true) &&
        py.Py_AddPendingCall(drain_dropped, NULL) != 0)
        atomic_store(&drain_requested, false);
    atomic_fetch_sub(&threads_requesting, 1);
}

/* hold(object) gives the address of a new capsule that keeps the object alive. */
static py_object *hold(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    (void)count;
    /* Pending calls run on the main thread only, which may be blocked for long. */
    drain_dropped(NULL);
    held_object *node = malloc(sizeof *node);
    if (!node)
        return py.PyErr_NoMemory();
    node->object = args[0];
    py.Py_IncRef(node->object);
    c10l_capsule *capsule = c10l_capsule_new(node, drop_held);
    return capsule ? py.PyLong_FromVoidPtr(capsule) : py.PyErr_NoMemory();
}

static void reset_in_child(void) {
    atomic_store(&threads_requesting, 0);
    atomic_store(&drain_requested, false);
}

/* These two are called through ctypes.PyDLL, which keeps the GIL. */
C10L_API py_object *c10l_python_start(py_object *gc, py_object *release);
C10L_API void c10l_python_stop(void);

#define FIND(name) ((*(void **)&py.name = dlsym(RTLD_DEFAULT, #name)) != NULL)

/* Returns the tuple (own, hold), or NULL if this is not CPython. */
py_object *c10l_python_start(py_object *gc, py_object *release) {
    if (!(FIND(Py_IncRef) && FIND(Py_DecRef) && FIND(Py_AddPendingCall) &&
          FIND(PyCFunction_NewEx) && FIND(PyErr_NoMemory) && FIND(PyLong_FromVoidPtr) &&
          FIND(PyObject_GC_UnTrack) && FIND(PyObject_Vectorcall) && FIND(PyTuple_Pack)))
        return NULL;
    py.Py_IncRef(gc);
    py.Py_IncRef(release);
    attach_destructor = gc;
    release_function = release;
    pthread_atfork(NULL, NULL, reset_in_child);

    static py_method own_method = {"own", own, METH_FASTCALL, NULL};
    static py_method hold_method = {"hold", hold, METH_FASTCALL, NULL};
    return py.PyTuple_Pack(2, py.PyCFunction_NewEx(&own_method, NULL, NULL),
                           py.PyCFunction_NewEx(&hold_method, NULL, NULL));
}

/* At exit. From here on, what C still holds is left to the end of the process. */
void c10l_python_stop(void) {
    atomic_store(&interpreter_exiting, true);
    while (atomic_load(&threads_requesting) > 0)
        sched_yield();
    drain_dropped(NULL);
}
