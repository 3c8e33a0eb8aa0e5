/* Capsules: counted objects that own a caller's pointer. */
#include "base/capsule.h"

#include "base/error.h"
#include "base/object.h"

struct c10l_capsule {
    c10i_object object;
    void *pointer;
    c10l_deleter deleter;
};

void c10i_run_deleter(c10l_deleter deleter, void *pointer) {
    if (!deleter)
        return;
    c10i_error_record saved;
    c10i_error_move_out(&saved);
    deleter(pointer);
    c10i_error_move_in(&saved);
}

static void finalize_capsule(void *object) {
    const c10l_capsule *capsule = object;
    c10i_run_deleter(capsule->deleter, capsule->pointer);
}

static const c10i_class capsule_class = {.finalize = finalize_capsule};

c10l_capsule *c10l_capsule_new(void *pointer, c10l_deleter deleter) {
    c10l_capsule *capsule = c10i_object_new(&capsule_class, sizeof *capsule);
    if (!capsule) {
        c10i_run_deleter(deleter, pointer);
        return NULL;
    }
    capsule->pointer = pointer;
    capsule->deleter = deleter;
    return capsule;
}

void *c10l_capsule_pointer(const c10l_capsule *capsule) {
    if (!capsule) {
        c10i_null_argument("capsule_pointer", "capsule");
        return NULL;
    }
    return capsule->pointer;
}

bool c10l_is_capsule_of(const void *object, c10l_deleter deleter) {
    const c10l_capsule *capsule = object;
    return c10i_is_object(object) && capsule->object.type == &capsule_class &&
           capsule->deleter == deleter;
}
