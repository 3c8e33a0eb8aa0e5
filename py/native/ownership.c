/* Python's references to C objects, and C's references to Python objects. */
#include "python_api.h"
#include "tensor/reassign.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static py_object *attach_destructor; /* ffi.gc */
static py_object *release_function;  /* the destructor that it attaches */
static py_object *cast_to_capsule;   /* from an address to a cffi pointer */
static py_object *cast_to_integer;   /* the other way, or NULL if the hash tells the address */

/* The hash of a cffi pointer is its address, rotated right by this many bits. That is cffi's only
 * quick public way to the address. It is not promised, so native.py checks it at import. */
enum { HASH_ROTATION = 4 };

void *c10i_py_address_in(py_object *pointer) {
    if (cast_to_integer) {
        C10I_PY_LOCAL integer = c10i_py.PyObject_Vectorcall(cast_to_integer, &pointer, 1, NULL);
        C10I_PY_LOCAL address = integer ? c10i_py.PyNumber_Long(integer) : NULL;
        return address ? c10i_py.PyLong_AsVoidPtr(address) : NULL;
    }
    const uintptr_t hash = (uintptr_t)c10i_py.PyObject_Hash(pointer);
    const uintptr_t address = hash << HASH_ROTATION | hash >> (8 * sizeof hash - HASH_ROTATION);
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static bool release_if_held(void *object);

/* It lets go of the GIL only for a finalizer that may wait for another thread. */
void c10i_py_release(void *object) {
    void *left = c10i_release_without_blocking(object);
    if (left && (left == object || !release_if_held(left))) {
        py_thread *thread = c10i_py.PyEval_SaveThread();
        c10l_release(left);
        c10i_py.PyEval_RestoreThread(thread);
    }
}

/* Does c10l_release without the cost of a call through cffi. */
static py_object *release_quickly(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10i_py_release(c10i_py_address_in(args[0]));
    return c10i_py_none();
}

/* Takes over a cffi pointer, or passes on the failure to make one. */
static py_object *tie_release(py_object *handle) {
    if (!handle)
        return NULL;
    py_object *const gc_args[] = {handle, release_function};
    py_object *owned = c10i_py.PyObject_Vectorcall(attach_destructor, gc_args, 2, NULL);
    c10i_py.Py_DecRef(handle);
    if (owned)
        c10i_py.PyObject_GC_UnTrack(owned);
    return owned;
}

/* own(function, *args) is ffi.gc(function(*args), c10l_release), with two differences. Ctrl-C
 * cannot strike between the two calls and leak the handle. And the result is hidden from the cycle
 * collector, so it is released when its last holder is freed, not among a cycle's finalizers. */
py_object *c10i_py_own(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self;
    return tie_release(c10i_py.PyObject_Vectorcall(args[0], args + 1, (size_t)count - 1, NULL));
}

static py_object *tensor_class;
static py_object *wrap_function;
static py_object *live_modes; /* a dict */
static py_object *handle_type;
static py_object *memory; /* a `c10l_tensor **` of cffi, whose item 0 is at the address 8 */
static py_object *handle_slot;

/* prepare_new_tensor(cls, wrap, live_modes, handle_type, memory) gives the functions below what
 * they need. */
py_object *c10i_py_prepare_new_tensor(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10i_py.Py_IncRef(tensor_class = args[0]);
    c10i_py.Py_IncRef(wrap_function = args[1]);
    c10i_py.Py_IncRef(live_modes = args[2]);
    c10i_py.Py_IncRef(handle_type = args[3]);
    c10i_py.Py_IncRef(memory = args[4]);
    handle_slot = c10i_py.PyUnicode_InternFromString("_handle");
    return handle_slot ? c10i_py.Py_BuildValue("") : NULL;
}

/* Takes over a result of own(), or passes on its failure. */
static py_object *wrap_handle(py_object *handle) {
    if (!handle)
        return NULL;
    const bool is_plain = c10i_py.PyObject_IsTrue(handle) && c10i_py.PyDict_Size(live_modes) == 0;
    py_object *tensor = is_plain ? c10i_py.PyType_GenericAlloc(tensor_class, 0)
                                 : c10i_py.PyObject_Vectorcall(wrap_function, &handle, 1, NULL);
    if (is_plain && tensor && c10i_py.PyObject_SetAttr(tensor, handle_slot, handle) != 0) {
        c10i_py.Py_DecRef(tensor);
        tensor = NULL;
    }
    c10i_py.Py_DecRef(handle);
    return tensor;
}

/* new_tensor(function, *args) is wrap(own(function, *args)), with no bytecode in the usual case. */
py_object *c10i_py_new_tensor(py_object *self, py_object *const *args, ptrdiff_t count) {
    return wrap_handle(c10i_py_own(self, args, count));
}

/* To read the pointer from where it lies takes cffi a tenth of the time of a cast. */
py_object *c10i_py_wrap(c10l_tensor *tensor) {
    C10I_PY_LOCAL index = c10i_py.PyLong_FromLongLong((intptr_t)&tensor / 8 - 1);
    py_object *handle = index ? tie_release(c10i_py.PyObject_GetItem(memory, index)) : NULL;
    if (!handle)
        c10l_release(tensor);
    return wrap_handle(handle);
}

bool c10i_py_is_tensor(py_object *type) {
    return c10i_py.PyType_IsSubtype(type, tensor_class);
}

py_object *c10i_py_handle_of(py_object *wrapper, c10l_tensor **tensor) {
    py_object *handle = c10i_py.PyObject_GetAttr(wrapper, handle_slot);
    if (!handle)
        return NULL;
    /* Anything can be assigned to the slot, and most things have a hash. */
    *tensor = c10i_py_type_of(handle) == handle_type ? c10i_py_address_in(handle) : NULL;
    if (*tensor)
        return handle;
    c10i_py.Py_DecRef(handle);
    return c10i_py.PyErr_Occurred()
               ? NULL
               : c10i_py.PyErr_Format(*c10i_py.PyExc_TypeError, "the Tensor has no valid handle");
}

c10l_tensor *c10i_py_alias(const c10l_tensor *tensor) {
    c10l_tensor *alias;
    {
        C10I_USE(tensor);
        alias = c10i_tensor_alias(tensor);
    }
    if (!alias)
        c10i_py_wrap(NULL);
    return alias;
}

py_object *c10i_py_own_object(py_object *cast, void *object) {
    py_object *address = c10i_py.PyLong_FromVoidPtr(object);
    py_object *handle = address ? c10i_py_own(NULL, (py_object *[]){cast, address}, 2) : NULL;
    c10i_py.Py_DecRef(address);
    if (!handle)
        c10l_release(object);
    return handle;
}

/* A Python object that C holds. The last release may come on any thread and without the GIL, so it
 * only moves the node to `dropped`, for the interpreter to drain. */
typedef struct held_object {
    py_object *object; /* NULL once it has been taken out */
    struct held_object *next;
} held_object;

static _Atomic(held_object *) dropped;
static atomic_bool drain_requested;

int c10i_py_drain_dropped(void *unused) {
    (void)unused;
    atomic_store(&drain_requested, false);
    for (held_object *node = atomic_exchange(&dropped, NULL), *next; node; node = next) {
        next = node->next;
        c10i_py.Py_DecRef(node->object);
        free(node);
    }
    return 0;
}

static void drop_held(void *pointer) {
    held_object *node = pointer;
    if (!node->object) {
        free(node);
        return;
    }
    node->next = atomic_load(&dropped);
    while (!atomic_compare_exchange_weak(&dropped, &node->next, node)) {
    }
    if (!c10i_py_gate_enter())
        return;
    if (!atomic_exchange(&drain_requested, true) &&
        c10i_py.Py_AddPendingCall(c10i_py_drain_dropped, NULL) != 0)
        atomic_store(&drain_requested, false);
    c10i_py_gate_leave();
}

/* With the GIL, the last holder of an object needs no queue, which costs more than a small op. */
static bool release_if_held(void *object) {
    if (!c10l_is_capsule_of(object, drop_held) || !c10i_is_sole_reference(object))
        return false;
    held_object *node = c10l_capsule_pointer(object);
    py_object *held = node->object;
    node->object = NULL;
    c10l_release(object);
    c10i_py.Py_DecRef(held);
    return true;
}

c10l_capsule *c10i_py_hold(py_object *object) {
    held_object *node;
    if (!C10L_WITH_ROOM((node = malloc(sizeof *node)) != NULL))
        return NULL;
    node->object = object;
    c10i_py.Py_IncRef(object);
    return c10l_capsule_new(node, drop_held);
}

py_object *c10i_py_held(const c10l_capsule *capsule) {
    return ((const held_object *)c10l_capsule_pointer(capsule))->object;
}

/* hold(object) gives an owning handle to a new capsule that keeps the object alive. */
py_object *c10i_py_hold_builtin(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    /* Pending calls run on the main thread only, which may be blocked for long. */
    c10i_py_drain_dropped(NULL);
    c10l_capsule *capsule = c10i_py_hold(args[0]);
    return capsule ? c10i_py_own_object(cast_to_capsule, capsule) : c10i_py.PyErr_NoMemory();
}

/* held(address) gives the object in such a capsule, and None for the address of anything else. */
py_object *c10i_py_held_builtin(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    const void *object = c10i_py.PyLong_AsVoidPtr(args[0]);
    return c10l_is_capsule_of(object, drop_held) ? c10i_py.Py_BuildValue("O", c10i_py_held(object))
                                                 : c10i_py.Py_BuildValue("");
}

static void reset_in_child(void) {
    atomic_store(&drain_requested, false);
}

void c10i_py_ownership_start(py_object *gc, py_object *release, py_object *cast,
                             py_object *to_integer) {
    static py_method quick_method = {"release", release_quickly, METH_FASTCALL, NULL};
    if (release == c10i_py.None) {
        release_function = c10i_py.PyCFunction_NewEx(&quick_method, NULL, NULL);
    } else {
        c10i_py.Py_IncRef(release_function = release);
        c10i_py.Py_IncRef(cast_to_integer = to_integer);
    }
    c10i_py.Py_IncRef(attach_destructor = gc);
    c10i_py.Py_IncRef(cast_to_capsule = cast);
    pthread_atfork(NULL, NULL, reset_in_child);
}
