/* DLPack's Python capsules. Each function is one step, so Ctrl-C cannot leak a tensor. */
#include "python_api.h"

static const char versioned_name[] = "dltensor_versioned";
static const char legacy_name[] = "dltensor";

/* NULL for another name, as after a consumer has taken the capsule, and for what is no capsule. */
static void *pointer_named(py_object *capsule, const char *name) {
    return c10i_py.PyCapsule_IsValid(capsule, name) ? c10i_py.PyCapsule_GetPointer(capsule, name)
                                                    : NULL;
}

static void delete_export(c10l_dl_managed *versioned, c10l_dl_legacy *legacy) {
    if (versioned)
        versioned->deleter(versioned);
    if (legacy)
        legacy->deleter(legacy);
}

static void delete_if_unconsumed(py_object *capsule) {
    delete_export(pointer_named(capsule, versioned_name), pointer_named(capsule, legacy_name));
}

/* export_dlpack(tensor's address, versioned, copy) gives a capsule, or None and a pending error. */
py_object *c10i_py_export_dlpack(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    c10l_tensor *tensor = c10i_py.PyLong_AsVoidPtr(args[0]);
    const bool is_versioned = c10i_py.PyLong_AsUnsignedLongLongMask(args[1]);
    const bool copy = c10i_py.PyLong_AsUnsignedLongLongMask(args[2]);

    py_thread *thread = c10i_py.PyEval_SaveThread();
    c10l_dl_managed *versioned = is_versioned ? c10l_to_dlpack(tensor, copy) : NULL;
    c10l_dl_legacy *legacy = is_versioned ? NULL : c10l_to_dlpack_legacy(tensor, copy);
    c10i_py.PyEval_RestoreThread(thread);
    if (!versioned && !legacy)
        return c10i_py.Py_BuildValue("");

    py_object *capsule =
        versioned ? c10i_py.PyCapsule_New(versioned, versioned_name, delete_if_unconsumed)
                  : c10i_py.PyCapsule_New(legacy, legacy_name, delete_if_unconsumed);
    if (!capsule)
        delete_export(versioned, legacy);
    return capsule;
}

/* import_dlpack(capsule, copy, cast) is like own(c10l_from_dlpack, ...). `cast` turns an address
 * into a cffi pointer to a tensor. */
py_object *c10i_py_import_dlpack(py_object *self, py_object *const *args, ptrdiff_t count) {
    (void)self, (void)count;
    const c10l_dl_copy copy = (c10l_dl_copy)c10i_py.PyLong_AsUnsignedLongLongMask(args[1]);

    /* Of two threads that are given one capsule, only one may consume it. */
    py_critical_section section;
    c10i_py_lock(&section, args[0]);
    c10l_dl_managed *versioned = pointer_named(args[0], versioned_name);
    c10l_dl_legacy *legacy = pointer_named(args[0], legacy_name);
    if (versioned || legacy)
        c10i_py.PyCapsule_SetName(args[0], versioned ? "used_dltensor_versioned" : "used_dltensor");
    c10i_py_unlock(&section);

    c10l_tensor *tensor = NULL;
    if (versioned || legacy) {
        py_thread *thread = c10i_py.PyEval_SaveThread();
        tensor =
            versioned ? c10l_from_dlpack(versioned, copy) : c10l_from_dlpack_legacy(legacy, copy);
        c10i_py.PyEval_RestoreThread(thread);
    } else {
        c10l_set_error(C10L_ERROR_RUNTIME, "from_dlpack: expected an object with __dlpack__, or a "
                                           "DLPack capsule that has not been consumed");
    }
    return c10i_py_own_object(args[2], tensor);
}
