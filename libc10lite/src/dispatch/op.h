/* Operators, their kernels, and one call on its way through them. */
#pragma once

#include "base/object.h"

#include <c10lite/library.h>

typedef struct c10i_symbols c10i_symbols;

/* A call has its arguments typed, boxed, or both; c10i_call_arg reads either. */
typedef struct c10i_call {
    const c10l_op *op;
    c10l_keyset keys;        /* those still to visit */
    c10l_keyset tensor_keys; /* those of the arguments themselves */
    void *args;              /* the op's struct from op_args.h, or NULL */
    const c10l_value *values;
    c10l_device device;    /* set once an accelerator's kernel is next */
    c10l_value *results;   /* owning; one that is a written argument may be left as None */
    c10i_symbols *symbols; /* NULL unless an argument was symbolic; see symbols.h */
} c10i_call;

/* What a boxed kernel gets for a symbolic argument. */
typedef enum c10i_symbol_use {
    C10I_TAKES_NUMBERS,
    C10I_KEEPS_SYMBOLS,
    C10I_PASSES_SYMBOLS, /* it gets them only to hand them on, so nobody need make them for it */
} c10i_symbol_use;

typedef struct c10i_kernel {
    const char *name; /* what it does, for people */

    bool is_composite; /* it may take tensors on several devices, and gets no device guard */

    /* A kernel that is built in has this, and lives forever. */
    c10l_status (*builtin)(c10i_call *call);

    /* One that is registered has these. Its record is recycled but never freed, so a dispatching
     * thread may always try to raise `users`, and may read the rest once it has. The registration
     * and each running call count as a user. */
    c10l_boxed_kernel boxed;
    c10i_symbol_use symbol_use;
    void *context;
    c10l_deleter deleter;
    _Atomic uint32_t users;
    struct c10i_kernel *next_free;
} c10i_kernel;

/* The slots of an op are its keys and this one. */
enum { C10I_SLOT_COMPOSITE = C10L_KEY_COUNT, C10I_SLOT_COUNT };

/* What a registration has for a slot if it defines its op. */
enum { C10I_DEFINITION = -2 };

/* `stops` and `table` are what dispatch reads, with no lock. They follow from the last three fields
 * and the fallbacks, all of which change only under C10I_LOCK_OPERATORS. An op is never freed. */
struct c10l_op {
    _Atomic uint32_t stops; /* the keys that are not skipped */
    _Atomic(c10i_kernel *) table[C10L_KEY_COUNT];

    const c10l_schema *schema;
    const char *short_name;  /* for messages */
    const uint16_t *offsets; /* of each parameter in the typed struct; NULL if there is none */
    bool writes;             /* to some argument */
    bool writes_by_steps;    /* through other ops, which count those writes themselves */
    _Atomic bool defined;
    _Atomic(c10l_op *) next;
    _Atomic(c10l_op *) next_in_bucket;
    _Atomic int64_t fallback_count;
    _Atomic uint8_t fallback_warnings;
    _Atomic uint8_t autocast_policies[2]; /* see ops/core/autocast_policy.c */

    c10i_kernel *builtin[C10I_SLOT_COUNT];
    c10l_registration *registrations; /* newest first */
};

/* Puts an op whose `schema`, `short_name`, `offsets` and `builtin` are set into the table. Called
 * at load, or with the lock held. */
void c10i_op_publish(c10l_op *op);

/* Walks all the records, with those of ops that are no longer defined. */
c10l_op *c10i_op_after(const c10l_op *op);

/* Walks the records with that full name, which there may be several of, and one defined at most. */
c10l_op *c10i_op_named_after(const char *name, const c10l_op *op);

/* What the op's kernel for a key is, or NULL if it has none. The string lives forever. */
const char *c10i_kernel_name(const c10l_op *op, c10l_key key);

/* Works out `stops` and `table` again, for one op or for all. The lock is held. */
void c10i_op_refresh(c10l_op *op);
void c10i_ops_refresh(void);

void c10i_op_set_builtin(c10l_op *op, int slot, c10i_kernel *kernel);

/* Registers a kernel of the library's own as C10I_PASSES_SYMBOLS. With no op it is a fallback. */
c10l_registration *c10i_register_passing_kernel(const c10l_op *op, c10l_key key,
                                                c10l_boxed_kernel kernel, void *context,
                                                c10l_deleter deleter);

/* Begins a use of the key's newest fallback, or gives NULL. */
c10i_kernel *c10i_use_fallback(c10l_key key);

/* Ends a use of a registered kernel. */
void c10i_kernel_release(c10i_kernel *kernel);

/* The kernel of C10L_KEY_INPLACE_OR_VIEW for every op that writes. */
extern c10i_kernel c10i_version_kernel;

/* The kernel of C10L_KEY_MODE for every op. */
extern c10i_kernel c10i_mode_kernel;

/* The kernel of C10L_KEY_AUTOGRAD where none is registered. init.c gives it its function. */
extern c10i_kernel c10i_autograd_kernel;
